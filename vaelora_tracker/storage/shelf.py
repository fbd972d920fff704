"""The user's saves by name, and which was the last."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from vaelora_tracker.core.text import suggest
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage import folders, snapshot
from vaelora_tracker.storage.files import write_atomically
from vaelora_tracker.storage.names import file_name as file_name
from vaelora_tracker.storage.save import Save


class Listing(NamedTuple):
    name: str
    path: Path
    modified: float
    summary: str
    """Its system and where it stands, or what is wrong with it."""


def path_for(name: str) -> Path:
    return folders.saves() / f"{name}.toml"


def find(name: str) -> Path:
    """A save by its name, or by the path of its file."""
    for path in (path_for(name), Path(name)):
        if path.is_file():
            return path
    raise Refusal(f"No save is called `{name}`.{suggest(name, (s.name for s in listing()))}")


def listing() -> list[Listing]:
    """Newest first."""
    found = []
    for path in folders.saves().glob("*.toml"):
        try:
            header, fight = snapshot.read(path)
            summary = f"{header.ruleset}, round {fight.round}"
        except Refusal as refusal:
            summary = str(refusal)
        found.append(Listing(path.stem, path, path.stat().st_mtime, summary))
    return sorted(found, key=lambda entry: -entry.modified)


def new(name: str, ruleset: str) -> Save:
    return Save.create(path_for(name), ruleset)


def demo(ruleset: str) -> Save:
    """A fresh copy of a shipped encounter."""
    _, fight = snapshot.read(folders.shipped("saves") / f"{ruleset}.toml")
    names = (fight.title if n == 1 else f"{fight.title} {n}" for n in count(1))
    name = next(name for name in names if not path_for(name).exists())
    return Save.create(path_for(name), ruleset, fight=replace(fight, title=name))


def last() -> Path | None:
    try:
        path = Path((folders.data() / "last-save").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    return path if path.is_file() else None


def remember(path: Path) -> None:
    write_atomically(folders.data() / "last-save", str(path.absolute()))
