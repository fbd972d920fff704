"""Defines what a face gets back from the session."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from vaelora_tracker.engine.events import Event
from vaelora_tracker.errors import Refusal


@dataclass
class Reply:
    error: str | None = None
    """Why the line was refused. Nothing has changed."""
    refusal: Refusal | None = None
    """The same, as its kind."""
    warnings: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    """What was added to the log."""
    shown: list[str] = field(default_factory=list)
    """For the GM's eyes, but not part of the log: help, a sheet, what was undone."""
    poster: list[str] = field(default_factory=list)
    """To be shown whole and unwrapped, such as a chart or a QR code."""
    recall: list[str] = field(default_factory=list)
    """The commands that were finished, with choices and results filled in, for the history."""
    rewound: bool = False
    """The log has lost lines: read it afresh."""

    @property
    def log(self) -> list[str]:
        return [
            *(str(event) for event in self.events if not event.folded),
            *self.shown,
            *self.poster,
        ]

    @property
    def transcript(self) -> list[str]:
        """The log, and then any warning that is not in it."""
        log = self.log
        return log + [warning for warning in self.warnings if warning not in log]


class Preview(NamedTuple):
    """What Enter would do."""

    kind: Literal["empty", "ok", "warning", "refused"]
    parts: tuple[str, ...] = ()
    """To be shown in order, with a mark or a line break between them."""
