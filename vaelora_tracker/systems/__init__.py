"""The game systems. Each is a package with a `SYSTEM`, found by its folder and loaded on demand."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vaelora_tracker.language.step import System

DEFAULT = "vaelora"
_FOUND = sorted(found.name.replace("_", "-") for found in iter_modules(__path__) if found.ispkg)
NAMES = (DEFAULT, *(name for name in _FOUND if name != DEFAULT))


@cache
def load(name: str) -> "System":
    # The command line lists the systems, and `vaelora roll` must not wait for the rules to load.
    from vaelora_tracker.engine.text import suggest
    from vaelora_tracker.errors import Unknown
    from vaelora_tracker.powers.engine import with_powers

    if name not in NAMES:
        raise Unknown(f"No ruleset is called `{name[:60]}`.{suggest(name, NAMES)}")
    return with_powers(import_module(f"{__name__}.{name.replace('-', '_')}").SYSTEM)
