"""Reads JSON and YAML whose shape is only a custom: any value may be of any type, or missing."""

import re
from collections.abc import Mapping
from typing import Any

from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import cells


def table_of(value: object) -> dict[str, Any]:
    """Return a mapping without empty values, its keys folded: `StatBlock` is `statblock`."""
    if not isinstance(value, Mapping):
        return {}
    return {fold(str(key)): item for key, item in value.items() if item not in (None, "", [], {})}


def list_of(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def text_of(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(text_of, value)))
    if isinstance(value, Mapping):
        return text_of(table_of(value).get("name"))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.14g}"
    return "" if value is None else cells.tidy(str(value))


def is_true(value: object) -> bool:
    return fold(text_of(value)) in ("yes", "true", "on", "1")


def number_of(value: object, what: str) -> int | None:
    """Return a whole number, alone or before a remark as in `15 (chain shirt)`.

    None if not given.
    """
    text = cells.value(text_of(value))
    if not text:
        return None
    found = re.match(r"[-+]?[0-9]{1,9}(?= ?\(| [^\W\d]|ft|$)", text)
    if not found:
        raise Malformed(f"{what} must be a whole number, not `{text[:40]}`.")
    return int(found[0])
