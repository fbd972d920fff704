"""Reads tables whose keys run down the first column, with a creature to a column."""

import re
from collections.abc import Iterator, Sequence

from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.tables import columns
from vaelora_tracker.importers.tables import rows as table_rows
from vaelora_tracker.importers.tables.columns import HELP, NAME

_CORNERS = ("", "stat", "stats", "attribute", "ability", "key", "field", "property", NAME)
_VALUES = ("", "value", "values", "score", "rating", "details", "detail", "info")
_BESIDE = ("mod", "modifier", "bonus", "save", "savingthrow")
_ALIGNMENT = re.compile(r"unaligned|(?:lawful|neutral|chaotic)(?: good| neutral| evil)?", re.I)


def is_card(reading: Reading, rows: Sequence[CellRow]) -> bool:
    """Return whether the keys run down the first column."""
    down = [row.cells[0] for row in rows[1:60] if row.cells]
    stats = len(columns.stats_among(reading.ruleset, down))
    across = 0 if _is_about_one(rows) else len(columns.stats_among(reading.ruleset, rows[0].cells))
    beside = [cells.value(row.cells[1]) for row in rows[1:60] if len(row.cells) > 1]
    has_number = any(re.match("[-+]?[0-9]+(?: |$)", text) for text in beside)
    return has_number and stats > across and stats * 3 >= len(down)


def _is_about_one(rows: Sequence[CellRow]) -> bool:
    """Return whether the columns are sides of one value, as under `Stat | Score | Mod`."""
    tops = [cells.word(top) for top in rows[0].cells[1:]]
    return bool(set(tops) & set(_BESIDE)) and all(top in (*_VALUES, *_BESIDE) for top in tops)


def is_nameless(reading: Reading, rows: Sequence[CellRow]) -> bool:
    """Return whether a card leaves it to the heading above to say whose it is."""
    corner, *tops = rows[0].cells
    if any(columns.column(reading.ruleset, row.cells[0]).key == NAME for row in rows[1:]):
        return False
    if _is_about_one(rows):
        return True
    if any(row.cells[2:] for row in rows):
        return False
    top = "".join(tops)
    is_key = bool(columns.stats_among(reading.ruleset, [corner]))
    is_plain = cells.word(corner) in _CORNERS and cells.word(top) in _VALUES
    return is_key or is_plain or bool(_ALIGNMENT.fullmatch(top))


def pairs_of(reading: Reading, rows: Sequence[CellRow]) -> Iterator[CellRow]:
    """Yield the keys and values on a card that is about one creature."""
    head = rows[0]
    corner, *tops = head.cells
    if columns.column(reading.ruleset, corner).key and not _is_about_one(rows):
        if cells.word("".join(tops)) not in _VALUES:
            yield CellRow(head.line, [corner, tops[0]])
    elif cells.word(corner) not in _CORNERS and not _is_about_one(rows):
        yield CellRow(head.line, [HELP, ", ".join(filter(None, head.cells))])
    for line, (key, *values) in rows[1:]:
        for at, value in enumerate(values):
            top = tops[at] if at < len(tops) and cells.word(tops[at]) in _BESIDE else ""
            yield CellRow(line, [f"{key} {top}".strip(), value])


def read_pairs(reading: Reading, pairs: Sequence[CellRow], heading: str, above: str = "") -> None:
    """Read one creature, named for `heading` unless a pair names it."""
    keys, texts = [row.cells[0] for row in pairs], [row.cells[1] for row in pairs]
    if NAME not in map(cells.word, keys):
        keys, texts = [NAME, *keys], [heading, *texts]
    table_rows.read_rows(
        reading, CellRow(pairs[0].line, keys), [CellRow(pairs[0].line, texts)], above
    )


def read_card(reading: Reading, rows: Sequence[CellRow], heading: str) -> None:
    if is_nameless(reading, rows):
        reading.guessed.add(f"Line {rows[0].line}: the card is named {heading}, for its heading.")
        read_pairs(reading, list(pairs_of(reading, rows)), heading, heading)
        return
    head, body = rows[0], list(rows[1:])
    corner, width = head.cells[0], max(len(row.cells) for row in rows)
    if columns.stats_among(reading.ruleset, [corner]):
        body, head, corner = list(rows), CellRow(head.line, [""]), ""
    keys = [row.cells[0] for row in body]
    is_named = NAME in (columns.column(reading.ruleset, key).key for key in keys)
    is_plain = cells.word(corner) in _CORNERS or columns.column(reading.ruleset, corner).key
    turned = []
    for at in range(1, width):
        top = head.cells[at] if at < len(head.cells) else ""
        if width == 2 and not is_plain:
            lead = [corner, top]
        elif not is_named and cells.word(top) in _VALUES:
            lead = [heading, ""]
        else:
            lead = [top, ""]
        values = [row.cells[at] if at < len(row.cells) else "" for row in body]
        if any(values):
            turned.append(CellRow(head.line, [*lead[is_named:], *values]))
    top_left = corner if columns.names_players(corner) else NAME
    headings = [*(top_left, HELP)[is_named:], *keys]
    table_rows.read_rows(reading, CellRow(head.line, headings), turned, heading)
