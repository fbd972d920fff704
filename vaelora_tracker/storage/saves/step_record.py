"""Records what a step was given, so that `mend` can play it again: who, dice and choices."""

from msgspec import Struct, field

from vaelora_tracker.engine.fight import Id, Reaction
from vaelora_tracker.engine.requests import Choice, Roll, Throw
from vaelora_tracker.engine.sources import Given
from vaelora_tracker.engine.table import Table


class RecordedRoll(Struct, frozen=True, kw_only=True):
    """A roll's result, and which roll it was for."""

    who: Id | None = None
    kind: str = ""
    about: tuple[Id, ...] = ()
    """Whomever else the roll's line in the log names."""
    dice: str = ""
    """What was rolled, without its modifier; empty for what is not dice."""
    modifier: int = 0
    text: str = ""
    """As it would be typed."""
    typed: bool = False
    rerolled: int = 0
    extra: dict[str, str] = field(default_factory=dict)
    """The faces of the dice from each status."""

    @classmethod
    def of(cls, request: Roll | Throw, given: Given) -> "RecordedRoll":
        who = request.who.id if request.who else None
        named = [part.id for part in request.says if not isinstance(part, str)]
        expr = request.expr if isinstance(request, Roll) else None
        return cls(
            who=who,
            kind="reroll" if request.is_reroll else request.kind,
            about=tuple(one for one in dict.fromkeys(named) if one != who),
            dice="" if expr is None else str(expr.plus(-expr.modifier)),
            modifier=0 if expr is None else expr.modifier,
            text=given.text,
            typed=given.typed,
            rerolled=given.rerolled,
            extra=dict(given.extra),
        )


class RecordedChoice(Struct, frozen=True, kw_only=True):
    word: str
    who: Id | None = None
    """Whose choice it was, if not the GM's."""
    target: Id | None = None
    """Whom the word stood for."""
    result: int | None = None
    """The place of the result that it tells more of, such as what a marked die showed."""

    @classmethod
    def of(cls, choice: Choice, word: str) -> "RecordedChoice":
        target = next((one.who for one in choice.options if one.word == word), None)
        return cls(
            word=word,
            who=choice.who.id if choice.who else None,
            target=target.id if target else None,
            result=choice.fills if isinstance(choice.fills, int) else None,
        )


class StepRecord(Struct, frozen=True, kw_only=True):
    command: str
    """As typed, without its results."""
    actor: Id | None = None
    names: dict[str, tuple[Id, ...]] = field(default_factory=dict)
    """Whom each typed name meant."""
    results: tuple[RecordedRoll, ...] = ()
    choices: tuple[RecordedChoice, ...] = ()
    lots: tuple[int, ...] = ()
    plans: tuple[str, ...] = ()
    """The lines that the app chose for whoever it played."""
    called: tuple[Reaction, ...] = ()
    """The reactions that were called after the dice, and are part of the step."""
    offered: tuple[Reaction, ...] = ()
    """Those that it left to be called."""
    asked: bool = False
    """Someone was there to answer questions."""

    @classmethod
    def of(cls, command: str, table: Table, *, asked: bool) -> "StepRecord":
        return cls(
            command=command,
            actor=table.actor,
            names=table.names,
            results=tuple(RecordedRoll.of(*result) for result in table.results),
            choices=tuple(RecordedChoice.of(*choice) for choice in table.choices),
            lots=tuple(table.lots),
            plans=tuple(filter(None, table.plans)),
            called=tuple(table.called),
            offered=tuple(table.chain.reactions),
            asked=asked,
        )
