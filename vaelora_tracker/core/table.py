"""The rules' only way to dice, the GM and the log.

When an answer is missing the table raises `Asked`. The session shows the question, then runs the
command again from the unchanged fight with one more answer, so no command is ever half applied.
"""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from vaelora_tracker.core.events import Event, Harm, Name, Span, Thrown, Tone, Verdict
from vaelora_tracker.core.fight import Combatant, Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.requests import Choice, Part, Roll, Rolled, Throw
from vaelora_tracker.core.text import fold, listed, pick
from vaelora_tracker.dice.rolling import Score, throw
from vaelora_tracker.dice.typed import read_result, write_faces

if TYPE_CHECKING:
    from vaelora_tracker.core.ruleset import Ruleset

Mode = Literal["script", "ask", "preview"]
"""A script answers everything at once; a preview has no dice, and stops at the first request."""

_WORD = re.compile(r"(?<![^\s,\]0-9])[^\W\d]{2,}[\w-]*")
_UNREAD = Event(spans=())


class Asked(Exception):
    """The command cannot go on without an answer."""

    def __init__(self, request: Roll | Throw | Choice) -> None:
        self.request = request


def _spans(parts: Sequence[Part]) -> tuple[Span, ...]:
    return tuple([part if isinstance(part, str) else Name.of(part) for part in parts if part])


def _results_in(answer: str) -> list[str]:
    text = answer.strip().removeprefix("=").strip()
    return [part.strip() or "-" for part in text.split("/")] if text else []


def _name(who: Combatant | None) -> Name | None:
    return None if who is None else Name.of(who)


