"""Resolving an attack. Its rolls: attack, damage, Roll with a Punch, Disarm's contest, seismic."""

from collections.abc import Sequence
from functools import partial
from operator import add
from random import Random
from typing import Any

from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.requests import Roll, Rolled, Throw, write_terms
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.added_harm import thrown_alone
from vaelora_tracker.systems.vala import (
    conditions,
    d20,
    damage_types,
    declaring,
    health,
    reactions,
    seismic,
)
from vaelora_tracker.systems.vala.attack_plan import AttackPlan, Portion, Wound
from vaelora_tracker.systems.vala.declaring import Words
from vaelora_tracker.systems.vala.sheet import Attack, Fight, Fighter


def attack(fight: Fight, table: Table, *, actor: Id, who: Id | None = None, **typed: Any) -> Fight:
    target = choose_target(fight, table, actor, who)
    if table.chain.frames:
        typed["is_magic"] = bool(damage_types.lent_by_power(table))
    attacker, defender = fight[actor], fight[target]
    declared = declaring.declare(attacker, **typed)
    words, weapon, about = declared.words, declared.weapon, declared.about
    declaring.object_to(table, attacker, defender, weapon, words)
    paid = declaring.pay(fight, table, actor, defender, words)
    fight = trials.before_attack(paid, table, actor, [target], about)
    attacker = fight[actor]
    if fight is not paid:
        defender = fight[target]
        if _is_forestalled(paid, fight, actor, target):
            table.say("The attack of ", attacker, " comes to nothing", tone="note")
            return fight
        declared = declaring.declare(attacker, **typed)
        weapon, about = declared.weapon, declared.about
    plan = declaring.plan(fight, table.library, attacker, defender, declared)
    decision, is_critical = _roll_to_hit(table, attacker, defender, weapon, words, plan)
    fight = declaring.commit(fight, table, actor, target, words, about)
    if decision.won:
        wound = plan.wound.doubled() if is_critical else plan.wound
        if attacker.statuses:
            fight = modifiers.use_up(fight, table, actor, ("harm", "damage"), about)
        fight = _hit(fight, table, actor, target, weapon, words, wound, is_critical)
    elif table.is_read and not weapon.ranged:
        fight = reactions.invite_riposte(fight, table, actor, target)
    about = about | {"critical"} if is_critical else about
    return trials.after_attack(fight, table, actor, target, decision, about)


def _is_forestalled(before: Fight, after: Fight, actor: Id, target: Id) -> bool:
    """A power has felled the attacker, or taken either of them out of the fight."""
    has_fallen = after[actor].down and not before[actor].down
    return has_fallen or bool(after[actor].out or after[target].out)


def _roll_to_hit(
    table: Table, who: Fighter, target: Fighter, weapon: Attack, words: Words, plan: AttackPlan
) -> tuple[Decision, bool]:
    """Also whether it is critical."""
    bonus, ac = plan.bonus, plan.ac
    if table.is_unattended and not bonus.dice:
        rolled = table.roll_unseen(plan.expr)
    else:
        rolled = table.roll(
            Roll(
                who=who,
                kind="attack",
                says=(who, " attacks ", target, _manner(weapon, words)) if table.is_read else (),
                expr=plan.expr,
                terms=bonus.terms,
                extra=bonus.dice,
                notes=_notes(who, plan) if table.is_read else (),
                odds=partial(_odds, plan, target, weapon, words),
            )
        )
    # Such a total holds a bonus that the sheet lacks, so it does not tell what the die showed.
    natural = None if weapon.hit is None and rolled.is_total else rolled.natural
    is_hit = rolled.value >= ac if natural is None else d20.reaches(rolled, ac)
    is_critical = is_hit and (natural == 20 or bool(plan.sure_critical))
    if table.is_read:
        verdict = "Critical hit" if is_critical else "Hit" if is_hit else "Miss"
        table.judge(who.id, "attack", is_hit, target)
        if natural in (1, 20):
            text = f"Natural {natural}: {verdict.lower()}"
        else:
            text = f"{verdict}: {rolled.value} against AC {ac}"
        table.say(text, tone="plain" if is_hit else "note")
    return d20.decision(is_hit, rolled.value, ac), is_critical


def _manner(weapon: Attack, words: Words) -> str:
    manner = (weapon.name, words.cost, "off hand" * words.offhand, "ranged" * weapon.ranged)
    return f" ({', '.join(filter(None, manner))})" if any(manner) else ""


def _odds(plan: AttackPlan, target: Fighter, weapon: Attack, words: Words) -> str:
    has_dice = bool(plan.wound.portions) and not declaring.lacks_dice(weapon, words)
    return plan.odds_text(0 if target.down else target.hp + target.temp, has_dice=has_dice)


def _notes(who: Fighter, plan: AttackPlan) -> list[str]:
    armour = write_terms(plan.armour) + f" = {plan.ac}" * (len(plan.armour) > 1)
    notes = [*d20.edge_notes(plan.bonus), armour]
    if plan.sure_critical:
        notes.append(f"any hit is critical: target {plan.sure_critical}")
    if None in conditions.sources(who, conditions.TAUNTED):
        notes.append("taunted, but by whom? `from=WHO` says")
    return notes


