"""A whole simulation, from the fight as it stands to the forecast."""

from collections.abc import Callable
from typing import Any

from vaelora_tracker.core.fight import Fight
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.order import standing
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.simulate.forecast import ROUND_LIMIT, SHORT_LIMIT, TRIAL, Forecast
from vaelora_tracker.simulate.playing import Arena, Batch, Encounter
from vaelora_tracker.simulate.tally import Tally
from vaelora_tracker.simulate.worker_pool import Crew, usable_cores

SEEDS = 1_000_000
"""A seed that nobody chose is below this, to be easy to type again."""
_BATCHES_EACH = 50
"""Enough for smooth progress, and for the workers to finish together."""
_LARGEST_BATCH = 100


class Cancelled(Exception):
    """The simulation was called off."""


def check_sides(ruleset: Ruleset[Any], fight: Fight[Any]) -> None:
    for party, side, remedy in (
        (True, "Nobody in the party", "NAME pc"),
        (False, "No foe", "NAME"),
    ):
        if standing(ruleset, fight, party=party):
            continue
        if any(who.in_party == party for who in fight):
            raise Refusal(f"{side} is standing, so there is no fight to simulate.")
        missing = "party" if party else "foe"
        raise Refusal(f"There is no {missing} to simulate: `add {remedy}` or `load` first.")


def simulate(
    ruleset: Ruleset[Any],
    library: Library,
    fight: Fight[Any],
    *,
    fights: int,
    seed: int,
    workers: int | None = None,
    progress: Callable[[str], None] = lambda text: None,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Forecast:
    """`workers` processes play: by default one a core, and with 0 the calling thread does."""
    check_sides(ruleset, fight)
    encounter = Encounter(ruleset.name, library, fight, seed)
    size = usable_cores() if workers is None else workers
    crew, arena = Crew(encounter, size), Arena(encounter)

    def play(numbers: range, round_limit: int, tally: Tally) -> Tally:
        each = min(len(numbers) // (_BATCHES_EACH * max(size, 1)) + 1, _LARGEST_BATCH)
        starts = range(0, len(numbers), each)
        batches = [Batch(numbers[at : at + each], round_limit) for at in starts]
        for part in crew.play(batches) if size else map(arena.play, batches):
            if is_cancelled():
                raise Cancelled
            tally.add(part)
            progress(f"Simulating: {tally.fights:,} of {fights:,} fights")
        return tally

    try:
        limit = ROUND_LIMIT
        tally = play(range(fights)[:TRIAL], limit, Tally())
        if fights > TRIAL == tally.unfinished:
            # Start again, so that every fight in the forecast had the same limit.
            limit, tally = SHORT_LIMIT, Tally(commands=tally.commands)
        play(range(tally.fights, fights), limit, tally)
    finally:
        crew.dismiss()
    return Forecast(ruleset, fight, seed, limit, tally)
