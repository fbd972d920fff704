"""The simple enemies' own attacks (rules 13 and 14)."""

from collections import Counter
from collections.abc import Iterator, Sequence

from vaelora_tracker.dice.odds import at_least, percent
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Rolled, Term, total, write_terms
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vaelora import (
    attacks,
    defences,
    hits,
    modifying,
    simple_enemies,
)
from vaelora_tracker.systems.vaelora.exchange import Guard
from vaelora_tracker.systems.vaelora.house_rules import SIMPLE_DAMAGE
from vaelora_tracker.systems.vaelora.marks import Result
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import (
    Defence,
    Fight,
    Fighter,
    Simple,
    simple,
    standing_simples,
)
from vaelora_tracker.systems.vaelora.simple_enemies import Exchanged, Touched
from vaelora_tracker.systems.vaelora.strikes import Strike, strike_with

_NO_DICE = Rolled(0, 0, (), False, frozenset(), 0, False, False, False)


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
    modifier: int = 0,
    *,
    ranged: bool = False,
    said: tuple[str, ...] = (),
) -> Fight:
    enemy, is_step = simple(fight, who), table.chain.is_free(who)
    bent = {
        "is defeated": enemy.defeated,
        "is surprised": enemy.surprised,
        "has had its attack this round": enemy.done,
        "attacks only one target a round": len(targets) > 1,
    }
    if not is_step:
        if reason := next((reason for reason, holds in bent.items() if holds), None):
            table.warn(f"{enemy.name} {reason}.")
        fight = fight.put(replace(enemy, done=fight.running, struck=targets[0]))
    strike, was = strike_with(enemy, None, ranged=ranged, said=said), fight
    fight = trials.before_attack(fight, table, who, targets, strike.words)
    enemy = simple(fight, who)
    if fight is not was:
        strike = strike_with(enemy, None, ranged=ranged, said=said)
        targets = attacks.still_facing(was, fight, table, who, targets)
    own = [Term("DR", simple_enemies.dr(fight, enemy)), Term("modifier", modifier)]
    more = modifying.terms(enemy, ("attack",), strike.words)
    extra = [Term("burrowed", 1)] * enemy.has("burrowed")
    if enemy.statuses:
        fight = fight.put(enemy.without("burrowed", "sapped"))
    for target in targets:
        changes = [*more, *modifying.against([fight[target]], strike.words)]
        score = max(total(own + changes), 0)
        why = f" ({write_terms(term for term in own + changes if term.value)})" if changes else ""
        fight = simple_enemies.tell(Touched, fight, table, who, target)
        table.say(enemy, " attacks ", fight[target], f" with {score}{why}")
        fight = attacks.use_up(fight, table, who, [target], strike)
        if isinstance(fight[target], Simple):
            fight = _wear_down(fight, table, who, target, strike, score)
        else:
            fight = _strike(fight, table, who, target, defence, strike, score, extra)
    return trials.after_exchange(fight, table)


def _after_hit(fight: Fight, table: Table, who: Id, was: Fighter, strike: Strike) -> Fight:
    """For the `trait=` and `harm=` of its statuses."""
    if not (strike.traits or strike.harm):
        return fight
    result = Result(table, Pool(base=()), _NO_DICE, fight[who])
    return hits.after_hit(hits.Hit(fight, table, who, was.id, result, was), strike)


def _wear_down(
    fight: Fight, table: Table, who: Id, target: Id, strike: Strike, score: int
) -> Fight:
    was, amount = fight[target], score and score + total(hits.added_harm(table, strike))
    fight = simple_enemies.score(fight, table, target, amount, who, "", hits.harm_types(strike))
    fight = _after_hit(fight, table, who, was, strike) if score else fight
    return trials.after_attack(fight, table, who, target, Decision(score > 0, score), strike.words)


def _strike(
    fight: Fight,
    table: Table,
    who: Id,
    target: Id,
    defence: Defence | None,
    strike: Strike,
    score: int,
    extra: list[Term],
) -> Fight:
    is_flat = SIMPLE_DAMAGE.of(fight) == "flat"

    def odds(guard: Guard) -> str:
        return f"{percent(at_least(guard.stopping(), score))} to stop" if guard.known else ""

    def could_help(guard: Guard) -> bool:
        return guard.pool.can_reach(score if is_flat and not guard.soak else 1)

    def threat() -> str:
        return f"{fight[who].name} attacks {fight[target].name} with {score}"

    guard = defences.choose(fight, table, target, defence, strike, threat, odds, could_help)
    fight = defences.pay(fight, table, target, guard)
    fight, margin = defences.meet(fight, table, who, target, guard, score, all_or_nothing=is_flat)
    if margin > 0:
        was, types = fight[target], hits.harm_types(strike)
        own = Term("deals", simple(fight, who).deals) if is_flat else Term("margin", margin)
        terms = [own, *extra, *hits.added_harm(table, strike)]
        why = write_terms(terms) if terms[1:] else ""
        fight = simple_enemies.hurt(fight, table, who, target, total(terms), why, types)
        fight = _after_hit(fight, table, who, was, strike)
    decision, words = Decision(margin > 0, abs(margin)), (*strike.words, guard.defence)
    fight = trials.after_attack(fight, table, who, target, decision, words)
    return simple_enemies.tell(Exchanged, fight, table, who, target)
