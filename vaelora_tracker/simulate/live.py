"""The rating in a few words, for the header while an encounter is prepared."""

from collections.abc import Callable, Iterator
from typing import Any

from vaelora_tracker.core.fight import Fight
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.dice.odds import percent
from vaelora_tracker.simulate.encounter import Encounter
from vaelora_tracker.simulate.rating import is_sure, rating_of
from vaelora_tracker.simulate.running import UNTIL_SURE, Runs, check_sides
from vaelora_tracker.simulate.unplayed import bound, unplayed_in
from vaelora_tracker.simulate.worker_pool import usable_cores

_MOST_WORKERS = 4
_STAGES = (8, 20, 50, 100, *UNTIL_SURE)


def estimates(
    ruleset: Ruleset[Any], library: Library, fight: Fight[Any], is_cancelled: Callable[[], bool]
) -> Iterator[str]:
    """Each from more fights than the last. One core is left for the screen."""
    check_sides(ruleset, fight)
    runs = Runs(library, min(max(usable_cores() - 1, 1), _MOST_WORKERS), is_cancelled)
    limit = bound(unplayed_in(ruleset, library, fight))
    for tally in runs.sharpening(Encounter(ruleset.name, fight, 1), _STAGES, UNTIL_SURE[0]):
        is_rough = tally.fights < _STAGES[-1] and not is_sure(tally)
        word = f"{limit} {rating_of(tally).upper()}{'?' * is_rough}".lstrip()
        yield f"{word} {percent(tally.wins / tally.fights)} wins"
