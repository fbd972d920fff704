"""Turns records into plain data, and validates plain data as records."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct
from pydantic_core import ErrorDetails, SchemaValidator, ValidationError

from vaelora_tracker.engine.records import defaults
from vaelora_tracker.engine.text import listed, printable, suggest
from vaelora_tracker.errors import Malformed, OverLimit
from vaelora_tracker.storage.disk.schemas import TooLong, schema_of

_SCALARS = frozenset((str, int, bool, float, type(None)))
_WRAPPERS = ("nullable", "default", "function-after")
_UNKNOWN = "extra_forbidden"
_TOO_LARGE = ("less_than_equal", "greater_than_equal", "int_parsing_size")
_FORMS = {
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "tuple_type": "a list in [brackets]",
    "list_type": "a list in [brackets]",
    "frozen_set_type": "a list in [brackets]",
    "dict_type": "a table",
    "model_attributes_type": "a table",
}


def given(record: Any) -> dict[str, Any]:
    """Return the fields that differ from their defaults."""
    return {
        name: item
        for name, default in defaults(record.__class__).items()
        if (item := getattr(record, name)) is not default
        and (default is None or default is NODEFAULT or item != default)
    }


def plain(value: Any) -> Any:
    """Return tables, lists and scalars, leaving out every field that equals its default."""
    if value.__class__ in _SCALARS:
        return value
    if isinstance(value, (tuple, list)):
        return [item if item.__class__ in _SCALARS else plain(item) for item in value]
    if isinstance(value, Struct):
        return {
            name: item if item.__class__ in _SCALARS else plain(item)
            for name, item in given(value).items()
        }
    if isinstance(value, frozenset):
        return sorted(value)
    assert isinstance(value, Mapping)
    return {str(key): plain(item) for key, item in value.items()}


@cache
def _validator(of_type: Any, ours: bool) -> SchemaValidator:
    return SchemaValidator(schema_of(of_type, ours))


def validated(of_type: Any, data: object, where: str, *, ours: bool = False) -> Any:
    """Return the data as this type, or a refusal that names `where` and the field.

    Pass `ours` for what the app wrote itself, which no limit on typed input may lock away.
    """
    try:
        return _validator(of_type, ours).validate_python(data)
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
        # A misspelt key also counts as a missing one, and the misspelling is the better clue.
        error = next((error for error in errors if error["type"] == _UNKNOWN), errors[0])
        kind = OverLimit if _is_too_large(error) else Malformed
        raise kind(printable(f"{where}: {_worded(schema_of(of_type, ours), error)}")) from None


def _is_too_large(error: ErrorDetails) -> bool:
    return error["type"] in _TOO_LARGE or isinstance(error.get("ctx", {}).get("error"), TooLong)


def _locate(schema: Any, steps: Sequence[int | str]) -> tuple[str, Any]:
    """Return the field's name as a user would write it, and the last schema on the way to it."""
    name = ""
    for step in (*steps, None):
        while schema["type"] in _WRAPPERS:
            schema = schema["schema"]
        if step is None or step == "[key]":
            break
        if schema["type"] == "tagged-union":
            schema = schema["choices"][step]
            continue
        name += f"[{step + 1}]" if isinstance(step, int) else f".{step[:60]}"
        if schema["type"] == "typed-dict":
            schema = schema["fields"][step]["schema"] if step in schema["fields"] else schema
        elif isinstance(inner := schema.get("items_schema", schema.get("values_schema")), list):
            schema = inner[min(int(step), len(inner) - 1)]
        elif inner:
            schema = inner
    return name.removeprefix("."), schema


def _worded(root: Any, error: ErrorDetails) -> str:
    name, schema = _locate(root, error["loc"])
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    if kind == _UNKNOWN:
        known = schema["fields"]
        return f"no key is called `{name}`.{suggest(str(error['loc'][-1]), known)}"
    if kind.startswith("union_tag"):
        name = f"{name}.kind".removeprefix(".")
        kinds = listed([f'"{word}"' for word in schema["choices"]], "or")
        if kind == "union_tag_not_found":
            return f"`{name}` is missing: it must be {kinds}."
        return f"`{name}` must be {kinds}, not {_shown(context['tag'])}."
    field = f"`{name}`" if name else "it"
    if kind == "missing":
        return f"{field} is missing."
    if kind == "value_error":
        return f"{field} {context['error']}."
    if kind in _TOO_LARGE:
        return f"{field} is far too large a number."
    if kind == "literal_error" and "expected" in schema:
        words = listed([f'"{word}"' for word in schema["expected"]], "or", most=12)
        return f"{field} must be {words}, not {_shown(given)}."
    if kind in _FORMS:
        return f"{field} must be {_FORMS[kind]}, not {_shown(given)}."
    return f"{field} {error['msg']}." if kind == "worded" else f"{field}: {error['msg']}."


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f'"{value[:40]}"'
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    return "nothing" if value is None else str(value)[:40]
