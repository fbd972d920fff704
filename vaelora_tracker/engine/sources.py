"""Where a table gets results and choices from. The rules never know which source it has."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from vaelora_tracker.engine.fight import Id, Reaction
from vaelora_tracker.engine.requests import Choice, Lazy, Request, Roll, Throw


class Asked(Exception):
    """The command cannot go on without an answer."""

    def __init__(self, request: Request) -> None:
        self.request = request


class Given(NamedTuple):
    """What is known of a roll before the app throws any dice."""

    text: str = ""
    """The result as it would be typed; empty if the app is to roll."""
    typed: bool = True
    """False for dice that the app threw earlier."""
    rerolled: int = 0
    extra: Mapping[str, str] = {}
    """The result of each name's added dice, where they were thrown apart from the roll's own.
    `-` leaves them to the app. Joined dice without one are counted in `text`."""


NOTHING = Given(typed=False)


class Script:
    """Takes the results typed after ` = `. The app rolls the rest, and takes each default."""

    asks = False
    """Someone is there to be asked."""
    taken = 0
    """How many of their answers have met their question."""

    def __init__(self, results: Sequence[str] = ()) -> None:
        self.results = results
        self._handed = 0

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        """`real` dice are rolled at the table; an `idle` roll cannot change anything."""
        text = self.typed_ahead(place)
        return Given(text) if text not in ("", "-") else NOTHING

    def next_result(self, request: Roll | Throw, *, real: bool, idle: bool) -> Given:
        """As `result`, for a step that is played again: only its new rolls take what is typed."""
        self._handed += 1
        return self.result(request, self._handed - 1, real=real, idle=idle)

    def typed_ahead(self, place: int) -> str:
        return self.results[place] if place < len(self.results) else ""

    def pass_over(self, place: int, of: int) -> None:
        if len(self.results) == of:
            self.results = (*self.results[:place], *self.results[place + 1 :])

    def choose(self, choice: Choice) -> str:
        return choice.default

    def lot(self, place: int) -> int | None:
        """The nth number that breaks a tie, if it is not to be drawn."""
        return None

    def plan(self, place: int, propose: Lazy) -> str:
        return propose()

    def called(self, reaction: Reaction) -> Reaction | None:
        """The reaction as it was called, if the step is being played again with it."""
        return None

    def named(self, word: str, find: Callable[[], tuple[Id, ...]]) -> tuple[Id, ...]:
        return find()

    def foresee(self, text: str | Lazy, *, warns: bool) -> None:
        pass

    def foresee_all(self, parts: Callable[[bool], list[str]]) -> None:
        pass

    def unused(self, rolls: int) -> list[str]:
        """The results that are left after this many rolls."""
        return list(self.results[max(rolls, self._handed) :])


class DryRun(Script):
    """For the preview: it has no dice, and stops at the first thing that it does not know."""

    asks = True
    is_brief = False
    """It is for a proposal, which wants names, targets and odds, and no read-back."""

    def __init__(self, results: Sequence[str] = ()) -> None:
        super().__init__(results)
        self.foreseen: list[str] = []
        self.warns = False
        self.whole: list[str] = []
        """The preview, where a command words its own."""

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        given = super().result(request, place, real=real, idle=idle)
        has_extra = isinstance(request, Roll) and request.extra
        if not given.text or (has_extra and not given.text.lower().startswith("t")):
            raise Asked(request)
        return given

    def choose(self, choice: Choice) -> str:
        if len(choice.options) > 1 and not (choice.is_offer or choice.is_silent):
            raise Asked(choice)
        return choice.default

    def foresee(self, text: str | Lazy, *, warns: bool) -> None:
        if text := text if isinstance(text, str) else text():
            self.foreseen.append(text)
            self.warns |= warns

    def foresee_all(self, parts: Callable[[bool], list[str]]) -> None:
        self.whole = self.whole or parts(self.is_brief)
