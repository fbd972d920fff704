"""Regular expressions that are compiled when first used. The first frame needs hardly any."""

import re
from typing import TYPE_CHECKING

__all__ = ["pattern"]

if TYPE_CHECKING:
    from re import compile as pattern
else:

    class pattern:
        def __init__(self, text, flags=0):
            self._given = text, flags

        def __getattr__(self, name):
            value = vars(self)[name] = getattr(re.compile(*self._given), name)
            return value
