"""What happened, as generic records. Rules word them; the faces style and filter them."""

from typing import Literal

from msgspec import Struct

from vaelora_tracker.dice.rolling import face_texts
from vaelora_tracker.engine.fight import Combatant, Id, Side
from vaelora_tracker.engine.text import counted

Tone = Literal["plain", "heading", "turn", "harm", "good", "note", "warning", "summary", "power"]

OPEN_ROLLS = ("attack", "check", "damage", "roll", "save")
"""What a foe rolls in the open in every game. Any other kind stays with the GM."""


class Name(Struct, frozen=True, kw_only=True):
    """A combatant as they were at the time."""

    id: Id
    name: str
    side: Side = "foe"
    hidden: bool = False

    @classmethod
    def of(cls, who: Combatant) -> "Name":
        return cls(id=who.id, name=who.name, side=who.side, hidden=who.hidden)

    def __str__(self) -> str:
        return self.name


Span = str | Name


class Verdict(Struct, frozen=True, kw_only=True):
    """How a roll came out."""

    won: bool
    against: Name | None = None


class Thrown(Struct, frozen=True, kw_only=True):
    """A roll that was made."""

    who: Name | None = None
    kind: str = ""
    """A word or two from the rules, such as `attack`. It never holds a name or users' text."""
    dice: int = 0
    faces: tuple[int, ...] | None = None
    counted: tuple[bool, ...] = ()
    marks: tuple[str, ...] = ()
    successes: int | None = None
    total: int | None = None
    outcome: str = ""
    """The result of something other than dice, such as hand signs."""
    working: str = ""
    """The arithmetic, term by term."""
    verdicts: tuple[Verdict, ...] = ()
    """One for each opponent that it was measured against."""
    cause: str = ""
    """The status or the rule that called for it."""
    tested: tuple[str, ...] = ()
    """What of the roller's own it tested."""

    def face_texts(self) -> list[str]:
        """Each face; a marked die is followed by its mark."""
        texts = face_texts(self.faces or (), self.counted, is_pool=self.successes is not None)
        marked = [f"{text}‹{mark}›" for text, mark in zip(texts, self.marks, strict=False)]
        return marked + texts[len(marked) :]

    @property
    def result(self) -> str:
        if self.successes is not None:
            return counted(self.successes, "success", "successes")
        return self.outcome or f"total {self.total}"


class Harm(Struct, frozen=True, kw_only=True):
    """A tally for the summary."""

    target: Name
    amount: int
    source: Name | None = None


class Outcome(Struct, frozen=True, kw_only=True):
    """How someone came out of a fight."""

    who: Name
    dealt: int = 0
    taken: int = 0
    condition: str = ""


class Event(Struct, frozen=True, kw_only=True):
    spans: tuple[Span, ...]
    tone: Tone = "plain"
    roll: Thrown | None = None
    harm: Harm | None = None
    outcome: Outcome | None = None
    begins: int = 0
    """The round that this heading begins."""
    ends: int = 0
    """The round in which this heading ends the fight."""
    secret: bool = False
    folded: bool = False
    """A power's row for its target tells of it, so a log leaves it out."""

    @property
    def words(self) -> str:
        return "".join(map(str, self.spans))

    def __str__(self) -> str:
        if self.roll is None:
            return self.words
        faces = " ".join(self.roll.face_texts())
        working = f" ({self.roll.working})" if self.roll.working else ""
        return f"{self.words}: {faces + ' → ' if faces else ''}{self.roll.result}{working}"
