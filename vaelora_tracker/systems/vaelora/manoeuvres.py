"""Actions that roll no dice, and the GM's orders to simple enemies."""

from collections.abc import Sequence

from msgspec import Struct

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches, pick
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.systems.vaelora import actions, modifying
from vaelora_tracker.systems.vaelora.content import Weapon
from vaelora_tracker.systems.vaelora.declaring import BARE_HANDS
from vaelora_tracker.systems.vaelora.gear import read_gear
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.sheet import Fight, character, simple


class Drawing(Struct):
    free_by: str = ""
    """The trait by which it takes no action."""


class Planting(Struct):
    holds: bool = False
    """They have something to anchor with."""


def other(
    fight: Fight, table: Table, *, actor: Id, action: actions.Action | None, text: str = ""
) -> Fight:
    table.say(fight[actor], f", {(action or 'free').title()} action{': ' if text else ''}{text}")
    return actions.spend(fight, table, actor, action) if action else fight


def move(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    who = fight[actor]
    for hold in ("grappled", "restrained"):
        if who.has(hold):
            table.warn(f"{who.name} is {hold}, and cannot move.")
    table.say(who, f" moves {text}".rstrip(), ", no longer anchored" * who.has("anchored"))
    return actions.spend(fight.put(who.without("anchored")), table, actor, "minor")


def draw(fight: Fight, table: Table, *, actor: Id, name: str = "") -> Fight:
    who = character(fight, actor)
    if fold(name) in BARE_HANDS:
        if who.weapon is None:
            raise Illegal(f"{who.name} holds no weapon.")
        item, changed, verb = who.weapon, replace(who, stowed=True), "stows"
    else:
        spare = [weapon for weapon in who.weapons if weapon is not who.weapon]
        if not name and len(spare) != 1:
            raise Malformed("Draw what? Name a weapon, or `none` for bare hands.")
        if not name or matches(name, who.weapons, lambda weapon: weapon.name):
            item = pick(name, who.weapons, "weapon", lambda w: w.name) if name else spare[0]
        else:
            item = read_gear(name, Weapon, table.library, table.warn)
            table.say(who, f" did not carry the {item.name}, and now does", tone="note")
        weapons = (item, *(weapon for weapon in who.weapons if weapon is not item))
        changed, verb = replace(who, weapons=weapons, stowed=False), "draws"
    free_by = hear(Drawing(), item.traits + modifying.granted(who)).free_by
    table.say(who, f" {verb} the {item.name}", free_by and f" ({free_by}: free)")
    fight = fight.put(changed)
    return fight if free_by else actions.spend(fight, table, actor, "minor")


def brace(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = character(fight, actor)
    table.say(who, " is braced")
    if not modifying.waits_for(who, "braced", who.all_traits):
        table.say(who, " carries nothing that gains by it, so has no more dice", tone="note")
    fight = actions.spend(fight, table, actor, "minor")
    return statuses.give(fight, table, actor, Status(name="braced"))


def anchor(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = character(fight, actor)
    table.say(who, " is anchored")
    if not hear(Planting(), who.all_traits).holds:
        table.warn(f"{who.name} carries nothing to anchor with.")
    fight = actions.spend(fight, table, actor, "minor")
    return statuses.give(fight, table, actor, Status(name="anchored"))


def lower(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = character(fight, actor)
    if who.shield is None and who.kept_die is None:
        table.warn(f"{who.name} has no shield.")
    table.say(who, " lowers the shield", ", and gives up the kept die" * bool(who.kept_die))
    return fight.put(replace(who, kept_die=None))


def target(fight: Fight, table: Table, *, enemies: Sequence[Id], who: Id | None = None) -> Fight:
    for enemy in [simple(fight, one) for one in enemies]:
        if who is None:
            table.say(enemy, " picks its own target")
        else:
            table.say(enemy, " goes for ", fight[choose_target(fight, table, enemy.id, who)])
        fight = fight.put(replace(enemy, target=who))
    return fight


def skip(fight: Fight, table: Table, *, enemies: Sequence[Id]) -> Fight:
    for enemy in [simple(fight, one) for one in enemies]:
        table.say(enemy, " makes no attack this round")
        fight = fight.put(replace(enemy, done=True))
    return fight
