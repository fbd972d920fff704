"""Something slow to work out about the fight, kept up to date in a thread so that no key waits."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Generic, TypeVar

from textual.widget import Widget
from textual.worker import get_current_worker

from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.settings import crashes

T = TypeVar("T")
Work = Callable[[Callable[[], bool]], Iterable[T]]
"""Given a way to ask whether it was cancelled, it yields ever better values."""


class Estimate(Generic[T]):
    def __init__(
        self, owner: Widget, name: str, plan: Callable[[Session], Work[T]], news: Callable[[], None]
    ) -> None:
        self._owner, self._name, self._plan, self._news = owner, name, plan, news
        self._fight: object = None
        self._library: object = None
        self._found: list[T] = []
        """A new list for each fight, so that a late value for an old one is never shown."""

    def of(self, session: Session) -> T | None:
        """Return the best value so far.

        A changed fight starts the work afresh, once it is painted.
        """
        if session.fight is not self._fight or session.library is not self._library:
            self.stop()
            self._fight, self._library = session.fight, session.library
            self._owner.call_after_refresh(self._start, self._plan(session), self._found)
        return self._found[-1] if self._found else None

    def stop(self) -> None:
        self._fight, self._found = None, []
        self._owner.workers.cancel_group(self._owner, self._name)

    def _start(self, work: Work[T], found: list[T]) -> None:
        if found is self._found:
            self._owner.run_worker(partial(self._run, work, found), group=self._name, thread=True)

    def _run(self, work: Work[T], found: list[T]) -> None:
        worker = get_current_worker()
        try:
            for value in work(lambda: worker.is_cancelled):
                found.append(value)
                self._owner.call_later(self._news)
        except Exception:
            crashes.report(self._name)
