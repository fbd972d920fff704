"""Reads a library entry from its TOML table, taking each value as people write it.

Every content file comes this way, whoever wrote it. An entry's record is all that it needs: a
field's `Meta` may give its range.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_expr, plain_minus
from vaelora_tracker.engine.library import Creature, Entry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_name, fold, matches, read_list
from vaelora_tracker.errors import Malformed, OverLimit, Refusal
from vaelora_tracker.language.shared.groups import Member
from vaelora_tracker.library.layout import SHEET, as_list, as_typed, flat, sheet_from
from vaelora_tracker.storage.disk.records import (
    Mistake,
    Reader,
    Shape,
    as_table,
    fields_of,
    shape_of,
)

T = TypeVar("T")
_FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "t", "on", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "off", "0"), False),
}
_TEXT = shape_of(str)


def read_entry(ruleset: Ruleset[Any], kind: str, table: object) -> Entry:
    """Return the entry, or refuse it, naming the key at fault."""
    if not isinstance(table, dict):
        raise Malformed("An entry is a table with a `name`, under a header such as [[creature]].")
    try:
        entry: Entry = _EntryReader(ruleset).read(shape_of(ruleset.kinds[kind]), table)
    except Mistake as mistake:
        text = str(mistake).removeprefix("it: ")
        raise mistake.kind(text[0].upper() + text[1:]) from None
    return entry


def _checked(check: Callable[..., T], *arguments: Any) -> T:
    """Run one of the prompt's own checks. Its refusal gains the name of the field."""
    try:
        return check(*arguments)
    except Refusal as refusal:
        text = str(refusal)
        worded = "{}" + text[2:] if text.startswith("it ") else f"{{}}: {text}"
        raise Mistake(worded, type(refusal)) from None


class _EntryReader(Reader):
    """Takes `"3"` for a number, `yes` for true, `"Quick, Reach"` for a list, and any case."""

    def __init__(self, ruleset: Ruleset[Any]) -> None:
        self._ruleset = ruleset

    def text(self, shape: Shape, value: object) -> str:
        text = _checked(as_typed, value)
        if text and shape.meta.extra and shape.meta.extra.get("dice"):
            _checked(parse_expr, text)
        return text

    def flag(self, shape: Shape, value: object) -> bool:
        return super().flag(shape, _FLAGS.get(self.text(_TEXT, value).lower(), value))

    def integer(self, shape: Shape, value: object) -> float:
        return super().integer(shape, self._as_number(value))

    def number(self, shape: Shape, value: Any) -> float:
        number = super().number(shape, self._as_number(value))
        low = -limits.NUMBER if shape.meta.ge is None else shape.meta.ge
        high = limits.NUMBER if shape.meta.le is None else shape.meta.le
        if number > high:
            raise Mistake(f"{{}} is over the limit of {high:,}.", OverLimit)
        if number < low:
            raise Mistake(f"{{}} must be {low:,} or more, not {number}.")
        return number

    def _as_number(self, value: object) -> object:
        text = plain_minus(self.text(_TEXT, value))
        text = text[:1] + text[1:].lstrip() if text.startswith(("+", "-")) else text
        with suppress(ValueError):
            return int(number) if (number := float(text)).is_integer() else number
        return value

    def word(self, shape: Shape, value: object) -> object:
        found = matches(text := self.text(_TEXT, value), shape.of)
        return super().word(shape, found[0] if len(found) == 1 else text)

    def items(self, shape: Shape, value: object) -> Any:
        item, collection = shape.of
        if item.method == "record":
            item = shape_of(Member) if item.of is Creature else item
            return super().items(shape._replace(of=(item, collection)), as_list(value))
        listed = value if isinstance(value, list) else read_list(self.text(_TEXT, value))
        return super().items(shape, listed)

    def table(self, shape: Shape, value: object) -> dict[Any, Any]:
        return super().table(shape, dict(flat(as_table(value))))

    def record(self, shape: Shape, value: object) -> Any:
        is_name = isinstance(value, str) and issubclass(shape.of, Entry)
        return super().record(shape, {"name": value} if is_name else value)

    def fields(self, record: Any, table: dict[str, Any]) -> dict[str, Any]:
        known = {fold(key): key for key in fields_of(record) if key != SHEET}
        spelt = {known.get(fold(key), key): value for key, value in table.items()}
        if len(spelt) < len(table):
            raise Mistake("{}: a key is given twice, in different letter case.")
        sheet = {}
        if SHEET in fields_of(record):
            rest = {key: spelt.pop(key) for key in table if fold(key) not in known}
            sheet = _checked(sheet_from, self._ruleset, record, rest)
        values = super().fields(record, spelt)
        for key in values.keys() & {"name", "called"}:
            try:
                if values[key] or key == "name":
                    values[key] = _checked(check_name, values[key])
            except Mistake as mistake:
                raise mistake.within(key) from None
        if sheet:
            values[SHEET] = {key: self.at(key, _TEXT, value) for key, value in sheet.items()}
        return values
