"""Cuts a save's history into fights, and each fight's log into rounds."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from msgspec import Struct

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.story_events import title_in
from vaelora_tracker.errors import Unknown
from vaelora_tracker.session.export.summary import Standing, standings
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.saves.steps import StoryStep

When = int | Literal["before", "after"]
"""A round, or either side of the fight."""


class LogLine(NamedTuple):
    when: When
    event: Event


class Chronicle(Struct, frozen=True, kw_only=True):
    number: int
    """0 when the save has yet to start a fight."""
    state: Literal["not started", "running", "ended"]
    rounds: int | None
    """None when the journal that knew is gone."""
    is_whole: bool
    """The journal reaches back to the fight's start."""
    standings: Sequence[Standing]
    log: Sequence[LogLine]
    steps: Sequence[StoryStep]
    title: str
    """What the GM called it, unless that is a secret."""


Fights = int | Literal["all"] | None
"""One fight by its number, or all of them. None is the latest."""


def numbers_of(save: Save, wanted: Fights) -> range:
    """Return the numbers of the fights that are meant, or refuse one that the save lacks."""
    latest = save.fight.number
    if wanted == "all":
        return range(min(latest, 1), latest + 1)
    if wanted is not None and wanted > latest:
        known = {0: "none has started", 1: "it has only fight 1"}.get(latest)
        raise Unknown(f"This save has no fight {wanted}: {known or f'it has 1 to {latest}'}.")
    return range(wanted or latest, (wanted or latest) + 1)


def chronicles(
    save: Save, wanted: Fights = None, history: Iterable[StoryStep] | None = None
) -> list[Chronicle]:
    """Return the fights, oldest first. `history` stands in for the save's own, to watch it."""
    latest, numbers = save.fight.number, numbers_of(save, wanted)

    def owner(step: StoryStep) -> int:
        """Return the fight that a step belongs to.

        What happens between two leads up to the second.
        """
        return step.fight if is_fighting(step) else min(step.fight + 1, latest)

    needed = list(takewhile(lambda step: owner(step) >= numbers[0], history or save.history()))
    steps = {number: list(group) for number, group in groupby(reversed(needed), owner)}
    events = (event for step in reversed(needed) for event in step.events if not event.secret)
    titles = dict(filter(None, map(title_in, events)))
    return [_chronicle(save, n, steps.get(n, []), titles.get(str(n), "")) for n in numbers]


def _ending(step: StoryStep) -> int:
    """Return the rounds of the fight that this step ended, or 0."""
    return max((event.ends for event in step.events), default=0)


def is_fighting(step: StoryStep) -> bool:
    return bool(step.round or _ending(step))


def entries_of(step: StoryStep, number: int) -> Iterator[LogLine]:
    # A step knows the round that it ended in, and may have begun several.
    begun = [event.begins for event in step.events if event.begins]
    now = begun[0] - 1 if begun else step.round or _ending(step)
    outside: When = "after" if step.fight == number > 0 and not step.round else "before"
    for event in step.events:
        if event.begins:
            now = event.begins
        elif not event.outcome:
            # Harm outside a fight is no part of its totals.
            yield LogLine(now or outside, replace(event, harm=event.harm if now else None))


def _chronicle(save: Save, number: int, steps: Sequence[StoryStep], title: str) -> Chronicle:
    fight = save.fight
    is_latest = number == fight.number
    fought = [step for step in steps if is_fighting(step)]
    events = [event for step in fought for event in step.events]
    ended_after = _ending(fought[-1]) if fought else 0
    state: Literal["not started", "running", "ended"] = "ended"
    if is_latest and fight.running:
        state, rounds, here = "running", fight.round or None, list(fight)
    elif not number:
        state, rounds, here = "not started", 0, list(fight)
    else:
        # Without the ending, the party's sheets are the only record left of the latest fight.
        here = [who for who in fight if who.in_party] if is_latest and not ended_after else []
        rounds = ended_after or None
    return Chronicle(
        number=number,
        state=state,
        rounds=rounds,
        is_whole=not number or any(event.begins == 1 for event in events),
        standings=standings(save.system.ruleset, fight, events, here),
        log=[entry for step in steps for entry in entries_of(step, number)],
        steps=steps,
        title=title,
    )
