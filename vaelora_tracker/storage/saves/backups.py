"""Keeps earlier versions of a save in a folder beside it."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Literal

from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.disk.files import replace_file
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.saves.refusals import Backup

Kind = Literal["auto", "edited", "upgraded", "outside", "unsaved", "replaced", "journal", "earlier"]
KEPT = 8
"""Of each kind, so that routine backups never push out a hand-edited file."""

_NAME = re.compile(r"([0-9]{4,12})-([a-z]+)\.bak")
_WHY = {
    "edited": "edited by hand",
    "upgraded": "before an upgrade",
    "outside": "another program's version",
    "unsaved": "given up by `save reload`",
    "replaced": "replaced by a backup or a rescue copy",
}


def folder_of(save: Path) -> Path:
    return save.with_name(f"{save.name}.backups")


def _kept(save: Path) -> list[tuple[int, str, Path]]:
    """Return the backups, newest first.

    They are numbered, because clocks and dates go backwards.
    """
    try:
        found = [(_NAME.fullmatch(path.name), path) for path in folder_of(save).iterdir()]
    except OSError:
        return []
    return sorted(((int(name[1]), name[2], path) for name, path in found if name), reverse=True)


def _next_path(save: Path, kind: str) -> Path:
    folder_of(save).mkdir(exist_ok=True)
    newest = max((number for number, _, _ in _kept(save)), default=0)
    return folder_of(save) / f"{newest + 1:04}-{kind}.bak"


def keep(save: Path, content: bytes, kind: Kind) -> Path:
    """Write a backup, and return its path. Raises OSError unless it is safely on disk."""
    path = _next_path(save, kind)
    if kind == "auto":
        # Not worth a wait for the disk: one that is torn is never offered.
        path.write_bytes(content)
    else:
        replace_file(path, content)
    for old in [old for _, its_kind, old in _kept(save) if its_kind == kind][KEPT:]:
        with suppress(OSError):
            old.unlink()
    return path


def move_in(save: Path, file: Path, kind: Kind) -> Path:
    return file.rename(_next_path(save, kind))


def copy_all(save: Path, heir: Path) -> None:
    """Give another save copies of this one's backups, as its newest."""
    for _, kind, path in reversed(_kept(save)):
        shutil.copy2(path, _next_path(heir, kind))


def remove_all(save: Path) -> None:
    for _, _, path in _kept(save):
        path.unlink()
    with suppress(OSError):
        folder_of(save).rmdir()


def retire(save: Path) -> None:
    """Mark the backups of a deleted save, so that a new one of its name is not offered them."""
    for number, kind, path in _kept(save):
        if kind not in ("earlier", "journal"):
            path.rename(path.with_name(f"{number:04}-earlier.bak"))


def readable(save: Path) -> list[Backup]:
    """Return the backups that can be restored, newest first."""
    found = []
    for _, kind, path in _kept(save):
        if kind == "auto" or kind in _WHY:
            with suppress(Refusal, OSError):
                content = snapshot.parse(snapshot.content_of(path), path)
                if not (kind == "auto" and content.is_edited):
                    summary = snapshot.summary(content.header, content.fight)
                    why = f" ({_WHY[kind]})" if kind in _WHY else ""
                    found.append(Backup(path, path.stat().st_mtime, summary + why))
    return found
