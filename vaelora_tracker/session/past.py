"""Reads a save's log for the screen: each event with the number of its step."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from vaelora_tracker.engine.events import Event
from vaelora_tracker.storage.saves.save import Save


def past(save: Save, newest: int) -> Iterator[tuple[int, Event]]:
    """Yields the events from that step backwards, reading only as far as it is asked."""
    # Steps may be added between two reads, so each batch starts again from the top.
    size = 16
    while steps := list(islice((step for step in save.history() if step.id <= newest), size)):
        yield from ((step.id, event) for step in steps for event in reversed(step.events))
        newest, size = steps[-1].id - 1, size * 2


def with_steps(save: Save, events: Sequence[Event], after: int) -> list[tuple[int, Event]]:
    """Returns the last command's events, each with its step. One `next` can make several."""
    newest = save.header.step
    if newest > after + 1:
        steps = list(takewhile(lambda step: step.id > after, save.history()))[::-1]
        ids = [step.id for step in steps for _ in step.events]
        if len(ids) == len(events):
            return list(zip(ids, events, strict=True))
    return [(newest, event) for event in events]
