"""Tells a save's story: its steps, with those that `mend` played again in place of the old."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.records import replace
from vaelora_tracker.storage.saves.migrations import FORMAT
from vaelora_tracker.storage.saves.step_record import StepRecord
from vaelora_tracker.storage.saves.steps import JournalStep, StoryStep, diff


class Played(NamedTuple):
    """A step that is not yet stored, with the fight that it led to."""

    fight: Fight[Any]
    line: str
    events: Sequence[Event] = ()
    record: StepRecord | None = None


class Mending(NamedTuple):
    since: int
    """The first step that is replaced. All after it are too."""
    before: Fight[Any]
    """The fight before that step."""
    steps: Sequence[Played]


def _fields(before: Fight[Any], played: Played) -> dict[str, Any]:
    return {
        "line": played.line,
        "format": FORMAT,
        "fight": played.fight.number,
        "round": played.fight.round,
        "events": tuple(played.events),
        "changes": diff(before, played.fight),
        "record": played.record,
    }


def journal_step(
    last_id: int, parent: int, before: Fight[Any], played: Played, mending: Mending | None
) -> JournalStep:
    """Return the journal's next line. A mend is one line, so that no kill can leave half of it."""
    step = JournalStep(id=last_id + 1, parent=parent, **_fields(before, played))
    if mending is None:
        return step
    again, before = [], mending.before
    for number, one in enumerate(mending.steps, last_id + 1):
        again.append(StoryStep(id=number, **_fields(before, one)))
        before = one.fight
    return replace(step, id=step.id + len(again), replaces=mending.since, again=tuple(again))


def as_mended(journal: Iterable[JournalStep]) -> Iterator[StoryStep]:
    """Yield the story's steps, newest first.

    Ids rise along it, so a mend hides all from one id on.
    """
    hidden_from = float("inf")
    for entry in journal:
        for step in reversed(entry.again) if entry.replaces else (entry,):
            if step.id < hidden_from:
                yield step
        hidden_from = min(hidden_from, entry.replaces or hidden_from)
