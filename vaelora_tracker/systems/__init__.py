"""The game systems. Each is a package with a `SYSTEM`, imported only when it is needed."""

from importlib import import_module

from vaelora_tracker.commands.step import System
from vaelora_tracker.core.text import suggest
from vaelora_tracker.errors import Refusal

NAMES = ("vaelora", "five-actions", "garou", "vala")
DEFAULT = NAMES[0]


def load(name: str) -> System:
    if name not in NAMES:
        raise Refusal(f"No ruleset is called `{name[:60]}`.{suggest(name, NAMES)}")
    system: System = import_module(f"{__name__}.{name.replace('-', '_')}").SYSTEM
    return system
