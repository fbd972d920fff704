"""Provides the dice for trying a line out: evenly spread ones, and the best or worst of luck.

Each is a table's source, and its method `dice` is that table's generator.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random

from vaelora_tracker.dice.budget import keystroke_budget
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.odds import distribution
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.engine.requests import Roll, Throw
from vaelora_tracker.engine.sources import NOTHING, Given, Script
from vaelora_tracker.errors import OverLimit

TRIALS = 20
"""One for each face of a d20."""
_STRIDES = (1, 9, 13, 3, 11, 7, 17, 19)
"""Each is prime to `TRIALS`, so every roll meets every twentieth of its odds, in its own order."""
_MOST_THROWS = 120
_MOST_DICE = 40


class EvenDice(Script):
    """Covers each roll's exact odds evenly over `TRIALS` trials, which so give a fair average.

    A second run of as many pairs each first roll with the opposite luck in the later ones.
    """

    def __init__(self, trial: int, results: Sequence[str] = ()) -> None:
        super().__init__(results)
        self._trial, self._seed = trial, 0

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        turn, at = divmod(place, len(_STRIDES))
        part = (self._trial * _STRIDES[at] + 7 * turn + 4 * at) % TRIALS
        if place and self._trial >= TRIALS:
            part = TRIALS - 1 - part
        seeds = _seeds(request.expr) if isinstance(request, Roll) else _throw_seeds(request)
        self._seed = seeds[part]
        return super().result(request, place, real=real, idle=idle)

    def dice(self, place: int) -> Random:
        return Random(self._seed)


class Luck(Script):
    """Gives each roll that it `favours` the best result for its roller, and any other the worst."""

    def __init__(
        self, favours: Callable[[Roll | Throw], bool], *, is_low_good: bool = False
    ) -> None:
        """With `is_low_good`, as in a game of rolling under, only damage is better high."""
        super().__init__()
        self._favours, self._is_low_good, self._is_high = favours, is_low_good, True

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        is_favoured = self._favours(request)
        if isinstance(request, Throw) and request.answers:
            return Given(request.answers[0 if is_favoured else -1])
        is_own_damage = is_favoured and request.kind == "damage"
        self._is_high = is_favoured != self._is_low_good or is_own_damage
        return NOTHING

    def dice(self, place: int) -> Random:
        return _Extreme(is_high=self._is_high)


class _Extreme(Random):
    """Shows the highest face or the lowest. Later dice are fair, which ends any explosion."""

    def __init__(self, *, is_high: bool) -> None:
        super().__init__(0)
        self._rigged = [0.99999 if is_high else 0.0] * _MOST_DICE

    def random(self) -> float:
        return self._rigged.pop() if self._rigged else super().random()


@lru_cache(maxsize=1024)
def _seeds(expr: Expr) -> list[int]:
    """Find a seed for each twentieth of the odds, which throws its middle value or one near."""
    if expr.size > _MOST_DICE:
        return list(range(TRIALS))
    try:
        with keystroke_budget():
            odds = distribution(expr)
    except OverLimit:
        return list(range(TRIALS))
    values, below = list(odds), list(accumulate(odds.values()))
    wanted = [values[bisect_left(below, (part + 0.5) / TRIALS)] for part in range(TRIALS)]
    found: dict[int, int] = {}
    for seed in range(_MOST_THROWS):
        found.setdefault(throw(expr, Random(seed)).value, seed)
        if found.keys() >= set(wanted):
            break
    return [found[min(found, key=lambda got: abs(got - value))] for value in wanted]


_THROWS: dict[tuple[str, ...], list[int]] = {}


def _throw_seeds(request: Throw) -> list[int]:
    """A throw has no odds to read, so its outcomes are sorted and sampled instead."""
    dice = Random(0)
    kind = tuple([request.throw(dice) for _ in range(TRIALS)])
    if kind not in _THROWS:
        ranked = sorted(range(_MOST_THROWS), key=lambda seed: request.throw(Random(seed)))
        each = _MOST_THROWS // TRIALS
        _THROWS[kind] = ranked[each // 2 :: each]
    return _THROWS[kind]
