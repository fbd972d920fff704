"""Exact odds for dice of one kind: added up, rerolled, exploding or kept."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import comb

from vaelora_tracker.dice.budget import spend
from vaelora_tracker.dice.expr import Dice

Odds = Mapping[int, float]
"""Each result and its probability."""

Ways = dict[int, int]
"""Each result of one die, and in how many equally likely ways it comes up."""

TAIL = 1e-15


def add(first: Odds, second: Odds) -> Odds:
    spend(len(first) * len(second))
    total: dict[int, float] = defaultdict(float)
    for a, p in first.items():
        for b, q in second.items():
            total[a + b] += p * q
    return total


def trimmed(odds: Odds) -> dict[int, float]:
    """Return the odds without the far tail of explosions."""
    return {value: p for value, p in odds.items() if p > TAIL**1.2}


def repeated(one: Odds, times: int, *, trim: bool = False) -> Odds:
    odds: Odds = {0: 1.0}
    for _ in range(times):
        odds = trimmed(add(odds, one)) if trim else add(odds, one)
    return odds


def plain_sum(groups: Sequence[Dice], modifier: int) -> Odds:
    """Return the odds of plain dice. Each die sums a sliding window of the counts before it."""
    sizes = sorted(group.sides for group in groups for _ in range(group.number))
    spend(2 * sum(accumulate(sizes)) + 3 * sum(sizes))
    ways = [1]
    for sides in sizes:
        running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(running, running[sides:], strict=False)]
    least, every = modifier + sum(group.span[0] for group in groups), sum(ways)
    return {least + offset: count / every for offset, count in enumerate(ways)}


def of_dice(group: Dice) -> Odds:
    spend(6 * group.sides)
    if group.special.extra_dice in ("compete", "stay"):
        return _kept_with_extra_dice(group)
    one = _one_die(group)
    if group.keep:
        return _kept(one, group.number, group.keep)
    every = sum(one.values())
    return repeated(
        {n: count / every for n, count in one.items()}, group.number, trim=group.explode
    )


def _after_rerolls(group: Dice) -> tuple[Ways, int]:
    """Count the ways in which a die comes to rest on each value, and those that explode."""
    again, once = group.special.rerolls, group.special.once
    ways: Ways = defaultdict(int)
    exploding = 0
    for face in group.faces:
        count = int(face not in again)
        if once:
            count = count * group.sides + len(again)
        if group.explode and face == group.sides:
            exploding = count
        elif count:
            ways[group.worth(face)] += count
    return ways, exploding


def _one_die(group: Dice) -> Ways:
    """Count the ways of each value of one die, with all that its explosions add."""
    resting, exploding = _after_rerolls(group)
    every, depth = sum(resting.values()) + exploding, 1
    while (exploding / every) ** depth > TAIL:
        depth += 1
    spend(2 * depth * len(resting))
    ways: Ways = defaultdict(int)
    for times in range(depth):
        weight, base = exploding**times * every ** (depth - 1 - times), group.worth(group.sides)
        for value, count in resting.items():
            ways[times * base + value] += weight * count
    return ways


def _kept(one: Ways, number: int, keep: int) -> Odds:
    """Deal the faces out from the best to the worst, until the kept dice are all placed."""
    kept, worse = abs(keep), sum(one.values())
    every = worse**number
    digits = 1 + every.bit_length() // 500
    spend(len(one) ** 2 * (kept**3 - kept) // 8 * digits + 8 * len(one) * kept**2 * digits**2)
    done: Ways = defaultdict(int)
    totals: list[Ways] = [{0: 1}, *({} for _ in range(kept - 1))]
    for face, weight in sorted(one.items(), reverse=keep > 0):
        worse -= weight
        for placed in reversed(range(kept)):
            left, wanted = number - placed, kept - placed
            rest = (worse + weight) ** left - worse**left
            for here in range(1, wanted):
                ways, later = comb(left, here) * weight**here, totals[placed + here]
                rest -= ways * worse ** (left - here)
                for total, count in totals[placed].items():
                    later[total + here * face] = later.get(total + here * face, 0) + count * ways
            for total, count in totals[placed].items():
                done[total + wanted * face] += count * rest
    return {total: count / every for total, count in done.items() if count}


def _kept_with_extra_dice(group: Dice) -> Odds:
    """Return the odds of dice that explode and are kept, by how many top faces come up."""
    resting, exploding = _after_rerolls(group)
    again, number = exploding / (sum(resting.values()) + exploding), group.number
    lower: dict[int, Odds] = {0: {0: 1.0}}
    odds: dict[int, float] = defaultdict(float)
    tops, p = 0, (1 - again) ** number
    while p > TAIL**1.2 or tops < number * again / (1 - again):
        places = group.kept + (tops if group.special.extra_dice == "stay" else 0)
        kept_tops = min(tops, places) if group.keep > 0 else max(places - number, 0)
        if (rest := places - kept_tops) not in lower:
            lower[rest] = _kept(resting, number, rest if group.keep > 0 else -rest)
        for value, q in add({kept_tops * group.sides: p}, lower[rest]).items():
            odds[value] += q
        tops += 1
        p *= again * (number + tops - 1) / tops
    return odds
