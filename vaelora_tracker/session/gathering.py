"""Gathers into one question all that a character owes for a step, such as three defences.

The step is tried on from its question, with the best of luck for that character, to see what else
they would be asked. An answer given ahead waits until its own question comes up.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from vaelora_tracker.engine.answers import Answer, Dialogue, is_answer
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.questions import Question
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Request, Roll, Throw, words_of
from vaelora_tracker.engine.sources import NOTHING, Asked, Given
from vaelora_tracker.errors import Refusal
from vaelora_tracker.session.work import Attempt, Work

_MOST = 6


class Owed(NamedTuple):
    """A question that a character will be asked in answer to someone else's action."""

    request: Choice | Roll
    actor: Id | None
    answer: str = ""

    def is_met_by(self, request: Request, actor: Id | None) -> bool:
        """Whether this is the question that has now come up. A choice may have become its roll."""
        own = self.request
        if actor != self.actor or isinstance(request, Throw) or not (request.who and own.who):
            return False
        if request.who.id != own.who.id:
            return False
        if isinstance(request, Choice):
            return isinstance(own, Choice) and request.text == own.text
        if isinstance(own, Roll):
            return (request.kind, request.expr) == (own.kind, own.expr)
        return request.kind == own.default and is_answer(request, self.answer)


class _Onward(Dialogue):
    """Takes the answers so far, and then makes up the rest, noting what one character is asked."""

    def __init__(
        self,
        results: Sequence[str],
        answers: Sequence[Answer],
        who: Id,
        actor: Callable[[], Id | None],
    ) -> None:
        super().__init__(results, answers)
        self.owed: list[Owed] = []
        self._who, self._actor, self._has_chosen = who, actor, False

    def _is_theirs(self, request: Request) -> bool:
        return request.who is not None and request.who.id == self._who != self._actor()

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        is_own = isinstance(request, Roll) and self._is_theirs(request)
        follows_choice, self._has_chosen = (
            self._has_chosen and is_own,
            self._has_chosen and not is_own,
        )
        with suppress(Asked):
            return super().result(request, place, real=real, idle=idle)
        if not (isinstance(request, Roll) and is_own):
            return NOTHING
        if not follows_choice:
            self.owed.append(Owed(request, self._actor()))
        # What only a failure would call for is not owed yet.
        return Given("t99")

    def choose(self, choice: Choice) -> str:
        with suppress(Asked):
            return super().choose(choice)
        if choice.takes_result and self._is_theirs(choice):
            self.owed.append(Owed(choice, self._actor()))
            self._has_chosen = True
        return choice.default


def still_owed(
    work: Work, run: Attempt, request: Request, results: Sequence[str], answers: Sequence[Answer]
) -> list[Owed]:
    """Returns what else the character whom `run` has just asked will be asked in that step."""
    who = request.who
    is_answering = who and who.side == "pc" and run.table and who.id != run.table.actor
    if not (who and is_answering) or isinstance(request, Throw):
        return []
    if isinstance(request, Choice) and not request.takes_result:
        return []

    def actor() -> Id | None:
        return onward.table.actor if onward.table else None

    source = _Onward(results, answers, who.id, actor)
    onward: Attempt = Attempt(run.state, source, run.seed)
    with suppress(Refusal, Asked):
        work.attempt(onward)
    return source.owed[1:_MOST]


def gathered(question: Question, owed: Sequence[Owed]) -> Question:
    """Returns the question, with those that follow it for the same character."""
    if not owed:
        return question
    later = [f"{number}. {_in_words(one.request)}" for number, one in enumerate(owed, 2)]
    example = " / ".join(["2", *["1"] * len(owed)])
    hint = f"All {len(owed) + 1} at once: `{example}` · {question.hint}"
    return replace(question, details=(*question.details, *later), hint=hint)


def _in_words(request: Choice | Roll) -> str:
    if isinstance(request, Choice):
        return request.text
    text, working = words_of(request.says), request.working()
    return f"{text} ({working})" if working else text


def split_answer(line: str, owed: Sequence[Owed]) -> tuple[str, list[Owed]]:
    """Returns the answer to the question at hand, and those given with it for the later ones."""
    first, *later = [part.strip() for part in line.split("/")]
    if not later or len(later) > len(owed):
        return line, []
    ahead = [one._replace(answer=text or "-") for one, text in zip(owed, later, strict=False)]
    return (
        (first, ahead) if all(is_answer(one.request, one.answer) for one in ahead) else (line, [])
    )
