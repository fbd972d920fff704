"""Slow work, such as a simulation, in a Textual worker, so that the prompt stays alive."""

from collections.abc import Callable
from concurrent.futures import CancelledError

from textual.dom import DOMNode
from textual.worker import Worker, get_current_worker

from vaelora_tracker.engine.rows import bar
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.session.state import Job
from vaelora_tracker.storage.settings import crashes

_BAR = 16


class Jobs:
    def __init__(self, owner: DOMNode, ended: Callable[[list[str], str], None]) -> None:
        """`ended` gets the poster or the error of each job that was not cancelled."""
        self._owner, self._ended = owner, ended
        self._worker: Worker[None] | None = None
        self._progress = ""

    @property
    def progress(self) -> str:
        """A bar and the job's own words; empty when nothing is running."""
        worker = self._worker
        return self._progress if worker and not (worker.is_finished or worker.is_cancelled) else ""

    def start(self, job: Job) -> None:
        if self.progress:
            raise Illegal("Something is already running; `cancel` stops it.")
        self._progress = "Working…"
        self._worker = self._owner.run_worker(lambda: self._run(job), group="jobs", thread=True)

    def cancel(self) -> None:
        self._owner.workers.cancel_group(self._owner, "jobs")

    def _report(self, text: str, done: float | None = None) -> None:
        filled = "" if done is None else bar(round(done * _BAR), _BAR, "█", "░", _BAR)
        self._progress = f"{filled} {text}".strip()

    def _run(self, job: Job) -> None:
        worker = get_current_worker()
        try:
            ended = job(self._report, lambda: worker.is_cancelled), ""
        except CancelledError:
            return
        except Refusal as refusal:
            ended = [], str(refusal)
        except Exception:
            ended = [], crashes.report("a background job")
        if not worker.is_cancelled:
            self._progress = ""
            self._owner.call_later(self._ended, *ended)
