"""A whole simulation, from the fight as it stands to the forecast."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

from vaelora_tracker.autoplay.simulate import rating, worker_pool
from vaelora_tracker.autoplay.simulate.cues import with_cues
from vaelora_tracker.autoplay.simulate.deadlock import APART
from vaelora_tracker.autoplay.simulate.encounter import Batch, Encounter
from vaelora_tracker.autoplay.simulate.forecast import ROUND_LIMIT, SHORT_LIMIT, TRIAL, Forecast
from vaelora_tracker.autoplay.simulate.playing import Simulator
from vaelora_tracker.autoplay.simulate.report import estimate
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.unplayed import unplayed_in
from vaelora_tracker.autoplay.simulate.waves import added_by, waves_to_come
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.report import Progress
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Illegal
from vaelora_tracker.powers.text import read_power

SEEDS = 1_000_000
"""A seed that nobody chose is below this, to be easy to type again."""
UNTIL_SURE = (200, 400, 1000)
"""The numbers of fights after which a rating that is sure may stop, on any number of cores."""
_RANGE_SHARE, _FEWEST_FOR_RANGE = 5, 100
"""Each other way of picking targets is played a fifth as often, within the number asked for."""
_LARGEST_BATCH = 25
_FEWEST_SHOWN = 8
"""An estimate from fewer fights would only flicker."""


def unwatched(text: str, done: float | None = None) -> None:
    """Take the `Progress` of a simulation that nobody watches."""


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
        self.on_progress: Callable[[list[Tally]], None] = lambda tallies: None
        """It is told the tallies of the batches at hand, as far as they have come."""

    def play(self, wholes: Sequence[Batch]) -> list[Tally]:
        """Return a tally for each batch."""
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
                self.on_progress(tallies)
        return tallies

    def sharpening(
        self, encounter: Encounter, stages: Sequence[int], fewest: int = 0
    ) -> Iterator[Tally]:
        """Yield the tally after each stage, until it is sure and `fewest` have been played."""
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
    progress: Progress = unwatched,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Forecast:
    """Play exactly `fights`; with None, as few of `UNTIL_SURE` as make the rating sure."""
    check_sides(ruleset, fight)
    encounter = Encounter(ruleset.name, fight, seed, source=ruleset.source)
    runs, unplayed = Runs(library, workers, is_cancelled), unplayed_in(ruleset, library, fight)
    stages, limit, tally, trial = (fights,) if fights else UNTIL_SURE, ROUND_LIMIT, Tally(), None

    def show_estimate(latest: list[Tally]) -> None:
        so_far = Tally()
        for part in (tally, *latest):
            so_far.add(part)
        count = f"{so_far.fights:,} of {'' if fights else 'at most '}{stages[-1]:,} fights"
        rated = f": {estimate(so_far, unplayed)}" if so_far.fights >= _FEWEST_SHOWN else ""
        progress(f"Simulating, {count}{rated}", so_far.fights / stages[-1])

    runs.on_progress = show_estimate
    (tally,) = runs.play([Batch(encounter, range(stages[0])[:TRIAL], limit)])
    if stages[0] > TRIAL == tally.unfinished and not tally.cut_off[APART]:
        # Start again, so that every fight in the forecast had the same limit.
        limit, trial, tally = SHORT_LIMIT, tally, Tally(commands=tally.commands)
    for stage in stages:
        tally.add(runs.play([Batch(encounter, range(tally.fights, stage), limit)])[0])
        if rating.is_sure(tally):
            break
    few = range(min(max(tally.fights // _RANGE_SHARE, _FEWEST_FOR_RANGE), tally.fights))
    ways = _other_ways(fight) if with_range and tally.unfinished < tally.fights else []
    text = f"{estimate(tally, unplayed, is_final=True)}; trying other targets"
    runs.played = 0
    runs.on_progress = lambda _: progress(text, runs.played / (len(few) * len(ways)))
    others = runs.play([Batch(encounter, few, limit, spreads) for spreads in ways])
    return Forecast(ruleset, fight, seed, limit, tally, tuple(others), unplayed, trial)


def _other_ways(fight: Fight[Any]) -> list[tuple[bool, bool]]:
    """List the other pairings of focusing and spreading. One opponent leaves no choice."""
    texts = [text for who in (fight.scene, *fight) for text in who.all_powers.values()]
    may_grow = any(added_by(step) for text in texts for step in read_power(text).steps)
    party, foes = (
        may_grow or sum(who.in_party != side for who in fight) > 1 for side in (True, False)
    )
    ways = [(one, other) for one in {False, party} for other in {False, foes}]
    return sorted(ways)[1:]
