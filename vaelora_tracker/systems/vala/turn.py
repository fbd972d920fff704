"""What a turn has to spend (rule 3). Outside a fight nothing is counted."""

from typing import Literal

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.table import Table
from vaelora_tracker.systems.vala import conditions
from vaelora_tracker.systems.vala.conditions import INCAPACITATING, among
from vaelora_tracker.systems.vala.sheet import Fight, Fighter

Cost = Literal["action", "bonus", "interaction", "reaction"]

_NAMES = {"bonus": "bonus action"}
_BARRED_BY: dict[Cost, tuple[str, ...]] = {
    "action": (*INCAPACITATING, "nauseated", "panicked"),
    "bonus": (*INCAPACITATING, "dazed", "panicked"),
    "interaction": INCAPACITATING,
    "reaction": INCAPACITATING,
}


def barred(who: Fighter, cost: Cost, despite: str = "") -> str:
    """The state or condition that forbids it, if there is one."""
    if who.down:
        return who.state
    if who.surprised:
        return "surprised"
    return next((name for name in among(who, _BARRED_BY[cost]) if name != despite), "")


def can(who: Fighter, cost: Cost) -> bool:
    return getattr(who, cost) and not barred(who, cost)


def _warn_if_barred(table: Table, who: Fighter, cost: Cost, despite: str = "") -> None:
    if reason := barred(who, cost, despite):
        table.warn(f"{who.name} is {reason}, and has no {_NAMES.get(cost, cost)} for this.")


def spend(fight: Fight, table: Table, actor: Id, cost: Cost, despite: str = "") -> Fight:
    who = fight[actor]
    _warn_if_barred(table, who, cost, despite)
    if not fight.running or fight.triggered == actor:
        # A readied action was paid for twice over: when it was readied, and at its trigger.
        return fight
    if not getattr(who, cost):
        table.warn(f"{who.name} has no {_NAMES.get(cost, cost)} left.")
    return fight.put(replace(who, **{cost: False}))  # type: ignore[arg-type]


def spend_attack(fight: Fight, table: Table, actor: Id, *, offhand: bool) -> Fight:
    """One Attack action holds the sheet's number of attacks, and one with the off hand."""
    who = fight[actor]
    if who.offhand_left if offhand else who.attacks_left:
        _warn_if_barred(table, who, "action")
        left, has_offhand = who.attacks_left, who.offhand_left
    else:
        fight = spend(fight, table, actor, "action")
        if not fight.running or fight.triggered == actor:
            return fight
        who, left, has_offhand = fight[actor], who.attacks_per_action, True
    if offhand:
        return fight.put(replace(who, attacks_left=left, offhand_left=False))
    return fight.put(replace(who, attacks_left=left - 1, offhand_left=has_offhand))


def feet_left(who: Fighter, *, standing: bool = False) -> int:
    return max(conditions.speed(who, standing=standing) * (1 + who.dashes) - who.movement_spent, 0)


def refreshed(who: Fighter) -> Fighter:
    return replace(
        who,
        action=True,
        bonus=True,
        interaction=True,
        reaction=True,
        attacks_left=0,
        offhand_left=False,
        movement_spent=0,
        moved=0,
        dashes=0,
        bled=False,
        missed_by=(),
    )
