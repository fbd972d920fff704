"""Upgrades what earlier releases stored of a unit."""

from typing import Any

_RENAMED = {f"max{name}": f"max_{name}" for name in ("hp", "stamina", "inspiration")}

ADDED_IN_FORMAT_3 = ("led_with",)
"""The fields of which older steps kept no track."""


def from_format_2(keys: dict[str, Any]) -> dict[str, Any]:
    """Respell the maxima that statuses change."""
    for status in keys.get("statuses", ()):
        if "effects" in status:
            status["effects"] = _renamed(status["effects"])
    if "unchanged" in keys:
        keys["unchanged"] = _renamed(keys["unchanged"])
    if "changes" in keys:
        keys["changes"] = [[_RENAMED.get(key, key), text] for key, text in keys["changes"]]
    return keys


def _renamed(table: dict[str, str]) -> dict[str, str]:
    return {_RENAMED.get(key, key): text for key, text in table.items()}
