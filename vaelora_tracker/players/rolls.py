"""Which rolls are public, and how much of each."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from vaelora_tracker.commands.names import find_one
from vaelora_tracker.commands.parsing import read_head
from vaelora_tracker.commands.verb import Verbs
from vaelora_tracker.core.events import OPEN_ROLLS, Event, Name, Thrown
from vaelora_tracker.core.fight import Fight, Id
from vaelora_tracker.errors import Refusal
from vaelora_tracker.players.past import Moment
from vaelora_tracker.players.sight import sees

MOST_ROLLS = 8
_MOST_FACES = 24


@dataclass(frozen=True, kw_only=True)
class Die:
    face: int
    counts: bool
    """In a pool, a success; in a sum, a die that was kept."""


@dataclass(frozen=True, kw_only=True)
class PublicRoll:
    who: str
    kind: str
    dice: tuple[Die, ...]
    result: str


def public_rolls(
    fight: Fight[Any], past: Iterable[Moment], names: Mapping[Id, str], own: Collection[str]
) -> tuple[PublicRoll, ...]:
    """Newest first."""
    kinds = {*OPEN_ROLLS, *own}
    rolls = (r for moment in past for r in reversed(list(_of_step(fight, moment, names, kinds))))
    return tuple(islice(rolls, MOST_ROLLS))


def _scenes(events: Iterable[Event]) -> Iterator[list[Event]]:
    """One `next` may run through several turns and rounds, which have their own secrets."""
    scene: list[Event] = []
    for event in events:
        if event.tone in ("turn", "heading"):
            yield scene
            scene = []
        scene.append(event)
    yield scene


def _named(event: Event) -> list[Name]:
    harmed = (event.harm.target, event.harm.source) if event.harm else ()
    everyone = (*event.spans, *harmed, event.roll and event.roll.who)
    return [name for name in everyone if isinstance(name, Name)]


def _actor(moment: Moment) -> Id | None:
    """Who the command was for: they may be in none of its events, as when healing another."""
    before = moment.before
    if word := read_head(Verbs(()), moment.step.line).actor:
        return find_one(before, word)
    if (before.round, before.active) != (moment.after.round, moment.after.active):
        return None
    return before.active if before.triggered is None else before.triggered


def _of_step(
    fight: Fight[Any], moment: Moment, names: Mapping[Id, str], kinds: Collection[str]
) -> Iterator[PublicRoll]:
    if not any(event.roll for event in moment.step.events):
        return
    try:
        actor = _actor(moment)
    except Refusal:
        return
    times = (moment.before, moment.after)
    for scene in _scenes(moment.step.events):
        named = [name for event in scene for name in _named(event)]
        involved = {name.id for name in named} | ({actor} if actor is not None else set())
        if any(name.hidden for name in named) or not all(
            who in names and all(sees(then, who) for then in times if who in then)
            for who in involved
        ):
            continue
        foes = {name.id for name in named if name.side == "foe"}
        foes |= {who for who in involved if not fight[who].in_party}
        rolls = [event.roll for event in scene if event.roll and not event.secret]
        for place, roll in enumerate(rolls):
            # Nobody's roll may be made for a foe, and so may the second half of `7 vs 5`.
            is_foes = roll.who.id in foes if roll.who else bool(foes or place)
            # The order tells all that initiative does, and a gap among those rolls would tell more.
            if roll.kind != "initiative" and (roll.kind in kinds or not is_foes):
                yield PublicRoll(
                    who=names[roll.who.id] if roll.who else "",
                    kind=roll.kind,
                    dice=() if is_foes else _dice(roll),
                    result=roll.result.replace(",", ", "),
                )


def _dice(roll: Thrown) -> tuple[Die, ...]:
    """Never for a foe: they would give away its pool, or with the total its modifier."""
    faces = roll.faces or ()
    if len(faces) > _MOST_FACES:
        return ()
    counted = (*roll.counted, *[roll.successes is None] * len(faces))
    return tuple(Die(face=face, counts=kept) for face, kept in zip(faces, counted, strict=False))
