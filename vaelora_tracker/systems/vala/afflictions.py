"""Vala's own conditions, and the statuses that its tactics leave behind."""

from vaelora_tracker import limits
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.d20 import effects, health
from vaelora_tracker.kit.d20.conditions import POISONED, PRONE, source_names
from vaelora_tracker.kit.d20.damage_types import POISON
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.kit.d20.weapons import Damage
from vaelora_tracker.systems.vala.sheet import of_vala

BLEEDING = "bleeding"
BURNING = "burning"
PANICKED = "panicked"
TAUNTED = "taunted"

DISARMED = "disarmed"
EVASIVE = "evasive"
FEINTING = "feinting"
LUNGING = "lunging"
REELING = "reeling"
SURROUNDED = "surrounded"

CAREFUL_STEP = 5
"""The feet that someone who is bleeding can move unharmed."""
_BLEEDS = Damage(dice="1d6", type="slashing")
_POISONS = Damage(dice="1d4", type=POISON)


def holds_two_weapons(fight: Fight, who: Fighter) -> bool:
    return who.offhand is not None and not (who.has(DISARMED) or effects.losing(fight, who, "grip"))


def _burning_dice(who: Fighter) -> int:
    return max((1 + s.count for s in who.statuses if s.name == BURNING), default=0)


def catch_fire(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Let a second fire burn as high as the first."""
    who = fight[moment.who]
    if not who.statuses or who.statuses[-1].name != BURNING:
        return fight
    *others, status = who.statuses
    return fight.put(
        replace(who, statuses=(*others, replace(status, count=_burning_dice(who) - 1)))
    )


def suffer(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Deal the harm of Burning, and then of Poisoned, as a turn starts."""
    target = moment.who
    if not fight[target].statuses:
        return fight
    if fight[target].state != "dead" and (dice := _burning_dice(fight[target])):
        flames = Damage(dice=f"{min(dice, limits.DICE)}d10", type="fire")
        fight = follow_up(health.suffer(fight, table, target, BURNING, flames), table)
    who = fight[target]
    # Stone suspends a poison without curing it.
    if who.state != "dead" and who.has(POISONED) and not who.is_stone:
        fight = health.suffer(fight, table, target, POISONED, _POISONS)
    return fight


def feed_fire(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Add a die to the fire of someone who ends a turn alight."""
    who = fight[moment.who]
    if not who.has(BURNING) or (who.state == "dead" and fight.active != who.id):
        return fight
    grown = (replace(s, count=s.count + 1) if s.name == BURNING else s for s in who.statuses)
    return fight.put(replace(who, statuses=tuple(grown)))


def after_move(fight: Fight, table: Table, actor: Id, feet: int) -> Fight:
    who = of_vala(fight[actor])
    if who.has(PANICKED):
        feared = source_names(fight, who, PANICKED, "the cause")
        table.say(who, f" is panicked, and may only flee from {feared}", tone="note")
    if not (who.has(BLEEDING) and feet and who.moved + feet > CAREFUL_STEP) or who.bled:
        return fight
    if fight.running:
        fight = fight.put(replace(who, bled=True))
    return health.suffer(fight, table, actor, BLEEDING, _BLEEDS)


def reminders(fight: Fight, who: Fighter) -> dict[str, str]:
    return {
        BURNING: "`extinguish` takes the action",
        PANICKED: f"can only flee from {source_names(fight, who, PANICKED, 'the cause')}",
        PRONE: f"crawl {effects.CRAWL} feet, or `stand`",
        BLEEDING: f"moving more than {CAREFUL_STEP} feet deals {_BLEEDS.dice}",
    }
