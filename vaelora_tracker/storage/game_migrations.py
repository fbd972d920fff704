"""Upgrades the combatants of `plain`, which had a sheet of its own before it was a game file."""

from typing import Any

_MOVED = {"hp": "tracks.hp", "max_hp": "maxima.hp"}


def from_format_2(keys: dict[str, Any]) -> dict[str, Any]:
    own = {**keys.pop("keys", {}), **{k: keys.pop(k) for k in ("ac", "hit", "damage") if k in keys}}
    keys |= {f"keys.{name}": str(text) for name, text in own.items()}
    if keys.pop("acted", False):
        keys["actions"] = 1
    return {_MOVED.get(key, key): value for key, value in keys.items()}
