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
LOSES_MINOR = ("stunned", "hobbled")
"""The statuses that take one Minor action away."""


def _loses_minor(who: Character) -> bool:
    return any(status.name in LOSES_MINOR for status in who.statuses)


def left(who: Character) -> list[Action]:
    """What they can still spend, the Minor first. The Overwhelmed have one action in all."""
    if who.down or who.surprised:
        return []
    has_acted = not who.major or (not who.minor and not _loses_minor(who))
    if has_acted and who.state == "overwhelmed":
        return []
    unspent: list[Action] = ["minor"] if who.minor else []
    return [*unspent, "major"] if who.major else unspent


def paid_with(who: Character, action: Action) -> Action | None:
    """The action that would pay, if any is left. A Major can stand in for a Minor."""
    unspent = left(who)
    return action if action in unspent else "major" if "major" in unspent else None


def take(action: Action, fight: Fight, who: Fighter, amount: int) -> Fighter:
    """Return them with so many actions spent. A simple enemy has only its attack to spend."""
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
        return _lack(action, fight, take(action, fight, who, 1), 1)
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
    return Resource(name, partial(_lack, action), partial(take, action), is_action=True)


RESOURCES = {"major": _resource("major"), "minor": _resource("minor")}


def spend(fight: Fight, table: Table, actor: Id, action: Action) -> Fight:
    return costs.spend(fight, table, actor, RESOURCES[action])


def is_action(table: Table, who: Id, *, is_attack: bool = False, is_paid: bool = False) -> bool:
    """Whether the roll at hand is their action (rule 10). Of a power, the first test is.

    `is_paid` says that a check names its action. A check in a free power is none.
    """
    frame = table.chain.frame
    if frame is None or is_paid:
        return is_attack or is_paid
    return frame.owner == who and frame.is_first_test and (is_attack or frame.takes_action)


def held_by(who: Fighter) -> str:
    """The status that keeps them from moving, if any does."""
    return next((name for name in ("grappled", "restrained", "pinned") if who.has(name)), "")


def steps_left(who: Fighter) -> int:
    if held_by(who):
        return 0
    if isinstance(who, Simple):
        return 0 if who.stepped else 1
    return min(len(left(who)), 1 if who.state == "overwhelmed" else 2)


def take_step(fight: Fight, table: Table, mover: Id) -> Fight:
    """Pay for one move: a character's Minor action, or a simple enemy's free step."""
    who = fight[mover]
    if hold := held_by(who):
        table.warn(f"{who.name} is {hold}, and cannot move.")
    if who.has("anchored"):
        table.say(who, " is no longer anchored", tone="note")
        who = who.without("anchored")
    if isinstance(who, Character):
        return spend(fight.put(replace(who, cleaves=False)), table, mover, "minor")
    if not fight.running or table.chain.is_free(mover):
        return fight.put(who)
    if who.stepped:
        table.warn(f"{who.name} has taken its one step this round.")
    return fight.put(replace(who, stepped=True))


def refresh(fight: Fight) -> Fight:
    """Give back what comes back at the start of a round."""
    changed: list[Fighter] = []
    for who in fight:
        if isinstance(who, Simple):
            if not who.defeated:
                changed.append(
                    replace(who, unmolested=not who.out, done=False, stepped=False, struck=None)
                )
            continue
        minor = not (fight.running and _loses_minor(who))
        is_spent = who.defences or who.used or who.broken or who.cleaves or not who.major
        if is_spent or who.minor != minor:
            changed.append(
                replace(who, major=True, minor=minor, defences=0, used=(), broken=0, cleaves=False)
            )
    return fight.put(*changed)
