"""Defines the refusals to open a save for which there is a way out to offer the GM."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vaelora_tracker.errors import Malformed, Unavailable


class Backup(NamedTuple):
    path: Path
    modified: float
    summary: str


class InUse(Unavailable):
    """Another copy has the save open. It can still be opened read-only."""


class TooNew(Unavailable):
    """A later release wrote the save. Nothing may rewrite it."""


class Unreadable(Malformed):
    """The state cannot be read. `catalog.restore` puts one of the backups in its place."""

    def __init__(self, message: str, backups: Sequence[Backup]) -> None:
        super().__init__(message)
        self.backups = backups
        """Those that can be read, newest first. There may be none."""
