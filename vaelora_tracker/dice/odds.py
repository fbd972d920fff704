"""Exact odds of a roll. An explosion is followed until what is left of it is below 1e-15."""

from collections import defaultdict
from functools import lru_cache, reduce

from vaelora_tracker.dice import sum_odds
from vaelora_tracker.dice.budget import Budget, check_size, spend
from vaelora_tracker.dice.expr import PLAIN, Dice, Expr, Formula
from vaelora_tracker.dice.pool_odds import marked_odds as marked_odds
from vaelora_tracker.dice.quick import Quick
from vaelora_tracker.dice.sum_odds import Odds as Odds
from vaelora_tracker.dice.sum_odds import add as add


@lru_cache(maxsize=512)
def distribution(expr: Expr) -> Odds:
    check_size(expr.size)
    plain = [g for g in expr.groups if g == Dice(g.number, g.sides, g.sign)]
    with Budget():
        odds = sum_odds.plain_sum(plain, expr.modifier)
        for group in expr.groups:
            if group not in plain:
                odds = add(odds, {group.sign * value: p for value, p in _group(group).items()})
    return dict(sorted(odds.items()))


def at_least(odds: Odds, goal: int) -> float:
    spend(len(odds) // 3)
    return min(1.0, sum(p for value, p in odds.items() if value >= goal))


def beats(first: Odds, second: Odds) -> float:
    """Return the chance that the first is strictly higher."""
    spend(2 * (len(first) + len(second)))
    below = chance = 0.0
    for value in sorted({*first, *second}):
        chance += first.get(value, 0.0) * below
        below += second.get(value, 0.0)
    return chance


def mean(odds: Odds) -> float:
    return sum(value * p for value, p in odds.items())


def chance(quick: Quick) -> float | None:
    """Return the chance that a quick roll meets its difficulty or its opponent, if it has one."""
    if quick.against is not None:
        return beats(distribution(quick.expr), distribution(quick.against))
    if quick.difficulty is not None:
        return min(1.0, sum(p for n, p in distribution(quick.expr).items() if quick.meets(n)))
    return None


def percent(probability: float) -> str:
    """Round for the screen, but never to 0% or 100% unless it is certain."""
    if 0 < probability < 0.005:
        return "<1%"
    if 0.995 <= probability < 1 - 1e-12:
        return ">99%"
    return f"{probability:.0%}"


def _group(group: Dice) -> Odds:
    if group.special.formula:
        return sum_odds.repeated(_formula(group.special.formula), group.number)
    if not (group.target and group.special == PLAIN):
        return sum_odds.of_dice(group)
    odds: dict[int, float] = defaultdict(float)
    for (successes, _), p in marked_odds(group).items():
        odds[successes] += p
    return odds


def _formula(formula: Formula) -> Odds:
    """Take in one part at a time, remembering only the values that can still count."""
    held: dict[tuple[int, ...], float] = {(): 1.0}
    for part in map(distribution, formula.parts):
        spend(6 * len(held) * len(part))
        following: dict[tuple[int, ...], float] = defaultdict(float)
        for values, p in held.items():
            for value, q in part.items():
                more = (*values, value)
                if formula.keep:
                    more = tuple(sorted(more, reverse=formula.keep > 0)[: abs(formula.keep)])
                following[more] += p * q
        held = following
    spend(4 * len(held))
    odds: dict[int, float] = defaultdict(float)
    for values, p in held.items():
        odds[formula.apply(values)] += p
    return odds


def of_sum(*exprs: Expr) -> Odds:
    """Return the odds of several rolls added together, such as a roll and its statuses' dice."""
    return reduce(add, map(distribution, exprs))
