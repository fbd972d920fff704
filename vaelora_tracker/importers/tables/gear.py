"""Reads weapons, shields and armour from a table, for a game that has such kinds."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import fields

from vaelora_tracker.engine.library import Entry
from vaelora_tracker.engine.text import fold, listed, read_list
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.tables import columns
from vaelora_tracker.library.document import read_entry
from vaelora_tracker.library.trying import scratch_table, try_entry
from vaelora_tracker.library.writing import entry_table

_OTHER_WORDS = {
    **dict.fromkeys(("bonusdice", "bonus", "soak", "soak(bonusdice)", "soakdice"), "dice"),
    **dict.fromkeys(("notes", "note", "description"), "help"),
    "item": "name",
    "trait": "traits",
}


def _kind_named(reading: Reading, text: str) -> str | None:
    words = re.findall("[a-z]+", text.lower().replace("armour", "armor"))
    worn = {field.key for field in reading.ruleset.fields} & set(reading.ruleset.own_kinds)
    return next((word for word in (w.removesuffix("s") for w in words) if word in worn), None)


def _keys(reading: Reading, kind: str, head: CellRow) -> list[str]:
    known = {fold(field.name): field.name for field in fields(reading.ruleset.kinds[kind])}
    words = [cells.word(cell) for cell in head.cells]
    keys = [known.get(word) or known.get(_OTHER_WORDS.get(word, ""), "") for word in words]
    return keys if "name" in keys else ["name", *keys[1:]]


def gear_kind(reading: Reading, head: CellRow, heading: str) -> str | None:
    """Return the kind that the first column names, or else the heading over a table with dice."""
    is_named = columns.column(reading.ruleset, head.cells[0]).key == columns.NAME
    kind = _kind_named(reading, heading if is_named else head.cells[0][:30])
    if kind is None or (not is_named and "name" in map(cells.word, head.cells)):
        return None
    keys = _keys(reading, kind, head)
    stats = [cell for cell, key in zip(head.cells, keys, strict=True) if not key]
    if is_named and columns.stats_among(reading.ruleset, stats):
        return None
    return kind if set(keys) - {"", "name", "help"} else None


def read_gear(
    reading: Reading, kind: str, head: CellRow, rows: Sequence[CellRow], heading: str = ""
) -> None:
    keys = _keys(reading, kind, head)
    if unknown := [
        f"`{cell}`" for cell, key in zip(head.cells, keys, strict=True) if cell and not key
    ]:
        reading.left_out.add(f"Line {head.line}, {listed(unknown)}: a {kind} has no such key.")
    for row in rows:
        given = {key: text for key, text in zip(keys, row.cells, strict=False) if key}
        with reading.entry(f"Line {row.line}", given.get("name", "")):
            if any(row.cells[len(keys) :]):
                raise Malformed("It has more cells than the heading.")
            table = scratch_table(reading.ruleset, reading.library)
            item = try_entry(table, kind, _item(reading, kind, given, heading))
            reading.add_other(kind, item)
            for warning in table.warnings:
                reading.warnings.add(warning, item.name)


def _item(reading: Reading, kind: str, given: dict[str, str], heading: str) -> Entry:
    """Build an item. What the table has no column for stays as the library has it."""
    of_type = reading.ruleset.kinds[kind]
    known = reading.library.get(of_type, given.get("name", ""))
    table: dict[str, Any] = entry_table(known) if known else {}
    flags = {field.name for field in fields(of_type) if isinstance(field.default, bool)}
    for key, text in given.items():
        if key not in ("name", "help"):
            text = cells.value(text)
            if parts := cells.remarked(text):
                text = parts[0]
                if fold(parts[1]) in flags:
                    table[fold(parts[1])] = True
                else:
                    reading.guessed.add(f"only the number is read of `{key}`.", given["name"])
        if key == "traits":
            table[key] = [_trait(reading, word, given.get("name", "")) for word in read_list(text)]
        elif text:
            table[key] = text
        elif key != "help":
            table.pop(key, None)
    for trait in _implied(reading, heading):
        if trait not in table.get("traits", ()):
            table["traits"] = [*table.get("traits", ()), trait]
            reading.guessed.add(f"{trait}, as its table's heading says.", given.get("name", ""))
    return read_entry(reading.ruleset, kind, table)


def _implied(reading: Reading, heading: str) -> list[str]:
    """Return the traits that everything under this heading has, as under `Ranged Weapons`."""
    of_type = reading.ruleset.kinds.get("trait")
    first = fold(heading.strip().partition(" ")[0])
    return [
        trait.name
        for trait in (reading.library.all(of_type) if of_type else ())
        if getattr(trait, "by_heading", False) and fold(trait.name) == first
    ]


def _trait(reading: Reading, word: str, item: str) -> str:
    """Return a trait's proper name, if this is another spelling of it."""
    of_type = reading.ruleset.kinds.get("trait")
    for trait in reading.library.all(of_type) if of_type else ():
        if fold(word) == fold(trait.name):
            return trait.name
        if fold(word) in map(fold, getattr(trait, "aliases", ())):
            reading.guessed.add(f"the trait {word} is read as {trait.name}.", item)
            return trait.name
    return word
