"""The fight's latest steps, each with the fight as it was before and after."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from vaelora_tracker.core.fight import Fight
from vaelora_tracker.errors import Refusal
from vaelora_tracker.saves import steps
from vaelora_tracker.saves.save import Save
from vaelora_tracker.saves.steps import Step

_MOST_STEPS = 200


@dataclass(frozen=True)
class Moment:
    step: Step
    before: Fight[Any]
    after: Fight[Any]


class Past:
    """Keep one from view to view, and each step is read and taken back only once."""

    def __init__(self) -> None:
        self._moments: list[Moment] = []

    def of(self, save: Save) -> Sequence[Moment]:
        """Newest first, back to the last `start` or `end`, or to a step that no longer fits."""
        places = {moment.step.id: place for place, moment in enumerate(self._moments)}
        fight = after = save.fight
        moments: list[Moment] = []
        for step in islice(save.history(), _MOST_STEPS):
            if (step.fight, step.round > 0) != (fight.number, fight.running):
                break
            # A restored backup may have used the same number for another step.
            if step.id in places and self._moments[places[step.id]].step == step:
                moments += self._moments[places[step.id] :]
                break
            try:
                before = steps.apply(save.system.ruleset, after, step, back=True)
            except Refusal:
                break
            moments.append(Moment(step, before, after))
            after = before
        self._moments = moments[:_MOST_STEPS]
        return self._moments
