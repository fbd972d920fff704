"""Reads the journal's file from its end, appends to it, and puts it back if it goes."""

import os
import stat
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from vaelora_tracker.storage.disk.files import replace_file, sync

_BLOCK = 1 << 16
_END = 64
_LONGEST_LINE = 100_000_000


def _size_of(path: Path) -> int | None:
    """Return the size of a regular file, or None for anything else."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


class JournalFile:
    def __init__(self, path: Path, *, holds: bool, is_foreign: bool = False) -> None:
        """Find the file. With `holds` it is kept open, so that the history outlives its deletion.

        A foreign file is not read, and is set aside before anything is written.
        """
        self.path = path
        self._size = None if is_foreign else _size_of(path)
        """What the file should measure, unless something else has been at it."""
        self._found = self._size or 0
        """How much of it is from earlier sittings."""
        self._held: BinaryIO | None = None
        self._copy: bytes | None = None
        self._added: list[bytes] = []
        self._written = 0
        if holds and self._found:
            with suppress(OSError):
                self._held = path.open("rb")
                weakref.finalize(self, self._held.close)
        self._end = self._read(max(self._found - _END, 0), self._found)
        if self._end and not self._end.endswith(b"\n"):
            # A torn line must not swallow the next one.
            self._added.append(b"\n")

    def _read(self, start: int, end: int) -> bytes:
        if self._copy is not None:
            return self._copy[start:end]
        if self._held:
            with suppress(OSError):
                self._held.seek(start)
                return self._held.read(end - start)
        if _size_of(self.path):
            with suppress(OSError), self.path.open("rb") as file:
                file.seek(start)
                return file.read(end - start)
        return b""

    def earlier_lines(self) -> Iterator[bytes]:
        """Yield the lines that were there at opening, last first, read a block at a time."""
        pieces: list[bytes] = []
        for end in range(self._found, 0, -_BLOCK):
            first, *rest = self._read(max(end - _BLOCK, 0), end).split(b"\n")
            if rest:
                rest[-1] += b"".join(reversed(pieces))
                yield from filter(bytes.strip, reversed(rest))
                pieces = []
            if len(pieces) * _BLOCK < _LONGEST_LINE:
                pieces.append(first)
        yield from filter(bytes.strip, [b"".join(reversed(pieces))])

    def add(self, line: bytes) -> None:
        self._added.append(line + b"\n")

    def whole(self) -> bytes:
        return b"".join((self._read(0, self._found), *self._added))

    def write(self, set_aside: Callable[[Path], object]) -> bool:
        """Bring the file up to date, and say if it gained a step. On OSError the lines are kept."""
        has_news = any(map(bytes.strip, self._added[self._written :]))
        if self._size is not None and self._is_as_we_left_it(self._size):
            self._append(self._size, b"".join(self._added[self._written :]))
        elif self._found or self._added:
            self._rewrite(set_aside)
        self._written = len(self._added)
        return has_news

    def _is_as_we_left_it(self, size: int) -> bool:
        """Return whether the file has our size and our last line, which ends in our mark."""
        if _size_of(self.path) != size:
            return False
        with self.path.open("rb") as file:
            file.seek(size - len(self._end))
            return file.read() == self._end

    def _append(self, size: int, data: bytes) -> None:
        if not data:
            return
        try:
            with self.path.open("ab") as file:
                file.write(data)
                file.flush()
                sync(file.fileno())
        except OSError:
            with suppress(OSError):
                os.truncate(self.path, size)
            raise
        self._size, self._end = size + len(data), data[-_END:]

    def _rewrite(self, set_aside: Callable[[Path], object]) -> None:
        self._copy = self._read(0, self._found)
        self.close()
        data, size = self.whole(), _size_of(self.path)
        is_ours = size is not None and size <= len(data) and data.startswith(self.path.read_bytes())
        if os.path.lexists(self.path) and not is_ours:
            set_aside(self.path)
        replace_file(self.path, data)
        self._size, self._end = len(data), data[-_END:]

    def close(self) -> None:
        if self._held:
            with suppress(OSError):
                self._held.close()
            self._held = None
