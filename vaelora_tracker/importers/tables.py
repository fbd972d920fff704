"""Creatures from a table that has a row of headings, and then a creature a row."""

from collections.abc import Sequence

from vaelora_tracker.engine.fight import Side
from vaelora_tracker.engine.text import fold, listed
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import cells, columns, modifiers
from vaelora_tracker.importers.cells import Row
from vaelora_tracker.importers.columns import HELP, NAME, Column
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.refusals import (
    FileAmbiguous,
)
from vaelora_tracker.importers.table_rows import LISTS, read_row

_PROSE = (NAME, HELP, "note")
_NO_PLAYER = ("", "dm", "gm", "npc", "no", "false", "0")


def read_rows(
    reading: Reading, head: Row, rows: Sequence[Row], heading: str, unit: str = "Line"
) -> None:
    """`heading` is what stands over the table, which may say that these are the party."""
    found = _columns(reading, head, rows)
    keys = {one.key for one in found}
    named = next(at for at, one in enumerate(found) if one.key == NAME)
    players = [at for at, top in enumerate(head.cells) if columns.is_player(top) and at != named]
    is_played = players and any(_is_played(row, players[0]) for row in rows)
    is_party = columns.names_players(head.cells[named]) or cells.names_a_party(heading)
    for row in rows:
        is_pc = _is_played(row, players[0]) if is_played else is_party
        side: Side = "pc" if is_pc and "side" not in keys else "foe"
        with reading.entry(f"{unit} {row.line}", _cell(row, named)):
            read_row(reading, _values(reading, head, row, found), keys, side)


def _cell(row: Row, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""


def _is_played(row: Row, at: int) -> bool:
    return fold(cells.value(_cell(row, at))) not in _NO_PLAYER


def _columns(reading: Reading, head: Row, rows: Sequence[Row]) -> list[Column]:
    found = columns.read_heading(reading.ruleset, head.cells)
    for one in found:
        reading.recognised([one.key], is_guess=one.is_guess)
    if not any(one.key == NAME for one in found):
        if found[0].key:
            raise Malformed(f"Line {head.line}: the table has no `name` column.")
        found[0] = Column(NAME, True)
    if modifiers.is_d20(reading.ruleset):
        for at, one in enumerate(found):
            key = modifiers.key_by_values(one.key, [_cell(row, at) for row in rows])
            found[at] = one if key == one.key else Column(key, True)
    if columns.takes_any_key(reading.ruleset):
        for at, one in enumerate(found):
            if not one.key and not columns.column(reading.ruleset, head.cells[at]).key:
                found[at] = Column("_".join(columns.words_of(head.cells[at])))
    unknown = []
    for at, (heading, one) in enumerate(zip(head.cells, found, strict=True)):
        shown = f"`{heading[:40]}`" if heading else f"number {at + 1}"
        if one.is_guess:
            reading.guessed.add(f"Column {shown} is read as `{one.key}`.")
        elif not one.key and any(_cell(row, at) for row in rows):
            unknown.append(shown)
    if unknown:
        label = "Columns" if len(unknown) > 1 else "Column"
        cause = f"not on a {reading.ruleset.title} sheet"
        reading.left_out.add(f"{label} {listed(unknown, most=40)}: {cause}.")
    return found


def _values(reading: Reading, head: Row, row: Row, found: Sequence[Column]) -> dict[str, str]:
    texts = list(row.cells)
    if extra := [text for text in texts[len(found) :] if text]:
        last = found[-1].key
        if last not in (HELP, "note", "traits") or any(text.isdigit() for text in extra):
            raise Malformed(
                f"It has more cells than the heading, so `{extra[0][:40]}` has no column. "
                "Put quotes round a cell that holds the separator."
            )
        texts[len(found) - 1] = ", ".join(filter(None, texts[len(found) - 1 :]))
        reading.guessed.add(f"Line {row.line}: the cells past the last column are part of it.")
    values: dict[str, str] = {}
    for text, one in zip(texts, found, strict=False):
        if one.key in _PROSE:
            text = text if one.key == NAME or cells.value(text) else ""
        else:
            given, text = text, cells.value(text)
            if one.key and not text and given.strip("-–—− "):
                reading.guessed.add(f"`{given}` under `{one.key}` is read as not given.")
        if not one.key or not text:
            continue
        if values.get(one.key, text) != text:
            if one.key not in (HELP, "note") and one.key not in LISTS:
                both = [
                    f"`{h}`" for h, c in zip(head.cells, found, strict=True) if c.key == one.key
                ]
                raise FileAmbiguous(
                    f"The columns {listed(both)} both give `{one.key}`, and differ. "
                    "Rename or remove one."
                )
            text = f"{values[one.key]}, {text}"
        values[one.key] = text
    return values
