"""Bringing Vaelora's combatants up from older formats of save."""

from typing import Any

from vaelora_tracker.engine.text import fold
from vaelora_tracker.systems.vaelora.sheet import CURRENT_NAMES

_COUNT_WAS = {"bleeding out": "countdown", "stunned": "last_round", "unconscious": "minutes"}


def from_format_1(keys: dict[str, Any]) -> dict[str, Any]:
    """A status's `count` also held what now has a field of its own."""
    for status in keys.get("statuses") or ():
        if "count" in status and status["name"] in _COUNT_WAS:
            status[_COUNT_WAS[status["name"]]] = status.pop("count")
    return keys


def from_format_2(keys: dict[str, Any]) -> dict[str, Any]:
    """Merge Brawl, Archery and Dodge into our names for them, where the higher rank stands.

    A simple enemy's `contacts` have given way to engagements.
    """
    keys.pop("contacts", None)
    skills = keys.get("skills") or {}
    for name in [name for name in skills if fold(name) in CURRENT_NAMES]:
        ours = CURRENT_NAMES[fold(name)]
        skills[ours] = max(skills.pop(name), skills.get(ours, 0))
    return keys
