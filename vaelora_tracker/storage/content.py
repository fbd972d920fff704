"""Building the library from the shipped content and the user's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vaelora_tracker.core.library import Creature, Entry, Group, Library
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage import folders
from vaelora_tracker.storage.files import read_toml
from vaelora_tracker.storage.records import validated

_OWN_KEYS = ("name", "help", "side", "count", "hidden", "out")


def load_library(ruleset: Ruleset[Any]) -> Library:
    entries: list[tuple[str, Entry]] = []
    faults: list[str] = []
    for path in sorted((folders.shipped("content") / ruleset.name).glob("*.toml")):
        entries += _entries(ruleset, path)
    for path in sorted((folders.content() / ruleset.name).glob("*.toml")):
        try:
            entries += list(_entries(ruleset, path))
        except Refusal as refusal:
            faults.append(str(refusal))
    return Library(entries, faults)


def _entries(ruleset: Ruleset[Any], path: Path) -> Iterator[tuple[str, Entry]]:
    for kind, tables in read_toml(path).items():
        of_type = ruleset.kinds[kind]
        for table in tables:
            if of_type is Creature:
                table = _with_sheet(table)
            elif of_type is Group:
                table = {**table, "members": [_with_sheet(m) for m in table.get("members", ())]}
            yield kind, validated(of_type, table, f"{path}: {kind} {table.get('name')}")


def _with_sheet(table: dict[str, Any]) -> dict[str, Any]:
    """In a file, a creature's sheet keys stand beside its name."""
    sheet: dict[str, str] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            sheet |= {f"{key}.{member}": _as_typed(item) for member, item in value.items()}
        elif key not in _OWN_KEYS:
            sheet[key] = _as_typed(value)
    return {**{key: table[key] for key in _OWN_KEYS if key in table}, "sheet": sheet}


def _as_typed(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
