"""Parses JSON, tells which tool wrote it, and hands each entry to that tool's reader."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.formats import improved_initiative, open5e, srd
from vaelora_tracker.importers.formats.five_etools import monsters as five_etools
from vaelora_tracker.importers.formats.five_etools.copies import Originals
from vaelora_tracker.importers.formats.foundry import creature as foundry
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import list_of, table_of, text_of
from vaelora_tracker.importers.refusals import FileOverLimit, check_size, too_deep
from vaelora_tracker.importers.tables import columns
from vaelora_tracker.importers.tables import rows as table_rows
from vaelora_tracker.storage.disk.files import check_nesting

_GAP = re.compile(r"\s+")
_MOST_VALUES = 2_000_000
_WRAPPERS = ("results", "monster", "monsters", "actors", "creatures", "combatants", "party", "data")


def _whole(digits: str) -> object:
    """Parse an integer. A very long one, which Python would refuse, stays text."""
    return int(digits) if len(digits) < 20 else digits[:40]


def parse(text: str) -> object:
    # Counting marks is far quicker than building millions of values only to refuse them.
    if sum(map(text.count, ",[{")) > _MOST_VALUES:
        raise FileOverLimit(f"It is over the limit of {_MOST_VALUES:,} values in one file.")
    decoder = json.JSONDecoder(parse_int=_whole, strict=False)
    values: list[object] = []
    at = len(text) - len(text.lstrip())
    try:
        # Several values in a row are JSON Lines.
        while at < len(text) or not values:
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            check_size(len(values))
            at = gap.end() if (gap := _GAP.match(text, at)) else at
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        place = f"Line {error.lineno}, column {error.colno}"
        raise Malformed(f"{place}: that is not JSON: {cause}.") from None
    except RecursionError:
        raise too_deep() from None
    data = values[0] if len(values) == 1 else values
    check_size(len(_items(data)))
    try:
        check_nesting(data, "")
    except Refusal:
        raise too_deep() from None
    return data


def _items(data: object) -> list[Any]:
    table = table_of(data)
    inner = next((table[key] for key in _WRAPPERS if isinstance(table.get(key), list)), data)
    return list_of(inner)


class _Shape(NamedTuple):
    form: str
    fits: Callable[[object], bool]
    creature: Callable[[Reading, Mapping[str, Any]], Creature] | None
    """None for 5etools, whose monsters are read with the others that they may copy."""


_SHAPES = (
    _Shape(foundry.FORM, foundry.is_actor, foundry.creature),
    _Shape(five_etools.FORM, five_etools.is_monster, None),
    _Shape(open5e.FORM, open5e.is_monster, open5e.creature),
    _Shape(
        improved_initiative.FORM, improved_initiative.is_stat_block, improved_initiative.creature
    ),
    _Shape("5e SRD JSON", srd.is_monster, srd.creature),
)


def _shape(item: object) -> _Shape | None:
    return next((shape for shape in _SHAPES if shape.fits(item)), None)


def is_d20(data: object) -> bool:
    is_listed = any(_shape(item) or srd.is_spell(item) for item in _items(data))
    return is_listed or improved_initiative.is_export(data)


def read(reading: Reading, data: object) -> None:
    reading.form = improved_initiative.FORM
    if isinstance(data, Mapping) and improved_initiative.is_export(data):
        improved_initiative.read_export(reading, data, parse)
    elif improved_initiative.is_encounter(data):
        improved_initiative.read_encounter(reading, table_of(data), reading.title)
    elif any(map(_shape, _items(data))):
        _read_stat_blocks(reading, _items(data))
    elif any(map(srd.is_spell, _items(data))):
        srd.read_spells(reading, _items(data))
    else:
        _read_sheets(reading, _items(data))


def _read_stat_blocks(reading: Reading, items: list[Any]) -> None:
    usual = next(filter(None, map(_shape, items)))
    reading.form = usual.form
    reading.expect(len(items))
    originals = Originals(items)
    for number, item in enumerate(items, 1):
        with reading.entry(f"Entry {number}", text_of(item) if isinstance(item, dict) else ""):
            if not (record := table_of(item)):
                raise Malformed("It is not a stat block.")
            make = (_shape(record) or usual).creature
            reading.add(
                make(reading, record) if make else five_etools.read(reading, originals, item)
            )


def _read_sheets(reading: Reading, items: list[Any]) -> None:
    """Read a list of objects with a sheet's keys as the rows of a table."""
    reading.form, reading.is_roster = "JSON", True
    for number, item in enumerate(items, 1):
        keys = list(item) if isinstance(item, dict) else []
        if columns.NAME in (columns.column(reading.ruleset, key).key for key in keys):
            row = CellRow(number, [text_of(value) for value in item.values()])
            table_rows.read_rows(reading, CellRow(number, keys), [row], reading.title, "Entry")
        else:
            reading.left_out.add("no object with a `name`.", f"entry {number}")
