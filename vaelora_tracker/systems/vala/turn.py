"""What a turn has to spend (rule 3). Outside a fight nothing is counted."""

from operator import attrgetter
from typing import Any, Literal

from vaelora_tracker.engine import costs
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import Resource, supply
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vala import effects
from vaelora_tracker.systems.vala.sheet import Fight, Fighter

Cost = Literal["action", "bonus", "interaction", "reaction"]

_NAMES = {"bonus": "bonus action"}
_UNSPENT: dict[str, Any] = {
    **dict.fromkeys(("action", "bonus", "interaction"), True),
    **dict.fromkeys(("offhand_left", "bled"), False),
    **dict.fromkeys(("attacks_left", "movement_spent", "moved", "dashes"), 0),
    "missed_by": (),
}
_spending, _NO_SPENDING = attrgetter(*_UNSPENT), tuple(_UNSPENT.values())


def barred(fight: Fight, who: Fighter, cost: Cost, despite: str = "") -> str:
    """The state or condition that forbids it, if there is one."""
    if who.state != "up":
        return who.state
    if who.surprised:
        return "surprised"
    if effects.is_plain(who):
        return ""
    has_chosen = (cost == "action" and not who.bonus) or (cost == "bonus" and not who.action)
    reasons = effects.losing(fight, who, "acting", cost, *["both"] * has_chosen)
    return next((name for name in reasons if name != despite), "")


def can(fight: Fight, who: Fighter, cost: Cost) -> bool:
    return getattr(who, cost) and not barred(fight, who, cost)


def _bar_text(fight: Fight, who: Fighter, cost: Cost, despite: str = "") -> str:
    reason = barred(fight, who, cost, despite)
    return reason and f"{who.name} is {reason}, and has no {_NAMES.get(cost, cost)} for this."


def _resource(cost: Cost, despite: str = "") -> Resource:
    """A readied action was paid for twice over already: when it was readied, and at its trigger."""
    name = _NAMES.get(cost, cost)

    def lack(fight: Fight, who: Fighter, amount: int) -> str:
        if getattr(who, cost) < amount and fight.triggered != who.id:
            return f"{who.name} has {'only one' if getattr(who, cost) else 'no'} {name} left."
        return _bar_text(fight, who, cost, despite)

    def take(fight: Fight, who: Fighter, amount: int) -> Fighter:
        return who if fight.triggered == who.id else replace(who, **{cost: False})  # type: ignore[arg-type]

    return Resource(name, lack, take, is_action=True)


RESOURCES = {
    **{cost: _resource(cost) for cost in ("action", "bonus", "interaction", "reaction")},
    "bonusaction": _resource("bonus"),
    "mana": supply("mana", "mana"),
}


def spend(fight: Fight, table: Table, actor: Id, cost: Cost, despite: str = "") -> Fight:
    """Someone who cannot act is warned of outside a fight too."""
    if not table.chain.is_free(actor) and (text := _bar_text(fight, fight[actor], cost, despite)):
        table.warn(text)
    resource = _resource(cost, despite) if despite else RESOURCES[cost]
    return costs.spend(fight, table, actor, resource)


def spend_attack(fight: Fight, table: Table, actor: Id, *, offhand: bool) -> Fight:
    """One Attack action holds the sheet's number of attacks, and one with the off hand."""
    who = fight[actor]
    if table.chain.is_free(actor):
        return fight
    if who.offhand_left if offhand else who.attacks_left:
        if text := _bar_text(fight, who, "action"):
            table.warn(text)
        action, left, has_offhand = who.action, who.attacks_left, who.offhand_left
    elif not fight.running or fight.triggered == actor:
        return spend(fight, table, actor, "action")
    else:
        if not who.action or barred(fight, who, "action"):
            fight = spend(fight, table, actor, "action")
        has_offhand = effects.is_plain(who) or not effects.losing(fight, who, "multiattack")
        action, left = False, who.attacks_per_action if has_offhand else 1
    left, has_offhand = (left, False) if offhand else (left - 1, has_offhand)
    return fight.put(replace(who, action=action, attacks_left=left, offhand_left=has_offhand))


def feet_left(fight: Fight, who: Fighter, *, standing: bool = False) -> int:
    feet = effects.speed(fight, who, standing=standing)
    return max(feet * (1 + who.dashes) - who.movement_spent, 0)


def refreshed(who: Fighter) -> Fighter:
    if not who.reaction:
        who = replace(who, reaction=True)
    return who if _spending(who) == _NO_SPENDING else replace(who, **_UNSPENT)
