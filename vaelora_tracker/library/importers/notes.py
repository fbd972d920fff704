"""Markdown notes: their tables, cards, properties and blocks."""

from collections.abc import Sequence

from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.importers import (
    cells,
    columns,
    gear_tables,
    obsidian,
    safe_yaml,
    tables,
)
from vaelora_tracker.library.importers.markdown import PROPERTIES, Block, Grid, Pairs, Piece, plain
from vaelora_tracker.library.importers.reading import Reading, Unusable
from vaelora_tracker.library.importers.records import text_of
from vaelora_tracker.library.importers.tables import Row


def read(reading: Reading, pieces: Sequence[Piece]) -> None:
    """Gear comes first and encounters last, wherever they stand, as each may use those before."""
    reading.form = "Markdown"
    rest: list[Piece] = []
    for piece in pieces:
        is_grid = isinstance(piece, Grid) and not tables.is_card(reading, piece.rows)
        head = piece.rows[0] if is_grid and isinstance(piece, Grid) else None
        kind = head and gear_tables.gear_kind(reading, head, piece.heading)
        if kind and isinstance(piece, Grid):
            gear_tables.read_gear(reading, kind, piece.rows[0], piece.rows[1:], piece.heading)
        else:
            rest.append(piece)
    reading.learn()
    for piece in rest:
        try:
            if isinstance(piece, Grid):
                _read_grid(reading, piece)
            elif isinstance(piece, Pairs):
                _read_pairs(reading, piece)
            elif piece.language == PROPERTIES and not obsidian.is_theirs(piece):
                _read_properties(reading, piece)
        except Unusable:
            raise
        except Refusal as refusal:
            reading.left_out.add(str(refusal))
    obsidian.read(reading, [p for p in rest if isinstance(p, Block) and obsidian.is_theirs(p)])
    reading.merge_plurals()


def _read_grid(reading: Reading, grid: Grid) -> None:
    head, *body = grid.rows
    if tables.is_card(reading, grid.rows):
        tables.read_card(reading, grid.rows, grid.heading)
    elif columns.likeness(reading.ruleset, head.cells) > 1:
        tables.read_rows(reading, head, body, grid.heading)
    else:
        shown = " | ".join(head.cells)[:60]
        raise Refusal(f"Line {head.line}: the table `{shown}` holds no creatures or gear.")


def _read_pairs(reading: Reading, pairs: Pairs) -> None:
    """Prose has colons too, so only lines with a known key count, and one must give a number."""
    rows = [row for row in pairs.rows if _is_key(reading, row.cells[0])]
    stats = [row for row in rows if columns.stats_among(reading.ruleset, row.cells[:1])]
    values = [cells.value(row.cells[1]) for row in stats]
    if not any(text.lstrip("+-").isdigit() or cells.remarked(text) for text in values):
        return
    # Unknown keys among or next to the known ones belong to the creature, and are reported.
    first, last, every = rows[0].line, rows[-1].line, {row.line for row in pairs.rows}
    while first - 1 in every:
        first -= 1
    while last + 1 in every:
        last += 1
    rows = [row for row in pairs.rows if first <= row.line <= last]
    keys, texts = [row.cells[0] for row in rows], [row.cells[1] for row in rows]
    if columns.NAME not in map(cells.word, keys):
        keys, texts = [columns.NAME, *keys], [pairs.heading, *texts]
    tables.read_rows(reading, Row(first, keys), [Row(first, texts)], "")


def _is_key(reading: Reading, heading: str) -> bool:
    return bool(columns.column(reading.ruleset, heading).key)


def _read_properties(reading: Reading, block: Block) -> None:
    for data in safe_yaml.documents(block.text, block.line):
        if isinstance(data, dict):
            rows = [Row(block.line, [str(k), plain(text_of(v))]) for k, v in data.items()]
            rows = [row for row in rows if cells.word(row.cells[0]) != "tags"]
            _read_pairs(reading, Pairs(rows, block.heading))
