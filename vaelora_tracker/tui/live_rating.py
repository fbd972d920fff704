"""Keeping an encounter's rating up to date in the background, while it is prepared."""

from collections.abc import Callable
from typing import Any

from textual.dom import DOMNode
from textual.worker import get_current_worker

from vaelora_tracker.core.fight import Fight
from vaelora_tracker.core.library import Library
from vaelora_tracker.session.session import Session
from vaelora_tracker.session.simulate_verb import live_ratings
from vaelora_tracker.settings import crashes

_GROUP = "live rating"


class LiveRating:
    def __init__(self, owner: DOMNode, on_news: Callable[[], None]) -> None:
        self._owner, self._on_news = owner, on_news
        self._about: tuple[Fight[Any], Library] | None = None
        self._text = [""]
        """A new list for each fight, so that a late estimate of an old one is never shown."""

    def text(self, session: Session, *, is_wanted: bool) -> str:
        """Begins afresh whenever the fight has changed."""
        fight, library, old = session.fight, session.library, self._about
        if not is_wanted:
            if old:
                self._owner.workers.cancel_group(self._owner, _GROUP)
            self._about, self._text = None, [""]
        elif not (old and old[0] is fight and old[1] is library):
            self._about, self._text = (fight, library), ["rating…" * bool(self._text[0])]
            rate, text = live_ratings(session), self._text
            self._owner.run_worker(
                lambda: self._run(rate, text), group=_GROUP, exclusive=True, thread=True
            )
        return self._text[0]

    def _run(self, rate: Callable[[Callable[[], bool]], Any], text: list[str]) -> None:
        worker = get_current_worker()
        try:
            for text[0] in rate(lambda: worker.is_cancelled):
                self._owner.call_later(self._on_news)
        except Exception:
            text[0] = ""
            crashes.report("the live rating")
