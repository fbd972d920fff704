"""The fight's latest steps, each with the fight as it was before and after."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from vaelora_tracker.core.fight import Fight
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage import steps
from vaelora_tracker.storage.save import Save
from vaelora_tracker.storage.steps import Step

_MOST_STEPS = 200


@dataclass(frozen=True)
class Moment:
    step: Step
    before: Fight[Any]
    after: Fight[Any]


class Past:
    """Keep one from view to view, and each step is taken back only once."""

    def __init__(self) -> None:
        self._known: dict[int, Moment] = {}

    def of(self, save: Save) -> Iterator[Moment]:
        """Newest first, back to the last `start` or `end`, or to a step that no longer fits."""
        fight = after = save.fight
        for step in islice(save.history(), _MOST_STEPS):
            if (step.fight, step.round > 0) != (fight.number, fight.running):
                return
            moment = self._known.get(step.id)
            if moment is None or moment.step != step:
                try:
                    before = steps.apply(save.system.ruleset, after, step, back=True)
                except Refusal:
                    return
                if len(self._known) > 4 * _MOST_STEPS:
                    self._known.clear()
                moment = self._known[step.id] = Moment(step, before, after)
            yield moment
            after = moment.before
