"""Refusals to open a save, after which a face has something to offer."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vaelora_tracker.errors import Refusal


class Backup(NamedTuple):
    path: Path
    modified: float
    summary: str


class InUse(Refusal):
    """Another copy has the save open. It can still be opened read-only."""


class TooNew(Refusal):
    """A later release wrote the save. Nothing may rewrite it."""


class Unreadable(Refusal):
    """The state cannot be read. `catalog.restore` puts one of the backups in its place."""

    def __init__(self, message: str, backups: Sequence[Backup]) -> None:
        super().__init__(message)
        self.backups = backups
        """Those that can be read, newest first. There may be none."""
