"""Finding small changes that bring an encounter to a rating.

Each ladder of changes is halved down to the rung nearest the middle of the rating, with the same
dice for every rung. That rung is then played again with fresh dice, and kept only if it holds.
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
    Progress,
    Runs,
    check_sides,
    unwatched,
)
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.unplayed import Unplayed, unplayed_in
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.ruleset import Ruleset

MOST = 3
_SEARCH = (30, 60, 120)
_NEAR = 0.8
"""How far from the middle a rung may seem, and still be worth confirming. A rating is 1 wide."""
_MOST_CONFIRMED = 6
_NO_CHANGE = Adjustment("no change", (), 0)


class Suggestion(NamedTuple):
    adjustment: Adjustment
    tally: Tally


class Tuning(NamedTuple):
    wanted: str
    seed: int
    now: Tally
    suggestions: list[Suggestion]
    """The best first. A fight that has the rating already gets one without commands."""
    nearest: Suggestion | None
    """Of all that was tried, for when nothing gets there."""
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
    *_, now = runs.sharpening(
        Encounter(ruleset.name, fight, seed, source=ruleset.source),
        (TRIAL, *UNTIL_SURE),
        UNTIL_SURE[0],
    )
    if rating_of(now) == wanted and is_sure(now):
        found = [Suggestion(_NO_CHANGE, now)]
    else:
        found = [] if rating_of(now) == "stalemate" else search.run(now)
    if not found and rating_of(now) == wanted:
        found = [Suggestion(_NO_CHANGE, now)]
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
        self._tried: dict[Adjustment, Tally] = {}
        self._confirmed: dict[Adjustment, Tally] = {}

    def run(self, now: Tally) -> list[Suggestion]:
        adjuster, way = self._adjuster, self._way(now)
        numbers, health = adjuster.numbers(way), adjuster.health(way)
        self._settle([*numbers, *health[:1], *adjuster.timing(way)], way)
        if len(self._sure()) < MOST:
            self._settle(health[1:], way)
        # One foe more or less is often too much or too little, and health makes up the rest.
        held = self._sure()
        firsts = [one for ladder in numbers for one in ladder if one in self._tried]
        for first in sorted((one for one in firsts if one not in held), key=self._cost)[:2]:
            after, onward = adjuster.applied(first.commands), self._way(self._tried[first])
            if after and len(self._sure()) < 2:
                for ladder in Adjuster(self._ruleset, self._library, after).health(onward)[:1]:
                    self._settle([[first.then(rung) for rung in ladder]], onward)
        return self._found()

    def nearest(self) -> Suggestion | None:
        best = min(self._tried, key=self._miss, default=None)
        return best and Suggestion(best, self._confirmed.get(best, self._tried[best]))

    def _way(self, tally: Tally) -> int:
        return 1 if danger(tally) < self._goal else -1

    def _miss(self, one: Adjustment) -> float:
        tally = self._confirmed.get(one) or self._tried[one]
        return abs(danger(tally) - self._goal) + len(RATINGS) * (rating_of(tally) == "stalemate")

    def _cost(self, one: Adjustment) -> float:
        return self._miss(one) + one.size / 2

    def _holding(self) -> list[Adjustment]:
        return [one for one, tally in self._confirmed.items() if rating_of(tally) == self._wanted]

    def _sure(self) -> list[Adjustment]:
        return [one for one in self._holding() if is_sure(self._confirmed[one])]

    def _found(self) -> list[Suggestion]:
        """Those on a rating's edge do not end the search, and are given for want of any other."""
        ranked = sorted(self._sure() or self._holding(), key=self._cost)[:MOST]
        return [Suggestion(one, self._confirmed[one]) for one in ranked]

    def _settle(self, ladders: Sequence[Ladder], way: int) -> None:
        rungs = {self._best_rung(ladder, way): ladder for ladder in ladders}
        near = [rung for rung in rungs if self._miss(rung) <= _NEAR]
        for rung in sorted(near, key=self._cost)[:_MOST_CONFIRMED]:
            if len(self._sure()) >= MOST:
                break
            tally, ladder = self._confirm(rung), rungs[rung]
            beside = ladder.index(rung) + way * self._way(tally)
            if rung not in self._sure() and 0 <= beside < len(ladder):
                self._confirm(ladder[beside])

    def _best_rung(self, ladder: Ladder, way: int) -> Adjustment:
        low, high = 0, len(ladder) - 1
        while low <= high:
            middle = (low + high) // 2
            if self._way(self._try(ladder[middle])) == way:
                low = middle + 1
            else:
                high = middle - 1
        return min(ladder[max(high, 0) : low + 1], key=self._miss)

    def _encounter(self, one: Adjustment, dice: str) -> Encounter:
        after = self._adjuster.applied(one.commands)
        assert after is not None
        return Encounter(
            self._ruleset.name, after, f"{self._seed}/{dice}", self._fight, self._ruleset.source
        )

    def _try(self, one: Adjustment) -> Tally:
        if one not in self._tried:
            for tally in self._runs.sharpening(
                self._encounter(one, "search"), _SEARCH, _SEARCH[-1]
            ):
                self._tried[one] = tally
                low, high = danger_range(tally)
                if not low <= self._goal <= high:
                    break
        return self._tried[one]

    def _confirm(self, one: Adjustment) -> Tally:
        if one not in self._confirmed:
            stages = UNTIL_SURE[-1:] if self._wanted == RATINGS[0] else UNTIL_SURE
            *_, self._confirmed[one] = self._runs.sharpening(self._encounter(one, "fresh"), stages)
        return self._confirmed[one]
