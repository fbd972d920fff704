"""Reads CSV and TSV, with whatever separator, title and padding they were given."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from vaelora_tracker import limits
from vaelora_tracker.engine.text import counted
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.refusals import (
    MOST_ENTRIES,
    FileMalformed,
    FileOverLimit,
    check_size,
)
from vaelora_tracker.importers.tables import cards, columns, gear
from vaelora_tracker.importers.tables import rows as table_rows

SPACES = "  "
_SEPARATORS = (",", ";", "\t", "|", SPACES)
HEAD_ROWS = 100
_FENCE = re.compile(r"^(?:```|~~~).*$", re.MULTILINE)


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[CellRow]:
    """Yield the rows that hold anything, each with the line on which it starts."""
    if separator == SPACES:
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield CellRow(number, [cells.tidy(cell) for cell in re.split("  +", line.strip())])
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines, line_number = text.split("\n") if strict else [], 1
    try:
        for row in reader:
            is_empty = not any(row)
            if strict and not is_empty:
                _check_row(lines[line_number - 1 : reader.line_num], line_number, separator)
            if not is_empty and any(tidied := [cells.tidy(cell) for cell in row]):
                yield CellRow(line_number, tidied)
            line_number = reader.line_num + 1
    except csv.Error:
        if strict:
            raise FileMalformed(
                f"Line {line_number}: a quote is not closed, or a cell is over the limit of "
                f"{limits.LINE:,} characters."
            ) from None


def _check_row(lines: Sequence[str], number: int, separator: str) -> None:
    if any(len(line) > limits.LINE for line in lines):
        raise FileOverLimit(f"Line {number} is over the limit of {limits.LINE:,} characters.")
    # A stray quote makes one cell of all the rows up to the next quote.
    if len(lines) > 1 or lines[0].count('"') % 2:
        spaced = re.sub(f'" +(?={re.escape(separator)}|$)', '"', "\n".join(lines))
        try:
            list(csv.reader([spaced], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise FileMalformed(f'Line {number}: a quote (") is not closed.') from None


def _likeness(reading: Reading, row: CellRow) -> int:
    if gear.gear_kind(reading, row, reading.title):
        return len(row.cells)
    return columns.likeness(reading.ruleset, row.cells)


def likeness_of(reading: Reading, rows: Sequence[CellRow]) -> float:
    """Return how much the first rows look like the top of a table; 0 if they do not."""
    rows = _trimmed(list(rows[:HEAD_ROWS]))
    score = max((_likeness(reading, row) for row in rows), default=0)
    return score or (1.5 if rows and cards.is_card(reading, _from_widest(rows)) else 0)


def separator_of(reading: Reading, text: str) -> str | None:
    """Return the separator that makes the best heading of an early row, or None."""
    text = _FENCE.sub("", text[:50_000])
    best, most = None, 0.0
    for separator in _SEPARATORS:
        score = likeness_of(reading, list(islice(_rows(text, separator), HEAD_ROWS)))
        if score > most:
            best, most = separator, score
    return best


def _from_widest(rows: Sequence[CellRow]) -> Sequence[CellRow]:
    """Return the rows without the title above them."""
    return rows[next((at for at, row in enumerate(rows) if any(row.cells[1:])), 0) :]


def read(reading: Reading, text: str, separator: str) -> None:
    reading.form = {"\t": "TSV", SPACES: "a table lined up with spaces"}.get(separator, "CSV")
    reading.is_roster = True
    every = _rows(_FENCE.sub("", text), separator, strict=True)
    rows = list(islice(every, MOST_ENTRIES + HEAD_ROWS + 1))
    check_size(len(rows) - HEAD_ROWS)
    read_rows(reading, rows, reading.title, is_lined_up=separator == SPACES)


def read_rows(
    reading: Reading,
    rows: list[CellRow],
    title: str,
    unit: str = "Line",
    *,
    is_lined_up: bool = False,
) -> None:
    """Read one sheet, of a text file or of a workbook."""
    rows = _trimmed(rows)
    scores = [_likeness(reading, row) for row in rows[:HEAD_ROWS]]
    card = _from_widest(rows)
    down = columns.likeness(reading.ruleset, [row.cells[0] for row in card[:HEAD_ROWS]])
    if max(scores, default=0) < max(down, 2) and card and cards.is_card(reading, card):
        _pass_over(reading, rows[: len(rows) - len(card)])
        cards.read_card(reading, card, title)
        return
    # A row of group names over the real heading may hold a known word or two itself.
    start = next(at for at, score in enumerate(scores) if score >= min(max(scores), 2))
    while scores[start + 1 : start + 2] > [scores[start]]:
        start += 1
    _pass_over(reading, rows[:start])
    for head, *body in _tables(reading, rows[start:]):
        body = [row for row in body if _is_data(reading, head, row, is_lined_up)]
        if kind := gear.gear_kind(reading, head, reading.title):
            gear.read_gear(reading, kind, head, body)
            reading.learn()
            continue
        table_rows.read_rows(reading, head, body, title, unit)


def _trimmed(rows: list[CellRow]) -> list[CellRow]:
    """Return the rows without the empty columns on their left."""
    indent = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [CellRow(row.line, row.cells[indent:]) for row in rows]


def _pass_over(reading: Reading, rows: Sequence[CellRow]) -> None:
    if rows := [row for row in rows if not row.cells[0].lower().startswith("sep=")]:
        start = next(filter(None, rows[0].cells))[:40]
        reading.left_out.add(f"{counted(len(rows), 'line')} above the heading, from `{start}`.")


def _tables(reading: Reading, rows: Sequence[CellRow]) -> list[list[CellRow]]:
    """Split a sheet at each further heading, as where the foes stand below the party."""
    found = [[rows[0]]]
    for row in rows[1:]:
        is_wordy = not any(cell[:1].isdigit() for cell in row.cells)
        filled = sum(map(bool, row.cells))
        if is_wordy and _likeness(reading, row) > max(1, filled / 2) and _has_name(reading, row):
            found.append([])
        found[-1].append(row)
    return found


def _has_name(reading: Reading, row: CellRow) -> bool:
    """Return whether a row heads a column of names.

    `Oren,pc` is a row of data, although `pc` may head a column.
    """
    first = columns.column(reading.ruleset, row.cells[0]).key
    is_gear = gear.gear_kind(reading, row, "")
    return bool(is_gear) or first == columns.NAME or columns.NAME in map(cells.word, row.cells)


def _is_data(reading: Reading, head: CellRow, row: CellRow, is_lined_up: bool) -> bool:
    if row.cells[0].startswith(("# ", "//")) or not "".join(row.cells).strip("-=: "):
        reading.left_out.add(f"Line {row.line}: a comment or a rule.")
    elif is_lined_up and len(row.cells) != len(head.cells):
        cause = "it is not plain which of its cells are empty. Put `-` in those"
        reading.left_out.add(f"Line {row.line}, {row.cells[0][:60]}: {cause}.")
    else:
        return True
    return False
