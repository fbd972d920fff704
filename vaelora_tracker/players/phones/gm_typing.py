"""Keeping what the GM typed with the question that they saw, when a phone answers first."""

from collections.abc import Callable

from vaelora_tracker.commands.parsing import read_head
from vaelora_tracker.session.session import Session

REACTION = 0.8
"""Seconds for which a key may still be meant for what was on the screen before."""


class Typing:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._begun: float | None = None
        self._is_for_question = False
        self._overtaken = float("-inf")
        self._by = ""

    def changed(self, session: Session, text: str) -> None:
        """The prompt now holds this text."""
        if not text:
            self._begun = None
        elif self._begun is None:
            self._begun, self._is_for_question = self._clock(), session.question is not None

    def overtaken(self, by: str) -> None:
        self._overtaken, self._by = self._clock(), by

    def objection(self, session: Session, line: str) -> str:
        """Why Enter must not submit this line; empty if it may."""
        begun = self._clock() if self._begun is None or not line else self._begun
        if begun > self._overtaken + REACTION:
            return ""
        is_older = begun < self._overtaken and not self._is_for_question
        head = read_head(session.verbs, line)
        if (is_older and not session.question) or (head.word and head.verb and head.verb.aside):
            return ""
        unused = f"`{line.strip()[:40]}` was not used" if line.strip() else "Enter did nothing"
        return f"{self._by}'s phone answered first, so {unused}."
