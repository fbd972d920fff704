"""Finding small changes that bring an encounter to a rating.

Each ladder of changes is halved down to the rung nearest the middle of the rating, with the same
dice for every rung, and with only as many fights as it takes to tell which way to go on. That rung
is then played with fresh dice until its rating is sure, and is kept only if it holds.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.simulate.adjustments import Adjuster, Adjustment, Ladder
from vaelora_tracker.autoplay.simulate.cues import Cue, cues_in
from vaelora_tracker.autoplay.simulate.encounter import Encounter
from vaelora_tracker.autoplay.simulate.forecast import TRIAL
from vaelora_tracker.autoplay.simulate.rating import (
    RATINGS,
    danger,
    danger_range,
    is_sure,
    rating_of,
)
from vaelora_tracker.autoplay.simulate.running import (
    UNTIL_SURE,
    Runs,
    check_sides,
    unwatched,
)
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.unplayed import Unplayed, unplayed_in
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.report import Progress
from vaelora_tracker.engine.ruleset import Ruleset

MOST = 3
_SEARCH = (10, 20, 40)
"""The numbers of fights after which a rung that is plainly off the middle is left."""
_CLOSER_SEARCH = (40, 80, 160)
_CONFIRM = (40, 80, 160, 320, 640, 1000)
_NEAR = 0.8
"""How far from the middle a rung may seem, and still be worth confirming. A rating is 1 wide."""
_EDGE = 0.35
"""How far from the middle a change may come out, and still be played until its rating is sure."""
_FAR = 0.5
"""How far outside the rating a fight is, for each ladder's top rung to be tried first."""
_MOST_CONFIRMED = 6
_NO_CHANGE = Adjustment("no change", (), 0)


class Advice(NamedTuple):
    adjustment: Adjustment
    tally: Tally


class Tuning(NamedTuple):
    wanted: str
    seed: int
    now: Tally
    suggestions: list[Advice]
    """The changes that get there, the best first. A fight that needs none has an empty one."""
    nearest: Advice | None
    """The nearest of all that was tried, for when nothing gets there."""
    unplayed: tuple[Unplayed, ...]
    cues: list[Cue]


