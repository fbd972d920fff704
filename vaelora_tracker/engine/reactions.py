"""Calling a reaction after the dice.

While a step runs, `Table.is_called` notes each point at which someone could react. Calling one
raises `CalledLate`, and the session plays that step again with the reaction in its place.
"""

from collections.abc import Sequence
from typing import Any, NoReturn

from vaelora_tracker.engine.fight import Fight, Id, Reaction
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, matches
from vaelora_tracker.errors import Ambiguous, Illegal


class CalledLate(Exception):
    """The command is no step of its own, but a reaction to an earlier one."""

    def __init__(self, reaction: Reaction) -> None:
        self.reaction = reaction


def call(fight: Fight[Any], table: Table, owner: Id | None, name: str, words: str = "") -> NoReturn:
    """Call the waiting reaction of this name. Without an `owner`, it is whoever has it.

    It goes in at its earliest point, unless `words` begin with another's number, or with the name
    of someone in it.
    """
    named = [one for one in fight.reactions if fold(one.name) == fold(name)]
    owners = list(dict.fromkeys(one.owner for one in named if owner in (None, one.owner)))
    if not owners:
        whose = "Nobody has" if owner is None else f"{fight.holder(owner).name} has"
        raise Illegal(f"{whose} {'a' if owner is None else 'no'} blow to answer with {name}.")
    if len(owners) > 1 and table.actor not in owners:
        lines = [f"`{line_for(fight, next(r for r in named if r.owner == o))}`" for o in owners]
        raise Ambiguous(f"Whose {name}? Type {listed(lines, 'or')}.")
    owner = table.actor if table.actor in owners else owners[0]
    raise CalledLate(_chosen(fight, [one for one in named if one.owner == owner], words))


def _chosen(fight: Fight[Any], points: Sequence[Reaction], words: str) -> Reaction:
    first, _, rest = words.strip().partition(" ")
    if first.isascii() and first.isdigit():
        if not 1 <= int(first[:9]) <= len(points):
            raise Illegal(
                f"{points[0].name} has no point {first[:9]} to go in at: it has {len(points)}. "
                "A result follows ` = `."
            )
        return replace(points[int(first) - 1], words=rest)
    for point in points if first and len(points) > 1 else ():
        parties = [fight[who] for who in (point.about, point.other) if who and who in fight]
        others = [who for who in parties if who.id != point.owner]
        if any(who.tag == fold(first) for who in others) or (
            fold(first) not in [who.tag for who in fight]
            and matches(first, others, lambda who: who.name)
        ):
            return replace(point, words=words.strip())
    return replace(points[0], words=words.strip())


def line_for(fight: Fight[Any], reaction: Reaction) -> str:
    """The command that calls it."""
    actor = fight.holder(reaction.owner).tag or "scene"
    if reaction.is_hint:
        return f"{actor}: {reaction.name}"
    name = reaction.name if reaction.name.isalnum() else f'"{reaction.name}"'
    return f"{actor}: use {name}"
