"""Exact odds for a pool whose dice may be marked, explode one by one, or be rolled again."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from math import comb

from vaelora_tracker.dice.budget import check_size, spend
from vaelora_tracker.dice.expr import Dice
from vaelora_tracker.dice.sum_odds import TAIL, Odds, add, trimmed


@lru_cache(maxsize=512)
def marked_odds(group: Dice) -> Mapping[tuple[int, tuple[int, ...]], float]:
    """Return the odds of each count of successes, together with what the marked dice show.

    A marked die shows its face if it succeeded, and else 0.
    """
    check_size(group.number)
    marks = min(len(group.marks), group.number)
    winning = range(group.target, group.sides + 1)
    spend(20 * (1 + len(winning)) ** marks * (group.number - marks + 1) * (group.reroll + 1))
    after_top = _after_top_face(group) if group.explode or group.exploding else {0: 1.0}
    after_success = {extra: p / len(winning) for extra, p in after_top.items()}
    after_success[0] += 1 - 1 / len(winning)

    @cache
    def added(tops: int, unseen: int) -> Odds:
        """Return the odds of what explosions add, from top faces and from unseen successes."""
        if unseen:
            return trimmed(add(added(tops, unseen - 1), after_success))
        return trimmed(add(added(tops - 1, 0), after_top)) if tops else {0: 1.0}

    odds: dict[tuple[int, tuple[int, ...]], float] = defaultdict(float)
    for (marked, count), p in sorted(_before_explosions(group, marks).items()):
        share = p / len(winning) ** sum(marked)
        for shown in product(*(winning if won else (0,) for won in marked)):
            tops = sum(f == group.sides and group.explodes_at(at) for at, f in enumerate(shown))
            further = added(tops, count if group.explode else 0)
            spend(2 * len(further))
            for extra, q in further.items():
                odds[sum(marked) + count + extra, shown] += share * q
    return {key: p for key, p in odds.items() if p}


def _before_explosions(group: Dice, marks: int) -> dict[tuple[tuple[bool, ...], int], float]:
    """Return the odds of which marked dice succeed, and how many others, after all rerolls."""
    hit = (group.sides - group.target + 1) / group.sides
    plain = group.number - marks

    def binomial(dice: int) -> list[float]:
        return [comb(dice, n) * hit**n * (1 - hit) ** (dice - n) for n in range(dice + 1)]

    # Each state is the marked dice so far, the plain successes, and the rerolls that are left.
    states: dict[tuple[tuple[bool, ...], int, int], float] = defaultdict(float)
    for count, p in enumerate(binomial(plain)):
        again = min(group.reroll, plain - count)
        for more, q in enumerate(binomial(again)):
            states[(), count + more, group.reroll - again] += p * q
    for place in range(marks):
        first = 1 - (1 - hit) ** 2 if place in group.lucky else hit
        earlier, states = states, defaultdict(float)
        for (marked, count, left), p in earlier.items():
            second, then = (hit, left - 1) if left else (0.0, 0)
            states[(*marked, True), count, left] += p * first
            states[(*marked, True), count, then] += p * (1 - first) * second
            states[(*marked, False), count, then] += p * (1 - first) * (1 - second)
    odds: dict[tuple[tuple[bool, ...], int], float] = defaultdict(float)
    for (marked, count, _), p in states.items():
        odds[marked, count] += p
    return odds


def _after_top_face(group: Dice) -> dict[int, float]:
    """Return the odds of the further successes that follow from one die exploding."""
    odds: dict[int, float] = defaultdict(float)
    weight, extra = 1.0, 0
    while weight > TAIL:
        odds[extra] += weight * (group.target - 1) / group.sides
        odds[extra + 1] += weight * (group.sides - group.target) / group.sides
        weight /= group.sides
        extra += 1
    return odds
