"""The fight's latest steps, each with the fight as it was before and after."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.saves import steps
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.saves.steps import StoryStep

_MOST_STEPS = 1000


@dataclass(frozen=True)
class PastStep:
    step: StoryStep
    before: Fight[Any]
    after: Fight[Any]


class RecentSteps:
    """Keep one from view to view, and each step is taken back only once."""

    def __init__(self) -> None:
        self._known: dict[int, PastStep] = {}

    def of(self, save: Save, wanted: Callable[[StoryStep], bool] = bool) -> Iterator[PastStep]:
        """Yield the wanted steps, newest first, back to `start`, `end` or one that no longer fits.

        Nothing is worked out beyond the last wanted step that is read.
        """
        fight = after = save.fight
        if len(self._known) > 2 * _MOST_STEPS:
            self._known.clear()
        between: list[StoryStep] = []
        for step in islice(save.history(), _MOST_STEPS):
            if (step.fight, step.round > 0) != (fight.number, fight.running):
                return
            between.append(step)
            if wanted(step):
                try:
                    for one in between:
                        after = self._taken_back(save, one, after).before
                except Refusal:
                    return
                between.clear()
                yield self._known[step.id]

    def _taken_back(self, save: Save, step: StoryStep, after: Fight[Any]) -> PastStep:
        known = self._known.get(step.id)
        # A restored backup may have used the same number for another step.
        if known is None or (known.step is not step and known.step != step):
            before = steps.apply(save.system.ruleset, after, step, back=True)
            known = self._known[step.id] = PastStep(step, before, after)
        return known
