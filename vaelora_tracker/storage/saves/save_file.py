"""Writes the snapshot's file, but only while it is still the version that we know."""

import errno
import os
from contextlib import suppress
from pathlib import Path

from vaelora_tracker.errors import Illegal, Malformed, Refusal, Unavailable
from vaelora_tracker.storage.disk.files import reason, replace_file
from vaelora_tracker.storage.saves import backups, snapshot
from vaelora_tracker.storage.saves.journal_file import JournalFile
from vaelora_tracker.storage.saves.lock import Lock
from vaelora_tracker.storage.saves.refusals import InUse, TooNew, Unreadable
from vaelora_tracker.storage.saves.snapshot import Snapshot

BACKUP_EVERY = 20
_SIDE_FILES = (".journal", ".backups", ".lock")


class NotSaved(Exception):
    """Its message says why, briefly enough for the header."""


def journal_of(save: Path) -> Path:
    return save.with_name(f"{save.name}.journal")


class SaveFile:
    def __init__(self, path: Path) -> None:
        self.named = path
        try:
            # A link and its target are one save, with one lock and one journal.
            self.path = Path(os.path.realpath(path))
            self.journal = journal_of(self.path)
        except (OSError, ValueError):
            raise Malformed(f"`{path}` cannot be the name of a file.") from None
        self.lock = Lock(self.path)
        self._known: bytes | None = None
        self._backup_kind: backups.Kind | None = None
        self._writes = 0
        self._is_backed_up = True

    def claim(self) -> None:
        """Take a name that no file has, for a new save."""
        if self.path.suffix.lower() in _SIDE_FILES:
            raise Malformed(f"A save cannot end in {self.path.suffix}: the files beside one do.")
        self._refuse_existing()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.lock.take()
            self._refuse_existing()
            backups.retire(self.path)
            if os.path.lexists(self.journal):
                self.set_aside(self.journal)
        except OSError as error:
            raise Unavailable(f"{self.named} cannot be written: {reason(error)}.") from None

    def _refuse_existing(self) -> None:
        if os.path.lexists(self.path):
            raise Illegal(f"{self.named} exists already.")

    def read(self) -> tuple[bytes, Snapshot]:
        try:
            content = snapshot.content_of(self.named)
            return content, snapshot.parse(content, self.named)
        except TooNew:
            raise
        except Refusal as refusal:
            raise Unreadable(str(refusal), backups.readable(self.path)) from None

    def accept(self, content: bytes, backup_kind: backups.Kind | None) -> None:
        """Note this version as seen, so that it may be written over, after any backup."""
        self._known, self._backup_kind = content, backup_kind

    def outside_version(self) -> bytes | None:
        """Return what the file holds, if that is news. Its date and size would not always tell."""
        if not os.path.lexists(self.path):
            return None
        content = snapshot.content_of(self.path)
        return None if content == self._known else content

    def _check_unchanged(self) -> None:
        if self.outside_version() is not None:
            raise NotSaved("another program changed the file; type `save`")

    def set_aside(self, journal: Path) -> Path:
        return backups.move_in(self.path, journal, "journal")

    def write(self, content: bytes | None, journal: JournalFile | None) -> None:
        """Write the journal and then the snapshot.

        Without content, only see that all is in place.
        """
        try:
            # It is not made again unasked: it may be where a drive is to come back.
            if not self.path.parent.is_dir():
                raise NotSaved("its folder has gone")
            self.lock.take()
            self._check_unchanged()
            if content is not None and self.path.exists() and not os.access(self.path, os.W_OK):
                raise PermissionError(errno.EACCES, "the file is read-only")
            if content is not None and self._backup_kind and self._known:
                backups.keep(self.path, self._known, self._backup_kind)
                self._backup_kind = None
            is_journalled = journal.write(self.set_aside) if journal else False
            if content is not None:
                # If a power cut takes back the rename, the step is in the journal for `redo`.
                check = self._check_unchanged
                replace_file(self.path, content, last_check=check, syncs_folder=not is_journalled)
                self._written(content)
        except InUse:
            raise NotSaved("another copy of the tracker has opened it") from None
        except (OSError, Refusal) as error:
            raise NotSaved(reason(error) if isinstance(error, OSError) else str(error)) from None

    def _written(self, content: bytes) -> None:
        self._known, self._is_backed_up = content, False
        if self._writes % BACKUP_EVERY == 0:
            self._back_up()
        self._writes += 1

    def _back_up(self) -> None:
        if self._known and not self._is_backed_up:
            with suppress(OSError):
                backups.keep(self.path, self._known, "auto")
                self._is_backed_up = True

    def close(self) -> None:
        # The last state too, for when the hand edit that follows goes wrong.
        self._back_up()
        self.lock.release()
