"""The simple enemies' own attacks (rules 13 and 14)."""

from collections import Counter
from collections.abc import Iterator, Sequence

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.order import order
from vaelora_tracker.core.requests import Term, total, write_terms
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.table import Table
from vaelora_tracker.dice.odds import at_least, percent
from vaelora_tracker.systems.vaelora import defences, simple_enemies
from vaelora_tracker.systems.vaelora.exchange import Guard
from vaelora_tracker.systems.vaelora.house_rules import SIMPLE_DAMAGE
from vaelora_tracker.systems.vaelora.pools import Blow
from vaelora_tracker.systems.vaelora.sheet import (
    Defence,
    Fight,
    Fighter,
    Simple,
    simple,
    standing_simples,
)


def favoured(fight: Fight, enemy: Simple) -> Fighter | None:
    """Whoever `target` named, else who last attacked it, if they are still up."""
    wanted = enemy.target if enemy.target in fight else enemy.attacker
    found = None if wanted is None else fight.combatants.get(wanted)
    return found if found and not found.down and not found.out else None


def plan(ruleset: Ruleset[Fighter], fight: Fight) -> Iterator[tuple[Id, Id]]:
    """The attacks still to come this round, in the order added: each enemy and its target."""
    simples = standing_simples(fight)
    waiting = [enemy for enemy in simples if not enemy.done and not enemy.surprised]
    if not waiting:
        return
    up = [c for c in (*order(ruleset, fight), *simples) if not c.down and not c.out]
    sides = {party: [c for c in up if c.in_party == party] for party in (True, False)}
    attackers = Counter([e.struck for e in fight if isinstance(e, Simple) and e.struck])
    for enemy in waiting:
        opposed = sides[not enemy.in_party]
        target = favoured(fight, enemy) or min(opposed, key=lambda c: attackers[c.id], default=None)
        if target:
            yield enemy.id, target.id
            attackers[target.id] += 1


def resolve_rest(fight: Fight, table: Table) -> Fight:
    """Each target is picked afresh, since an earlier attack may have felled them."""
    while planned := next(plan(table.ruleset, fight), None):
        enemy, target = planned
        fight = simple_enemies.settle(attack(fight, table, enemy, [target], None), table)
    return fight


def attack(
    fight: Fight,
    table: Table,
    who: Id,
    targets: Sequence[Id],
    defence: Defence | None,
    blow: Blow = Blow(),  # noqa: B008 (it is frozen)
    modifier: int = 0,
) -> Fight:
    enemy = simple(fight, who)
    bent = {
        "is defeated": enemy.defeated,
        "is surprised": enemy.surprised,
        "has had its attack this round": enemy.done,
        "attacks only one target a round": len(targets) > 1,
    }
    if reason := next((reason for reason, holds in bent.items() if holds), None):
        table.warn(f"{enemy.name} {reason}.")
    score = max(simple_enemies.dr(fight, enemy) + modifier, 0)
    extra = [Term("burrowed", 1)] * enemy.has("burrowed")
    enemy = replace(enemy, done=fight.running, struck=targets[0]).without("burrowed", "sapped")
    fight = fight.put(enemy)
    for target in targets:
        fight = fight.put(simple_enemies.touched(fight, simple(fight, who), target))
        table.say(enemy, " attacks ", fight[target], f" with {score}")
        if isinstance(fight[target], Simple):
            fight = simple_enemies.score(fight, table, target, score, who)
        else:
            fight = _strike(fight, table, who, target, defence, blow, score, extra)
    return fight


def _strike(
    fight: Fight,
    table: Table,
    who: Id,
    target: Id,
    defence: Defence | None,
    blow: Blow,
    score: int,
    extra: list[Term],
) -> Fight:
    is_flat = SIMPLE_DAMAGE.of(fight) == "flat"

    def odds(guard: Guard) -> str:
        return f"{percent(at_least(guard.stopping(), score))} to stop" if guard.known else ""

    def could_help(guard: Guard) -> bool:
        return guard.pool.can_reach(score if is_flat and not guard.soak else 1)

    threat = f"{fight[who].name} attacks {fight[target].name} with {score}"
    guard = defences.choose(fight, table, target, defence, blow, lambda: threat, odds, could_help)
    fight = defences.pay(fight, table, target, guard)
    fight, margin = defences.meet(fight, table, who, target, guard, score, all_or_nothing=is_flat)
    if margin:
        terms = [Term("deals", simple(fight, who).deals) if is_flat else Term("margin", margin)]
        why = write_terms(terms + extra) if extra else ""
        fight = simple_enemies.hurt(fight, table, who, target, total(terms + extra), why)
    return simple_enemies.cry(fight, table, who, target)
