"""Reads Markdown notes: their tables, cards, properties and blocks."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.formats.obsidian import blocks as obsidian
from vaelora_tracker.importers.markup import safe_yaml
from vaelora_tracker.importers.markup.markdown import PROPERTIES, Fence, Grid, Pairs, Piece, plain
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import text_of
from vaelora_tracker.importers.tables import cards, columns, gear
from vaelora_tracker.importers.tables import rows as table_rows

_SCALES = {
    *("cr", "challenge", "level", "lvl", "tier", "rank", "size", "xp", "roll", "result", "dc"),
    *("difficulty", "armor", "armour", "weapon", "item", "object", "material", "substance"),
}
"""The words that head the first column of a table of rules."""


def read(reading: Reading, pieces: Sequence[Piece]) -> None:
    """Read a note: gear first and encounters last, as each may use what comes before."""
    reading.form = "Markdown"
    printed = set(reading.creatures)
    rest: list[Piece] = []
    for piece in pieces:
        is_grid = isinstance(piece, Grid) and not cards.is_card(reading, piece.rows)
        head = piece.rows[0] if is_grid and isinstance(piece, Grid) else None
        kind = head and gear.gear_kind(reading, head, piece.heading)
        if kind and isinstance(piece, Grid):
            gear.read_gear(reading, kind, piece.rows[0], piece.rows[1:], piece.heading)
        else:
            rest.append(piece)
    reading.learn()
    for heading, under_it in groupby(rest, lambda piece: piece.heading):
        _read_section(reading, heading, under_it, printed)
    obsidian.read(
        reading, [p for p in rest if isinstance(p, Fence) and obsidian.is_theirs(p)], printed
    )
    reading.merge_plurals()


def _read_section(
    reading: Reading, heading: str, pieces: Iterable[Piece], printed: Collection[str]
) -> None:
    """Read what stands under a heading. All that names nobody is about its creature."""
    parts: list[list[CellRow]] = []
    for piece in pieces:
        with reading.part():
            if not (pairs := _nameless_pairs(reading, piece)):
                continue
            if parts and _go_together(reading, parts[-1], pairs):
                parts[-1] += pairs
            else:
                parts.append(pairs)
    for pairs in parts:
        if fold(heading) in printed:
            reading.left_out.add(f"Line {pairs[0].line}: numbers outside its stat block.", heading)
            continue
        with reading.part():
            cards.read_pairs(reading, pairs, heading)


def _go_together(reading: Reading, first: Sequence[CellRow], second: Sequence[CellRow]) -> bool:
    """Return whether two cards are of one creature: no key clashes, and no new name."""

    def keyed(rows: Sequence[CellRow]) -> dict[str, str]:
        return {columns.column(reading.ruleset, key).key: text for _, (key, text) in rows}

    old, new = keyed(first), keyed(second)
    clashes = {key for key in new if old.get(key, new[key]) != new[key]}
    return len(first) < 500 and columns.NAME not in new and clashes <= {"", "note", columns.HELP}


def _nameless_pairs(reading: Reading, piece: Piece) -> list[CellRow]:
    """Return the keys and values of a piece about the heading's creature; read any other."""
    if isinstance(piece, Pairs):
        return _stats_among(reading, piece.rows)
    if isinstance(piece, Fence):
        is_properties = piece.language == PROPERTIES and not obsidian.is_theirs(piece)
        return _properties(reading, piece) if is_properties else []
    head, *body = piece.rows
    keys = [columns.column(reading.ruleset, cell).key for cell in head.cells]
    is_one_row = len(body) == 1 and keys[0] and columns.NAME not in keys
    if is_one_row and columns.likeness(reading.ruleset, head.cells) > 1:
        return [CellRow(head.line, pair) for pair in zip(head.cells, body[0].cells, strict=False)]
    is_card = cards.is_card(reading, piece.rows)
    is_boxed = piece.is_in_infobox and (is_card or len(head.cells) == 2)
    if is_boxed or (is_card and cards.is_nameless(reading, piece.rows)):
        if not is_boxed:
            reading.guessed.add("named for the heading over its table.", piece.heading)
        return list(cards.pairs_of(reading, piece.rows))
    if is_card:
        cards.read_card(reading, piece.rows, piece.heading)
    elif columns.likeness(reading.ruleset, head.cells) > 1 and _names_creatures(reading, piece):
        table_rows.read_rows(reading, head, body, piece.heading)
    else:
        shown = " | ".join(head.cells)[:60]
        if not reading.coverage.results or columns.likeness(reading.ruleset, head.cells) == 1:
            raise Malformed(f"Line {head.line}: the table `{shown}` holds no creatures or gear.")
        reading.passed_over["table without creatures", "tables without creatures"] += 1
    return []


def _names_creatures(reading: Reading, table: Grid) -> bool:
    """Return whether the rows are creatures, and not those of a table of levels or of armor."""
    head, *body = table.rows
    if columns.NAME in (columns.column(reading.ruleset, cell).key for cell in head.cells):
        return True
    has_names = any(re.search(r"[^\W\d]{3}", row.cells[0]) for row in body)
    return has_names and not _SCALES.intersection(columns.words_of(head.cells[0]))


def _stats_among(reading: Reading, pairs: Sequence[CellRow]) -> list[CellRow]:
    """Return the `Key: value` lines that are stats.

    Prose has colons too, so only lines with a known key count, and one must give a number.
    """
    rows = [row for row in pairs if _is_key(reading, row.cells[0])]
    stats = [row for row in rows if columns.stats_among(reading.ruleset, row.cells[:1])]
    values = [cells.value(row.cells[1]) for row in stats]
    if not any(text.lstrip("+-").isdigit() or cells.remarked(text) for text in values):
        return []
    # Unknown keys among or next to the known ones belong to the creature, and are reported.
    first, last, every = rows[0].line, rows[-1].line, {row.line for row in pairs}
    while first - 1 in every:
        first -= 1
    while last + 1 in every:
        last += 1
    return [row for row in pairs if first <= row.line <= last]


def _is_key(reading: Reading, heading: str) -> bool:
    return bool(columns.column(reading.ruleset, heading).key)


def _properties(reading: Reading, block: Fence) -> list[CellRow]:
    rows = [
        CellRow(block.line, [str(key), plain(text_of(value))])
        for data in safe_yaml.documents(block.text, block.line)
        if isinstance(data, dict)
        for key, value in data.items()
        if cells.word(str(key)) != "tags"
    ]
    return _stats_among(reading, rows)
