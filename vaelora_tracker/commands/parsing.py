"""From a line to a verb and its arguments. Parsing changes nothing."""

import re
from typing import Any, NamedTuple

from vaelora_tracker.commands.assigning import SECRET, Assignment, assign
from vaelora_tracker.commands.names import find_many, is_exactly, is_gone, leading_name, quote_names
from vaelora_tracker.commands.roles import Several
from vaelora_tracker.commands.shorthand import Shorthand, read_shorthand
from vaelora_tracker.commands.tokens import (
    items,
    quote,
    split_results,
    straighten,
    tokenize,
    unquote,
)
from vaelora_tracker.commands.verb import Scope, Verb, Verbs
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.text import check_text, matches, suggest
from vaelora_tracker.dice.notation import reads_as_dice
from vaelora_tracker.errors import Ambiguous, Malformed, Refusal, Unknown

_ACTOR = re.compile(r'\s*((?:"[^"]*"|[^\s:"=#])+)\s*:\s*')
_LONG_ACTOR = re.compile(r'\s*([^:"=#]+):\s*')
_SECRET = re.compile(r"\s*secret\s+(?=\S)", re.IGNORECASE)
_ADD = re.compile(r"\+\s*(?=[^\W\d]|\"|[0-9]+\s)")
_VERB = re.compile(r"\s*(\?|\S+)\s*")
_RESULT = re.compile(r"t?[0-9][0-9,\s]*|\[[0-9,\s]+\]", re.IGNORECASE)
_USING = re.compile(r'"[^"]*"|\s+using=((?:"[^"]*"|,\s*|[^\s"])+)', re.IGNORECASE)
_MOST_RESULT_WORDS = 30
SHELL_COMMANDS = ("demo", "import", "odds", "prep", "serve", "watch")


class Head(NamedTuple):
    """What comes before a line's arguments."""

    actor: str
    secret: bool
    word: str
    verb: Verb | None
    start: int
    """Where the verb begins."""
    end: int
    """Where the arguments begin."""


class Command(NamedTuple):
    verb: Verb
    actor: str
    secret: bool
    text: str
    """The line without its results."""
    rest: str
    """The arguments, as typed."""
    results: tuple[str, ...]
    assigned: Assignment | None = None
    """Its words already sorted out, by a caller who repeats it while no name changes."""
    using: tuple[str, ...] = ()
    """The offers that it takes ahead of time."""


def is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def read_head(verbs: Verbs, line: str) -> Head:
    secret = _SECRET.match(line)
    at = secret.end() if secret else 0
    actor = _ACTOR.match(line, at)
    if not actor and ":" in line and _read_verb(verbs, line, at)[1] is None:
        actor = _LONG_ACTOR.match(line, at)
    if actor:
        at = actor.end()
        if not secret and (secret := _SECRET.match(line, at)):
            at = secret.end()
    at += len(line[at:]) - len(line[at:].lstrip())
    word, verb, end = _read_verb(verbs, line, at)
    return Head(unquote(actor[1].strip()) if actor else "", bool(secret), word, verb, at, end)


def _read_verb(verbs: Verbs, line: str, at: int) -> tuple[str, Verb | None, int]:
    found = _VERB.match(line, at)
    if not found:
        return "", None, len(line)
    if verb := verbs.get(found[1], line[found.end() :]):
        return found[1], verb, found.end()
    if short := _ADD.match(line, found.start(1)):
        return "+", verbs.get("add"), short.end()
    if reads_as_dice(line[at:]):
        return "", verbs.get("roll"), at
    if shorthand := read_shorthand(line[at:]):
        return shorthand.verb, verbs.get(shorthand.verb), at
    return found[1], None, found.end()


