"""The pydantic models that check content, one made from each kind's record.

The rules keep their entries as plain records, so a new kind or field gets its model unasked.
A field's `Meta` may give its range and its description.
"""

from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_expr, plain_minus
from vaelora_tracker.engine.library import Creature, Entry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_name, fold, matches, read_list
from vaelora_tracker.language.shared.groups import Member
from vaelora_tracker.library.layout import SHEET, as_list, as_typed, flat, sheet_from
from vaelora_tracker.storage.disk.faults import as_value_error, refusal_for


def _typed(value: object) -> str:
    return as_value_error(as_typed)(value)


Text = Annotated[str, BeforeValidator(_typed)]
Typed = Annotated[str, BeforeValidator(_typed, json_schema_input_type=str | int | bool | list[str])]
"""What would follow `key=` at the prompt."""


class Model(BaseModel):
    """One TOML table. Its keys may be in any letter case."""

    model_config = ConfigDict(extra="forbid", protected_namespaces=())
    ruleset_: ClassVar[Ruleset[Any]]
    record_: ClassVar[type]

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, table: object) -> object:
        if not isinstance(table, dict):
            return table
        known = {fold(key): key for key in cls.model_fields}
        own = {known[fold(key)]: value for key, value in table.items() if fold(key) in known}
        rest = {key: value for key, value in table.items() if fold(key) not in known}
        if len(own) + len(rest) < len(table):
            raise ValueError("A key is given twice, in different letter case.")
        if issubclass(cls, SheetModel):
            rest = as_value_error(sheet_from)(cls.ruleset_, cls.record_, rest)
        return own | rest

    @field_validator("name", "called", check_fields=False)
    @classmethod
    def _is_a_name(cls, name: str, info: Any) -> str:
        is_given = name or info.field_name == "name"
        return as_value_error(check_name)(name) if is_given else name

    def value(self) -> Any:
        """Return the frozen record that the rules use."""
        given = self.model_fields_set & type(self).model_fields.keys()
        values = {key: _value(getattr(self, key)) for key in given}
        return self.record_(**values, **({SHEET: self.model_extra} if self.model_extra else {}))


class SheetModel(Model):
    """A table whose other keys are a sheet. They stay in their order, which can matter."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Typed] = Field(init=False)


def _value(item: object) -> object:
    if isinstance(item, Model):
        return item.value()
    return tuple(map(_value, item)) if isinstance(item, tuple) else item


@cache
def model_of(ruleset: Ruleset[Any], of_type: Any) -> type[Model]:
    hints = get_type_hints(of_type, include_extras=True)
    definitions: dict[str, Any] = {}
    for field in msgspec.structs.fields(of_type):
        if field.name != SHEET:
            hint = hints[field.name]
            hint, meta = get_args(hint) if get_origin(hint) is Annotated else (hint, msgspec.Meta())
            about: dict[str, Any] = {"description": meta.description}
            if field.default_factory is not msgspec.NODEFAULT:
                about["default_factory"] = field.default_factory
            elif field.default is not msgspec.NODEFAULT:
                about["default"] = field.default
            annotation = _annotation(ruleset, hint, meta)
            definitions[field.name] = annotation, Field(**about)
    base = SheetModel if SHEET in hints else Model
    model = create_model(of_type.__name__, __base__=base, **definitions)
    model.ruleset_, model.record_ = ruleset, of_type
    return model


def _annotation(ruleset: Ruleset[Any], hint: Any, about: msgspec.Meta) -> Any:
    """Return the type, made to take a value as people write it, such as `"3"` or `yes`."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        # TOML has no null, so None is only ever the default.
        (only,) = (one for one in inner if one is not NoneType)
        return _annotation(ruleset, only, about)
    if origin is Literal:
        return Annotated[hint, BeforeValidator(_nearest(inner))]
    if origin is tuple:
        item = _annotation(ruleset, Member if inner[0] is Creature else inner[0], about)
        items: Any = tuple[item, ...]  # type: ignore[valid-type]
        if _is_record(inner[0]):
            return Annotated[items, BeforeValidator(as_list)]
        return Annotated[items, BeforeValidator(_items, json_schema_input_type=items | str)]
    if origin in (Mapping, dict):
        value = Typed if inner[1] is str else _annotation(ruleset, inner[1], about)
        table: Any = dict[Text, value]  # type: ignore[valid-type]
        dotted: Any = dict[Text, value | table]  # type: ignore[valid-type]
        return Annotated[table, BeforeValidator(_undotted, json_schema_input_type=dotted)]
    if _is_record(hint):
        model: Any = model_of(ruleset, cast(Any, hint))
        if isinstance(hint, type) and issubclass(hint, Entry):
            return Annotated[model, BeforeValidator(_named, json_schema_input_type=model | str)]
        return model
    if hint in (int, float):
        low, high = (
            -limits.NUMBER if about.ge is None else about.ge,
            limits.NUMBER if about.le is None else about.le,
        )
        return Annotated[hint, Field(ge=low, le=high), BeforeValidator(_number)]
    if hint is str:
        return Annotated[Typed, AfterValidator(_dice)] if about.extra else Text
    return Annotated[hint, BeforeValidator(_typed)]


def _is_record(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, msgspec.Struct)


def _nearest(words: tuple[str, ...]) -> Callable[[object], str]:
    def spell(value: object) -> str:
        found = matches(text := _typed(value), words)
        return found[0] if len(found) == 1 else text

    return spell


def _items(value: object) -> object:
    return value if isinstance(value, list) else read_list(_typed(value))


def _undotted(value: object) -> object:
    return dict(flat(value)) if isinstance(value, dict) else value


def _named(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


def _number(value: object) -> str:
    text = plain_minus(_typed(value))
    return text[:1] + text[1:].lstrip() if text.startswith(("+", "-")) else text


def _dice(text: str) -> str:
    if text:
        as_value_error(parse_expr)(text)
    return text


def validated(ruleset: Ruleset[Any], of_type: Any, table: object) -> Any:
    """Return the entry, or refuse it, naming the key at fault."""
    model = model_of(ruleset, of_type)
    try:
        return model.model_validate(table).value()
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
        # A misspelt key also counts as a missing one, and the misspelling is the better clue.
        error = next((error for error in errors if error["type"] == "extra_forbidden"), errors[0])
        raise refusal_for(error, _keys_beside(of_type, error["loc"])) from None


def _keys_beside(of_type: Any, place: tuple[int | str, ...]) -> list[str]:
    for step in place[:-1]:
        if _is_record(of_type):
            of_type = get_type_hints(of_type).get(str(step))
        elif inner := get_args(of_type):
            of_type = inner[0]
    return list(getattr(of_type, "__struct_fields__", ()))
