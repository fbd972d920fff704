"""Slow work in a thread, so that the prompt stays alive."""

from collections.abc import Callable
from threading import Event, Thread

from vaelora_tracker.errors import Refusal
from vaelora_tracker.session.session import Job
from vaelora_tracker.settings import crashes

_PATIENCE_SECONDS = 5


class Running:
    def __init__(self, job: Job, wake: Callable[[], object]) -> None:
        self.progress = "Working…"
        self.poster: list[str] = []
        self.error = ""
        self.is_over = False
        self.cancelled = Event()
        self._wake = wake
        self._thread = Thread(target=self._run, args=(job,), daemon=True)
        self._thread.start()

    def _report(self, text: str) -> None:
        self.progress = text

    def _run(self, job: Job) -> None:
        try:
            self.poster = job(self._report, self.cancelled.is_set)
        except Refusal as refusal:
            self.error = str(refusal)
        except Exception:
            self.error = crashes.report("a background job")
        self.is_over = True
        self._wake()

    def stop(self) -> None:
        """Cancel, and give it time to end whatever processes it started."""
        self._wake = lambda: None
        self.cancelled.set()
        self._thread.join(_PATIENCE_SECONDS)
