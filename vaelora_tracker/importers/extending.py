"""An Obsidian `statblock` that builds on others, with `extends`, `monster` or `creature`."""

import re
from collections.abc import Mapping
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Unknown
from vaelora_tracker.importers.features import SECTIONS
from vaelora_tracker.importers.markdown import plain
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import (
    list_of,
    table_of,
    text_of,
)

BASES = ("monster", "creature", "extends")
_REMOVE = "(remove)"
"""Stands for the `-` that ends a key, since keys are compared without hyphens."""
EDITS = ("", "+", "~", _REMOVE)
_MOST_INHERITED = 500


def record(data: object) -> dict[str, Any]:
    pairs = data.items() if isinstance(data, dict) else ()
    return table_of({re.sub("-$", _REMOVE, str(key)): value for key, value in pairs})


def bases(data: Mapping[str, Any]) -> list[str]:
    return [plain(text_of(name)) for key in BASES for name in list_of(data.get(key))]


def inherited(
    reading: Reading, name: str, data: Mapping[str, Any], done: Mapping[str, dict[str, Any]]
) -> tuple[dict[str, Any], Creature]:
    """The block laid over those of this note that it builds on, and its base in the library."""
    whole: dict[str, Any] = {}
    stored: list[str] = []
    for wanted in bases(data):
        if fold(wanted) in done:
            stored += bases(done[fold(wanted)])
            whole = _laid_over(whole, done[fold(wanted)])
        elif reading.library.get(Creature, wanted):
            stored.append(wanted)
        else:
            reading.left_out.add(f"what it takes from {wanted}, which is not in the library.", name)
    if bases(data) and not (whole or stored or "hp" in data):
        raise Unknown(f"Import {bases(data)[0][:60]} first, which it builds on.")
    whole = {key: value for key, value in _laid_over(whole, data).items() if key not in BASES}
    base = Creature(name=name)
    for one in filter(None, (reading.library.get(Creature, wanted) for wanted in stored)):
        base = replace(base, sheet={**base.sheet, **one.sheet}, help=one.help)
    # The library has an entry as keys of the sheet, which those of its name replace.
    changed = {
        fold(re.sub(r"\s*\(.*", "", text_of(one)))
        for key in SECTIONS
        for edit in EDITS
        for one in list_of(whole.get(key + edit))
    }
    sheet = {k: v for k, v in base.sheet.items() if fold(k.partition(".")[2]) not in changed - {""}}
    return whole | {"extends": stored[: limits.NESTING]}, replace(base, sheet=sheet)


def _laid_over(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Lists of entries merge by name. A key's `+` adds, its `~` edits and its `-` removes."""
    whole = {**under, **over}
    for key in SECTIONS:
        entries = {fold(text_of(one)): table_of(one) for one in list_of(under.get(key))}
        for edit in EDITS:
            for one in list_of(over.get(key + edit)):
                name = fold(text_of(one))
                if edit == _REMOVE:
                    entries.pop(name, None)
                else:
                    entries[name] = (entries.get(name, {}) if edit == "~" else {}) | table_of(one)
        whole[key] = list(entries.values())[:_MOST_INHERITED]
    for key in ("saves", "skillsaves", "spells"):
        own = [*list_of(over.get(key)), *list_of(whole.pop(f"{key}+", None))]
        kept = [] if key == "spells" and key in over else list_of(under.get(key))
        whole[key] = [*kept, *own][-_MOST_INHERITED:]
    return whole
