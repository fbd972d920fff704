"""JSON: which tool wrote it, and its entries one by one."""

import json
from collections.abc import Mapping
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.disk.files import check_nesting
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.importers import improved_initiative, srd, tables
from vaelora_tracker.library.importers.reading import Reading, Unusable, check_size
from vaelora_tracker.library.importers.records import list_of, table_of, text_of
from vaelora_tracker.library.importers.tables import Row

_WRAPPERS = ("results", "monsters", "creatures", "combatants", "party", "data")


def _whole(digits: str) -> object:
    """Python refuses to read a very long integer, and no sheet has use for one."""
    return int(digits) if len(digits) < 20 else digits[:40]


def parse(text: str) -> object:
    decoder = json.JSONDecoder(parse_int=_whole, strict=False)
    values: list[object] = []
    at = len(text) - len(text.lstrip())
    try:
        # Several values in a row are JSON Lines.
        while at < len(text) or not values:
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            while text[at : at + 1].isspace():
                at += 1
        check_nesting(values[0] if len(values) == 1 else values, "")
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        place = f"Line {error.lineno}, column {error.colno}"
        raise Refusal(f"{place}: that is not JSON: {cause}.") from None
    except (RecursionError, Refusal):
        raise Unusable(f"It is over the limit of {limits.NESTING} levels of nesting.") from None
    return values[0] if len(values) == 1 else values


def _items(data: object) -> list[Any]:
    table = table_of(data)
    inner = next((table[key] for key in _WRAPPERS if isinstance(table.get(key), list)), data)
    return list_of(inner)


def is_d20(data: object) -> bool:
    return improved_initiative.is_export(data) or any(
        improved_initiative.is_stat_block(item) or srd.is_monster(item) for item in _items(data)
    )


def read(reading: Reading, data: object) -> None:
    check_size(len(_items(data)))
    reading.form = "Improved Initiative's JSON"
    if isinstance(data, Mapping) and improved_initiative.is_export(data):
        improved_initiative.read_export(reading, data, parse)
    elif improved_initiative.is_encounter(data):
        improved_initiative.read_encounter(reading, table_of(data), reading.title)
    elif is_d20(data):
        _read_stat_blocks(reading, _items(data))
    else:
        _read_sheets(reading, _items(data))


def _read_stat_blocks(reading: Reading, items: list[Any]) -> None:
    is_srd = any(map(srd.is_monster, items))
    if is_srd:
        reading.form = "5e SRD JSON"
    for number, item in enumerate(map(table_of, items), 1):
        try:
            if not item:
                raise Refusal("It is not a stat block.")
            is_theirs = improved_initiative.is_stat_block(item) or not is_srd
            made = (improved_initiative.creature if is_theirs else srd.creature)(reading, item)
            reading.add(made)
        except Unusable as refusal:
            raise Unusable(f"Entry {number}: {refusal}") from None
        except Refusal as refusal:
            name = text_of(item.get("name"))[:60]
            reading.left_out.add(f"Entry {number}{', ' * bool(name)}{name}: {refusal}")


def _read_sheets(reading: Reading, items: list[Any]) -> None:
    """A list of objects with a sheet's keys is a table by another name."""
    reading.form, reading.is_roster = "JSON", True
    for number, item in enumerate(items, 1):
        if "name" in table_of(item):
            row = Row(number, [text_of(value) for value in item.values()])
            tables.read_rows(reading, Row(number, list(item)), [row], reading.title, "Entry")
        else:
            reading.left_out.add("no object with a `name`.", f"entry {number}")
