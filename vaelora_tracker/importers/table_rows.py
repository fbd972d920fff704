"""A creature from one row of a table, once its cells have been given their keys."""

import re
from collections.abc import Collection, Mapping

from vaelora_tracker import limits
from vaelora_tracker.engine.fields import find_field, imported_keys
from vaelora_tracker.engine.fight import Side
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, matches, read_flag, read_number
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.importers import cells, modifiers
from vaelora_tracker.importers.columns import HELP, NAME
from vaelora_tracker.importers.odd_values import odd_values
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.refusals import FileOverLimit, FileRefusal

LISTS = ("traits", "weapon", "resist", "weak", "immune")
"""The keys that take several values."""

_TOTALS = ("total", "totals", "sum", "average", "grandtotal", "subtotal")
_CREATURE_TYPE = re.compile(
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|human|monst|ooze|plant"
    "|undead",
    re.IGNORECASE,
)


def read_row(reading: Reading, values: dict[str, str], keys: Collection[str], side: Side) -> None:
    """`keys` are those of the whole table, and `side` serves if the row gives none."""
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
    """The sound values, the causes of the odd ones, and the guesses."""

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
    """Under `Type`, a bestiary has `undead` where a sheet has `slashing`."""
    if matches(sheet["type"], _options(reading, "type")):
        return False
    return "damage" not in sheet or bool(_CREATURE_TYPE.search(sheet["type"]))
