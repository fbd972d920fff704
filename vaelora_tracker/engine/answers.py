"""Reading what the GM types at a question. An answer must be wholly an answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Choice, Request, Roll, Throw
from vaelora_tracker.engine.sources import NOTHING, Asked, Given, Script
from vaelora_tracker.engine.text import fold, listed, matches, pick
from vaelora_tracker.errors import Ambiguous, Malformed, Refusal

_RESULT = re.compile(
    r"-|(?:t\s*[-−]?[0-9]+|[0-9\[][0-9,\s\[\]]*)(?:[\s,]*[^\W\d]{2}[^\s0-9=]*+(?:=[0-9])?)*"
)
"""A total, a number or faces, and then any words such as `brutal`."""


class Answer(NamedTuple):
    text: str
    topic: tuple[object, ...]
    """The question that it was typed at, as `topic_of` gives it."""


def topic_of(request: Request) -> tuple[object, ...]:
    """What tells one question from another, whatever becomes of its numbers and names."""
    who = request.who.id if request.who else None
    if isinstance(request, Choice):
        return who, *[option.word for option in request.options]
    return who, request.kind, *[part.id for part in request.says if not isinstance(part, str)]


def _results_in(answer: str) -> list[str]:
    text = answer.strip().removeprefix("=").strip()
    return [part.strip() or "-" for part in text.split("/")] if text else []


def _is_result(text: str, words: Sequence[str]) -> bool:
    parts = re.split(r"[\s,]+", text.lower())
    if words and len(parts) <= 2 and all(matches(part, words) for part in parts):
        return True
    return bool(_RESULT.fullmatch(text.lower()))


def _option(choice: Choice, word: str) -> str:
    """An option is taken by its word, or else by the name of whom it stands for."""
    words = [option.word for option in choice.options]
    names = {option.who.name: option.word for option in choice.options if option.who}
    # Matching ignores spaces, by which the command `a c` would be the start of Acolyte.
    if " " in word and not any(one.lower().startswith(word.lower()) for one in (*words, *names)):
        raise Malformed(f"`{word[:60]}` is not an answer. Type {listed(words, 'or')}.")
    if not matches(word, words) and matches(word, names):
        return names[pick(word, names, "choice")]
    return pick(word, words, "choice")


def read_choice(choice: Choice, answer: str) -> tuple[str, list[str]]:
    """The option's word, and the results that came with it."""
    first, _, rest = answer.strip().partition(" ")
    if choice.may_stand and first.endswith("!"):
        word, results = read_choice(choice, f"{first.rstrip('!')} {rest}")
        return f"{word}!", results
    if not first:
        return choice.default, []
    if choice.many:
        named = [_option(choice, word) for word in re.split(r"[\s,]+", answer.strip())]
        return " ".join(dict.fromkeys(named)), []
    if not choice.takes_result:
        return _option(choice, answer.strip()), []
    words = [option.word for option in choice.options]
    begins_result = re.match(r"[-=\[0-9]|t[0-9]", first.lower()) or any(
        fold(first.partition(",")[0]) == word for word in choice.result_words
    )
    if begins_result and fold(first) not in map(fold, words):
        first, rest = choice.default, answer
    word, results = _option(choice, first), _results_in(rest)
    if not all(_is_result(result, choice.result_words) for result in results):
        raise Malformed(
            f"`{answer.strip()[:60]}` is not an answer. Type {listed(words, 'or')}, "
            "with or without a result."
        )
    return word, results


def is_answer(request: Request, line: str) -> bool:
    """Whether all of the line has the form of an answer. Its numbers may yet be refused."""
    try:
        if isinstance(request, Choice):
            read_choice(request, line)
        elif isinstance(request, Roll):
            return all(_is_result(result, ()) for result in _results_in(line))
        elif (results := _results_in(line)) and results[0] != "-":
            request.read(results[0])
    except Refusal as refusal:
        return isinstance(refusal, Ambiguous)
    return True


class Dialogue(Script):
    """Asks the GM for real dice and for choices, and takes the answers given so far in order."""

    asks = True

    def __init__(self, results: Sequence[str], answers: Sequence[Answer]) -> None:
        super().__init__(results)
        self._answers = answers
        self._carried: list[str] = []
        """Results that came with an earlier answer, for the next real rolls."""
        self._promised: dict[Id, str] = {}
        """A result that came with a choice, for that combatant's next roll."""

    def _answer_to(self, request: Request) -> str:
        # A command run in between may have changed what is asked; the old answer is not for that.
        waiting = self._answers[self.taken : self.taken + 1]
        if not waiting or waiting[0].topic != topic_of(request):
            raise Asked(request)
        self.taken += 1
        return waiting[0].text

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        text = self.typed_ahead(place)
        if not text and request.who and request.who.id in self._promised:
            text = self._promised.pop(request.who.id)
        elif not text and real and self._carried:
            text = self._carried.pop(0)
        elif not text and real and not idle:
            text, *self._carried = _results_in(self._answer_to(request)) or [""]
            for later in self._carried if isinstance(request, Roll) else ():
                if not _is_result(later, ()):
                    raise Malformed(f"Cannot read `{later[:40]}` as a result.")
        return Given(text) if text not in ("", "-") else NOTHING

    def choose(self, choice: Choice) -> str:
        if len(choice.options) == 1 or choice.is_silent:
            return choice.default
        word, results = read_choice(choice, self._answer_to(choice))
        if len(results) == 1 and choice.rollers:
            self._promised[choice.rollers[0].id] = results.pop()
        self._carried += results
        return word

    def unused(self, rolls: int) -> list[str]:
        return [*super().unused(rolls), *self._promised.values(), *self._carried]