def _hit(
    fight: Fight,
    table: Table,
    actor: Id,
    target: Id,
    weapon: Attack,
    words: Words,
    wound: Wound,
    is_critical: bool,
) -> Fight:
    who, victim = fight[actor], fight[target]
    is_open = not table.asks or _is_open(fight, who, victim, words, wound)
    rolls = _roll_damage(table, who, weapon, words, wound.portions, is_open)
    if rolls:
        fight, wound, softened = reactions.react(fight, table, target, weapon, words, wound, rolls)
        landed = wound.land(rolls, softened)
        fight = health.take(
            fight, table, target, landed, actor, critical=is_critical, nonlethal=words.nonlethal
        )
    margin = 0
    if words.disarm and not fight[target].down:
        fight, margin = _disarm(fight, table, actor, target)
    if who.seismic and (why := _shakes(fight[target], not victim.down, wound, rolls, margin)):
        fight = seismic.strike(fight, table, who=target, by=actor, why=why)
    return fight


def _is_open(fight: Fight, who: Fighter, target: Fighter, words: Words, wound: Wound) -> bool:
    """Whether the damage dice can change anything: not if the least they show is the end."""
    if who.seismic or words.rollwith or target.powers or reactions.is_offered(fight, target):
        return True
    least = wound.land([p.whole.span[0] + p.whole.modifier for p in wound.portions])
    is_final = sum(part.amount for part in least) >= max(target.hp, 1) + target.temp
    return not is_final or (target.in_party and not words.nonlethal)


def _roll_damage(
    table: Table,
    who: Fighter,
    weapon: Attack,
    words: Words,
    portions: Sequence[Portion],
    is_open: bool,
) -> list[int]:
    """One roll a type. Dice from statuses all join the first, whatever their own types."""
    if declaring.lacks_dice(weapon, words):
        whole = _ask_whole_damage(table, who, portions[0])
        return [whole, *_roll_portions(table, who, weapon, words, portions[1:], is_open)]
    return _roll_portions(table, who, weapon, words, portions, is_open)


def _roll_portions(
    table: Table,
    who: Fighter,
    weapon: Attack,
    words: Words,
    portions: Sequence[Portion],
    is_open: bool,
) -> list[int]:
    extra = [dice for part in portions for dice in part.extra]
    if table.is_unattended and not extra:
        return [table.roll_unseen(e).value if e.groups else e.modifier for e, *_ in portions]
    host = next((part for part in portions if part.expr.groups), None) if extra else None
    if extra and host is None:
        return [part.expr.modifier + thrown_alone(table, part.extra) for part in portions]
    rolls, shares = [], [0] * len(portions)
    for part in portions:
        if not part.expr.groups:
            rolls.append(part.expr.modifier)
            continue
        is_mighty = words.power and (not weapon.damage or part.type == weapon.damage[0].type)
        is_felt = not part.scale.immune or part.scale.absorbs or part is host
        rolled = table.roll(
            Roll(
                who=who,
                kind="damage",
                says=(who, f": {part.type} damage" if part.type else ": damage"),
                expr=part.expr,
                extra=extra if part is host else (),
                notes=[f"with Power Attack {who.modifier('str'):+}"] if is_mighty else (),
                matters=is_open and (is_felt or who.seismic or words.rollwith),
            )
        )
        if part is host:
            shares = [0 if other is host else _share(other, rolled) for other in portions]
        rolls.append(rolled.value - sum(shares) if part is host else rolled.value)
    return list(map(add, rolls, shares)) if extra else rolls


def _share(part: Portion, rolled: Rolled) -> int:
    """What its statuses' dice showed. A typed total does not say, so there it is their average."""
    if not rolled.is_total:
        return sum(rolled.extra[name] for name, _ in part.extra)
    return min(sum(sum(dice.span) // 2 for _, dice in part.extra), max(rolled.value, 0))


def _ask_whole_damage(table: Table, who: Fighter, part: Portion) -> int:
    fist = part.whole if part.extra else max(part.expr.modifier, 0)

    def unarmed(random: Random) -> str:
        return str(max(throw(part.whole, random).value, 0))

    request = Throw(
        who=who,
        kind="damage",
        says=(who, f": {part.type} damage"),
        read=lambda text: str(read_number(text.lower().removeprefix("t"), "The damage")),
        throw=unarmed,
        expects="the whole damage",
        working=f"no `damage=` on the sheet; unarmed, it is {fist}",
    )
    return int(table.throw(request))


def _disarm(fight: Fight, table: Table, actor: Id, target: Id) -> tuple[Fight, int]:
    def best(who: Fighter) -> d20.Trial:
        return d20.check(who, max(("str", "dex"), key=who.modifier))

    fight, margin = d20.contest(
        fight, table, best(fight[actor]), best(fight[target]), is_asked_for=False
    )
    if margin > 0:
        table.say(fight[target], " is disarmed: it lands at their feet", tone="good")
        fight = conditions.adopt(fight, table, target, Status(name=conditions.DISARMED))
    return fight, margin


def _shakes(target: Fighter, was_up: bool, wound: Wound, rolls: Sequence[int], margin: int) -> str:
    """Why a hit is seismic, if it is."""
    diced = [(p.whole, n) for p, n in zip(wound.portions, rolls, strict=True) if p.whole.groups]
    if diced and all(rolled >= expr.span[1] + expr.modifier for expr, rolled in diced):
        return "maximum damage"
    if margin >= seismic.MARGIN:
        return f"a contest lost by {margin}"
    return "falling alive" if was_up and target.state in ("dying", "stable") else ""
