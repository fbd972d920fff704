"""Keeping what the GM typed with the question that they saw, whatever phones do meanwhile."""

from collections.abc import Callable
from typing import NamedTuple

from vaelora_tracker.engine.requests import Request
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.session.pending import meaning
from vaelora_tracker.session.session import Session

REACTION = 0.8
"""Seconds for which a key may still be meant for what was on the screen before."""


class _Answered(NamedTuple):
    at: float
    by: str
    request: Request | None
    """None for an offer that waited above the prompt."""


def _could_answer(session: Session, request: Request | None, line: str) -> bool:
    if request:
        return meaning(session, request, line) != "command"
    verb = read_head(session.verbs, line).verb
    return verb is not None and verb.name == "use"


class Typing:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._begun: float | None = None
        self._answered: list[_Answered] = []
        self.is_command = False
        """The line was begun with no question in sight, so it is not the answer to any."""

    def changed(self, session: Session, text: str) -> None:
        """Note that the prompt now holds this text."""
        if not text:
            self._begun, self.is_command = None, False
        elif self._begun is None:
            self._begun = self._clock()
            in_sight = [*(one.request for one in self._unseen()), session.request][0]
            self.is_command = in_sight is None

    def phone_answered(self, by: str, request: Request | None) -> None:
        self._answered = [*self._unseen(), _Answered(self._clock(), by, request)]

    def _unseen(self) -> list[_Answered]:
        """Return the phones' answers that the GM cannot have seen when they began this line."""
        begun = self._clock() if self._begun is None else self._begun
        return [one for one in self._answered if begun <= one.at + REACTION]

    def objection(self, session: Session, line: str) -> str:
        """Return why Enter must not submit this line.

        Empty if it may, as a whole command always may.
        """
        if not (unseen := self._unseen()):
            return ""
        asked = [one.request for one in unseen]
        if self.is_command:
            asked = [one for one in asked if one is None]
        elif session.request:
            asked.append(session.request)
        if line.strip() and not any(_could_answer(session, one, line) for one in asked):
            return ""
        unused = f"`{line.strip()[:40]}` was not used" if line.strip() else "Enter did nothing"
        return f"{unseen[0].by}'s phone answered first, so {unused}."
