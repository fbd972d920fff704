"""Dataclasses to plain data, and back through validation."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from vaelora_tracker.errors import Refusal


@cache
def _defaults(of_type: Any) -> dict[str, Any]:
    return {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(of_type)
    }


def plain(value: Any) -> Any:
    """Tables, lists and scalars, leaving out every field that equals its default."""
    if isinstance(value, str | int | float) or value is None:
        return value
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if is_dataclass(value):
        return {
            name: plain(item)
            for name, default in _defaults(value.__class__).items()
            if (item := getattr(value, name)) != default
        }
    assert isinstance(value, Mapping)
    return {key: plain(item) for key, item in value.items()}


@cache
def _adapter(of_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(of_type)


def validated(of_type: Any, data: object, where: str) -> Any:
    try:
        return _adapter(of_type).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise Refusal(f"{where}: `{field}`: {first['msg']}.") from None
