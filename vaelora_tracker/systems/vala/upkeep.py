"""What conditions do by themselves: when given, at a turn's edges, and when their cause goes."""

from vaelora_tracker import limits
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vala import conditions, effects, health, turn
from vaelora_tracker.systems.vala.conditions import (
    BLEEDING,
    BURNING,
    CHARMED,
    FRIGHTENED,
    GRAPPLED,
    PANICKED,
    POISONED,
    PRONE,
    TAUNTED,
    UNCONSCIOUS,
    among,
)
from vaelora_tracker.systems.vala.damage_types import POISON
from vaelora_tracker.systems.vala.movement import source_names
from vaelora_tracker.systems.vala.sheet import Damage, Fight, Fighter

POISONS = Damage(dice="1d4", type=POISON)

_ENDS_WITH_SOURCE = (
    *(GRAPPLED, TAUNTED),
    *(conditions.ASSISTED, conditions.DISTRACTED, conditions.EVASIVE, conditions.FEINTING),
)
_THIS_TURN = (conditions.DISENGAGED, conditions.SURROUNDED)
"""These go once the turn is another's, even a delayer's."""
_LOSSES = {
    "action": "no action",
    "bonus": "no bonus action",
    "reaction": "no reaction",
    "both": "the action or the bonus action, not both",
    "multiattack": "one attack at most",
}


def burning_dice(who: Fighter) -> int:
    return max((1 + s.count for s in who.statuses if s.name == BURNING), default=0)


def given(fight: Fight, table: Table, target: Id, earlier: Status | None) -> Fight:
    who = fight[target]
    *others, status = who.statuses
    name = status.name
    if conditions.is_immune(who, name):
        if table.chain.frames:
            table.say(who, f" is immune, and so is not {name}", tone="note")
            return fight.put(replace(who, statuses=tuple(others)))
        table.warn(f"{who.name} is immune to being {name}; `clear {who.tag} {name}` takes it off.")
    if name == "dead":
        return health.become(fight.put(replace(who.without(name), hp=0)), table, target, "dead")
    status = conditions.with_usual_keys(table, status)
    if name == BURNING:
        status = replace(status, count=burning_dice(who) - 1)
    elif name in _THIS_TURN:
        status = replace(status, during_turn_of=fight.active)
    elif status.source is not None:
        status = replace(status, had_source=True)
    elif name in (CHARMED, GRAPPLED, TAUNTED):
        table.say(f"With `from=WHO`, {name} would apply its whole rule", tone="note")
    fight = fight.put(replace(who, statuses=(*others, status)))
    if earlier is None and name in effects.losing(fight, fight[target], "grip"):
        table.say(who, " drops what they hold", tone="note")
    return conditions.inflict(fight, table, target, PRONE) if name == UNCONSCIOUS else fight


def refresh(fight: Fight, table: Table, target: Id) -> Fight:
    # A status may just have run out, or a round's end have felled a grappler.
    fight = settle(fight, table)
    fight = fight.put(*[who.without(*_THIS_TURN) for who in fight if who.statuses])
    if table.is_read and not table.chain.is_swept:
        table.chain.is_swept = True
        if missed := [replace(c, missed_by=()) for c in fight.combatants.values() if c.missed_by]:
            fight = fight.put(*missed)
    who = fight[target]
    return fight if (fresh := turn.refreshed(who)) is who else fight.put(fresh)


def suffer(fight: Fight, table: Table, target: Id) -> Fight:
    """Burning, then Poisoned (rule 9)."""
    if fight[target].state != "dead" and (dice := burning_dice(fight[target])):
        flames = Damage(dice=f"{min(dice, limits.DICE)}d10", type="fire")
        fight = follow_up(health.suffer(fight, table, target, BURNING, flames), table)
    if fight[target].state != "dead" and conditions.is_poisoned(fight[target]):
        fight = health.suffer(fight, table, target, POISONED, POISONS)
    return fight


def remind(fight: Fight, table: Table, who: Fighter) -> None:
    """What limits the turn that is beginning."""
    if who.down or not who.statuses:
        return
    if unable := effects.incapacitating(fight, who):
        table.say(who, f" is {unable[0]}: no actions or reactions", tone="note")
        return
    feared = source_names(fight, who, FRIGHTENED, "what they fear")
    reminders = {
        BURNING: "`extinguish` takes the action",
        CHARMED: f"no harming {source_names(fight, who, CHARMED, 'the charmer')}",
        FRIGHTENED: f"no going closer to {feared}",
        GRAPPLED: "speed 0; `escape` takes the action",
        PANICKED: f"can only flee from {source_names(fight, who, PANICKED, 'the cause')}",
        PRONE: "crawl 5 feet, or `stand`",
        BLEEDING: "moving more than 5 feet deals 1d6",
    }
    for name, status in {status.name: status for status in who.statuses}.items():
        if text := reminders.get(name) or _limits_of(status):
            table.say(who, f" is {name}: {text}", tone="note")


def _limits_of(status: Status) -> str:
    keys = status.effects
    lost = [_LOSSES[word] for word in keys.get("without", "").split(",") if word in _LOSSES]
    slowed = ["half speed"] * bool(lost and keys.get("speed") == "half")
    return "; ".join((*slowed, *lost, *["`escape` takes the action"] * ("escape" in keys)))


def end_turn(fight: Fight, who: Fighter) -> Fight:
    if who.has(BURNING):
        grown = (replace(s, count=s.count + 1) if s.name == BURNING else s for s in who.statuses)
        who = replace(who, statuses=tuple(grown))
    elif not (who.attacks_left or (who.offhand_left and who.offhand)):
        return fight
    return fight.put(replace(who, attacks_left=0, offhand_left=False))


def _has_lapsed(fight: Fight, status: Status) -> bool:
    if status.name in _THIS_TURN:
        return status.during_turn_of != fight.active
    if status.name not in _ENDS_WITH_SOURCE:
        return False
    if status.source is None or status.source not in fight:
        return status.had_source
    source = fight[status.source]
    is_unable = source.down or source.out or effects.incapacitating(fight, source)
    return status.name == GRAPPLED and bool(is_unable)


def settle(fight: Fight, table: Table) -> Fight:
    for who in fight:
        if (who.state == "up") == (who.hp == 0) or not health.is_in_keeping(who):
            fight = health.settle(fight, table, who.id)
    for who in [who for who in fight if who.statuses]:
        if lapsed := [status for status in who.statuses if _has_lapsed(fight, status)]:
            after = replace(who, statuses=tuple(s for s in who.statuses if s not in lapsed))
            fight = fight.put(after)
            for name in among(who, (GRAPPLED, TAUNTED)):
                if not after.has(name):
                    table.say(who, f": {name} ends", tone="note")
    return fight
