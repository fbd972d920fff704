"""What a rule may ask of its table: a roll, a throw of some other kind, or a choice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Literal, NamedTuple

from msgspec import Struct

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.text import counted, signed

Part = str | Combatant
"""A piece of a log line. Pass combatants themselves, never their names."""

Lazy = Callable[[], str]
"""Text that costs something, worked out only when it is shown."""


def nothing() -> str:
    return ""


class Term(NamedTuple):
    """One named part of a pool or a modifier, such as `Wounded −1`."""

    name: str
    value: int


def total(terms: Iterable[Term]) -> int:
    return sum([term.value for term in terms])


def write_terms(terms: Iterable[Term]) -> str:
    """`Might 3 + Melee 2 − Wounded 1`."""
    text = " ".join(f"{'−' if value < 0 else '+'} {name} {abs(value)}" for name, value in terms)
    return text.removeprefix("+ ")


def words_of(parts: Iterable[Part]) -> str:
    return "".join(part if isinstance(part, str) else part.name for part in parts)


class Roll(Struct, frozen=True, kw_only=True):
    who: Combatant | None
    kind: str
    """A word or two that players may see, such as `attack`: no names, and no users' text."""
    says: Sequence[Part]
    """The log line, as in `(ana, " attacks ", orc)`."""
    expr: Expr
    tested: Sequence[str] = ()
    """What of the roller's own it tests, such as `dexterity`, for their player alone."""
    terms: Sequence[Term] = ()
    """For a pool, what makes up its size; for a sum, what makes up its modifier."""
    notes: Sequence[str] = ()
    """Reasons that have no number, such as `advantage: prone`."""
    extra: Sequence[tuple[str, Expr]] = ()
    """Dice from statuses, each a name and signed dice. They take no place among the results."""
    joined: Sequence[tuple[str, Expr]] = ()
    """Dice from powers, which the roller throws with their own, and counts into the result."""
    is_reroll: bool = False
    reminder: Lazy = nothing
    """What to tell someone who rolls real dice."""
    odds: Lazy = nothing
    goal: str = ""
    """What it needs, for when there are no odds to say so."""
    known: bool = True
    """False when the app lacks the sheet: it always asks, and shows no count or odds."""
    matters: bool = True
    """False when no result could change anything: it is rolled, but never asked for."""
    by_app: bool = False
    """The app rolls it unless a result was typed ahead."""
    words: Sequence[str] = ()
    """Words that may follow a typed result, as in `3 brutal`."""
    public: str = ""
    """What else the roller's player must know, such as the harm that they face. It holds no
    names, odds or foes' numbers."""
    cause: str = ""
    """The roller's own status, or the rule, that calls for it, such as `concentration`."""

    def working(self, thrown: Mapping[str, str] = {}) -> str:
        """`thrown` is what the extra dice came to, by name."""
        terms = write_terms(self.terms)
        if not self.known:
            text = ", ".join(f"{name} {signed(value)}" for name, value in self.terms)
        elif self.expr.is_pool and self.terms:
            text = f"{terms} = {counted(self.expr.size, 'die', 'dice')}"
        else:
            text = f"{self.expr}: {terms}" if terms else str(self.expr)
        extra = [
            f"{name} {'' if str(dice).startswith('-') else '+'}{dice}"
            + (f" = {thrown[name]}" if name in thrown else "")
            for name, dice in (*self.joined, *self.extra)
        ]
        return "; ".join(part for part in (text, *extra, *self.notes) if part)


class Throw(Struct, frozen=True, kw_only=True):
    """A random result that is not dice, such as hand signs. It takes a place among the results."""

    who: Combatant | None
    kind: str
    says: Sequence[Part]
    read: Callable[[str], str]
    """Check a typed result and return its standard form, which it must also accept."""
    throw: Callable[[Random], str]
    expects: str
    """What to type, as in `win, lose, tie, or the two signs`."""
    working: str = ""
    odds: Lazy = nothing
    against: Combatant | None = None
    """Whoever throws too. It is asked for if either is a player."""
    answers: Sequence[str] = ()
    """The results that a player may pick from. They go from a win for `who` to a win for
    `against`. Without any, the result is a number."""
    public: str = ""
    """As for a `Roll`. So too the next two."""
    by_app: bool = False
    is_reroll: bool = False


class Option(NamedTuple):
    word: str
    detail: Lazy = nothing
    public: str = ""
    """What the chooser's player may be told of it, such as its cost. No odds, and no names."""
    who: Combatant | None = None
    """Whom it stands for, if it is someone's tag."""


class Choice(Struct, frozen=True, kw_only=True):
    text: str
    options: Sequence[Option]
    default: str
    who: Combatant | None = None
    """Whose player may choose. Without anyone, the choice is the GM's alone."""
    public: str = ""
    """The question for that player, in the rules' words: no names, odds or others' numbers."""
    fills: Literal["word", "next word", "nothing"] | int = "word"
    """Where history records the answer: as a word of the command, as one of a series of words that
    the rules take in turn, or after the nth result."""
    takes_result: bool = False
    """The answer may carry the next real roll's result, as in `dodge 2`."""
    rollers: Sequence[Combatant] = ()
    """Whose result that would be: the first of these who rolls real dice, else the first."""
    is_silent: bool = False
    """Nobody is asked. Only the record of a step can give another answer than the default."""
    may_stand: bool = False
    """An answer may end in `!`, to hold from now on. The word then comes back with its `!`."""
    many: bool = False
    """The answer may name several of the options, with spaces between."""
    is_offer: bool = False
    """It offers a power that could change the roll at hand. The first option takes it."""
    result_words: Sequence[str] = ()
    """Words with which such a result may begin, such as `win`."""


class Rolled(NamedTuple):
    """What a rule gets back from a roll."""

    value: int
    """The successes, or the total with its modifier."""
    natural: int
    """The value without the modifier and the extra dice."""
    faces: tuple[int, ...] | None
    typed: bool
    words: frozenset[str]
    place: int
    """Its place among the command's results."""
    rerolled: bool = False
    is_total: bool = False
    """A total was typed, which does not say what the dice showed."""
    reminded: bool = False
    """Whoever rolled real dice had the request's reminder before them."""
    extra: Mapping[str, int] = {}
    """What each name's added dice came to. One that a typed sum or total holds is left out."""


Request = Roll | Throw | Choice
