"""The game systems. Each is a package with a `SYSTEM`, found by its folder and loaded on demand."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vaelora_tracker.language.step import System

DEFAULT = "vaelora"
_RENAMED = {"fifth_edition": "5e"}
"""A package's name cannot begin with a digit."""
PACKAGES = {
    _RENAMED.get(found.name, found.name.replace("_", "-")): f"{__name__}.{found.name}"
    for found in iter_modules(__path__)
    if found.ispkg
}
"""Each system's package, by the name that `--ruleset` takes."""
NAMES = (DEFAULT, *(name for name in sorted(PACKAGES) if name != DEFAULT))


@cache
def load(name: str) -> "System":
    # The command line lists the systems, and `vaelora roll` must not wait for the rules to load.
    from vaelora_tracker.engine.text import suggest
    from vaelora_tracker.errors import Unknown
    from vaelora_tracker.powers.install import with_powers

    if name not in NAMES:
        raise Unknown(f"No ruleset is called `{name[:60]}`.{suggest(name, NAMES)}")
    return with_powers(import_module(PACKAGES[name]).SYSTEM)
