"""An answer that a player has sent: whether it still stands, and how it can be changed."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from vaelora_tracker.engine.answers import Answer
from vaelora_tracker.engine.events import Event, Thrown
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Choice, Request
from vaelora_tracker.players.phones import questions
from vaelora_tracker.players.phones.messages import PublicQuestion, SentAnswer, Tap
from vaelora_tracker.session.mend.amendment import MOST_STEPS
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.steps import StoryStep


class Located(NamedTuple):
    """A finished step, and the number by which `mend` knows it."""

    number: int
    step: StoryStep


class Sent:
    """Make one just before its line is submitted, while the question still waits."""

    def __init__(
        self, session: Session, who: Id, question: PublicQuestion, tap: Tap, line: str
    ) -> None:
        self.command = command = session.pending[-1]
        assert command.request
        self.request: Request = command.request
        self.who, self.question, self.line = who, question, line
        self.label = questions.label(question, tap)
        self.place = len(command.answers)
        """How many of the command's answers come before it."""
        self._answer: Answer | None = None
        self._like_rolls = len(self._rolls_like_it(command.events))

    def _rolls_like_it(self, events: Iterable[Event]) -> list[Thrown]:
        return [
            roll
            for event in events
            if (roll := event.roll) and self._is_like(roll.who.id if roll.who else None, roll.kind)
        ]

    def _is_like(self, who: Id | None, kind: str) -> bool:
        request = self.request
        roller = request.who and request.who.id
        return not isinstance(request, Choice) and (who, kind) == (roller, request.kind)

    def _located(self, session: Session) -> Located | None:
        """Return its step, unless that was undone or mended, or is older than the round before."""
        fight, wanted = session.fight, self.command.step
        for number, step in enumerate(islice(session.save.history(), MOST_STEPS), 1):
            if step.id <= wanted:
                when = step.fight, step.round > 0
                is_recent = when == (fight.number, fight.running) and step.round >= fight.round - 1
                return Located(number, step) if step.id == wanted and is_recent else None
        return None

    def shown(self, session: Session) -> SentAnswer | None:
        """Return what the phone shows of it; None once it is no longer part of the fight."""
        command = self.command
        answer = next(iter(command.answers[self.place :]), None)
        if answer is None or answer.text != self.line or answer is not (self._answer or answer):
            return None
        self._answer = answer
        is_open = command in session.pending
        located = None if is_open else self._located(session)
        if not (is_open or located):
            return None
        if self.line == questions.ROLL_FOR_ME:
            # Having seen the app's dice, the player may not swap them for their own.
            rolls = self._rolls_like_it(located.step.events if located else command.events)
            made = next(iter(rolls[self._like_rolls :]), None)
            roll = questions.as_rolled(self.request, self.who, made) if made else None
            return SentAnswer(
                text="Rolled for you:" if roll else "It is rolled for you.", roll=roll
            )
        text = f"You sent {self.label}."
        if self.question.about:
            text = f"{self.question.about}: you sent {self.label}."
        if located:
            return SentAnswer(text=text, change="mend")
        return SentAnswer(text=text, change="retract" if command is session.pending[-1] else "")

    def mend_line(self, session: Session, answer: str) -> str:
        """Return the `mend` that puts this answer in its place; empty if the step has gone.

        A choice has no place among the results, so for one the line only shows the step.
        """
        if not (located := self._located(session)):
            return ""
        results = located.step.record.results if located.step.record else ()
        places = [place for place, one in enumerate(results) if self._is_like(one.who, one.kind)]
        if len(places) <= self._like_rolls:
            return f"mend {located.number}"
        return f"mend {located.number} = {'- / ' * places[self._like_rolls]}{answer}"
