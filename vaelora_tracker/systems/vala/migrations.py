"""Upgrades of what earlier formats stored for Vala."""

import re
from typing import Any

_HELPLESS = {"without": "acting", "speed": "none", "against": "adv", "save": "fail if str,dex"}
_KEYS = {
    "blinded": {"attack": "dis", "against": "adv", "check": "fail if sight"},
    "dazed": {"without": "bonus", "check": "dis if int,wis,cha"},
    "deafened": {"check": "fail if hearing"},
    "frightened": {"attack": "dis", "check": "dis"},
    "grappled": {"speed": "none"},
    "impaired": {"speed": "half", "defence": "-2", "save": "-2 if dex"},
    "incapacitated": {"without": "acting"},
    "invisible": {"attack": "adv", "against": "dis"},
    "marked": {"against": "adv"},
    "nauseated": {"speed": "half", "without": "action"},
    "panicked": {"without": "action,bonus,grip"},
    "paralyzed": {**_HELPLESS, "critical": "close"},
    "petrified": _HELPLESS,
    "poisoned": {"attack": "dis", "check": "dis"},
    "prone": {"speed": "crawl", "attack": "dis", "against": "adv if close else dis"},
    "restrained": {"speed": "none", "attack": "dis", "against": "adv", "save": "dis if dex"},
    "sickened": {"attack": "-2", "check": "-2", "save": "-2"},
    "stunned": _HELPLESS,
    "unconscious": {**_HELPLESS, "without": "acting,grip", "critical": "close"},
    "dodging": {"against": "dis"},
    "hiding": {"attack": "adv", "against": "dis"},
    "lunging": {"defence": "-2"},
}
"""What each did in format 1. It stays as it is, whatever becomes of the shipped content."""


def from_format_1(keys: dict[str, Any]) -> dict[str, Any]:
    """Give each condition its keys. In format 1 it was only its name."""
    for status in keys.get("statuses", ()):
        name = status["name"]
        if name in _KEYS:
            status["effects"] = dict(_KEYS[name])
        if name != "burning" and (count := status.pop("count", 0)):
            if name in ("disengaged", "surrounded"):
                status["during_turn_of"] = count
            else:
                status["is_from_harm" if name == "unconscious" else "had_source"] = True
    return keys


def rules_from_format_2(rules: dict[str, str]) -> dict[str, str]:
    """Parry and Roll with a Punch are typed after the hit, so no rule offers them."""
    return {key: value for key, value in rules.items() if key != "reactions"}


_KINETIC = re.compile(r"(?<!magical )(?<!magical-)\bkinetic\b", re.IGNORECASE)
_KINETIC_IN_STEP = re.compile(r"(?:(?<=[0-9] )|(?<=type=))kinetic(?=[;\"]|$)", re.IGNORECASE)
_TYPED_KEYS = (
    "resist",
    "weak",
    "vulnerable",
    "immun",
    "absorb",
    "type",
    "damage",
    "dmg",
    "offhand",
)


def content_from_format_1(kind: str, table: dict[str, Any]) -> dict[str, Any]:
    """`kinetic` was short for Magical Kinetic, and is now a type of its own."""

    def respelt(value: Any, is_typed: bool) -> Any:
        if isinstance(value, dict):
            return {
                key: respelt(one, is_typed or key.lower().startswith((*_TYPED_KEYS, "attack")))
                for key, one in value.items()
            }
        if isinstance(value, str) and not is_typed:
            return _KINETIC_IN_STEP.sub("magical-kinetic", value)
        if isinstance(value, list):
            return [respelt(one, is_typed) for one in value]
        return (
            _KINETIC.sub("magical kinetic", value) if is_typed and isinstance(value, str) else value
        )

    respelt_table: dict[str, Any] = respelt(table, False)
    return respelt_table
