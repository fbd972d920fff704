"""Actions that roll no dice, and the GM's orders to simple enemies."""

from collections.abc import Sequence

from msgspec import Struct

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches, pick
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.systems.vaelora import actions, effects, injuries, simple_enemies
from vaelora_tracker.systems.vaelora.content import Weapon
from vaelora_tracker.systems.vaelora.declaring import BARE_HANDS
from vaelora_tracker.systems.vaelora.gear import read_gear
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Simple, character, simple
from vaelora_tracker.systems.vaelora.simple_attacks import plan

SHIELDLESS = "shieldless"


class Drawing(Struct):
    """The hook for the price of drawing a weapon, run for its traits."""

    free_by: str = ""
    """The trait by which it takes no action."""


class Planting(Struct):
    """The hook for `anchor`, run for all their traits."""

    holds: bool = False
    """They have something to anchor with."""


def other(
    fight: Fight, table: Table, *, actor: Id, action: actions.Action | None, text: str = ""
) -> Fight:
    table.say(fight[actor], f", {(action or 'free').title()} action{': ' if text else ''}{text}")
    return actions.spend(fight, table, actor, action) if action else fight


def move(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    table.say(fight[actor], f" moves {text}".rstrip())
    return actions.take_step(fight, table, actor)


def stand(fight: Fight, table: Table, *, actor: Id) -> Fight:
    if not fight[actor].has("prone"):
        raise Illegal(f"{fight[actor].name} is not prone.")
    table.say(fight[actor], " stands up")
    return statuses.clear(actions.spend(fight, table, actor, "minor"), table, actor, "prone")


def disarm(fight: Fight, table: Table, *, who: Sequence[Id], item: str = "") -> Fight:
    for one in who:
        victim = fight[one]
        if isinstance(victim, Simple) or victim.down:
            table.say(victim, " holds nothing to drop", tone="note")
        elif (item or _to_drop(table, victim)) == "shield":
            table.say(victim, " drops the shield; `draw shield` picks it up", tone="note")
            status = Status(name=SHIELDLESS, effects={"shield": "none"}, ends=("fight",))
            fight = statuses.give(fight, table, one, status)
        else:
            name = victim.weapon.name if victim.weapon else "weapon"
            table.say(victim, f" drops the {name}; `draw` picks it up", tone="note")
            fight = fight.put(replace(victim, stowed=bool(victim.weapons)))
            fight = statuses.give(fight, table, one, Status(name="disarmed"))
    return fight


def _to_drop(table: Table, victim: Character) -> str:
    if not (victim.weapon and victim.shield):
        return "shield" if victim.shield else "weapon"
    options = [Option("weapon"), Option("shield")]
    text = f"What does {victim.name} drop?"
    return table.ask(Choice(text=text, options=options, default="weapon"))


def subdue(fight: Fight, table: Table, *, who: Sequence[Id], kill: bool = False) -> Fight:
    source = table.actor if table.actor in fight else None
    for one in who:
        victim = fight[one]
        if isinstance(victim, Simple):
            if not victim.defeated:
                missing = simple_enemies.missing(fight, victim)
                fight = simple_enemies.score(fight, table, one, missing, source)
            continue
        if not victim.subdued:
            amount = victim.max_health + 1 - victim.injuries
            fight = injuries.injure(fight, table, one, amount, "all that it takes", source)
        if kill:
            fight = injuries.kill(fight, table, one, "a finishing blow")
    return fight


def regain(fight: Fight, table: Table, *, who: Sequence[Id]) -> Fight:
    for one in [fight[one] for one in who]:
        if isinstance(one, Character) and not one.minor:
            table.say(one, " has the Minor action back", tone="good")
            fight = fight.put(replace(one, minor=True))
        else:
            table.say(one, " has spent no Minor action", tone="note")
    return fight


def draw(fight: Fight, table: Table, *, actor: Id, name: str = "") -> Fight:
    who = character(fight, actor)
    is_for_shield = fold(name) == "shield" or not (name or who.has("disarmed"))
    if is_for_shield and who.has(SHIELDLESS):
        return _pick_up(fight, table, who, "shield", SHIELDLESS)
    dropped = who.weapons[:1]
    if who.has("disarmed") and (not name or matches(name, dropped, lambda weapon: weapon.name)):
        fight = fight.put(replace(who, stowed=False))
        return _pick_up(fight, table, who, dropped[0].name if dropped else "weapon", "disarmed")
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
        changed, verb = replace(who.without("disarmed"), weapons=weapons, stowed=False), "draws"
    free_by = run_traits(Drawing(), item.traits + effects.granted(who)).free_by
    table.say(who, f" {verb} the {item.name}", free_by and f" ({free_by}: free)")
    fight = fight.put(changed)
    return fight if free_by else actions.spend(fight, table, actor, "minor")


def _pick_up(fight: Fight, table: Table, who: Character, item: str, status: str) -> Fight:
    table.say(who, f" picks up the {item}")
    return statuses.clear(actions.spend(fight, table, who.id, "minor"), table, who.id, status)


def brace(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = character(fight, actor)
    table.say(who, " is braced")
    if not effects.waits_for(who, "braced", who.all_traits):
        table.say(who, " carries nothing that gains by it, so has no more dice", tone="note")
    fight = actions.spend(fight, table, actor, "minor")
    return statuses.give(fight, table, actor, Status(name="braced"))


def anchor(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = character(fight, actor)
    table.say(who, " is anchored")
    if not run_traits(Planting(), who.all_traits).holds:
        table.warn(f"{who.name} carries nothing to anchor with.")
    fight = actions.spend(fight, table, actor, "minor")
    return statuses.give(fight, table, actor, Status(name="anchored"))


def lower(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = character(fight, actor)
    if who.shield is None and who.kept_die is None:
        table.warn(f"{who.name} has no shield.")
    table.say(who, " lowers the shield", ", and gives up the kept die" if who.kept_die else "")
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
    stuck = {one.enemy.id for one in plan(table.ruleset, fight) if one.deed == "skip"}
    for enemy in [simple(fight, one) for one in enemies]:
        table.say(
            enemy, " can reach nobody" if enemy.id in stuck else " makes no attack this round"
        )
        fight = fight.put(replace(enemy, done=True))
    return fight
