"""The Major and the Minor action (rules 7, 9 and 19)."""

from functools import partial
from typing import Literal

from vaelora_tracker.engine import costs
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter, Simple

Action = Literal["major", "minor"]


def left(who: Character) -> list[Action]:
    """What they can still spend, the Minor first. The Overwhelmed have one action in all."""
    if who.down or who.surprised:
        return []
    has_acted = not who.major or (not who.minor and not who.has("stunned"))
    if has_acted and who.state == "overwhelmed":
        return []
    unspent: list[Action] = ["minor"] if who.minor else []
    return [*unspent, "major"] if who.major else unspent


def paid_with(who: Character, action: Action) -> Action | None:
    """A Major can stand in for a Minor."""
    unspent = left(who)
    return action if action in unspent else "major" if "major" in unspent else None


def _take(action: Action, fight: Fight, who: Fighter, amount: int) -> Fighter:
    """A simple enemy's Major action is its attack, and it keeps no count of Minor ones."""
    if isinstance(who, Simple):
        return replace(who, done=True) if action == "major" and amount else who
    for _ in range(min(amount, 2)):
        paid = paid_with(who, action) or ("minor" if action == "minor" and who.minor else "major")
        who = replace(who, minor=False) if paid == "minor" else replace(who, major=False)
    return who


def _lack(action: Action, fight: Fight, who: Fighter, amount: int) -> str:
    if amount > 1 and isinstance(who, Character):
        if amount > 2:
            return f"{who.name} has only two actions a round."
        return _lack(action, fight, _take(action, fight, who, 1), 1)
    why = _why_not(who, action) if amount else ""
    return why and f"{who.name} {why}."


def _why_not(who: Fighter, action: Action) -> str:
    if isinstance(who, Simple):
        if who.defeated or who.surprised:
            return "is defeated" if who.defeated else "is surprised"
        return "has had its attack this round" if who.done and action == "major" else ""
    if paid_with(who, action):
        return ""
    if who.down:
        return f"is {who.state if who.subdued else 'helpless'}, and cannot act"
    if who.surprised:
        return "is surprised, and cannot act this round"
    if who.state == "overwhelmed":
        return "is Overwhelmed, and has had this round's one action"
    return "has no Major action left" if action == "major" else "has no action left"


def _resource(action: Action) -> Resource:
    name = f"{action.title()} action"
    return Resource(name, partial(_lack, action), partial(_take, action), is_action=True)


RESOURCES = {"major": _resource("major"), "minor": _resource("minor")}


def spend(fight: Fight, table: Table, actor: Id, action: Action) -> Fight:
    return costs.spend(fight, table, actor, RESOURCES[action])


def refresh(fight: Fight) -> Fight:
    """What comes back at the start of a round."""
    changed: list[Fighter] = []
    for who in fight:
        if isinstance(who, Simple):
            if not who.defeated:
                changed.append(replace(who, unmolested=not who.out, done=False, struck=None))
            continue
        minor = not (fight.running and who.has("stunned"))
        is_spent = who.defences or who.used or who.broken or who.cleaves or not who.major
        if is_spent or who.minor != minor:
            changed.append(
                replace(who, major=True, minor=minor, defences=0, used=(), broken=0, cleaves=False)
            )
    return fight.put(*changed)
