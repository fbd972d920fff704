"""A whole simulation, from the fight as it stands to the forecast."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

from vaelora_tracker.autoplay.simulate import rating, worker_pool
from vaelora_tracker.autoplay.simulate.cues import with_cues
from vaelora_tracker.autoplay.simulate.encounter import Batch, Encounter
from vaelora_tracker.autoplay.simulate.forecast import ROUND_LIMIT, SHORT_LIMIT, TRIAL, Forecast
from vaelora_tracker.autoplay.simulate.playing import Simulator
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.unplayed import unplayed_in
from vaelora_tracker.autoplay.simulate.waves import waves_to_come
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Illegal

SEEDS = 1_000_000
"""A seed that nobody chose is below this, to be easy to type again."""
UNTIL_SURE = (200, 400, 1000)
"""The numbers of fights after which a rating that is sure may stop, on any number of cores."""
_RANGE_SHARE, _FEWEST_FOR_RANGE = 5, 100
"""Each other way of picking targets is played a fifth as often, within the number asked for."""
_LARGEST_BATCH = 25


class Cancelled(Exception):
    """The simulation was called off."""


def check_sides(ruleset: Ruleset[Any], fight: Fight[Any]) -> None:
    for party, side, remedy in (
        (True, "Nobody in the party", "NAME pc"),
        (False, "No foe", "NAME"),
    ):
        if standing(ruleset, fight, party=party):
            continue
        if not party and any(waves_to_come(ruleset, with_cues(fight))):
            continue
        if any(who.in_party == party for who in fight):
            raise Illegal(f"{side} is standing, so there is no fight to simulate.")
        missing = "party" if party else "foe"
        raise Illegal(f"There is no {missing} to simulate: `add {remedy}` or `load` first.")


class Runs:
    """Plays fights on `workers` processes: by default one a core, and with 0 in this thread."""

    def __init__(
        self,
        library: Library,
        workers: int | None = None,
        is_cancelled: Callable[[], bool] = lambda: False,
        largest_batch: int = _LARGEST_BATCH,
    ) -> None:
        self._library, self._is_cancelled = library, is_cancelled
        self._largest_batch = largest_batch
        self._size = worker_pool.usable_cores() if workers is None else workers
        self._here = Simulator(library)
        self.played = 0
        self.on_progress: Callable[[], None] = lambda: None

    def play(self, wholes: Sequence[Batch]) -> list[Tally]:
        """A tally for each."""
        each = sum(len(whole.numbers) for whole in wholes) // (8 * max(self._size, 1))
        each = min(each + 1, self._largest_batch)
        parts = [
            (place, whole._replace(numbers=whole.numbers[at : at + each]))
            for place, whole in enumerate(wholes)
            for at in range(0, len(whole.numbers), each)
        ]
        batches, tallies = [batch for _, batch in parts], [Tally() for _ in wholes]
        answers: Any = (
            worker_pool.play_all(self._library, batches, self._size)
            if self._size
            else ((at, self._here.play(batch)) for at, batch in enumerate(batches))
        )
        with closing(answers):
            for answer in answers:
                if self._is_cancelled():
                    raise Cancelled
                if answer:
                    tallies[parts[answer[0]][0]].add(answer[1])
                    self.played += answer[1].fights
                self.on_progress()
        return tallies

    def sharpening(
        self, encounter: Encounter, stages: Sequence[int], fewest: int = 0
    ) -> Iterator[Tally]:
        """The tally after each stage, until the rating is sure and `fewest` have been played."""
        tally = Tally()
        for stage in stages:
            tally.add(self.play([Batch(encounter, range(tally.fights, stage), ROUND_LIMIT)])[0])
            yield tally
            if rating.is_sure(tally) and (stage >= fewest or tally.unfinished * 2 >= stage):
                return


def simulate(
    ruleset: Ruleset[Any],
    library: Library,
    fight: Fight[Any],
    *,
    fights: int | None,
    seed: int,
    workers: int | None = None,
    with_range: bool = True,
    progress: Callable[[str], None] = lambda text: None,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Forecast:
    """Exactly `fights` of them; with None, as few of `UNTIL_SURE` as make the rating sure."""
    check_sides(ruleset, fight)
    encounter, runs = (
        Encounter(ruleset.name, fight, seed, source=ruleset.source),
        Runs(library, workers, is_cancelled),
    )
    stages = (fights,) if fights else UNTIL_SURE
    whole = f"{'' if fights else 'at most '}{stages[-1]:,} fights"
    runs.on_progress = lambda: progress(f"Simulating: {runs.played:,} of {whole}")
    limit = ROUND_LIMIT
    (tally,) = runs.play([Batch(encounter, range(stages[0])[:TRIAL], limit)])
    if stages[0] > TRIAL == tally.unfinished:
        # Start again, so that every fight in the forecast had the same limit.
        limit, tally, runs.played = SHORT_LIMIT, Tally(commands=tally.commands), 0
    for stage in stages:
        tally.add(runs.play([Batch(encounter, range(tally.fights, stage), limit)])[0])
        if rating.is_sure(tally):
            break
    few = range(min(max(tally.fights // _RANGE_SHARE, _FEWEST_FOR_RANGE), tally.fights))
    ways = _other_ways(fight) if with_range and tally.unfinished < tally.fights else []
    runs.played, whole = 0, f"{len(few) * len(ways):,} fights with other targets"
    others = runs.play([Batch(encounter, few, limit, spreads) for spreads in ways])
    unplayed = unplayed_in(ruleset, library, fight)
    return Forecast(ruleset, fight, seed, limit, tally, tuple(others), unplayed)


def _other_ways(fight: Fight[Any]) -> list[tuple[bool, bool]]:
    """Of focusing and spreading. A side that only ever faces one opponent has no choice."""
    may_grow = any("add " in text for c in (fight.scene, *fight) for text in c.all_powers.values())
    party, foes = (
        may_grow or sum(who.in_party != side for who in fight) > 1 for side in (True, False)
    )
    ways = [(one, other) for one in {False, party} for other in {False, foes}]
    return sorted(ways)[1:]
