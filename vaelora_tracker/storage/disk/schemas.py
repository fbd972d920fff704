"""Builds a schema for pydantic's validator from a record's annotations.

pydantic's own generator does not know msgspec's records. `msgspec.convert` does, but it checks no
text, passes over unknown keys, and leaves a table's keys out of its errors.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields
from pydantic_core import core_schema as core

from vaelora_tracker import limits
from vaelora_tracker.engine.text import CONTROL, printable

LARGEST = 10**12
"""No number that a person means is larger, not even a clock's seconds."""
_LARGEST_STORED = 2**63 - 1


class TooLong(ValueError):
    pass


def _checked_text(text: str) -> str:
    if len(text) > limits.LINE:
        raise TooLong(f"is over the limit of {limits.LINE:,} characters")
    if found := CONTROL.search(text):
        code = f"the control character U+{ord(found[0]):04X}"
        raise ValueError(f"cannot hold {'a line break' if found[0] == chr(10) else code}")
    return text


@cache
def schema_of(of_type: Any, ours: bool) -> Any:
    """Return a type's schema.

    With `ours`, the app wrote the data, so text is made safe and not refused.
    """
    origin, inner = get_origin(of_type), get_args(of_type)
    most = _LARGEST_STORED if ours else LARGEST

    def of(one: Any) -> Any:
        return schema_of(one, ours)

    if origin is Annotated:
        return of(inner[0])
    if of_type is str:
        check = printable if ours else _checked_text
        return core.no_info_after_validator_function(check, core.str_schema(strict=True))
    if of_type is bool:
        return core.bool_schema(strict=True)
    if of_type is int:
        return core.int_schema(strict=True, ge=-most, le=most)
    if of_type is float:
        # A whole number stays one, so that it is written back as it was.
        fraction = core.float_schema(strict=True, allow_inf_nan=False, ge=-most, le=most)
        return _either([of(int), fraction], "must be a number")
    if of_type in (Any, object):
        return core.any_schema()
    if isinstance(of_type, TypeVar):
        return of(of_type.__bound__ or Any)
    if origin is Literal:
        return core.literal_schema(list(inner))
    if origin in (Union, UnionType):
        return _union([one for one in inner if one is not NoneType], NoneType in inner, of)
    if origin is tuple and inner[1:] != (...,):
        return core.tuple_schema([of(one) for one in inner])
    if origin in (tuple, Sequence):
        return core.tuple_schema([of(inner[0])], variadic_item_index=0)
    if origin is list:
        return core.list_schema(of(inner[0]))
    if origin is frozenset:
        return core.frozenset_schema(of(inner[0]))
    if origin in (dict, Mapping):
        # The keys of TOML and JSON are always text.
        keys = core.int_schema(ge=-most, le=most) if inner[0] is int else of(inner[0])
        return core.dict_schema(keys, of(inner[1]))
    if _is_record(origin or of_type):
        return _record(of_type, of)
    raise TypeError(f"{of_type!r} cannot be stored in a file")


def _either(choices: list[Any], fault: str) -> Any:
    return core.union_schema(
        choices, mode="left_to_right", custom_error_type="worded", custom_error_message=fault
    )


def _union(members: list[Any], is_optional: bool, of: Callable[[Any], Any]) -> Any:
    if is_optional:
        return core.nullable_schema(_union(members, False, of))
    if len(members) == 1:
        return of(members[0])
    if all(get_origin(one) is Literal for one in members):
        return core.literal_schema([word for one in members for word in get_args(one)])
    kinds = [_kinds(one) for one in members]
    if all(kinds):
        choices = {kind: of(one) for one, own in zip(members, kinds, strict=True) for kind in own}
        return core.tagged_union_schema(choices, "kind")
    return _either([of(one) for one in members], "has the wrong form")


def _kinds(of_type: Any) -> tuple[str, ...]:
    own = fields(of_type) if _is_record(of_type) else ()
    return next((get_args(field.type) for field in own if field.name == "kind"), ())


def _is_record(of_type: Any) -> bool:
    return isinstance(of_type, type) and issubclass(of_type, Struct)


def _record(of_type: Any, of: Callable[[Any], Any]) -> Any:
    entries = {
        field.name: core.typed_dict_field(of(field.type), required=field.required)
        for field in fields(of_type)
    }
    table, record = (
        core.typed_dict_schema(entries, extra_behavior="forbid"),
        get_origin(of_type) or of_type,
    )
    return core.no_info_after_validator_function(lambda keys: record(**keys), table)
