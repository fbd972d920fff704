"""Bringing Vaelora's combatants up from older formats of save."""

from typing import Any

_COUNT_WAS = {"bleeding out": "countdown", "stunned": "last_round", "unconscious": "minutes"}


def from_format_1(keys: dict[str, Any]) -> dict[str, Any]:
    """A status's `count` also held what now has a field of its own."""
    for status in keys.get("statuses") or ():
        if "count" in status and status["name"] in _COUNT_WAS:
            status[_COUNT_WAS[status["name"]]] = status.pop("count")
    return keys
