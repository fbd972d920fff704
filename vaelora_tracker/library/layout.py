"""Says how an entry lies in TOML: its values as typed text, with a sheet's keys beside its name."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.fields import find_field
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_text
from vaelora_tracker.errors import Malformed, OverLimit

FORMAT = 2
SHEET = "sheet"
"""An entry's field of this name takes every key that is not another of its fields."""


def as_list(value: object) -> list[Any]:
    """Return a kind's tables.

    Beside `[[creature]]`, people write `[creature]` and `[creature.Goblin]`.
    """
    if isinstance(value, dict) and value and all(isinstance(v, dict) for v in value.values()):
        return [{"name": name, **table} for name, table in value.items()]
    return value if isinstance(value, list) else [value]


def as_typed(value: object, what: str = "it") -> str:
    """Return a value as it would be typed after `key=`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(as_typed(item, what) for item in value)
    if isinstance(value, list | dict):
        raise Malformed(f"{what} must be a number, a text or a list of them.")
    if isinstance(value, int | float) and abs(value) > limits.NUMBER:
        raise OverLimit(f"{what} is over the limit of {limits.NUMBER:,}.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = str(value)
    return check_text(text.strip() if text.isprintable() else " ".join(text.split()), what)


def sheet_from(ruleset: Ruleset[Any], of_type: type, table: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys in their order, with `skill.NAME` as one key, and a creature's spelt out."""
    sheet: dict[str, Any] = {}
    for key, value in flat(table):
        if issubclass(of_type, Creature):
            key = _spelt_out(ruleset, key)
        elif type(value) is int and key != "heal":
            # TOML drops the sign of `ac = +2`, and a condition's number is a change.
            value = f"{value:+}"
        if check_text(key, "A key", 2 * limits.NAME) in sheet:
            raise Malformed(f"`{key}` is given twice.")
        sheet[key] = value
    return sheet


@lru_cache(maxsize=4096)
def _spelt_out(ruleset: Ruleset[Any], key: str) -> str:
    field, member = find_field(key, ruleset.fields)
    return f"{field.key}.{member}" if member else field.key


def flat(table: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{member}", item) for member, item in value.items())
        else:
            yield key, value
