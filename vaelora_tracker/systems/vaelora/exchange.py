"""The exact odds of an attack against a defence or a simple enemy."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from vaelora_tracker.dice.odds import Odds, add, distribution, marked_odds, percent
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import Defence
from vaelora_tracker.systems.vaelora.strikes import PLAIN, Strike

Outcomes = dict[tuple[int, int], float]
"""The chance of each count of successes, with what a hit would add to its harm."""


def outcomes(pool: Pool, strike: Strike = PLAIN) -> Outcomes:
    extra: Odds = {0: 1.0}
    for harm in strike.harm:
        extra = add(extra, distribution(harm.amount))
    odds: Outcomes = defaultdict(float)
    for (successes, shown), p in marked_odds(pool.expr.groups[0]).items():
        marked = sum(mark.harm for mark, face in zip(pool.marked, shown, strict=True) if face)
        for more, q in extra.items():
            odds[successes + pool.kept, marked + more] += p * q
    return odds


def chance(pool: Pool, holds: Callable[[int, int], bool], strike: Strike = PLAIN) -> float:
    return sum(p for outcome, p in outcomes(pool, strike).items() if holds(*outcome))


def needs(pool: Pool, successes: int, goal: str = "") -> str:
    if not pool.known:
        return f"needs {successes} {goal}".strip()
    odds = percent(chance(pool, lambda rolled, _: rolled >= successes))
    return f"needs {successes} · {odds} {goal}".strip()


class Guard(Struct, frozen=True, kw_only=True):
    """One way to meet an attack, fixed before any die is rolled."""

    defence: Defence
    pool: Pool
    cost: str
    soak: Pool | None = None
    """What is rolled against whatever gets past, under `armor=also`."""

    @property
    def known(self) -> bool:
        return self.pool.known and (self.soak is None or self.soak.known)

    def stopping(self) -> Odds:
        """The successes that stand against the attack in all."""
        odds = distribution(self.pool.expr)
        return add(odds, distribution(self.soak.expr)) if self.soak else odds


class Forecast(NamedTuple):
    hit: float
    injuries: float
    countered: float


def forecast(attack: Outcomes, guard: Guard) -> Forecast:
    hit = expected = countered = 0.0
    stopping = guard.stopping()
    for (successes, more), p in attack.items():
        for stopped, q in stopping.items():
            if successes > stopped:
                hit += p * q
                expected += p * q * max(successes - stopped + more, 0)
        if guard.defence == "counter":
            countered += p * sum(
                q for n, q in distribution(guard.pool.expr).items() if n > successes
            )
    return Forecast(hit, expected, countered)


def forecast_text(pool: Pool, strike: Strike, guard: Guard) -> str:
    """Empty if either side's dice are unknown."""
    if not (pool.known and guard.known):
        return ""
    odds = forecast(outcomes(pool, strike), guard)
    parts = [f"{percent(odds.hit)} to hit"]
    if not strike.harmless:
        parts.append(f"{odds.injuries:.1f} Injuries")
    if guard.defence == "counter":
        parts.append(f"{percent(odds.countered)} countered")
    return ", ".join(parts)
