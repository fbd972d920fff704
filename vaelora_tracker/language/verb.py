"""Declares a verb once. Parsing, completion, `help` and the manual all come from that."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from vaelora_tracker.engine.chain import TestKind
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.table import Table


class Scope(NamedTuple):
    """What an argument is read against."""

    fight: Fight[Any]
    table: Table


class Suggestion(NamedTuple):
    text: str
    detail: str = ""


class Completion(NamedTuple):
    start: int
    """A suggestion's text replaces the line from here to the cursor."""
    suggestions: list[Suggestion]


Options = Callable[[Scope], Iterable[Suggestion | str]]

Form = Literal["place", "phrase", "words", "dice", "text", "word", "key", "modifier", "sheet"]
"""By position: one word, a name of several, any words in a row, dice with spaces in them,
or the rest of the line.
Anywhere after the required ones: a known word, `key=value`, words that may repeat (such as `±N`),
or any keys of a sheet."""


class Arg(Struct, frozen=True, kw_only=True):
    name: str
    """The keyword under which the verb's function gets it. One that was not typed is not passed."""
    shown: str
    form: Form
    read: Callable[[Scope, str], Any]
    """Gets the text as typed, quotes and all."""
    optional: bool = False
    fits: Callable[[str], bool] = lambda text: True
    """Whether a word is meant for this argument, when it could be meant for another."""
    options: Options = lambda scope: ()
    key: str = ""
    resumes: str = ""
    complete: Callable[[Scope, str], Completion] | None = None
    """For free text that has a language of its own: what Tab offers at the end of that text."""
    is_who: bool = False
    """It names one combatant or several."""
    sentence: Callable[[str], str] | None = None
    """Words its value for the read-back of a power, as in `with a Powerful die`."""

    @property
    def is_word(self) -> bool:
        return self.form in ("word", "modifier")

    @property
    def is_positional(self) -> bool:
        return self.form in ("place", "phrase", "words", "dice", "text")


class TrailingResult(NamedTuple):
    """A player's result may end the line without its `=`, as in `a b1 3`."""

    defence_place: Callable[[Any], int] = lambda attacker: 0
    """For an attack on a player: how many of the attacker's rolls come before the player's."""
    words: tuple[str, ...] = ()
    """What a result is made of, if not of numbers."""


class Verb(Struct, frozen=True, eq=False):
    name: str
    run: Callable[..., Any]
    """A fight verb is `run(fight, table, **args) -> fight`; an app verb `run(session, **args)`."""
    help: str
    args: tuple[Arg, ...] = ()
    aliases: tuple[str, ...] = ()
    example: str = ""
    acts: bool = False
    """It is done by someone, who is passed as `actor`."""
    aside: bool = False
    """It may run while a question waits."""
    app: bool = False
    rolls_text: bool = False
    """Results after ` = ` follow its free text, instead of being part of it."""
    test: TestKind | None = None
    """It is an attack or a check: it goes through a list, and a power may branch on it."""
    effect: Literal["", "harms", "helps"] = ""
    """What it does to those whom it names, which tells whether a power is for a foe or a friend."""
    sentence: str | Callable[[Any], str] = ""
    """How a power's step is read back, as in `{who} take{s} {what} damage`.

    `{who}` is its first word and `{what}` the others, which go in brackets if it has no place for
    them. `{s}` and `{be}` agree with `{who}`, and `{text}` is all of it as written. A function
    gets the `Action`, and returns such a sentence for all of its words but WHO.
    """
    is_step_only: bool = False
    """It can be a power's step, and cannot be typed."""
    instead: Callable[[Fight[Any], Table, Any], Fight[Any] | None] | None = None
    """Gets the `Action` as typed, and may do the work in its place, as a power does."""
    complete_instead: Callable[[Scope, str], Completion] | None = None
    """What Tab also offers at the end of those arguments, for the sake of `instead`."""
    result: TrailingResult | None = None
    shares: tuple[str, ...] | None = None
    """If a system has a verb of this name too, this one runs only bare or before these words."""

    @property
    def usage(self) -> str:
        shown = (f"[{arg.shown}]" if arg.optional else arg.shown for arg in self.args)
        return " ".join((self.name, *shown))


class Verbs:
    """A verb table. A later verb replaces an earlier one of its name, unless it `shares` it."""

    def __init__(self, verbs: Iterable[Verb]) -> None:
        self._verbs: dict[str, Verb] = {}
        self._sharers: dict[str, Verb] = {}
        for verb in verbs:
            is_sharing = verb.shares is not None and verb.name in self._verbs
            (self._sharers if is_sharing else self._verbs)[verb.name] = verb
        aliases = {alias: verb for verb in self._verbs.values() for alias in verb.aliases}
        self._words = aliases | self._verbs

    def __iter__(self) -> Iterator[Verb]:
        return iter((*self._verbs.values(), *self._sharers.values()))

    def get(self, word: str, rest: str = "") -> Verb | None:
        """Returns the verb of that name or alias. `rest` is what follows the word in the line."""
        sharer = self._sharers.get(word.lower())
        if sharer and (not rest.strip() or rest.split()[0].lower() in (sharer.shares or ())):
            return sharer
        return self._words.get(word.lower())
