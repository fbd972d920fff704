"""Writes rescue copies, which hold the play that could not be written to its own save.

Each save that needs one has a folder under `rescue`, with a file that names the save and a numbered
copy for each sitting that ended unsaved. A copy is a whole save with its journal.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.disk.files import read_bytes, replace_file
from vaelora_tracker.storage.saves.lock import Lock
from vaelora_tracker.storage.saves.refusals import InUse
from vaelora_tracker.storage.saves.save_file import journal_of
from vaelora_tracker.storage.settings import folders

_ORIGIN = "origin"


def _key(save: Path) -> str:
    return f"{zlib.crc32(os.fsencode(os.path.realpath(save))):08x}"


def _folder_of(save: Path) -> Path:
    return folders.data() / "rescue" / _key(save)


def unsaved_flag(save: Path) -> Path:
    """Return the path of a file that exists while the save is behind the GM's screen.

    The file is empty, so that a full disk takes it too.
    """
    return folders.data() / f".{_key(save)}.unsaved"


def _copies(folder: Path) -> list[Path]:
    """Return the copies in a save's rescue folder, newest first."""
    with suppress(OSError):
        copies = (path for path in folder.glob("*.toml") if path.stem.isdecimal())
        return sorted(copies, key=lambda path: int(path.stem), reverse=True)
    return []


def _is_left(copy: Path) -> bool:
    """Return whether the sitting that wrote the copy is over."""
    lock = Lock(copy)
    try:
        lock.take()
    except InUse:
        return False
    lock.release()
    return True


def waiting(save: Path) -> Path | None:
    """Return the newest copy that an earlier sitting left of this save."""
    return next(filter(_is_left, _copies(_folder_of(save))), None)


def orphans() -> list[tuple[Path, Path]]:
    """Return each copy whose save has gone, with where that save was."""
    found = []
    notes = []
    with suppress(OSError):
        notes = sorted(folders.data().glob(f"rescue/*/{_ORIGIN}"))
    for note in notes:
        with suppress(Refusal, ValueError):
            save = Path(os.fsdecode(read_bytes(note)))
            if not os.path.lexists(save):
                found += [(copy, save) for copy in _copies(note.parent)[::-1] if _is_left(copy)]
    return found


def remove(copy: Path) -> None:
    """Delete a copy that is no longer needed, and its folder with the last one."""
    with suppress(OSError):
        copy.unlink(missing_ok=True)
        journal_of(copy).unlink(missing_ok=True)
        Lock(copy).discard()
        if not _copies(copy.parent):
            (copy.parent / _ORIGIN).unlink(missing_ok=True)
            copy.parent.rmdir()


class Rescue:
    """The rescue copy of one sitting. It exists only while the save itself cannot be written."""

    def __init__(self, save: Path) -> None:
        self.copy: Path | None = None
        """Where the latest play is, if it could be written."""
        self._save = save
        self._flag = unsaved_flag(save)
        self._claim: tuple[Path, Lock] | None = None
        self._content = b""

    def is_behind(self, content: bytes) -> bool:
        return content != self._content

    def raise_flag(self) -> None:
        with suppress(OSError):
            self._flag.parent.mkdir(exist_ok=True)
            self._flag.touch()

    def write(self, content: bytes, history: bytes) -> None:
        """Bring the copy up to date. If that fails too, `copy` is None."""
        self.copy = None
        with suppress(OSError, InUse):
            folder = _folder_of(self._save)
            folder.mkdir(parents=True, exist_ok=True)
            if self._claim is None:
                number = max((int(copy.stem) for copy in _copies(folder)), default=0) + 1
                self._claim = folder / f"{number}.toml", Lock(folder / f"{number}.toml")
            path, lock = self._claim
            lock.take()
            if not (folder / _ORIGIN).exists():
                replace_file(folder / _ORIGIN, os.fsencode(self._save))
            replace_file(journal_of(path), history)
            replace_file(path, content)
            self.copy, self._content = path, content

    def clear(self) -> None:
        """Remove the copy and the flag, since all is safe elsewhere."""
        with suppress(OSError):
            self._flag.unlink(missing_ok=True)
        if self._claim:
            self.close()
            remove(self._claim[0])
        self.copy, self._claim, self._content = None, None, b""

    def close(self) -> None:
        """Leave the copy, to be offered when the save is next opened."""
        if self._claim:
            self._claim[1].release()
