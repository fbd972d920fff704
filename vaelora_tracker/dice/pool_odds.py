"""Exact odds for a pool whose dice may be marked, explode one by one, or get one reroll."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import product
from math import comb, prod

from vaelora_tracker.dice.budget import check_size, spend
from vaelora_tracker.dice.expr import Dice
from vaelora_tracker.dice.sum_odds import TAIL, add, trimmed


@lru_cache(maxsize=512)
def marked_odds(group: Dice) -> Mapping[tuple[int, frozenset[str]], float]:
    """For a pool: each count of successes together with the marks whose dice succeeded."""
    check_size(group.number)
    hit = (group.sides - group.target + 1) / group.sides
    marks = group.marks[: group.number]
    plain = group.number - len(marks)
    spend(20 * 2 ** len(marks) * (plain + 1))
    chains = [dict[int, float]({0: 1.0})]
    chain = _chain(group) if group.explode or group.exploding else {0: 1.0}
    odds: dict[tuple[int, frozenset[str]], float] = defaultdict(float)
    for (marked, count), p in _before_explosions(group, hit, len(marks), plain).items():
        exploding = sum(won and group.explodes_at(at) for at, won in enumerate(marked))
        exploding += count * group.explode
        while len(chains) <= exploding:
            chains.append(trimmed(add(chains[-1], chain)))
        names = frozenset(name for name, won in zip(marks, marked, strict=True) if won)
        spend(2 * len(chains[exploding]))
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
    while weight > TAIL:
        odds[extra] += weight * (group.target - 1) / group.sides
        odds[extra + 1] += weight * (winning - 1) / group.sides
        weight /= group.sides
        extra += 1
    return odds
