"""Lets only one process write a save. The system drops the lock when that process dies."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from vaelora_tracker.storage.saves.refusals import InUse

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Lock:
    def __init__(self, save: Path) -> None:
        self._save = save
        self._path = save.with_name(f".{save.name}.lock")
        self._held: BaseFileLock | None = None

    def take(self) -> None:
        """Take the lock, or raise InUse. Call it before each write too: its file may have gone."""
        if self._held and self._path.exists():
            return
        self.release()
        # Imported here, since a read-only view needs no lock and should not wait for one.
        from filelock import FileLock, Timeout

        lock = FileLock(self._path, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InUse(f"{self._save} is open in another copy of the tracker.") from None
        except (OSError, NotImplementedError):
            # A read-only folder, or a drive without locks. Play goes on: a write still notices
            # when someone else has changed the file.
            return
        self._held = lock

    def discard(self) -> None:
        """Remove the file, once its save has gone."""
        self.release()
        with suppress(OSError):
            self._path.unlink()

    def release(self) -> None:
        if self._held:
            with suppress(OSError):
                self._held.release()
            self._held = None
