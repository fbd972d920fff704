"""A parsed command, and reading its arguments against a fight."""

from typing import Any, NamedTuple

from vaelora_tracker.errors import Ambiguous, Malformed, Refusal
from vaelora_tracker.language.assigning import SECRET, assign
from vaelora_tracker.language.names import is_exactly, leading_name, quote_names
from vaelora_tracker.language.roles import Several
from vaelora_tracker.language.verb import Scope, Verb


class Command(NamedTuple):
    verb: Verb
    actor: str
    secret: bool
    text: str
    """The line without its results."""
    rest: str
    """The arguments, as typed."""
    results: tuple[str, ...]
    using: tuple[str, ...] = ()
    """The offers that it takes ahead of time."""


def bind(command: Command, scope: Scope) -> dict[str, Any]:
    """The keyword arguments for the verb's function. Also tells the table of `secret`."""
    readings = [command]
    if (quoted := quote_names(scope.fight, command.rest)) != command.rest:
        readings.append(command._replace(rest=quoted))
        if whole := _with_whole_name(command, scope):
            readings.insert(0, whole)
    table, refusals = scope.table, []
    logged, warned = len(table.events), len(table.warnings)
    for reading in readings:
        try:
            return _bind(reading, scope)
        except Refusal as refusal:
            del table.events[logged:], table.warnings[warned:]
            refusals.append(refusal)
    raise refusals[readings.index(command)]


def _with_whole_name(command: Command, scope: Scope) -> Command | None:
    """`status red dragon prone`, where the next argument would take in the rest of the name."""
    places = [arg for arg in command.verb.args if arg.is_positional]
    if len(places) < 2 or not places[0].is_who or places[1].form not in ("phrase", "words", "text"):
        return None
    name = leading_name(scope.fight, command.rest)
    first, _, others = name.partition(" ")
    if not others:
        return None
    after = command.rest[len(name) :]
    may_be_text = places[1].shown == "TEXT" and others.isdigit()
    if may_be_text and is_exactly(scope.fight, first):
        scope.table.warn(f'This is for {first}, and begins with {others}. Else type `"{name}"`.')
        return None
    return command._replace(rest=f'"{name}"{after}')


def _bind(command: Command, scope: Scope) -> dict[str, Any]:
    verb = command.verb
    found = assign(verb, command.rest, scope)
    for arg in found.places:
        if not arg.optional:
            raise Malformed(f"{arg.shown} is missing. Usage: {verb.usage}")
    scope.table.secret = command.secret or SECRET.name in found.raw
    values: dict[str, Any] = {}
    for arg in verb.args:
        if arg.form == "sheet":
            values[arg.name] = found.sheet
        elif arg.name in found.raw:
            values[arg.name] = value = arg.read(scope, found.raw[arg.name])
            goes_through = verb.test or scope.table.chain.frames
            if isinstance(value, Several) and not (goes_through and arg is verb.args[0]):
                if len(value) > 1 or not goes_through:
                    raise Ambiguous(f"`{found.raw[arg.name]}` is a list; name one combatant here.")
                values[arg.name] = value[0]
    return values
