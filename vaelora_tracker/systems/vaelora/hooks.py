"""Hooks let a trait take part in the rules without the rules naming it.

A rule makes a hook, which is a small mutable record such as `Hit`, and calls `run_traits` on it.
Each trait that content cannot say is one function, which changes the hooks that it is declared for.
"""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

H = TypeVar("H")
Trait = Callable[[Any, str], None]
"""A trait's function. It gets the hook, and its own name for the log."""

_TRAITS: dict[type, dict[str, Trait]] = {}


def trait(name: str, *hooks: type) -> Callable[[Trait], Trait]:
    """Declare a trait's function for these hooks. Traits run in the order of their declaration."""

    def declare(function: Trait) -> Trait:
        for hook in hooks:
            _TRAITS.setdefault(hook, {})[name] = function
        return function

    return declare


def has_function(name: str) -> bool:
    return any(name in traits for traits in _TRAITS.values())


def run_traits(hook: H, names: Collection[str]) -> H:
    """Let the traits of these names change the hook, and return it."""
    for name, function in _TRAITS[type(hook)].items() if names else ():
        if name in names:
            function(hook, name)
    return hook