def tune(
    ruleset: Ruleset[Any],
    library: Library,
    fight: Fight[Any],
    wanted: str,
    *,
    seed: int,
    workers: int | None = None,
    progress: Progress = unwatched,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Tuning:
    check_sides(ruleset, fight)
    runs = Runs(library, workers, is_cancelled)
    runs.on_progress = lambda _: progress(f"Tuning to {wanted}: {runs.played:,} fights played")
    search = _Search(ruleset, library, fight, wanted, seed, runs)
    now = search.as_it_stands()
    if rating_of(now) == wanted and is_sure(now):
        found = [Advice(_NO_CHANGE, now)]
    else:
        found = [] if rating_of(now) == "stalemate" else search.run(now)
    if not found and rating_of(now) == wanted:
        found = [Advice(_NO_CHANGE, now)]
    unplayed = unplayed_in(ruleset, library, fight)
    return Tuning(wanted, seed, now, found, search.nearest(), unplayed, cues_in(fight))


class _Search:
    def __init__(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        fight: Fight[Any],
        wanted: str,
        seed: int,
        runs: Runs,
    ) -> None:
        self._ruleset, self._library, self._fight = ruleset, library, fight
        self._wanted, self._seed, self._runs = wanted, seed, runs
        self._adjuster = Adjuster(ruleset, library, fight)
        # A single loss ends `trivial`, so its middle is no place to aim for.
        self._goal = RATINGS.index(wanted) + (0.1 if wanted == RATINGS[0] else 0.5)
        self._edge = 0.9 if wanted == RATINGS[0] else _EDGE
        self._stages = _SEARCH
        self._tried: dict[Adjustment, Tally] = {}
        self._confirmed: dict[Adjustment, Tally] = {}

    def as_it_stands(self) -> Tally:
        """Play the fight until it plainly lacks the rating, or is sure to have it."""
        encounter = Encounter(
            self._ruleset.name, self._fight, self._seed, source=self._ruleset.source
        )
        band = RATINGS.index(self._wanted)
        for tally in self._runs.sharpening(encounter, (TRIAL, *_CONFIRM), UNTIL_SURE[0]):
            low, high = danger_range(tally)
            if tally.fights > TRIAL and (high < band or low > band + 1):
                break
        return tally

    def run(self, now: Tally) -> list[Advice]:
        self._search(now)
        # A few fights can mislead, so a near miss is looked at again before giving up.
        if not self._sure() and any(self._miss(one) < 2 * _NEAR for one in self._tried):
            self._stages = _CLOSER_SEARCH
            self._tried.clear()
            self._search(now)
        return self._found()

    def _search(self, now: Tally) -> None:
        adjuster = self._adjuster
        way = self._way(now)
        numbers, health = adjuster.numbers(way), adjuster.health(way)
        self._settle([*numbers, *health[:1], *adjuster.timing(way)], now)
        if len(self._sure()) < MOST:
            self._settle(health[1:], now)
        # One foe more or less is often too much or too little, and health makes up the rest.
        held = self._sure()
        firsts = [one for ladder in numbers for one in ladder if one in self._tried]
        for first in sorted((one for one in firsts if one not in held), key=self._cost)[:2]:
            after, tally = adjuster.applied(first.commands), self._latest(first)
            if after and len(self._sure()) < 2:
                ladders = Adjuster(self._ruleset, self._library, after).health(self._way(tally))
                self._settle([[first.then(rung) for rung in one] for one in ladders[:1]], tally)

    def nearest(self) -> Advice | None:
        best = min(self._tried, key=self._miss, default=None)
        return best and Advice(best, self._latest(best))

    def _latest(self, one: Adjustment) -> Tally:
        return self._confirmed.get(one) or self._tried[one]

    def _way(self, tally: Tally) -> int:
        return 1 if danger(tally) < self._goal else -1

    def _miss(self, one: Adjustment) -> float:
        tally = self._latest(one)
        return len(RATINGS) if rating_of(tally) == "stalemate" else abs(danger(tally) - self._goal)

    def _cost(self, one: Adjustment) -> float:
        return self._miss(one) + one.size / 2

    def _holding(self) -> list[Adjustment]:
        return [one for one, tally in self._confirmed.items() if rating_of(tally) == self._wanted]

    def _sure(self) -> list[Adjustment]:
        return [one for one in self._holding() if is_sure(self._confirmed[one])]

    def _found(self) -> list[Advice]:
        """Return the best changes. One on a rating's edge is given only for want of any other."""
        ranked = sorted(self._sure() or self._holding(), key=self._cost)[:MOST]
        return [Advice(one, self._confirmed[one]) for one in ranked]

    def _settle(self, ladders: Sequence[Ladder], start: Tally) -> None:
        """Find each ladder's best rung and confirm it. `start` is the fight at their foot."""
        way, is_far = self._way(start), abs(danger(start) - self._goal) > 0.5 + _FAR
        rungs = {self._best_rung(ladder, way, from_top=is_far): ladder for ladder in ladders}
        near = [rung for rung in rungs if self._miss(rung) <= _NEAR]
        for rung in sorted(near, key=self._cost)[:_MOST_CONFIRMED]:
            if len(self._sure()) >= MOST:
                break
            tally, ladder = self._confirm(rung), rungs[rung]
            beside = ladder.index(rung) + way * self._way(tally)
            if rung not in self._sure() and 0 <= beside < len(ladder):
                self._confirm(ladder[beside])

    def _best_rung(self, ladder: Ladder, way: int, *, from_top: bool) -> Adjustment:
        """Halve a ladder. From the top, one that falls short is dropped after a single try."""
        low, high = 0, len(ladder) - 1
        middle = high if from_top else high // 2
        while low <= high:
            if self._way(self._try(ladder[middle])) == way:
                low = middle + 1
            else:
                high = middle - 1
            middle = (low + high + 1) // 2 if from_top else (low + high) // 2
        return min(ladder[max(high, 0) : low + 1], key=self._miss)

    def _encounter(self, one: Adjustment, dice: str) -> Encounter:
        after = self._adjuster.applied(one.commands)
        assert after is not None
        return Encounter(
            self._ruleset.name, after, f"{self._seed}/{dice}", self._fight, self._ruleset.source
        )

    def _is_off_the_middle(self, tally: Tally) -> bool:
        low, high = danger_range(tally)
        return not low <= self._goal <= high

    def _try(self, one: Adjustment) -> Tally:
        if one not in self._tried:
            for tally in self._runs.sharpening(
                self._encounter(one, "search"), self._stages, self._stages[-1]
            ):
                self._tried[one] = tally
                if self._is_off_the_middle(tally):
                    break
        return self._tried[one]

    def _confirm(self, one: Adjustment) -> Tally:
        """Play a change on fresh dice, until its rating is sure or it is plainly on an edge."""
        if one not in self._confirmed:
            # Only the most fights can show that a fight is hardly ever lost.
            fewest = _CONFIRM[-1] if self._wanted == RATINGS[0] else 0
            for tally in self._runs.sharpening(self._encounter(one, "fresh"), _CONFIRM, fewest):
                self._confirmed[one] = tally
                is_off = tally.fights > _CONFIRM[0] and self._is_off_the_middle(tally)
                if is_off and abs(danger(tally) - self._goal) > self._edge:
                    break
        return self._confirmed[one]
