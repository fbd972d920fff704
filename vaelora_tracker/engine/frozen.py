"""Frozen records: declaring one, changing it, and keeping what it derives."""

import dataclasses
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar, dataclass_transform

__all__ = ["cached_property", "record", "replace", "scratch"]

T = TypeVar("T")

if TYPE_CHECKING:
    # mypy checks the field names and types of this one alone.
    from dataclasses import replace
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        """As in functools, without the lock that Python 3.11 takes for every first read.

        A changed copy keeps the value if only the `TALLIES` of its class have changed.
        """

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value

    def replace(old, /, **changes):
        """As `dataclasses.replace`, but many times quicker: it does not call `__init__`."""
        new = _blank(kind := type(old))
        _set(new, "__dict__", {**old.__dict__, **changes})
        if not _UNREAD[kind].issuperset(changes):
            for name in _outdated(kind, *changes):
                new.__dict__.pop(name, None)
        return new


_blank, _set = object.__new__, object.__setattr__


def replace_keeping(old: T, changes: dict[str, Any]) -> T:
    """For a caller who knows which cached properties change, and gives those with the fields."""
    new = _blank(type(old))
    new.__dict__ = {**old.__dict__, **changes}
    return new


def _cached(derive: Callable[[Any], T], **fields: tuple[str, ...]) -> "cached_property[T]":
    """With the fields that it `reads`, or that it `ignores`, for `_outdated`."""
    cached = cached_property(derive)
    vars(cached).update({how: frozenset(names) for how, names in fields.items()})
    return cached


def derived_from(*fields: str) -> Callable[[Callable[[Any], T]], "cached_property[T]"]:
    """A `cached_property` that reads only these fields, and so outlasts a change to any other."""
    return lambda derive: _cached(derive, reads=fields)


def outlasting(*fields: str) -> Callable[[Callable[[Any], T]], "cached_property[T]"]:
    """A `cached_property` that reads none of these fields, nor a tally."""
    return lambda derive: _cached(derive, ignores=fields)


class Build(Generic[T]):
    """A sheet without the state of the fight: a key for what follows from that much alone."""

    def __init__(self, who: T) -> None:
        self.who = who


def build_of(*state: str) -> "cached_property[Build[Any]]":
    """The same `Build` for as long as only these fields change. In it, they have their defaults."""

    def derive(whole: Any) -> Build[Any]:
        kind: Any = type(whole)
        kept = _field_names(kind).difference(state)
        return Build(kind(**{name: getattr(whole, name) for name in kept}))

    return _cached(derive, ignores=state)


@functools.cache
def _field_names(kind: Any) -> frozenset[str]:
    return frozenset(one.name for one in dataclasses.fields(kind))


@functools.cache
def _cached_properties(kind: Any) -> dict[str, frozenset[str]]:
    """The fields that each reads."""

    def reads(cached: object) -> Any:
        ignored = (*vars(cached).get("ignores", ()), *getattr(kind, "TALLIES", ()))
        return vars(cached).get("reads", _field_names(kind).difference(ignored))

    return {
        name: reads(cached)
        for name in dir(kind)
        if isinstance(cached := getattr(kind, name, None), functools.cached_property)
    }


class _Unread(dict[Any, frozenset[str]]):
    """For each kind of record, the fields that no cached property reads."""

    def __missing__(self, kind: Any) -> frozenset[str]:
        self[kind] = _field_names(kind).difference(*_cached_properties(kind).values())
        return self[kind]


_UNREAD = _Unread()


@functools.cache
def _outdated(kind: Any, *changed: str) -> tuple[str, ...]:
    """The cached properties that may no longer hold once these fields have changed."""
    for name in set(changed) - _field_names(kind):
        raise TypeError(f"{kind.__name__} has no field {name!r}")
    cached = _cached_properties(kind)
    return tuple(name for name in cached if not cached[name].isdisjoint(changed))


def derive_all(value: Any) -> None:
    """Work out its cached properties now, so that its copies need not each do so."""
    kind: Any = type(value)
    for name in _cached_properties(kind):
        getattr(value, name)


@dataclass_transform(
    kw_only_default=True, frozen_default=True, field_specifiers=(dataclasses.field,)
)
def record(kind: type[T]) -> type[T]:
    """As `dataclass(frozen=True, kw_only=True)`, but quicker to declare and to make.

    mypy alone keeps it frozen. Each method is compiled when it is first called: compiling them all
    would be a quarter of what we add to the app's start.
    """
    dataclasses.dataclass(kind, kw_only=True, init=False, eq=False, repr=False, match_args=False)
    for name in _METHODS:
        setattr(kind, name, _compiled_when_called(kind, name))
    return kind


@dataclass_transform(field_specifiers=(dataclasses.field,))
def scratch(kind: type[T]) -> type[T]:
    """A dataclass that is changed in place while a command runs, and is never compared."""
    dataclasses.dataclass(kind, init=False, eq=False, repr=False, match_args=False)
    kind.__init__ = _compiled_when_called(kind, "__init__")  # type: ignore[method-assign]
    return kind


_METHODS = {"__init__": "init", "__eq__": "eq", "__hash__": "unsafe_hash", "__repr__": "repr"}
_AHEAD: list[tuple[Any, str]] = []


def _compiled_when_called(kind: Any, name: str) -> Callable[..., Any]:
    def first_call(self: Any, /, *values: Any, **named: Any) -> Any:
        return _compile(kind, name)(self, *values, **named)

    if name in ("__init__", "__eq__"):
        _AHEAD.append((kind, name))
    return first_call


@functools.cache
def _compile(kind: Any, name: str) -> Any:
    options = {option: method == name for method, option in _METHODS.items()}
    twin: Any = dataclasses.dataclass(**options)(type(kind.__name__, (kind,), {"__doc__": "."}))
    setattr(kind, name, vars(twin)[name])
    return vars(twin)[name]


def compile_one_ahead() -> bool:
    """For when nobody is waiting. It returns whether there was a method left to compile."""
    return bool(_AHEAD and _compile(*_AHEAD.pop()))
