"""A strike that lands, by an attack or by a counter: its harm, its marks and its traits."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.stakes import Blow, Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import signed
from vaelora_tracker.kit import attack
from vaelora_tracker.kit.damage import added_points
from vaelora_tracker.systems.vaelora import injuries, pools, simple_enemies
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.marks import ANY_SIX, Mark
from vaelora_tracker.systems.vaelora.rolls import PoolContest, PoolResult
from vaelora_tracker.systems.vaelora.sheet import (
    Character,
    Fight,
    Fighter,
    Simple,
    character,
    simple,
)
from vaelora_tracker.systems.vaelora.strikes import PLAIN, Strike, usual_strike

_MEANINGS = {"stunned": "no Minor action", "sapped": "−1 die on the next action"}


class Hit(Struct):
    """The hook after a hit's harm, run for the strike's traits. A defeated enemy has none."""

    fight: Fight
    table: Table
    striker: Id
    target: Id
    result: PoolResult | None
    """None for a simple enemy's attack."""
    was: Fighter
    """The target before the hit."""


class Striking(PoolContest, attack.Attack[Fighter]):
    """An attack of any kind, as far as what it does on a hit."""

    attack_keys: Collection[str] = ("trait",)
    defence_keys: Collection[str] = ("against",)
    harm_keys = ("harm",)
    result: PoolResult | None = None
    """The attacker's roll, if they make one."""

    def __init__(self, attacker: Id, targets: Sequence[Id], strike: Strike) -> None:
        super().__init__(attacker, targets)
        self.strike, self.results = strike, []
        self.is_melee, self.can_harm = strike.melee, not strike.harmless
        self.said: tuple[str, ...] = ("attack",)
        """The words of this attack, beside those of its strike."""

    def words(self, fight: Fight, target: Id) -> Collection[str]:
        return (*self.strike.words, *self.said)

    def own_harm(self, fight: Fight, target: Id, decision: Decision) -> list[Term]:
        """What a hit deals before marks, statuses and powers add to it."""
        return [Term("margin", decision.margin)]

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        striker, target, strike = self.attacker, blow.target, self.strike
        was, set_off = fight[target], self.result.set_off() if self.result else {}
        if strike.grapple:
            why = "no movement, −2 dice on attacks"
            return injuries.afflict(fight, table, target, "grappled", why)
        if strike.item and strike.harmless:
            fight = injuries.afflict(fight, table, target, "restrained", strike.item.name)
        else:
            added = added_points(table, fight[striker], blow)
            more = [Term(mark.name, mark.harm(face)) for mark, face in set_off.items()]
            more = [term for term in more if term.value] + [
                Term(n, points) for n, points, _ in added
            ]
            types = (*self.words(fight, target), *[type for _, _, type in added if type])
            own = self.own_harm(fight, target, decision)
            if isinstance(was, Simple):
                fight = self._wear_down(fight, table, blow, total(own), more, types)
            else:
                why = write_terms(own + more) if len(own + more) > 1 else ""
                amount = max(total(own + more), 0)
                fight = injuries.deal(fight, table, target, amount, why, striker, types)
        if isinstance(was, Simple) and fight[target].down:
            return fight
        hook = Hit(fight, table, striker, target, self.result, was)
        fight = run_traits(hook, strike.traits).fight
        for mark in set_off:
            if mark.status:
                why = f"{mark.name}: {_MEANINGS[mark.status]}"
                fight = injuries.afflict(fight, table, target, mark.status, why)
        return self.break_armour(fight, table, target)

    def _wear_down(
        self,
        fight: Fight,
        table: Table,
        blow: Blow,
        successes: int,
        more: list[Term],
        types: tuple[str, ...],
    ) -> Fight:
        enemy, strike = simple(fight, blow.target), self.strike
        reasons = [f"{name} {signed(amount)}" for name, amount in more]
        is_forgone = any(reduction.by == "all" for reduction in blow.reductions)
        if not (enemy.cracked or is_forgone) and (armour := simple_enemies.armour_of(enemy)):
            reasons.append(
                f"{strike.pierces} ignores {armour}" if strike.pierces else f"{armour} −1"
            )
            fight = fight.put(replace(enemy, cracked=not strike.pierces))
        amount = simple_enemies.scored(enemy, strike, successes, total(more))
        return injuries.deal(
            fight, table, enemy.id, amount, ", ".join(reasons), self.attacker, types
        )

    def break_armour(self, fight: Fight, table: Table, target: Id) -> Fight:
        who, breaks = fight[target], self.strike.breaks
        if not (breaks and self.result and fight.running and isinstance(who, Character)):
            return fight
        if not self.result.face(ANY_SIX):
            return fight
        table.say(f"{breaks}: ", who, " has 1 soak die less this round", tone="note")
        return fight.put(replace(who, broken=who.broken + 1))


class CounterBlow(Striking):
    """A won counter, which is a hit the other way (rule 18). Its dice have been rolled."""

    defence_keys = ()

    def __init__(self, fight: Fight, met: Striking, result: PoolResult, margin: int) -> None:
        who = character(fight, result.who.id)
        super().__init__(who.id, [met.attacker], usual_strike(who))
        self.said, self.result, self.met, self.margin = ("counterattack",), result, met, margin

    def defend(self, fight: Fight, table: Table, target: Id) -> Fight:
        enemy = fight[target]
        if isinstance(enemy, Simple):
            return fight.put(replace(enemy, attacker=self.attacker, unmolested=False))
        return fight

    def judge(self, fight: Fight, target: Id) -> Decision:
        return Decision(True, self.margin)

    def values(self, who: Id) -> Mapping[str, int]:
        return self.met.values(who)


def marks_that_matter(
    fight: Fight, result: PoolResult, strike: Strike, target: Id, decision: Decision
) -> list[Mark]:
    """The marks of a strike's roll whose dice would change what becomes of this target."""
    who, wanted = fight[target], result.wanted(is_hit=decision.won)
    if isinstance(who, Simple):
        falls = simple_enemies.scored(who, strike, decision.margin, 0) >= simple_enemies.missing(
            fight, who
        )
    else:
        falls = who.injuries + decision.margin > who.max_health
        if strike.breaks and fight.running and pools.soaking(who, PLAIN).can_reach(1):
            wanted.append(ANY_SIX)
    if not decision.won or strike.grapple:
        return wanted
    for mark in result.marks:
        harms = mark.harm(6) and not strike.harmless and not (falls and isinstance(who, Simple))
        if harms or (mark.status and (strike.harmless or not falls)):
            wanted.append(mark)
    return wanted
