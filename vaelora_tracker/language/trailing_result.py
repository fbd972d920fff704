"""Finds a player's result at the end of an attack, with no `=` before it."""

import re
from typing import Any

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.text import matches
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.binding import Command, bind
from vaelora_tracker.language.names import find_many, is_gone
from vaelora_tracker.language.tokens import (
    quote,
    split_results,
    tokenize,
)
from vaelora_tracker.language.verb import Scope

_RESULT = re.compile(r"t?[0-9][0-9,\s]*|\[[0-9,\s]+\]", re.IGNORECASE)
_MOST_RESULT_WORDS = 30


def with_trailing_result(command: Command, scope: Scope) -> Command:
    """Reads `a b1 3` as `a b1 = 3`, if the line means nothing as it stands."""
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
    """Returns the place of the player's roll.

    The result is the attacker's, unless only the target is a player.
    """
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
