"""Bringing what an earlier release stored up to the present format, as it is read.

A system whose sheets have changed has a `migrations.py` in its folder, with a function
`from_format_1(keys)` that returns the keys as they are now. It gets a combatant's plain data,
without the keys that have their default. From a journal it gets only the keys that one step
changed, so each new key must come from a single old one.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from vaelora_tracker import systems

FORMAT = 2
OLDEST = 1

Data = dict[str, Any]


@cache
def _system_migration(ruleset: str) -> Callable[[Data], Data] | None:
    name = f"{systems.PACKAGES[ruleset]}.migrations"
    return import_module(name).from_format_1 if find_spec(name) else None


def combatant(ruleset: str, keys: Any) -> Any:
    """Some or all of a combatant's keys, from format 1."""
    migrate = _system_migration(ruleset)
    if migrate and isinstance(keys, dict):
        # A hand edit may have left anything here, and validation will name the field.
        with suppress(TypeError, ValueError, LookupError, AttributeError):
            return migrate(deepcopy(keys))
    return keys


def changes(ruleset: str, old: dict[str, tuple[Any, Any]]) -> dict[str, tuple[Any, Any]]:
    """What a step of format 1 changed."""
    return {
        key: (combatant(ruleset, was), combatant(ruleset, now)) if key.isdigit() else (was, now)
        for key, (was, now) in old.items()
    }
