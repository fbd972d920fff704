"""A character's attack, from the pool to the aftermath (rules 8, 12, 16 and 20)."""

from collections.abc import Sequence
from dataclasses import dataclass

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Part, Term, total, words_of
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import counted
from vaelora_tracker.dice.odds import percent
from vaelora_tracker.systems.vaelora import (
    actions,
    defences,
    exchange,
    hits,
    marks,
    pools,
    simple_enemies,
)
from vaelora_tracker.systems.vaelora.exchange import Guard
from vaelora_tracker.systems.vaelora.house_rules import BACKLASH, VICIOUS_EXPLODES
from vaelora_tracker.systems.vaelora.injuries import injuries_text
from vaelora_tracker.systems.vaelora.pools import Blow, Pool
from vaelora_tracker.systems.vaelora.sheet import (
    Character,
    Defence,
    Fight,
    Simple,
    character,
    simple,
)


@dataclass(frozen=True, kw_only=True)
class Attack:
    """What was declared."""

    attacker: Id
    targets: Sequence[Id]
    blow: Blow
    pool: Pool
    """Before wounds, statuses, Reach and Sweeping."""
    defence: Defence | None = None
    safe: bool = False


def full_pool(fight: Fight, attack: Attack) -> Pool:
    who, blow = character(fight, attack.attacker), attack.blow
    targets = [fight[target] for target in attack.targets]
    at_reach = any(isinstance(one, Character) and one.carries("Reach") for one in targets)
    vicious = VICIOUS_EXPLODES.of(fight) == "yes"
    pool = pools.attacking(attack.pool, who, blow, at_reach=at_reach, vicious=vicious)
    return pools.as_action(pool, who).plus(
        Term("Sweeping", -(len(targets) > 1 and not blow.spell)),
        Term("Binding", blow.grapple and who.carries("Binding")),
    )


def resolve(fight: Fight, table: Table, attack: Attack) -> Fight:
    actor, blow = attack.attacker, attack.blow
    pool = full_pool(fight, attack)
    says = _says(fight, attack)
    before = fight
    fight = _pay(fight, table, attack)
    guards: dict[Id, Guard] = {}
    for target in attack.targets:
        if isinstance(fight[target], Character):
            guards[target] = _choose(fight, table, attack, pool, target)
            fight = defences.pay(fight, table, target, guards[target])
    fight, result = marks.roll(
        fight,
        table,
        actor,
        pool,
        "grapple" if blow.grapple else "attack",
        says,
        odds=lambda: _odds(before, attack, pool, guards),
        goal="" if pool.known or guards else _simple_odds(fight, attack, attack.targets[0], pool),
        reminders=_reminders(attack, has_soak=bool(guards)),
    )
    for target in attack.targets:
        if target in guards:
            fight, margin = defences.meet(
                fight, table, actor, target, guards[target], result.successes
            )
            table.judge(actor, "grapple" if blow.grapple else "attack", margin > 0, fight[target])
            if margin:
                fight = hits.land(fight, table, actor, target, blow, result, margin)
            fight = hits.break_armor(fight, table, target, blow, result)
        else:
            fight = _engage(fight, table, attack, target, result)
    fight = simple_enemies.settle(marks.side_effects(fight, table, actor, result), table)
    for target in attack.targets:
        if target not in guards and not fight[target].down:
            if not attack.safe:
                fight = simple_enemies.strike_back(fight, table, target, actor)
            fight = simple_enemies.cry(fight, table, target, actor)
    has_felled = any(fight[one].down and not before[one].down for one in attack.targets)
    if has_felled and blow.has("Cleaving") and fight.running:
        table.say("Cleaving: ", fight[actor], " may attack an adjacent foe for free", tone="note")
        fight = fight.put(replace(character(fight, actor), cleaves=True))
    return fight


def _says(fight: Fight, attack: Attack) -> list[Part]:
    says: list[Part] = [fight[attack.attacker]]
    for at, target in enumerate(attack.targets):
        says += [
            ", " if at else " grapples " if attack.blow.grapple else " attacks ",
            fight[target],
        ]
    return says


