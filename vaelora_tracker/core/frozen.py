"""Changing a frozen dataclass, which is most of what the rules do, and keeping what it derives."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

__all__ = ["cached_property", "derived_from", "replace", "transient"]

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
        new = _blank(type(old))
        state = old.__dict__ | changes
        for name in _outdated(type(old), *changes):
            state.pop(name, None)
        _set(new, "__dict__", state)
        return new


_blank, _set = object.__new__, object.__setattr__


def derived_from(*fields: str) -> Callable[[Callable[[Any], T]], "cached_property[T]"]:
    """A `cached_property` that reads only these fields, and so outlasts a change to any other."""

    def declare(derive: Callable[[Any], T]) -> "cached_property[T]":
        cached = cached_property(derive)
        vars(cached)["reads"] = frozenset(fields)
        return cached

    return declare


@functools.cache
def _outdated(kind: Any, *changed: str) -> tuple[str, ...]:
    """The cached properties that may no longer hold once these fields have changed."""
    for name in set(changed) - kind.__dataclass_fields__.keys():
        raise TypeError(f"{kind.__name__} has no field {name!r}")
    telling = kind.__dataclass_fields__.keys() - getattr(kind, "TALLIES", ())
    return tuple(
        name
        for name in dir(kind)
        if isinstance(cached := getattr(kind, name, None), functools.cached_property)
        and not vars(cached).get("reads", telling).isdisjoint(changed)
    )


@dataclass_transform(kw_only_default=True, frozen_default=True)
def transient(kind: type[T]) -> type[T]:
    """A dataclass that is made at every roll. Only mypy keeps it frozen, so it is made quickly."""
    return dataclass(kw_only=True, unsafe_hash=True)(kind)
