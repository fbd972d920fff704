"""Dice that cover each roll's exact odds evenly, so that twenty trials give a fair average."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from vaelora_tracker.dice.budget import keystroke_budget
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.odds import distribution
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.requests import Roll, Throw
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import NOTHING, Given, Script
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import OverLimit
from vaelora_tracker.powers.reactions import _Extreme as ExtremeDice

TRIALS = 20
"""One for each face of a d20."""
_STRIDES = (1, 9, 13, 3, 11, 7, 17, 19)
"""Each is prime to `TRIALS`, so every roll meets every twentieth of its odds, in its own order."""
_MOST_THROWS = 120
_MOST_DICE = 40


class _Even(Script):
    def __init__(self, trial: int) -> None:
        super().__init__()
        self._trial, self._seed = trial, 0

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        turn, at = divmod(place, len(_STRIDES))
        part = (self._trial * _STRIDES[at] + 7 * turn + 4 * at) % TRIALS
        if isinstance(request, Roll):
            self._seed = _seeds(request.expr)[part]
        else:
            self._seed = _throw_seeds(request)[part]
        return NOTHING

    def dice(self, place: int) -> Random:
        return Random(self._seed)


def trial_table(ruleset: Ruleset[Any], library: Library, trial: int = TRIALS // 2) -> Table:
    """Return a table that throws one trial's dice. The default begins with a middling roll."""
    source = _Even(trial)
    return Table(ruleset, library, source.dice, source, is_read=False)


class _Luck(Script):
    """Gives one side's rolls the end of their odds, and the other side's the opposite end."""

    def __init__(self, actor: Combatant, *, is_high: bool) -> None:
        super().__init__()
        self._side, self._wins_high, self._is_high = actor.in_party, is_high, is_high

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        is_own = request.who is None or request.who.in_party == self._side
        if isinstance(request, Throw) and request.answers:
            return Given(request.answers[0 if is_own else -1])
        self._is_high = (is_own == self._wins_high) or (is_own and request.kind == "damage")
        return NOTHING

    def dice(self, place: int) -> Random:
        return ExtremeDice(is_high=self._is_high)


def extreme_tables(ruleset: Ruleset[Any], library: Library, actor: Combatant) -> Iterator[Table]:
    """Yield tables with the actor's best luck: where high rolls win, and where low ones do."""
    for is_high in (True, False):
        source = _Luck(actor, is_high=is_high)
        yield Table(ruleset, library, source.dice, source, is_read=False)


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
