"""Changing a frozen dataclass, which is most of what the rules do."""

from typing import TYPE_CHECKING

__all__ = ["cached_property", "replace"]

if TYPE_CHECKING:
    # mypy checks the field names and types of this one alone.
    from dataclasses import replace
    from functools import cached_property
else:

    class cached_property:
        """As in functools, without the lock that Python 3.11 takes for every first read."""

        def __init__(self, derive):
            self.derive, self.name = derive, derive.__name__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.name] = self.derive(instance)
            return value

    def replace(old, /, **changes):
        """As `dataclasses.replace`, but many times quicker: it does not call `__init__`."""
        fields, state = old.__dataclass_fields__, old.__dict__ | changes
        if len(state) > len(fields):
            # What a `cached_property` has stored may no longer hold.
            for name in state.keys() - fields.keys():
                if name in changes:
                    raise TypeError(f"{type(old).__name__} has no field {name!r}")
                del state[name]
        new = object.__new__(type(old))
        object.__setattr__(new, "__dict__", state)
        return new
