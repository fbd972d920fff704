"""Spending actions and Stamina, and the actions that roll nothing."""

from vaelora_tracker.core import statuses
from vaelora_tracker.core.fight import Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import counted
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.five_actions.rolls import burn_inspiration
from vaelora_tracker.systems.five_actions.sheet import INVOKED, PRONE, Fight


def spend(fight: Fight, table: Table, who: Id, actions: int, stamina: int = 0) -> tuple[Fight, str]:
    """Also returns the price in words. Outside a fight nobody counts actions."""
    unit, price = fight[who], []
    if unit.helpless:
        table.warn(f"{unit.name} is {'dead' if unit.state == 'dead' else 'unconscious'}.")
    elif unit.surprised:
        table.warn(f"{unit.name} is surprised, and cannot act this round.")
    if actions and fight.running:
        if actions > unit.actions:
            table.warn(
                f"That takes {counted(actions, 'action')}, and {unit.name} has {unit.actions}."
            )
        unit = replace(unit, actions=max(unit.actions - actions, 0))
        price.append(f"{counted(actions, 'action')}, {unit.actions_left} left")
    if stamina:
        if stamina > unit.stamina:
            table.warn(f"That takes {stamina} Stamina, and {unit.name} has {unit.stamina}.")
        unit = replace(unit, stamina=max(unit.stamina - stamina, 0))
        price.append(f"{stamina} Stamina, {unit.stamina} left")
    return fight.put(unit), f" ({'; '.join(price)})" if price else ""


def move(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    unit = fight[actor]
    if unit.has(PRONE):
        table.warn(f"{unit.name} is prone; `stand` gets them up.")
    fight, price = spend(fight, table, actor, unit.moves + 1)
    table.say(unit, " moves", text and f": {text}", price)
    return fight.put(replace(fight[actor], moves=unit.moves + fight.running))


def feat(fight: Fight, table: Table, *, actor: Id, name: str, stamina: int) -> Fight:
    fight, price = spend(fight, table, actor, 1, stamina)
    table.say(fight[actor], f" uses the feat {name}", price)
    return fight


def item(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    fight, price = spend(fight, table, actor, 1)
    table.say(fight[actor], " uses an item", text and f": {text}", price)
    return fight


def stand(fight: Fight, table: Table, *, actor: Id) -> Fight:
    if not fight[actor].has(PRONE):
        table.warn(f"{fight[actor].name} is not prone.")
    fight, price = spend(fight, table, actor, 1)
    table.say(fight[actor], " stands up", price)
    return fight.put(fight[actor].without(PRONE))


def invoke(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    if fight[actor].has(INVOKED):
        raise Refusal(f"{fight[actor].name} has already invoked a trait for their next roll.")
    fight = burn_inspiration(fight, table, actor)
    table.say(fight[actor], "'s next roll has advantage", text and f": {text}", tone="good")
    return statuses.give(fight, table, actor, Status(name=INVOKED))
