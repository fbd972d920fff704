"""The rating in a few words, for the header while an encounter is prepared."""

from collections.abc import Callable, Iterator
from threading import Lock
from typing import Any

from vaelora_tracker.autoplay.simulate.encounter import Batch, Encounter
from vaelora_tracker.autoplay.simulate.report import estimate
from vaelora_tracker.autoplay.simulate.running import UNTIL_SURE, Runs, check_sides
from vaelora_tracker.autoplay.simulate.unplayed import unplayed_in
from vaelora_tracker.autoplay.simulate.worker_pool import play_all, usable_cores
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Illegal

_MOST_WORKERS = 4
_STAGES = (8, 20, 50, 100, *UNTIL_SURE)
_BATCH = 3
"""Small, so that the workers are soon free for the next change."""
_one_at_a_time = Lock()
"""Each waits for the workers of the last, which know the encounter, and starts none of its own."""


def estimates(
    ruleset: Ruleset[Any], library: Library, fight: Fight[Any], is_cancelled: Callable[[], bool]
) -> Iterator[str]:
    """Yield ratings, each from more fights than the last. One core is left for the screen."""
    workers = min(max(usable_cores() - 1, 1), _MOST_WORKERS)
    # As variations of one empty fight, all its versions share what the policy has worked out.
    encounter = Encounter(ruleset.name, fight, 1, Fight(rules=fight.rules), ruleset.source)
    with _one_at_a_time:
        if is_cancelled():
            return
        try:
            check_sides(ruleset, fight)
        except Illegal:
            yield ""
            # No fight to play yet, but the workers can be ready for the first foe.
            list(play_all(library, [Batch(encounter, range(0), 0)] * workers, workers))
            return
        unplayed = unplayed_in(ruleset, library, fight)
        runs = Runs(library, workers, is_cancelled, _BATCH)
        for tally in runs.sharpening(encounter, _STAGES, UNTIL_SURE[0]):
            yield estimate(tally, unplayed, is_final=tally.fights == _STAGES[-1])
