"""Exact odds. An explosion is followed until what is left of it is below 1e-15."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, product
from math import comb, prod

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.dice.notation import Quick
from vaelora_tracker.errors import Refusal

Odds = Mapping[int, float]
"""Each result and its probability."""

_TAIL = 1e-15
_STEPS = 3_000_000
"""The most arithmetic that one distribution may cost: about a second's worth."""


def _afford(steps: int) -> None:
    if steps > _STEPS:
        raise Refusal(
            f"Those odds are over the limit of {_STEPS:,} steps; use fewer dice or sides."
        )


@lru_cache(maxsize=512)
def distribution(expr: Expr) -> Odds:
    _within_limit(expr.size)
    odds: Odds = {expr.modifier: 1.0}
    for group in expr.groups:
        odds = add(odds, {group.sign * value: p for value, p in _group(group).items()})
    return dict(sorted(odds.items()))


def _within_limit(size: int) -> None:
    if size > limits.DICE_FOR_ODDS:
        raise Refusal(f"{size} dice is over the limit of {limits.DICE_FOR_ODDS} for odds.")


def add(first: Odds, second: Odds) -> Odds:
    _afford(len(first) * len(second))
    total: dict[int, float] = defaultdict(float)
    for a, p in first.items():
        for b, q in second.items():
            total[a + b] += p * q
    return total


def at_least(odds: Odds, goal: int) -> float:
    return min(1.0, sum(p for value, p in odds.items() if value >= goal))


def beats(first: Odds, second: Odds) -> float:
    """The chance that the first is strictly higher."""
    below = chance = 0.0
    for value in sorted({*first, *second}):
        chance += first.get(value, 0.0) * below
        below += second.get(value, 0.0)
    return chance


def mean(odds: Odds) -> float:
    return sum(value * p for value, p in odds.items())


def chance(quick: Quick) -> float | None:
    """The chance that a quick roll meets its difficulty or beats its opponent, if it has one."""
    if quick.against is not None:
        return beats(distribution(quick.expr), distribution(quick.against))
    if quick.difficulty is not None:
        return at_least(distribution(quick.expr), quick.difficulty)
    return None


def percent(probability: float) -> str:
    """Round for the screen, but never to 0% or 100% unless it is certain."""
    if 0 < probability < 0.005:
        return "<1%"
    if 0.995 <= probability < 1 - 1e-12:
        return ">99%"
    return f"{probability:.0%}"


def _group(group: Dice) -> Odds:
    if group.target:
        odds: dict[int, float] = defaultdict(float)
        for (successes, _), p in marked_odds(group).items():
            odds[successes] += p
        return odds
    if group.keep:
        return _kept(group)
    return _exploding_sum(group) if group.explode else _plain_sum(group)


def _plain_sum(group: Dice) -> Odds:
    _afford(group.number**2 * group.sides // 2)
    ways = [1]
    for _ in range(group.number):
        running = [0] * group.sides + list(accumulate(ways + [0] * (group.sides - 1)))
        ways = [high - low for low, high in zip(running, running[group.sides :], strict=False)]
    every = group.sides**group.number
    return {group.number + offset: count / every for offset, count in enumerate(ways)}


def _exploding_sum(group: Dice) -> Odds:
    one: dict[int, float] = {}
    base, weight = 0, 1.0
    while weight > _TAIL:
        weight /= group.sides
        one |= {base + face: weight for face in range(1, group.sides)}
        base += group.sides
    odds: Odds = {0: 1.0}
    spent = 0
    for _ in range(group.number):
        spent += len(odds) * len(one)
        _afford(spent)
        odds = {value: p for value, p in add(odds, one).items() if p > _TAIL**1.2}
    return odds


def _kept(group: Dice) -> Odds:
    """Deal the faces out from the best to the worst, until the kept dice are all placed."""
    _afford(group.sides**2 * group.kept**3 // 6 + group.sides * group.kept**2)
    faces = range(group.sides, 0, -1) if group.keep > 0 else range(1, group.sides + 1)
    done: dict[int, int] = defaultdict(int)
    ways = {(0, 0): 1}
    for worse, face in zip(range(group.sides - 1, -1, -1), faces, strict=True):
        following: dict[tuple[int, int], int] = defaultdict(int)
        for (placed, total), count in ways.items():
            left, wanted = group.number - placed, group.kept - placed
            rest = (worse + 1) ** left
            for here in range(wanted):
                following[placed + here, total + here * face] += count * comb(left, here)
                rest -= comb(left, here) * worse ** (left - here)
            done[total + wanted * face] += count * rest
        ways = following
    every = group.sides**group.number
    return {total: count / every for total, count in done.items() if count}


@lru_cache(maxsize=512)
def marked_odds(group: Dice) -> Mapping[tuple[int, frozenset[str]], float]:
    """For a pool: each count of successes together with the marks whose dice succeeded."""
    _within_limit(group.number)
    hit = (group.sides - group.target + 1) / group.sides
    marks = group.marks[: group.number]
    plain = group.number - len(marks)
    chains = [dict[int, float]({0: 1.0})]
    chain = _chain(group) if group.explode or group.exploding else {0: 1.0}
    odds: dict[tuple[int, frozenset[str]], float] = defaultdict(float)
    for (marked, count), p in _before_explosions(group, hit, len(marks), plain).items():
        exploding = sum(won and group.explodes_at(at) for at, won in enumerate(marked))
        exploding += count * group.explode
        while len(chains) <= exploding:
            chains.append({k: q for k, q in add(chains[-1], chain).items() if q > _TAIL**1.2})
        names = frozenset(name for name, won in zip(marks, marked, strict=True) if won)
        for extra, q in chains[exploding].items():
            odds[sum(marked) + count + extra, names] += p * q
    return {key: p for key, p in odds.items() if p}


def _before_explosions(
    group: Dice, hit: float, marks: int, plain: int
) -> dict[tuple[tuple[bool, ...], int], float]:
    odds: dict[tuple[tuple[bool, ...], int], float] = defaultdict(float)
    for marked in product((False, True), repeat=marks):
        weight = prod(hit if won else 1 - hit for won in marked)
        for count in range(plain + 1):
            p = weight * comb(plain, count) * hit**count * (1 - hit) ** (plain - count)
            better = (marked, count)
            if group.reroll and count < plain:
                better = (marked, count + 1)
            elif group.reroll and False in marked:
                at = marked.index(False)
                better = ((*marked[:at], True, *marked[at + 1 :]), count)
            odds[better] += p * hit
            odds[marked, count] += p * (1 - hit)
    return odds


def _chain(group: Dice) -> dict[int, float]:
    """The further successes that follow from one success on a die that can explode."""
    winning = group.sides - group.target + 1
    weight = 1 / winning
    odds: dict[int, float] = defaultdict(float, {0: 1 - weight})
    extra = 0
    while weight > _TAIL:
        odds[extra] += weight * (group.target - 1) / group.sides
        odds[extra + 1] += weight * (winning - 1) / group.sides
        weight /= group.sides
        extra += 1
    return odds
