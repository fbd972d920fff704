"""Turns records into plain data, and reads them back, refusing a mistake by its field.

`msgspec.convert` cannot do this alone: its errors leave out a table's keys, it checks no text, and
content files need each value loosened by its type. Subclasses of `Reader` differ only in that.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from msgspec import NODEFAULT, Meta, Struct
from msgspec.structs import fields

from vaelora_tracker import limits
from vaelora_tracker.engine.records import defaults
from vaelora_tracker.engine.text import CONTROL, listed, printable, suggest
from vaelora_tracker.errors import Malformed, OverLimit, Refusal, Unknown

LARGEST = 10**12
"""No number that a person means is larger, not even a clock's seconds."""

_SCALARS = frozenset((str, int, bool, float, NoneType))
_METHODS = {str: "text", int: "integer", float: "number", bool: "flag", Any: "any", object: "any"}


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


class Shape(NamedTuple):
    """A type, taken apart once."""

    method: str
    """The method of `Reader` that reads it."""
    of: Any = None
    """The shapes within it; for a record its type; for a literal its words."""
    meta: Meta = Meta()


@cache
def shape_of(hint: Any, meta: Meta = Meta()) -> Shape:  # noqa: B008
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return shape_of(inner[0], next((one for one in inner if isinstance(one, Meta)), meta))
    if isinstance(hint, TypeVar):
        return shape_of(hint.__bound__ or Any)
    if hint in _METHODS:
        return Shape(_METHODS[hint], meta=meta)
    if origin is Literal:
        return Shape("word", inner, meta)
    if origin in (Union, UnionType):
        members = tuple(shape_of(one, meta) for one in inner if one is not NoneType)
        shape = members[0] if len(members) == 1 else _union_of(members)
        return Shape("optional", shape, meta) if NoneType in inner else shape
    if origin is tuple and inner[1:] != (...,):
        return Shape("row", tuple(map(shape_of, inner)), meta)
    if origin in (tuple, Sequence, list, frozenset):
        return Shape("items", (shape_of(inner[0]), tuple if origin is Sequence else origin), meta)
    if origin in (dict, Mapping):
        return Shape("table", tuple(map(shape_of, inner)), meta)
    if isinstance(origin or hint, type) and issubclass(origin or hint, Struct):
        return Shape("record", hint, meta)
    raise TypeError(f"{hint!r} cannot be stored in a file")


def _union_of(members: tuple[Shape, ...]) -> Shape:
    if all(one.method == "word" for one in members):
        return Shape("word", tuple(word for one in members for word in one.of))
    if all(one.method == "record" and "kind" in fields_of(one.of) for one in members):
        return Shape("by_kind", {kind: m for m in members for kind in fields_of(m.of)["kind"].of})
    return Shape("either", members)


@cache
def fields_of(record: Any) -> dict[str, Shape]:
    return {field.name: shape_of(field.type) for field in fields(record)}


@cache
def required_of(record: Any) -> list[str]:
    return [field.name for field in fields(record) if field.required]


class Mistake(Exception):
    """A value that cannot be read. `{}` in its text stands for the name of the field."""

    def __init__(self, text: str, kind: type[Refusal] = Malformed, key: str | None = None) -> None:
        self.text, self.kind = text, kind
        self.path = "" if key is None else f".{key[:60]}"

    def within(self, key: object) -> "Mistake":
        self.path = (f"[{key + 1}]" if isinstance(key, int) else f".{str(key)[:60]}") + self.path
        return self

    def __str__(self) -> str:
        field = f"`{self.path.removeprefix('.')}`" if self.path else "it"
        return printable(self.text.replace("{}", field, 1))


def must_be(form: str, value: object) -> Mistake:
    return Mistake(f"{{}} must be {form}, not {_shown(value)}.")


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


def _one_of(words: Iterable[object]) -> str:
    return listed([f'"{word}"' for word in words], "or", most=12)


