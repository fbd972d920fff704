"""Holds a command that has begun, and tells what a line typed at its question is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from vaelora_tracker.engine.answers import Answer, is_answer, topic_of
from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Fight, Id, Reaction
from vaelora_tracker.engine.questions import Question
from vaelora_tracker.engine.requests import Choice, Request
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Ambiguous, Illegal, Refusal
from vaelora_tracker.language.parsing import Command, bind, parse, read_head
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.session.gathering import Owed
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.session.work import Work

TURN_VERBS = ("next", "go")
"""Those that only pass the turn on, after playing what is left of it."""
_WORD_AND_TWO_NUMBERS = re.compile(r"\s*([a-z]) +([0-9]+) +([0-9]+)\s*", re.IGNORECASE)


@dataclass(eq=False)
class Pending:
    """A command that waits at a question. It runs from its start again with each answer."""

    command: Command
    work: Work
    number: int
    """What seeds its dice."""
    then: str = ""
    """The `next` that it is a part of, to be taken up again once it is done."""
    answers: list[Answer] = field(default_factory=list)
    request: Request | None = None
    question: Question | None = None
    is_secret: bool = False
    actor: Id | None = None
    events: Sequence[Event] = ()
    """What has happened so far, if the command goes through."""
    fight: Fight[Any] | None = None
    """As it last stood on the way to the question."""
    reactions: Sequence[Reaction] = ()
    """Those that it has offered on the way."""
    with_reaction: Callable[[Reaction], Work] | None = None
    """Gives its work with one of those called."""
    results: Sequence[str] = ()
    """What was typed after ` = `, for its work."""
    kept: list[Answer] = field(default_factory=list)
    """Answers that followed one that was taken back. They are given again after the new one."""
    owed: Sequence[Owed] = ()
    """What else the character who is asked will be asked."""
    ahead: list[Owed] = field(default_factory=list)
    """Answers that wait for their questions."""
    step: int = 0
    """Its step in the journal, once it is done."""

    def take_ahead(self) -> Answer | None:
        """Returns the answer that was given ahead for the question at hand, if one was."""
        for one in self.ahead:
            if self.request and one.is_met_by(self.request, self.actor):
                self.ahead.remove(one)
                return Answer(one.answer, topic_of(self.request))
        return None


def meaning(
    state: SessionState, request: Request, line: str
) -> Literal["answer", "undo", "command"]:
    """Tells whether a line is an answer, `undo` or a command.

    What is neither a whole answer nor a command counts as an answer, which is then refused.
    """
    options = request.options if isinstance(request, Choice) else ()
    if any(fold(line) == fold(option.word) for option in options) and " " not in line.strip():
        return "answer"
    if line.strip().lower() in ("u", "undo"):
        return "undo"
    head = read_head(state.verbs, line, state.fight)
    if is_answer(request, line):
        is_aside = head.word and head.verb and head.verb.aside
        return "command" if is_aside and _is_whole(state, line) else "answer"
    if not any(map(str.isalpha, line)) and not (head.word and head.verb):
        return "answer"
    return "command" if head.verb or head.actor or _is_whole(state, line) else "answer"


def _is_whole(state: SessionState, line: str) -> bool:
    scope = Scope(state.fight, state.table())
    try:
        bind(parse(state.verbs, line, scope), scope)
    except Refusal:
        return False
    return True


def check_one_reading(state: SessionState, line: str) -> None:
    """Refuses a line such as `d 2 1`: a dodge with two faces, and also 1 damage to Bat 2."""
    if (found := _WORD_AND_TWO_NUMBERS.fullmatch(line)) and _is_whole(state, line):
        word, first, second = found.groups()
        raise Ambiguous(
            f"That is an answer and also a command. Type `{word} {first},{second}` to answer, "
            f"or give a tag in place of `{first}`."
        )


def check_may_interrupt(command: Command) -> None:
    verb = command.verb
    if verb.name in (*TURN_VERBS, "end") or (verb.app and not verb.aside):
        raise must_wait(command)


def must_wait(command: Command) -> Illegal:
    return Illegal(f"`{command.text[:60]}` cannot run while a question waits. Answer it first.")
