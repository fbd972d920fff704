"""Helpers for records. A record is a frozen `msgspec.Struct`, so a change is a copy."""

from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec import NODEFAULT
from msgspec.structs import fields

__all__ = ["defaults", "replace"]

if TYPE_CHECKING:
    # mypy checks the names and types of the changed fields for this function alone.
    from dataclasses import replace
else:
    from msgspec.structs import replace


@cache
def defaults(of_type: Any) -> dict[str, Any]:
    """Every field's default, or `NODEFAULT`, by name."""
    return {
        field.name: field.default if field.default_factory is NODEFAULT else field.default_factory()
        for field in fields(of_type)
    }
