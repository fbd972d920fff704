"""Reads creatures from a table that has a row of headings, and then a creature a row."""

import re
from collections.abc import Collection, Mapping, Sequence

from vaelora_tracker import limits
from vaelora_tracker.engine.fields import find_field, imported_keys
from vaelora_tracker.engine.fight import Side
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, listed, matches, read_flag, read_number
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.reading import Reading, odd_values
from vaelora_tracker.importers.refusals import FileAmbiguous, FileOverLimit, FileRefusal
from vaelora_tracker.importers.tables import columns, modifiers
from vaelora_tracker.importers.tables.columns import HELP, NAME, Column

LISTS = ("traits", "weapon", "resist", "weak", "immune")
"""The keys that take several values."""

_TOTALS = ("total", "totals", "sum", "average", "grandtotal", "subtotal")
_CREATURE_TYPE = re.compile(
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|human|monst|ooze|plant"
    "|undead",
    re.IGNORECASE,
)


def read_row(reading: Reading, values: dict[str, str], keys: Collection[str], side: Side) -> None:
    """Read one creature. `keys` are the whole table's, and `side` serves if it gives none."""
    name = values.pop(NAME, "")
    if not name:
        raise Malformed("It has no name.")
    if cells.word(name) in _TOTALS and "side" not in values:
        raise Malformed("It is a row of totals.")
    is_sided = "side" in values
    creature = Creature(name=name, help=values.pop(HELP, "")[: limits.LINE], side=side)
    for key in ("side", "count", "hidden", "out"):
        try:
            creature = _with(creature, key, values.pop(key)) if key in values else creature
        except FileRefusal:
            raise
        except Refusal as refusal:
            reading.lose_value(key, refusal)
    guesses: list[str] = []
    if modifiers.is_d20(reading.ruleset):
        values, guesses = modifiers.as_sheet(values)
    sheet, odd, more = _best_sheet(reading, creature, values, keys)
    if len(odd) > 2 and not sheet and not is_sided:
        raise Malformed(f"None of its cells can be read: {next(iter(odd.values()))}")
    reading.add(replace(creature, sheet=sheet), may_be_bare=is_sided or side == "pc" or bool(odd))
    for key in ("hp", "ac"):
        if key in keys and key not in (*sheet, *odd) and sheet:
            guesses.append(f"no `{key}` is given, so the game's default is used.")
    for key, cause in odd.items():
        reading.lose_value(key, cause)
    for guess in (*guesses, *more):
        reading.guessed.add(guess, name)
    if not is_sided:
        reading.guessed.add(f"no side is given, so {reading.roster[-1].side}.", name)


def _with(creature: Creature, key: str, text: str) -> Creature:
    if key == "side":
        return replace(creature, side=cells.side(text))
    if key == "count":
        return replace(creature, count=_count(text))
    flag = fold(text) in ("x", key) or read_flag(text, f"`{key}`")
    return replace(creature, hidden=flag) if key == "hidden" else replace(creature, out=flag)


def _count(text: str) -> int:
    text = text.strip("xX× ")
    if re.fullmatch("[0-9]+", text) and int(text.lstrip("0")[:9] or 0) > limits.COMBATANTS:
        raise FileOverLimit(f"`count` is over the limit of {limits.COMBATANTS:,} combatants.")
    return read_number(text, "`count`", 1, limits.COMBATANTS)


def _best_sheet(
    reading: Reading, creature: Creature, values: Mapping[str, str], keys: Collection[str]
) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """Return the sound values, the causes of the odd ones, and the guesses."""

    def odd_in(sheet: Mapping[str, str]) -> dict[str, str]:
        return odd_values(reading.ruleset, reading.library, replace(creature, sheet=sheet))

    tried = []
    # The game reads some keys by their company: first that of the table, then of this row alone.
    for company in (keys, values):
        sheet, guesses = _sheet(reading, values, company)
        odd = odd_in(sheet)
        if numbers := {key: n for key in odd if (n := cells.number_in(sheet[key], key))}:
            odd = odd_in(sheet := sheet | numbers)
            guesses += [f"only the number is read of `{key}`." for key in numbers if key not in odd]
        tried.append(({key: text for key, text in sheet.items() if key not in odd}, odd, guesses))
        if not odd:
            break
    return min(tried, key=lambda one: len(one[1]))


def _sheet(
    reading: Reading, values: Mapping[str, str], company: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    renamed = imported_keys(reading.ruleset.fields, [fold(key) for key in company])
    sheet, guesses = {}, []
    for key, text in values.items():
        if (meant := renamed.get(fold(key))) and meant not in values:
            guesses.append(f"`{key}` is read as `{meant}`.")
            key = meant
        if key in LISTS:
            text = re.sub(r"\s*(?:;|\||/| & |, and )\s*", ", ", text)
        if text.endswith(".") and _options(reading, key):
            text = text.rstrip(".")
        sheet[key] = text
    if "type" in sheet and _is_not_damage(reading, sheet):
        reading.left_out.add("Column `type`, where it is not the type of a `damage`.")
        del sheet["type"]
    return sheet, guesses


def _options(reading: Reading, key: str) -> list[str]:
    return list(find_field(key, reading.ruleset.fields)[0].options(reading.library))


def _is_not_damage(reading: Reading, sheet: Mapping[str, str]) -> bool:
    """Return whether `Type` holds a creature's type, as `undead`, and not a damage type."""
    if matches(sheet["type"], _options(reading, "type")):
        return False
    return "damage" not in sheet or bool(_CREATURE_TYPE.search(sheet["type"]))


_PROSE = (NAME, HELP, "note")
_NO_PLAYER = ("", "dm", "gm", "npc", "no", "false", "0")


def read_rows(
    reading: Reading, head: CellRow, rows: Sequence[CellRow], heading: str, unit: str = "Line"
) -> None:
    """Read a table. `heading` stands over it, and may say that these are the party."""
    found = _columns(reading, head, rows)
    keys = {one.key for one in found}
    named = next(at for at, one in enumerate(found) if one.key == NAME)
    players = [at for at, top in enumerate(head.cells) if columns.is_player(top) and at != named]
    is_played = players and any(_is_played(row, players[0]) for row in rows)
    is_party = columns.names_players(head.cells[named]) or cells.names_a_party(heading)
    reading.expect(len(rows))
    for row in rows:
        is_pc = _is_played(row, players[0]) if is_played else is_party
        side: Side = "pc" if is_pc and "side" not in keys else "foe"
        with reading.entry(f"{unit} {row.line}", _cell(row, named)):
            read_row(reading, _values(reading, head, row, found), keys, side)


def _cell(row: CellRow, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""


def _is_played(row: CellRow, at: int) -> bool:
    return fold(cells.value(_cell(row, at))) not in _NO_PLAYER


def _columns(reading: Reading, head: CellRow, rows: Sequence[CellRow]) -> list[Column]:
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


def _values(
    reading: Reading, head: CellRow, row: CellRow, found: Sequence[Column]
) -> dict[str, str]:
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