def parse(verbs: Verbs, line: str, scope: Scope | None = None) -> Command:
    """With a `scope`, the short forms that depend on who is in the fight are read too."""
    line = check_text(straighten(line)).strip()
    head = read_head(verbs, line)
    verb = head.verb
    if verb is None:
        if not head.word:
            raise Malformed(f"What does {head.actor} do? A command is missing.")
        if head.word.lower() in SHELL_COMMANDS:
            raise Unknown(f"That is a command of the shell: `vaelora {head.word.lower()} --help`.")
        near = suggest(head.word, (verb.name for verb in verbs)) or " `help` lists them."
        raise Unknown(f"No command is called `{head.word[:60]}`.{near}")
    results: tuple[str, ...] = ()
    using: tuple[str, ...] = ()
    if verb.rolls_text or not any(arg.form == "text" for arg in verb.args):
        line, results = split_results(line)
        typed = [found[1] for found in _USING.finditer(line, head.end - 1) if found[1]]
        using = tuple(name for names in typed for name in items(names))
    rest = line[head.end :]
    if using:
        rest = _USING.sub(lambda found: "" if found[1] else found[0], f" {rest}").strip()
    if head.start == head.end and (shorthand := _shorthand(head, rest, scope)):
        verb, rest = verbs.get(shorthand.verb) or verb, shorthand.arguments()
    command = Command(verb, head.actor, head.secret, line, rest, results, using=using)
    return _with_result(command, scope) if scope and verb.result and not results else command


def _shorthand(head: Head, text: str, scope: Scope | None) -> Shorthand | None:
    """`d6-1` is always a roll; `w2-7` is one only if nobody has that tag."""
    found = read_shorthand(text)
    if found is None or scope is None:
        return found if head.word else None
    if any(who.name.casefold() == text.casefold() for who in scope.fight):
        raise Malformed(f"`{text}` is someone's name. A command is missing.")
    is_tag = any(who.tag == found.who.lower().partition(",")[0] for who in scope.fight)
    return found if head.word or is_tag else None


def _with_result(command: Command, scope: Scope) -> Command:
    """`a b1 3` as `a b1 = 3`, if the line means nothing as it stands."""
    result = command.verb.result
    assert result is not None
    tokens = tokenize(command.rest)
    for token in reversed(tokens[1:][-_MOST_RESULT_WORDS:]):
        parts = [part.strip() for part in token.raw.lower().split("/") if part]
        if not all(_is_result(part, result.words) for part in parts):
            break
        if token is tokens[-1] and (
            _read_whole(command, scope) or is_gone(scope.fight, command.rest)
        ):
            break
        tail = command.rest[token.start :]
        shorter = command._replace(
            text=command.text.removesuffix(tail).rstrip(), rest=command.rest[: token.start].rstrip()
        )
        if (values := _read_whole(shorter, scope)) and "who" in values:
            place = _players_place(command, scope, values["who"])
            return shorter._replace(results=("",) * place + split_results(f" = {tail}")[1])
    return command


def _players_place(command: Command, scope: Scope, who: Id | tuple[Id, ...]) -> int:
    """The result is the attacker's, unless only the target is a player."""
    fight, result = scope.fight, command.verb.result
    actors = find_many(fight, quote(command.actor)) if command.actor else ()
    actor = actors[0] if actors else fight.active if fight.triggered is None else fight.triggered
    target = fight[who[0] if isinstance(who, tuple) else who]
    if result is None or actor is None or fight[actor].side == "pc" or target.side != "pc":
        return 0
    return result.defence_place(fight[actor])


def _is_result(text: str, words: tuple[str, ...]) -> bool:
    if words:
        return all(part.strip() in words for part in text.split(","))
    return bool(_RESULT.fullmatch(text))


def _read_whole(command: Command, scope: Scope) -> dict[str, Any] | None:
    """Its arguments, unless it is refused or a weapon's name has taken in a result."""
    try:
        values = bind(command, scope)
    except Refusal:
        return None
    for arg in command.verb.args:
        if arg.form in ("phrase", "words") and (name := values.get(arg.name)):
            options = [o if isinstance(o, str) else o.text for o in arg.options(scope)]
            if re.search(r"[0-9/]", name) and not matches(name, options):
                return None
    return values


def bind(command: Command, scope: Scope) -> dict[str, Any]:
    """The keyword arguments for the verb's function. Also tells the table of `secret`."""
    readings = [command]
    if (quoted := quote_names(scope.fight, command.rest)) != command.rest:
        readings.append(command._replace(rest=quoted, assigned=None))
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
    return command._replace(rest=f'"{name}"{after}', assigned=None)


def _bind(command: Command, scope: Scope) -> dict[str, Any]:
    verb = command.verb
    found = command.assigned or assign(verb, command.rest, scope)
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
