"""Keeping what the GM typed with the question that they saw, when a phone answers first."""

from collections.abc import Callable
from typing import NamedTuple

from vaelora_tracker.core.requests import Request
from vaelora_tracker.session.pending import meaning
from vaelora_tracker.session.session import Session

REACTION = 0.8
"""Seconds for which a key may still be meant for what was on the screen before."""


class _Answered(NamedTuple):
    at: float
    by: str
    request: Request | None


class Typing:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._begun: float | None = None
        self._answered: list[_Answered] = []

    def changed(self, text: str) -> None:
        """The prompt now holds this text."""
        if not text:
            self._begun = None
        elif self._begun is None:
            self._begun = self._clock()

    def phone_answered(self, by: str, request: Request | None) -> None:
        self._answered = [*self._unseen(), _Answered(self._clock(), by, request)]

    def _unseen(self) -> list[_Answered]:
        """The phones' answers that the GM cannot have seen when they began this line."""
        begun = self._clock() if self._begun is None else self._begun
        return [one for one in self._answered if begun <= one.at + REACTION]

    def objection(self, session: Session, line: str) -> str:
        """Why Enter must not submit this line; empty if it may. A whole command always may."""
        if not (unseen := self._unseen()):
            return ""
        requests = filter(None, (*(one.request for one in unseen), session.request))
        if line.strip() and all(meaning(session, one, line) == "command" for one in requests):
            return ""
        unused = f"`{line.strip()[:40]}` was not used" if line.strip() else "Enter did nothing"
        return f"{unseen[0].by}'s phone answered first, so {unused}."
