"""Declares what a sheet keeps count of and can spend: actions, mana, Stamina, Rage."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.records import replace


class Resource(NamedTuple):
    name: str
    """As the log calls it."""
    lack: Callable[[Fight[Any], Any, int], str]
    """Why they cannot spend so many, as a sentence; empty if they can."""
    take: Callable[[Fight[Any], Any, int], Any]
    """The combatant with so many spent, or with none left."""
    is_action: bool = False
    """It is counted only in a fight, and the steps of a power take none."""
    news: Callable[[Any, Any], str] | None = None
    """What to log after their name, from the combatant before and after; it may be empty."""


def supply(name: str, attr: str) -> Resource:
    """Returns the resource for a plain number on the sheet, such as Stamina."""

    def lack(fight: Fight[Any], who: Any, amount: int) -> str:
        left = getattr(who, attr)
        return f"That takes {amount} {name}, and {who.name} has {left}." if left < amount else ""

    def take(fight: Fight[Any], who: Any, amount: int) -> Any:
        return replace(who, **{attr: max(getattr(who, attr) - amount, 0)})

    return Resource(name, lack, take)
