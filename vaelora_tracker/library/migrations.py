"""Upgrades an entry of an earlier content format as it is read. The file is left as it is.

A system's `migrations.py` may add `content_from_format_N(kind, table)`, which returns the table.
"""

from typing import Any

from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.library.layout import FORMAT
from vaelora_tracker.powers.migration import upgraded
from vaelora_tracker.storage.saves.migrations import by_system, respelt


def upgraded_entry(ruleset: Ruleset[Any], format: int, kind: str, table: Any) -> Any:
    """Return an entry's table, as it was written in that format, in the present one."""
    for old in range(format, FORMAT) if isinstance(table, dict) else ():
        if old == 1:
            table = _from_format_1(ruleset, kind, table)
        table = by_system(ruleset, f"content_from_format_{old}", kind, table)
    return table


def _from_format_1(ruleset: Ruleset[Any], kind: str, table: dict[str, Any]) -> Any:
    if kind != "power":
        return respelt(ruleset, _without_example(table))
    name = next((str(value) for key, value in table.items() if key.lower() == "name"), "")
    return {
        key: upgraded(ruleset, name, value)
        if key.lower() == "does" and isinstance(value, str)
        else value
        for key, value in table.items()
    }


def _without_example(value: Any) -> Any:
    """Drop the key that made a creature's name yield to every other meaning of a word."""
    if isinstance(value, list):
        return [_without_example(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: _without_example(item) if key.lower() == "members" else item
        for key, item in value.items()
        if key.lower() != "example"
    }
