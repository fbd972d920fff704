"""How traits take part in the rules without the rules naming them.

A rule makes a moment, which is a small mutable record such as `Hit`, and lets some traits `hear`
it. Each trait in `traits/` is one function, which changes the moments that it listens to.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

M = TypeVar("M")
Trait = Callable[[Any, str], None]
"""Gets the moment, and its own name for the log."""
Names = tuple[str, ...] | frozenset[str]

_LISTENERS: dict[type, dict[str, Trait]] = {}


def trait(name: str, *moments: type) -> Callable[[Trait], Trait]:
    """Traits hear a moment in the order in which they are declared."""

    def declare(function: Trait) -> Trait:
        for moment in moments:
            _LISTENERS.setdefault(moment, {})[name] = function
        return function

    return declare


def is_heard(name: str) -> bool:
    return any(name in listeners for listeners in _LISTENERS.values())


@lru_cache(maxsize=4096)
def _listening(moment: type, names: Names, as_given: bool) -> list[tuple[str, Trait]]:
    listeners = _LISTENERS.get(moment, {})
    order = names if as_given else listeners
    return [(name, listeners[name]) for name in order if name in listeners and name in names]


def hear(moment: M, names: Names, *, as_given: bool = False) -> M:
    """With `as_given`, they hear it in their own order."""
    kind: Any = type(moment)
    for name, listener in _listening(kind, names, as_given):
        listener(moment, name)
    return moment
