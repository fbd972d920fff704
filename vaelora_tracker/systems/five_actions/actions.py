"""Spending actions and Stamina, and the actions that roll nothing."""

from vaelora_tracker.engine import costs, statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import supply
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.errors import Illegal
from vaelora_tracker.systems.five_actions.rolls import burn_inspiration
from vaelora_tracker.systems.five_actions.sheet import DISARMED, INVOKED, PRONE, Fight, Unit


def _why_unable(unit: Unit) -> str:
    if unit.helpless:
        return f"{unit.name} is {'dead' if unit.state == 'dead' else 'unconscious'}."
    return f"{unit.name} is surprised, and cannot act this round." if unit.surprised else ""


def _lacks_actions(fight: Fight, unit: Unit, amount: int) -> str:
    is_short = amount > unit.actions
    short = (
        is_short and f"That takes {counted(amount, 'action')}, and {unit.name} has {unit.actions}."
    )
    return _why_unable(unit) or short or ""


ACTION = supply("action", "actions")._replace(lack=_lacks_actions, is_action=True)
STAMINA = supply("Stamina", "stamina")
RESOURCES = {
    "action": ACTION,
    "reaction": ACTION._replace(name="reaction"),
    "stamina": STAMINA,
    "inspiration": supply("Inspiration", "inspiration"),
}


def spend(fight: Fight, table: Table, who: Id, actions: int, stamina: int = 0) -> tuple[Fight, str]:
    """Spend actions and Stamina, and return the price in words too.

    The steps of a power cost nothing more.
    """
    if table.chain.is_free(who):
        return fight, ""
    if reason := _why_unable(fight[who]):
        table.warn(reason)
    price = []
    if actions and fight.running:
        fight = costs.spend(fight, table, who, ACTION, actions)
        price.append(f"{counted(actions, 'action')}, {fight[who].actions_left} left")
    if stamina:
        fight = costs.spend(fight, table, who, STAMINA, stamina)
        price.append(f"{stamina} Stamina, {fight[who].stamina} left")
    return fight, f" ({'; '.join(price)})" if price else ""


def _pay_for_move(fight: Fight, table: Table, who: Id) -> tuple[Fight, str]:
    unit = fight[who]
    if unit.has(PRONE):
        table.warn(f"{unit.name} is prone; `stand` gets them up.")
    fight, price = spend(fight, table, who, unit.moves + 1)
    if fight.running and not table.chain.is_free(who):
        fight = fight.put(replace(fight[who], moves=unit.moves + 1))
    return fight, price


def move(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    fight, price = _pay_for_move(fight, table, actor)
    table.say(fight[actor], " moves", text and f": {text}", price)
    return fight


def take_step(fight: Fight, table: Table, who: Id) -> Fight:
    """Pay for one step between zones, as the turn's next move."""
    return _pay_for_move(fight, table, who)[0]


def steps_left(unit: Unit) -> int:
    """Count the moves that their actions can still pay for."""
    if _why_unable(unit) or unit.has(PRONE):
        return 0
    steps, left = 0, unit.actions
    while (left := left - (unit.moves + steps + 1)) >= 0:
        steps += 1
    return steps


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
        if table.chain.frames:
            return fight
        raise Illegal(f"{fight[actor].name} is not prone.")
    fight, price = spend(fight, table, actor, 1)
    table.say(fight[actor], " stands up", price)
    return fight.put(fight[actor].without(PRONE))


def pick_up(fight: Fight, table: Table, *, actor: Id) -> Fight:
    if not fight[actor].has(DISARMED):
        raise Illegal(f"{fight[actor].name} is not disarmed. `item` picks up anything else.")
    fight, price = spend(fight, table, actor, 1)
    table.say(fight[actor], " picks up their weapon", price)
    return statuses.clear(fight, table, actor, DISARMED)


def invoke(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    if fight[actor].has(INVOKED):
        raise Illegal(f"{fight[actor].name} has already invoked a trait for their next roll.")
    fight = burn_inspiration(fight, table, actor)
    table.say(fight[actor], "'s next roll has advantage", text and f": {text}", tone="good")
    return statuses.give(fight, table, actor, Status(name=INVOKED))