def _pay(fight: Fight, table: Table, attack: Attack) -> Fight:
    who = character(fight, attack.attacker)
    fight = fight.put(who.without(*pools.NEXT_ACTION))
    if who.cleaves and not attack.blow.grapple:
        table.say("Cleaving: this attack spends no action", tone="note")
        return fight.put(replace(character(fight, who.id), cleaves=False))
    return actions.spend(fight, table, who.id, "major")


def _choose(fight: Fight, table: Table, attack: Attack, pool: Pool, target: Id) -> Guard:
    def odds(guard: Guard) -> str:
        return _against(attack, pool, guard)

    def threat() -> str:
        return f"{words_of(_says(fight, replace(attack, targets=[target])))} ({pool})"

    who = character(fight, attack.attacker)
    return defences.choose(
        fight, table, target, attack.defence, attack.blow, threat, odds, attacker=who
    )


def _engage(fight: Fight, table: Table, attack: Attack, target: Id, result: marks.Result) -> Fight:
    actor, blow = attack.attacker, attack.blow
    enemy = replace(simple(fight, target), attacker=actor, unmolested=False)
    fight = fight.put(simple_enemies.touched(fight, enemy, actor) if blow.melee else enemy)
    is_hit = result.successes >= _least_to_hit(fight, enemy, blow)
    table.judge(actor, "grapple" if blow.grapple else "attack", is_hit, enemy)
    if is_hit:
        return hits.land(fight, table, actor, target, blow, result, result.successes)
    table.say(enemy, f" is untouched: {enemy.successes} of {simple_enemies.dr(fight, enemy)}")
    return fight


def _least_to_hit(fight: Fight, enemy: Simple, blow: Blow) -> int:
    """A grapple is an opposed roll, in which a simple enemy scores its DR and wins ties."""
    return simple_enemies.dr(fight, enemy) + 1 if blow.grapple else 1


def _reminders(attack: Attack, *, has_soak: bool) -> list[str]:
    blow = attack.blow
    reminders = {
        "if in melee, add a penalty such as `-1`": blow.ranged,
        "the targets must be adjacent": len(attack.targets) > 1 and not blow.spell,
        "`charge` after moving 2 spaces: +1": blow.has("Charging"),
        "any 6 breaks armour": blow.has("Armor-breaking") and has_soak,
    }
    return [text for text, applies in reminders.items() if applies]


def _against(attack: Attack, pool: Pool, guard: Guard) -> str:
    if not pool.known:
        return ""
    return exchange.forecast_text(exchange.outcomes(pool), guard, harms=not attack.blow.harmless)


def chance_to_defeat(fight: Fight, enemy: Simple, blow: Blow, pool: Pool) -> float:
    missing = simple_enemies.missing(fight, enemy)
    return exchange.chance(pool, lambda *rolled: exchange.scored(enemy, blow, *rolled) >= missing)


def _odds(fight: Fight, attack: Attack, pool: Pool, guards: dict[Id, Guard]) -> str:
    texts = []
    for target in attack.targets[:3]:
        if guard := guards.get(target):
            dice = f" {counted(guard.pool.size, 'die', 'dice')}" * guard.pool.known
            text = " · ".join(filter(None, (guard.defence + dice, _against(attack, pool, guard))))
        else:
            text = _simple_odds(fight, attack, target, pool)
        texts.append(f"{fight[target].tag}: {text}" if len(attack.targets) > 1 else text)
    return " · ".join(texts)


def _simple_odds(fight: Fight, attack: Attack, target: Id, pool: Pool) -> str:
    enemy, blow = simple(fight, target), attack.blow
    if blow.harmless:
        return exchange.needs(pool, _least_to_hit(fight, enemy, blow), "to hold it")
    missing = simple_enemies.missing(fight, enemy) + exchange.is_cancelled(enemy, blow)
    odds = f"· {percent(chance_to_defeat(fight, enemy, blow, pool))} " if pool.known else ""
    text = f"needs {missing} {odds}to defeat"
    cost = 0 if attack.safe else total(simple_enemies.backlash_terms(fight, enemy))
    if cost:
        text += f", else {'up to ' * (BACKLASH.of(fight) == 'margin')}{injuries_text(cost)}"
    return text