class Reader:
    """Reads data that a person may have edited, which must have exactly the right types."""

    largest = LARGEST

    def read(self, shape: Shape, value: object) -> Any:
        """Return the value in this shape, or raise a `Mistake`."""
        return getattr(self, shape.method)(shape, value)

    def at(self, key: object, shape: Shape, value: object) -> Any:
        """Read a value that lies under this key or index."""
        try:
            return getattr(self, shape.method)(shape, value)
        except Mistake as mistake:
            raise mistake.within(key) from None

    def any(self, shape: Shape, value: object) -> object:
        return value

    def text(self, shape: Shape, value: object) -> str:
        if not isinstance(value, str):
            raise must_be("text in quotes", value)
        return self.safe(value)

    def safe(self, text: str) -> str:
        if len(text) > limits.LINE:
            raise Mistake(f"{{}} is over the limit of {limits.LINE:,} characters.", OverLimit)
        if found := CONTROL.search(text):
            code = f"the control character U+{ord(found[0]):04X}"
            raise Mistake(f"{{}} cannot hold {'a line break' if found[0] == chr(10) else code}.")
        return text

    def flag(self, shape: Shape, value: object) -> bool:
        if not isinstance(value, bool):
            raise must_be("true or false", value)
        return value

    def integer(self, shape: Shape, value: object) -> float:
        if type(value) is not int:
            raise must_be("a whole number", value)
        return self.number(shape, value)

    def number(self, shape: Shape, value: Any) -> float:
        """A whole number stays one, so that it is written back as it was."""
        if type(value) is not int and not (type(value) is float and math.isfinite(value)):
            raise must_be("a number", value)
        if abs(value) > self.largest:
            raise Mistake("{} is far too large a number.", OverLimit)
        return value

    def word(self, shape: Shape, value: object) -> object:
        if value not in shape.of:
            raise must_be(_one_of(shape.of), value)
        return value

    def optional(self, shape: Shape, value: object) -> Any:
        return None if value is None else self.read(shape.of, value)

    def either(self, shape: Shape, value: object) -> Any:
        """Try each member of a union. What is wrong is said of the last."""
        for member in shape.of[:-1]:
            try:
                return self.read(member, value)
            except Mistake as mistake:
                if mistake.kind is OverLimit:
                    raise
        return self.read(shape.of[-1], value)

    def items(self, shape: Shape, value: object) -> Any:
        item, collection = shape.of
        if not isinstance(value, list | tuple):
            raise must_be("a list in [brackets]", value)
        return collection([self.at(index, item, one) for index, one in enumerate(value)])

    def row(self, shape: Shape, value: object) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) != len(shape.of):
            raise must_be(f"a list of {len(shape.of)} in [brackets]", value)
        return tuple([self.at(index, one, value[index]) for index, one in enumerate(shape.of)])

    def table(self, shape: Shape, value: object) -> dict[Any, Any]:
        keys, values = shape.of
        # The keys of TOML and JSON are always text.
        as_key: Callable[[str], object] = _integer_in if keys.method == "integer" else str
        return {
            self.at(key, keys, as_key(key)): self.at(key, values, item)
            for key, item in as_table(value).items()
        }

    def by_kind(self, shape: Shape, value: object) -> Any:
        if "kind" not in (table := as_table(value)):
            raise Mistake(f"{{}} is missing: it must be {_one_of(shape.of)}.", key="kind")
        kind = self.at("kind", Shape("word", tuple(shape.of)), table["kind"])
        return self.read(shape.of[kind], table)

    def record(self, shape: Shape, value: object) -> Any:
        return (get_origin(shape.of) or shape.of)(**self.fields(shape.of, as_table(value)))

    def fields(self, record: Any, table: dict[str, Any]) -> dict[str, Any]:
        shapes = fields_of(record)
        # A misspelt key also counts as a missing one, and the misspelling is the better clue.
        for key in table:
            if key not in shapes:
                raise Mistake(f"no key is called {{}}.{suggest(key, shapes)}", Unknown, key)
        for key in required_of(record):
            if key not in table:
                raise Mistake("{} is missing.", key=key)
        return {key: self.at(key, shapes[key], item) for key, item in table.items()}


class _OwnReader(Reader):
    """Reads what the app wrote itself, which no limit on typed input may lock away."""

    largest = 2**63 - 1

    def safe(self, text: str) -> str:
        return printable(text)


def as_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise must_be("a table", value)
    return value


def _integer_in(text: str) -> int | str:
    """Return the whole number that the text spells, or else the text."""
    try:
        return int(text)
    except ValueError:
        return text


def validated(of_type: Any, data: object, where: str, *, ours: bool = False) -> Any:
    """Return the data as this type, or refuse it, naming `where` and the field.

    Pass `ours` for what the app wrote itself: its text is made safe instead of being refused.
    """
    try:
        return (_OwnReader() if ours else Reader()).read(shape_of(of_type), data)
    except Mistake as mistake:
        raise mistake.kind(printable(f"{where}: {mistake}")) from None
