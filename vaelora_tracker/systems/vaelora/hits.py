"""A blow that lands, by attack or by counter, and the weapon's traits that act on it."""

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.table import Table
from vaelora_tracker.systems.vaelora import criticals, exchange, pools, simple_enemies
from vaelora_tracker.systems.vaelora.injuries import afflict, injure
from vaelora_tracker.systems.vaelora.marks import Result
from vaelora_tracker.systems.vaelora.pools import Blow
from vaelora_tracker.systems.vaelora.sheet import Fight, Simple, character, simple


def land(
    fight: Fight, table: Table, striker: Id, target: Id, blow: Blow, result: Result, margin: int
) -> Fight:
    """`margin` is at least 1."""
    if blow.grapple:
        return afflict(fight, table, target, "grappled", "no movement, −2 dice on attacks")
    if blow.item and blow.harmless:
        fight = afflict(fight, table, target, "restrained", blow.item.name)
    elif isinstance(fight[target], Simple):
        fight = _wear_down(fight, table, striker, target, blow, result, margin)
    else:
        fight = _wound(fight, table, striker, target, blow, result, margin)
    if isinstance(fight[target], Simple) and fight[target].down:
        return fight
    stuns = result.known("stunning") if fight[target].down else result.shows("stunning")
    if stuns:
        fight = afflict(fight, table, target, "stunned", "Stunning: no Minor action")
    if blow.has("Sapping"):
        fight = sap(fight, table, target)
    if blow.has("Blunt") and (six := result.known("six")) is not False:
        verdict = " is anchored, and holds" if fight[target].has("anchored") else " is knocked back"
        table.say("Blunt: " if six else "Blunt: on any 6, ", fight[target], verdict, tone="note")
    return fight


def sap(fight: Fight, table: Table, who: Id) -> Fight:
    return afflict(fight, table, who, "sapped", "Sapping: −1 die on the next action")


def _wound(
    fight: Fight, table: Table, striker: Id, target: Id, blow: Blow, result: Result, margin: int
) -> Fight:
    was_subdued = character(fight, target).subdued
    brutal = result.shows("brutal")
    why = f"margin {margin} + Brutal 1" if brutal else ""
    fight = injure(fight, table, target, exchange.injuries(margin, brutal), why, striker)
    if blow.has("Vicious") and character(fight, target).subdued and not was_subdued:
        fight = criticals.vicious(fight, table, striker, target)
    return fight


def _wear_down(
    fight: Fight, table: Table, striker: Id, target: Id, blow: Blow, result: Result, margin: int
) -> Fight:
    enemy = simple(fight, target)
    missing = simple_enemies.missing(fight, enemy)
    is_decided = exchange.scored(enemy, blow, margin, False) >= missing
    brutal = not is_decided and result.shows("brutal")
    reasons = ["Brutal +1"] * brutal
    if exchange.is_cancelled(enemy, blow):
        reasons.append("Armored −1")
        fight = fight.put(replace(enemy, cracked=True))
    elif "Armored" in enemy.traits and not enemy.cracked:
        reasons.append("Piercing ignores Armored")
    successes = exchange.scored(enemy, blow, margin, brutal)
    return simple_enemies.score(fight, table, target, successes, striker, ", ".join(reasons))


def break_armor(fight: Fight, table: Table, target: Id, blow: Blow, result: Result) -> Fight:
    who = fight[target]
    if not blow.has("Armor-breaking") or isinstance(who, Simple) or not fight.running:
        return fight
    soak = pools.soaking(who, Blow())
    if not (result.shows("six") if soak.can_reach(1) and not who.dead else result.known("six")):
        return fight
    table.say("Armor-breaking: ", who, " has 1 soak die less this round", tone="note")
    return fight.put(replace(who, broken=who.broken + 1))
