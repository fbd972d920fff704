"""The Major and the Minor action (rules 7, 9 and 19)."""

from typing import Literal

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.table import Table
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Simple, character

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


def spend(fight: Fight, table: Table, actor: Id, action: Action) -> Fight:
    who = character(fight, actor)
    if not fight.running:
        return fight
    paid = paid_with(who, action)
    if paid is None:
        table.warn(f"{who.name} {_why_not(who, action)}.")
        paid = "minor" if action == "minor" and who.minor else "major"
    return fight.put(replace(who, minor=False) if paid == "minor" else replace(who, major=False))


def _why_not(who: Character, action: Action) -> str:
    if who.down:
        return f"is {who.state if who.subdued else 'helpless'}, and cannot act"
    if who.surprised:
        return "is surprised, and cannot act this round"
    if who.state == "overwhelmed":
        return "is Overwhelmed, and has had this round's one action"
    return "has no Major action left" if action == "major" else "has no action left"


def refresh(fight: Fight) -> Fight:
    """What comes back at the start of a round."""
    changed: list[Character | Simple] = []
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
