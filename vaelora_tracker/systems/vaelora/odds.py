"""The exact odds of a pool against a number, a defence or a simple enemy."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.odds import Odds, add, distribution, marked_odds, percent
from vaelora_tracker.systems.vaelora.pools import Pool

Spread = dict[tuple[int, int], float]
"""The chance of each count of successes, together with what a hit would add to its harm."""


def spread(pool: Pool, riders: Sequence[Expr] = ()) -> Spread:
    """How a pool may come out. `riders` are what a hit adds to its harm, beside the marks."""
    extra: Odds = {0: 1.0}
    for rider in riders:
        extra = add(extra, distribution(rider))
    odds: Spread = defaultdict(float)
    marks = pool.marked
    for (successes, shown), p in marked_odds(pool.expr.groups[0]).items():
        marked = sum(mark.harm(face) for mark, face in zip(marks, shown, strict=False))
        for more, q in extra.items():
            odds[successes + pool.kept, marked + more] += p * q
    return odds


def chance(pool: Pool, holds: Callable[[int, int], bool], riders: Sequence[Expr] = ()) -> float:
    return sum(p for outcome, p in spread(pool, riders).items() if holds(*outcome))


def needs(pool: Pool, successes: int, goal: str = "") -> str:
    if not pool.known:
        return f"needs {successes} {goal}".strip()
    odds = percent(chance(pool, lambda rolled, _: rolled >= successes))
    return f"needs {successes} · {odds} {goal}".strip()


def successes_of(*pools: Pool) -> Odds:
    """The chance of each count of successes from these pools together."""
    odds: Odds = {0: 1.0}
    for pool in pools:
        odds = add(odds, distribution(pool.expr))
    return odds


class Prospect(NamedTuple):
    """What an attack may expect from one defence."""

    hit: float
    injuries: float
    outrolled: float
    """The chance that the defence's first pool has more successes."""


def prospect(attack: Spread, defence: Sequence[Pool]) -> Prospect:
    hit = expected = outrolled = 0.0
    stopping, first = successes_of(*defence), successes_of(defence[0])
    for (successes, more), p in attack.items():
        for stopped, q in stopping.items():
            if successes > stopped:
                hit += p * q
                expected += p * q * max(successes - stopped + more, 0)
        outrolled += p * sum(q for n, q in first.items() if n > successes)
    return Prospect(hit, expected, outrolled)
