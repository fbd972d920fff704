"""Looks after a save that stays open for hours: failed writes, other writers, and leaving."""

from pathlib import Path
from time import monotonic

from vaelora_tracker.library.preparing import Preparation
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.save import Save

_RETRY_SECONDS = 2


class Sitting:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._warned_at: int | None = None
        self._warned_of: int | None = None
        self._retried_at = 0.0
        self._remembered: Path | None = None

    @property
    def save(self) -> Save:
        """`prep` puts another in the session's hands, so it is never kept."""
        return self._session.save

    @property
    def is_preparing(self) -> bool:
        return isinstance(self.save, Preparation)

    def note_as_last(self) -> None:
        """Make it the save that a bare `vaelora` opens."""
        path = self.save.path
        if path and path != self._remembered and not self.save.read_only:
            self._remembered = path
            catalog.remember(path)

    def tick(self) -> bool:
        """Follow a read-only save, or try a failed write again. True if the fight has changed."""
        if self.save.read_only:
            return self.save.refresh()
        if monotonic() > self._retried_at + _RETRY_SECONDS:
            self._retried_at = monotonic()
            self.save.flush()
        return False

    def objection(self, again: str) -> str:
        """Return why not to leave, if anything is not on disk. Asked again, it gives way."""
        if not self.save.read_only:
            self.save.flush()
        if self._session.has_unsaved_answers and self._warned_of != self._session.asking:
            self._warned_of = self._session.asking
            return f"Your answers so far are saved only with the last; `{again}` again drops them."
        if not self.save.problem or self._warned_at == self.save.header.step:
            return ""
        self._warned_at = self.save.header.step
        fate = "with a rescue copy for next time" if self.save.rescue_copy else "without it"
        return (
            f"NOT SAVED: {self.save.problem.rstrip('.')}. `save as FILE` gets the fight out; "
            f"`{again}` again leaves {fate}."
        )
