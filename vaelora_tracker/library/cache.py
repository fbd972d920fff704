"""A large imported bestiary as JSON beside its TOML, which is many times slower to read.

The copy counts only while the TOML still bears the seal that it was made from, so it can be
deleted, damaged or left behind without harm.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from vaelora_tracker import __version__
from vaelora_tracker.engine.library import Creature, Entry
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.user_files import is_sealed, sealed
from vaelora_tracker.library.writing import entry_table
from vaelora_tracker.storage.disk.files import read_text, write_atomically
from vaelora_tracker.storage.disk.records import plain

_WORTH_IT = 20_000


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.json")


def _key(text: str) -> str:
    return __version__ + text.partition("\n")[0]


def write(path: Path, text: str, entries: Iterable[tuple[str, Entry]]) -> None:
    with suppress(OSError):
        if len(text) < _WORTH_IT:
            _beside(path).unlink(missing_ok=True)
            return
        creatures, tables = [], dict[str, list[Any]]()
        for kind, entry in entries:
            if isinstance(entry, Creature):
                creatures.append(plain(entry))
            else:
                tables.setdefault(kind, []).append(entry_table(entry))
        write_atomically(_beside(path), sealed(json.dumps([_key(text), creatures, tables])))


def read(path: Path, text: str) -> tuple[list[Creature], dict[str, Any]] | None:
    """The creatures, ready made, and the tables of the other kinds."""
    with suppress(Refusal):
        if len(text) >= _WORTH_IT and is_sealed(copy := read_text(_beside(path), "utf-8")):
            key, creatures, tables = json.loads(copy.partition("\n")[2])
            if key == _key(text):
                return [Creature(**creature) for creature in creatures], tables
    return None
