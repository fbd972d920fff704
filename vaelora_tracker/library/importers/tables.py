"""Creatures from a table: one a row, or one a column as on a card."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.core.fields import find_field
from vaelora_tracker.core.fight import Side
from vaelora_tracker.core.library import Creature
from vaelora_tracker.core.text import fold, listed, matches, read_flag, read_number
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.importers import cells, columns
from vaelora_tracker.library.importers.columns import HELP, NAME, Column
from vaelora_tracker.library.importers.reading import Reading, Unusable

_PROSE = (NAME, HELP, "note")
_TOTALS = ("total", "totals", "sum", "average", "grandtotal", "subtotal")
_CREATURE_TYPE = re.compile(
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|human|monst|ooze|plant"
    "|undead",
    re.IGNORECASE,
)
_CARD_CORNERS = ("", "stat", "stats", "attribute", "key", "field", "property", NAME)


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


def is_card(reading: Reading, rows: Sequence[Row]) -> bool:
    """Whether the keys run down the first column."""
    down = [row.cells[0] for row in rows[1:60] if row.cells]
    stats = len(columns.stats_among(reading.ruleset, down))
    across = len(columns.stats_among(reading.ruleset, rows[0].cells))
    beside = [cells.value(row.cells[1]) for row in rows[1:60] if len(row.cells) > 1]
    has_number = any(re.match("[-+]?[0-9]+(?: |$)", text) for text in beside)
    return has_number and stats > across and stats * 3 >= len(down)


def read_card(reading: Reading, rows: Sequence[Row], heading: str) -> None:
    head, body = rows[0], list(rows[1:])
    corner, width = head.cells[0], max(len(row.cells) for row in rows)
    if columns.stats_among(reading.ruleset, [corner]):
        body, head, corner = list(rows), Row(head.line, [""]), ""
    keys = [row.cells[0] for row in body]
    is_named = NAME in (columns.column(reading.ruleset, key).key for key in keys)
    is_plain = cells.word(corner) in _CARD_CORNERS or columns.column(reading.ruleset, corner).key
    turned = []
    for at in range(1, width):
        top = head.cells[at] if at < len(head.cells) else ""
        if width == 2 and not is_plain:
            lead = [corner, top]
        elif not is_named and cells.word(top) in ("", "value", "values", "score", "rating"):
            lead = [heading, ""]
            reading.guessed.add(f"Line {head.line}: the card is named {heading}, for its heading.")
        else:
            lead = [top, ""]
        values = [row.cells[at] if at < len(row.cells) else "" for row in body]
        if any(values):
            turned.append(Row(head.line, [*lead[is_named:], *values]))
    read_rows(reading, Row(head.line, [*(NAME, HELP)[is_named:], *keys]), turned, heading)


def read_rows(
    reading: Reading, head: Row, rows: Sequence[Row], heading: str, unit: str = "Line"
) -> None:
    """`heading` is what stands over the table, which may say that these are the party."""
    found = _columns(reading, head, rows)
    keys = {one.key for one in found}
    side: Side = "foe"
    words = set(map(cells.word, head.cells))
    if "side" not in keys and (
        words & {"player", "playername", "pc"} or cells.names_a_party(heading)
    ):
        side = "pc"
    for row in rows:
        name = next((c for c, one in zip(row.cells, found, strict=False) if one.key == NAME), "")
        where = f"{unit} {row.line}" + f", {name[:60]}" * bool(name)
        try:
            values = _values(reading, head, row, found)
            _read_row(reading, values, keys, side)
        except Unusable as refusal:
            raise Unusable(f"{unit} {row.line}: {refusal}") from None
        except Refusal as refusal:
            reading.left_out.add(f"{where}: {refusal}")


def _columns(reading: Reading, head: Row, rows: Sequence[Row]) -> list[Column]:
    found = columns.read_heading(reading.ruleset, head.cells)
    for one in found:
        reading.recognised([one.key], is_guess=one.is_guess)
    if not any(one.key == NAME for one in found):
        if found[0].key:
            raise Refusal(f"Line {head.line}: the table has no `name` column.")
        found[0] = Column(NAME, True)
    unknown = []
    for at, (heading, one) in enumerate(zip(head.cells, found, strict=True)):
        shown = f"`{heading[:40]}`" if heading else f"number {at + 1}"
        if one.is_guess:
            reading.guessed.add(f"Column {shown} is read as `{one.key}`.")
        elif not one.key and any(at < len(row.cells) and row.cells[at] for row in rows):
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
            raise Refusal(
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
            if one.key not in (HELP, "note") and not _is_list(one.key):
                both = [
                    f"`{h}`" for h, c in zip(head.cells, found, strict=True) if c.key == one.key
                ]
                raise Unusable(
                    f"The columns {listed(both)} both give `{one.key}`, and differ. "
                    "Rename or remove one."
                )
            text = f"{values[one.key]}, {text}"
        values[one.key] = text
    return values


def _is_list(key: str) -> bool:
    return key in ("traits", "weapon", "resist", "weak", "immune")


def _read_row(reading: Reading, values: dict[str, str], keys: Collection[str], side: Side) -> None:
    name = values.pop(NAME, "")
    if not name:
        raise Refusal("It has no name.")
    if cells.word(name) in _TOTALS and "side" not in values:
        raise Refusal("It is a row of totals.")
    is_sided = "side" in values
    creature = Creature(
        name=name,
        help=values.pop(HELP, "")[: limits.LINE],
        side=cells.side(values.pop("side")) if is_sided else side,
        count=_count(values.pop("count", "1")),
        hidden=_flag(values.pop("hidden", "no"), "hidden"),
        out=_flag(values.pop("out", "no"), "out"),
    )
    first: Refusal | None = None
    # The game reads some keys by their company: first that of the table, then of this row alone.
    for company in (keys, values):
        for is_lenient in (False, True):
            sheet, guesses = _sheet(reading, values, company, is_lenient=is_lenient)
            try:
                reading.add(replace(creature, sheet=sheet), is_vouched=is_sided or side == "pc")
            except Unusable:
                raise
            except Refusal as refusal:
                first = refusal if is_lenient or not first else first
                continue
            for guess in guesses:
                reading.guessed.add(guess, name)
            if not is_sided:
                reading.guessed.add(f"no side is given, so {reading.roster[-1].side}.", name)
            return
    assert first is not None
    raise first


def _is_not_damage(reading: Reading, sheet: Mapping[str, str]) -> bool:
    """Under `Type`, a bestiary has `undead` where a sheet has `slashing`."""
    if matches(
        sheet["type"], find_field("type", reading.ruleset.fields)[0].options(reading.library)
    ):
        return False
    return "damage" not in sheet or bool(_CREATURE_TYPE.search(sheet["type"]))


def _count(text: str) -> int:
    text = text.strip("xX× ")
    if re.fullmatch("[0-9]+", text) and int(text.lstrip("0")[:9] or 0) > limits.COMBATANTS:
        raise Unusable(f"`count` is over the limit of {limits.COMBATANTS:,} combatants.")
    return read_number(text, "`count`", 1, limits.COMBATANTS)


def _flag(text: str, key: str) -> bool:
    return fold(text) in ("x", key) or read_flag(text, f"`{key}`")


def _sheet(
    reading: Reading, values: Mapping[str, str], company: Collection[str], *, is_lenient: bool
) -> tuple[dict[str, str], list[str]]:
    """The keys and values to try, and the guesses that they rest on."""
    renamed = reading.ruleset.imported_keys([fold(key) for key in company])
    sheet, guesses = {}, []
    for key, text in values.items():
        if (meant := renamed.get(fold(key))) and meant not in values:
            guesses.append(f"`{key}` is read as `{meant}`.")
            key = meant
        if _is_list(key):
            text = re.sub(r"\s*(?:;|\||/| & |, and )\s*", ", ", text)
        elif is_lenient and key != "note" and (parts := cells.remarked(text)):
            guesses.append(f"only the number is read of `{key}`.")
            text = parts[0]
        if find_field(key, reading.ruleset.fields)[0].options(reading.library):
            text = text.rstrip(".")
        sheet[key] = text
    if "type" in sheet and _is_not_damage(reading, sheet):
        reading.left_out.add("Column `type`, where it is not the type of a `damage`.")
        del sheet["type"]
    return sheet, guesses
