"""What a turn has to spend. Outside a fight nothing is counted."""

from vaelora_tracker.engine import costs
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.d20 import effects
from vaelora_tracker.kit.d20.sheet import Cost, Fight, Fighter

_NAMES = {"bonus": "bonus action"}


def barred(fight: Fight, who: Fighter, cost: Cost, despite: str = "") -> str:
    """The state or condition that forbids it; empty if none does."""
    if who.state != "up":
        return who.state
    if who.surprised:
        return "surprised"
    if not (who.statuses or who.powers):
        return ""
    has_chosen = (cost == "action" and not who.bonus) or (cost == "bonus" and not who.action)
    reasons = effects.losing(fight, who, "acting", cost, "both" if has_chosen else cost)
    return next((name for name in reasons if name != despite), "") if reasons else ""


def can(fight: Fight, who: Fighter, cost: Cost) -> bool:
    return getattr(who, cost) and not barred(fight, who, cost)


def _bar_text(fight: Fight, who: Fighter, cost: Cost, despite: str = "") -> str:
    reason = barred(fight, who, cost, despite)
    return reason and f"{who.name} is {reason}, and has no {_NAMES.get(cost, cost)} for this."


def _resource(cost: Cost, despite: str = "") -> Resource:
    """A cost as a resource. A readied action is free, since readying and triggering paid for it."""
    name = _NAMES.get(cost, cost)

    def lack(fight: Fight, who: Fighter, amount: int) -> str:
        if getattr(who, cost) < amount and fight.triggered != who.id:
            return f"{who.name} has {'only one' if getattr(who, cost) else 'no'} {name} left."
        return _bar_text(fight, who, cost, despite)

    def take(fight: Fight, who: Fighter, amount: int) -> Fighter:
        return who if fight.triggered == who.id else who.spent(cost)

    return Resource(name, lack, take, is_action=True)


RESOURCES = {
    **{cost: _resource(cost) for cost in ("action", "bonus", "interaction", "reaction")},
    "bonusaction": _resource("bonus"),
}


def spend(fight: Fight, table: Table, actor: Id, cost: Cost, despite: str = "") -> Fight:
    """Spend a part of the turn. Someone who cannot act is warned of outside a fight too."""
    if not table.chain.is_free(actor) and (text := _bar_text(fight, fight[actor], cost, despite)):
        table.warn(text)
    resource = _resource(cost, despite) if despite else RESOURCES[cost]
    return costs.spend(fight, table, actor, resource)


def spend_attack(fight: Fight, table: Table, actor: Id, *, offhand: bool = False) -> Fight:
    """Spend one attack of the Attack action, which holds the sheet's number and an off hand's."""
    who = fight[actor]
    if table.chain.is_free(actor):
        return fight
    if who.offhand_left if offhand else who.attacks_left:
        if text := _bar_text(fight, who, "action"):
            table.warn(text)
        left, has_offhand = who.attacks_left, who.offhand_left
    else:
        fight = spend(fight, table, actor, "action")
        if not fight.running or fight.triggered == actor:
            return fight
        who, has_offhand = fight[actor], not effects.losing(fight, who, "multiattack")
        left = who.attacks_per_action if has_offhand else 1
    left, has_offhand = (left, False) if offhand else (left - 1, has_offhand)
    return fight.put(replace(who, attacks_left=left, offhand_left=has_offhand))


def feet_left(fight: Fight, who: Fighter, *, standing: bool = False) -> int:
    feet = effects.speed(fight, who, standing=standing)
    return max(feet * (1 + who.dashes) - who.movement_spent, 0)


def refreshed(who: Fighter) -> Fighter:
    return replace(who, **who.FRESH)
