"""What successes come to. The rules and the odds call the same functions."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from vaelora_tracker.dice.odds import Odds, add, distribution, marked_odds, percent
from vaelora_tracker.systems.vaelora.pools import Blow, Pool
from vaelora_tracker.systems.vaelora.sheet import Defence, Simple


def injuries(margin: int, brutal: bool) -> int:
    """Rule 16, and Brutal."""
    return margin + brutal if margin > 0 else 0


def is_cancelled(enemy: Simple, blow: Blow) -> bool:
    return "Armored" in enemy.traits and not enemy.cracked and not blow.has("Piercing")


def scored(enemy: Simple, blow: Blow, successes: int, brutal: bool) -> int:
    """What a simple enemy has to count of an attack's successes."""
    return successes + brutal - is_cancelled(enemy, blow) if successes > 0 else 0


def outcomes(pool: Pool) -> dict[tuple[int, bool], float]:
    """Each count of successes, with whether the Brutal die is among them."""
    odds: dict[tuple[int, bool], float] = defaultdict(float)
    for (successes, marks), p in marked_odds(pool.expr.groups[0]).items():
        odds[successes + pool.kept, "Brutal" in marks] += p
    return odds


def chance(pool: Pool, holds: Callable[[int, bool], bool]) -> float:
    return sum(p for outcome, p in outcomes(pool).items() if holds(*outcome))


def needs(pool: Pool, successes: int, goal: str = "") -> str:
    if not pool.known:
        return f"needs {successes} {goal}".strip()
    odds = percent(chance(pool, lambda rolled, _: rolled >= successes))
    return f"needs {successes} · {odds} {goal}".strip()


@dataclass(frozen=True, kw_only=True)
class Guard:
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


@dataclass(frozen=True)
class Forecast:
    hit: float
    injuries: float
    countered: float


def forecast(attack: dict[tuple[int, bool], float], guard: Guard) -> Forecast:
    hit = expected = countered = 0.0
    stopping = guard.stopping()
    for (successes, brutal), p in attack.items():
        for stopped, q in stopping.items():
            hit += p * q * (successes > stopped)
            expected += p * q * injuries(successes - stopped, brutal)
        if guard.defence == "counter":
            countered += p * sum(
                q for n, q in distribution(guard.pool.expr).items() if n > successes
            )
    return Forecast(hit, expected, countered)


def forecast_text(attack: dict[tuple[int, bool], float], guard: Guard, *, harms: bool) -> str:
    """Empty if the defender's dice are unknown."""
    if not guard.known:
        return ""
    odds = forecast(attack, guard)
    parts = [f"{percent(odds.hit)} to hit"]
    if harms:
        parts.append(f"{odds.injuries:.1f} Injuries")
    if guard.defence == "counter":
        parts.append(f"{percent(odds.countered)} countered")
    return ", ".join(parts)