class Table:
    def __init__(
        self,
        ruleset: "Ruleset[Any]",
        library: Library,
        dice: Callable[[int], Random],
        *,
        mode: Mode = "script",
        results: Sequence[str] = (),
        answers: Sequence[str] = (),
        is_read: bool = True,
    ) -> None:
        """`dice` gives the generator for the nth roll, so that a re-run throws the same faces."""
        self.ruleset = ruleset
        self.library = library
        self.mode = mode
        self.actor: Id | None = None
        """Whoever the command is for, if anyone."""
        self.secret = False
        self.real_dice = "players"
        self.events: list[Event] = []
        self.warnings: list[str] = []
        self.shown: list[str] = []
        self.foreseen: list[str] = []
        self.chosen: list[str] = []
        """Choices, as words that would give them ahead."""
        self.filled: list[str] = []
        """Each roll's result, as it would be typed ahead."""
        self._dice = dice
        self._is_read = is_read
        self._results = results
        self._answers = list(answers)
        self._carried: list[str] = []
        """Results that came with an earlier answer, for the next real rolls."""
        self._promised: dict[Id, str] = {}
        """A result that came with a choice, for that combatant's next roll."""
        self._lots = 0

    def say(self, *parts: Part, tone: Tone = "plain") -> None:
        if self._is_read:
            self.events.append(Event(spans=_spans(parts), tone=tone, secret=self.secret))
        else:
            self.events.append(_UNREAD)

    def say_harm(
        self, *parts: Part, target: Combatant, amount: int, source: Combatant | None = None
    ) -> None:
        """Log harm, and count it for the fight's summary."""
        harm = Harm(target=Name.of(target), amount=amount, source=_name(source))
        spans = _spans(parts) if self._is_read else ()
        self.events.append(Event(spans=spans, tone="harm", harm=harm, secret=self.secret))

    def judge(self, who: Id | None, kind: str, won: bool, against: Combatant | None = None) -> None:
        """Note how their latest roll of this kind came out, for the players' view."""
        for place in reversed(range(len(self.events) * self._is_read)):
            event = self.events[place]
            if (roll := event.roll) and (roll.kind, roll.who and roll.who.id) == (kind, who):
                verdicts = (*roll.verdicts, Verdict(won=won, against=_name(against)))
                self.events[place] = replace(event, roll=replace(roll, verdicts=verdicts))
                return

    def warn(self, text: str) -> None:
        """A rule is being bent, and the command goes ahead."""
        if text not in self.warnings:
            self.warnings.append(text)
            self.say(text, tone="warning")

    def show(self, *lines: str) -> None:
        """Tell the GM something that is not part of the fight's story, such as a sheet."""
        self.shown += lines

    def foresee(self, text: str) -> None:
        """Put something in the preview alone."""
        if text:
            self.foreseen.append(text)

    def lot(self) -> int:
        """A number that breaks ties, drawn without a roll."""
        self._lots += 1
        return self._dice(-self._lots).randrange(1, 1_000_000)

    def roll(self, request: Roll) -> Rolled:
        expr = request.expr.checked()
        place = len(self.filled)
        real = not request.by_app and (self._is_real(request.who) or not request.known)
        idle = not request.matters or (request.known and not expr.size)
        text = self._result(request, real, idle)
        words: frozenset[str] = frozenset()
        if text:
            number = text
            if request.words and any(map(str.isdigit, text)):
                found = _WORD.findall(text)
                words = frozenset(pick(word, request.words, "outcome") for word in found)
                number = _WORD.sub("", text)
            score, warning = read_result(number, expr, known=request.known)
        else:
            score, warning = throw(expr, self._dice(place)), ""
        self.filled.append(text or (write_faces(score.faces) if score.faces else "-"))
        unasked = real and idle and not text and self.mode == "ask"
        self._log_roll(request, score, typed=bool(text), unasked=unasked)
        if warning:
            self.warn(warning)
        natural = score.value - expr.modifier
        return Rolled(
            score.value, natural, score.faces, bool(text), words, place, bool(score.rerolled)
        )

    def throw(self, request: Throw) -> str:
        real = self._is_real(request.who) or self._is_real(request.against)
        text = self._result(request, real, idle=False)
        outcome = request.read(text) if text else request.throw(self._dice(len(self.filled)))
        self.filled.append(outcome)
        who = _name(request.who)
        thrown = Thrown(who=who, kind=request.kind, outcome=outcome, working=request.working)
        self.events.append(Event(spans=_spans(request.says), roll=thrown, secret=self.secret))
        return outcome

    def ask(self, choice: Choice) -> str:
        """The word of the option that the GM takes. A lone option is taken unasked."""
        if self.mode == "script":
            return choice.default
        if real := [who for who in choice.rollers if self._is_real(who)]:
            choice = replace(choice, rollers=real)
        if len(choice.options) == 1:
            word = choice.default
        elif self._answers:
            word = self._read_choice(choice, self._answers.pop(0))
        else:
            raise Asked(choice)
        if choice.fills == "word":
            self.chosen.append(word)
        elif choice.fills != "nothing":
            self.filled[choice.fills] += f" {word}"
        return word

    def close(self) -> None:
        """Warn of results that no roll took."""
        given = (*self._results[len(self.filled) :], *self._promised.values(), *self._carried)
        if left := [text for text in given if text != "-"]:
            self.warn(f"No roll took the result {listed([f'`{text}`' for text in left])}.")

    def _is_real(self, who: Combatant | None) -> bool:
        if self.real_dice == "players":
            return who is not None and who.side == "pc"
        return self.real_dice == "table"

    def _result(self, request: Roll | Throw, real: bool, idle: bool) -> str:
        """What was typed for the next roll; empty if the app is to roll it."""
        place = len(self.filled)
        text = self._results[place] if place < len(self._results) else ""
        if not text and request.who and request.who.id in self._promised:
            text = self._promised.pop(request.who.id)
        elif not text and real and self._carried:
            text = self._carried.pop(0)
        elif not text and real and not idle and self.mode == "ask":
            if not self._answers:
                raise Asked(request)
            text, *self._carried = _results_in(self._answers.pop(0)) or [""]
        if text in ("", "-"):
            if self.mode == "preview":
                raise Asked(request)
            return ""
        return text

    def _read_choice(self, choice: Choice, answer: str) -> str:
        first, _, rest = answer.strip().partition(" ")
        words = [option.word for option in choice.options]
        begins_result = re.match(r"[-=\[0-9]|t[0-9]", first.lower()) or any(
            fold(first.partition(",")[0]) == word for word in choice.result_words
        )
        if not first:
            return choice.default
        if not choice.takes_result:
            return pick(answer.strip(), words, "choice")
        if begins_result and fold(first) not in map(fold, words):
            first, rest = choice.default, answer
        results = _results_in(rest)
        if len(results) == 1 and choice.rollers:
            self._promised[choice.rollers[0].id] = results.pop()
        self._carried += results
        return pick(first, words, "choice")

    def _log_roll(self, request: Roll, score: Score, *, typed: bool, unasked: bool) -> None:
        if not self._is_read:
            # Nobody will read the working, but the rules notice that something was logged.
            self.events.append(_UNREAD)
            return
        expr = request.expr
        notes = [request.working()]
        if not request.known and not typed:
            notes.append("no sheet, so the default pool")
        if score.rerolled:
            notes.append(f"a {score.rerolled} was rolled again")
        if unasked:
            notes.append("not asked for: it cannot change anything")
        thrown = Thrown(
            who=_name(request.who),
            kind=request.kind,
            dice=expr.size if expr.is_pool else max(expr.size, score.expected),
            faces=score.faces,
            counted=score.counted,
            marks=expr.groups[0].marks[: len(score.counted)] if expr.groups else (),
            successes=score.value if expr.is_pool else None,
            total=None if expr.is_pool else score.value,
            working="; ".join(filter(None, notes)),
        )
        self.events.append(Event(spans=_spans(request.says), roll=thrown, secret=self.secret))
