"""Slow work, such as a simulation, in a Textual worker, so that the prompt stays alive."""

from dataclasses import dataclass

from textual.dom import DOMNode
from textual.message import Message
from textual.worker import Worker, get_current_worker

from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.session.state import Job
from vaelora_tracker.settings import crashes


@dataclass
class JobEnded(Message):
    poster: list[str]
    error: str = ""


class Jobs:
    def __init__(self, owner: DOMNode) -> None:
        """The owner gets a `JobEnded` for each job that was not cancelled."""
        self._owner = owner
        self._worker: Worker[None] | None = None
        self._progress = ""

    @property
    def progress(self) -> str:
        """Empty when nothing is running."""
        worker = self._worker
        return self._progress if worker and not (worker.is_finished or worker.is_cancelled) else ""

    def start(self, job: Job) -> None:
        if self.progress:
            raise Illegal("Something is already running; `cancel` stops it.")
        self._progress = "Working…"
        self._worker = self._owner.run_worker(lambda: self._run(job), group="jobs", thread=True)

    def cancel(self) -> None:
        self._owner.workers.cancel_group(self._owner, "jobs")

    def _report(self, text: str) -> None:
        self._progress = text

    def _run(self, job: Job) -> None:
        worker = get_current_worker()
        try:
            ended = JobEnded(job(self._report, lambda: worker.is_cancelled))
        except Refusal as refusal:
            ended = JobEnded([], str(refusal))
        except Exception:
            ended = JobEnded([], crashes.report("a background job"))
        if not worker.is_cancelled:
            self._progress = ""
            self._owner.post_message(ended)
