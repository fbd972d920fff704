"""Naming damage types, and what a target makes of each."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from vaelora_tracker.engine.fields import Value
from vaelora_tracker.engine.library import Entry, Library
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold, pick
from vaelora_tracker.errors import Unknown

ABSORBED = "absorbed"
POISON = "poison"
UNTYPED_WORD = "untyped"
_MAGIC = frozenset(["magic"])
_MISSPELLED = 0.75
"""How like a known type a word must be, to be taken for a slip."""


QUALITIES = {
    **{"magic": "magic", "magical": "magic", "silver": "silver", "silvered": "silver"},
    "adamantine": "adamantine",
}
"""What a blow may be made of, beside its type, by each spelling."""
_PROVISO = re.compile(rf"\bnon[- ]?({'|'.join(QUALITIES)})\b,?")


TypeReader = Callable[[str], str]


class DamageType(Entry, frozen=True, kw_only=True):
    """A type of damage that the game knows."""

    aliases: tuple[str, ...] = ()
    family: str = ""
    """A wider type, whose resistances, weaknesses and immunities cover this one."""
    if_magic: str = ""
    """A type that this one also is when the blow is magical."""


def split_qualities(text: str) -> tuple[frozenset[str], str]:
    """`silver slashing` as its qualities and the rest."""
    words = text.split()
    found = frozenset(QUALITIES[word.lower()] for word in words if word.lower() in QUALITIES)
    return found, " ".join(word for word in words if word.lower() not in QUALITIES)


def qualities_of(types: Iterable[str]) -> frozenset[str]:
    """What a blow of these types is made of. Alone, such a word is a type and no quality."""
    return frozenset().union(*(_qualified(type)[0] for type in types))


def bare(type: str) -> str:
    return _qualified(type)[1]


def _qualified(type: str) -> tuple[frozenset[str], str]:
    """A stored type's qualities, which are in their standard spelling, and the type itself."""
    if " " not in type:
        return frozenset(), type
    words = type.split()
    rest = " ".join(word for word in words if word not in QUALITIES.values())
    return (
        (frozenset(words).intersection(QUALITIES.values()), rest) if rest else (frozenset(), type)
    )


def type_names(library: Library) -> list[str]:
    return [name.lower() for name in library.names(DamageType)]


def read_type(word: str, library: Library, on_foreign: Callable[[str, str], None]) -> str:
    """The type that a word means. One that the game lacks is kept as typed.

    `on_foreign` then gets it, and the game's type that it nearly spells, if there is one.
    """
    word = check_name(word).lower()
    if word == UNTYPED_WORD:
        return ""
    for known in library.all(DamageType):
        if fold(word) in map(fold, (known.name, *known.aliases)):
            return known.name.lower()
    names = type_names(library)
    if begun := [name for name in names if fold(name).startswith(fold(word))]:
        return pick(word, begun, "damage type")
    qualities, rest = split_qualities(word)
    if qualities and rest:
        return " ".join((*sorted(qualities), read_type(rest, library, on_foreign))).strip()
    on_foreign(word, next(iter(get_close_matches(word, names, 1, _MISSPELLED)), ""))
    return word


def _reader(
    library: Library, warn: Callable[[str], None], *, is_typed: bool, is_stored: bool
) -> TypeReader:
    """A slip at the prompt is refused. What is stored was reported when it was imported."""

    def on_foreign(word: str, near: str) -> None:
        hint = f" Did you mean {near}?" if near else ""
        if near and is_typed:
            raise Unknown(
                f"No damage type is called `{word[:60]}`.{hint} "
                "One of your own takes a [[damage_type]] entry in a content file."
            )
        if near or not is_stored:
            warn(f"`{word}` is not one of this game's damage types; it is kept as typed.{hint}")

    return lambda word: read_type(word, library, on_foreign)


def type_reader(value: Value) -> TypeReader:
    """The reader for the types in a key's value."""
    return _reader(value.library, value.warn, is_typed=value.is_typed, is_stored=not value.is_typed)


def command_type_reader(table: Table, *, refuses_slips: bool = True) -> TypeReader:
    """The reader for the types in a command. A power's warn only when the power is given."""
    frame = table.chain.frame
    warn = table.warn if frame is None or frame.is_draft else lambda warning: None
    return _reader(table.library, warn, is_typed=refuses_slips and frame is None, is_stored=False)


def lent_by_power(table: Table) -> frozenset[str]:
    """The qualities that the running power gives its damage: `magic`, if it has that term."""
    return _MAGIC if "magic" in table.chain.at_stake else frozenset()


def read_defence(word: str, read_type: TypeReader) -> str:
    """An item of `resist`, `weak` or `immune`, such as `fire` or `nonmagical slashing`."""
    provisos, rest = _provisos(word.lower())
    type = "all" if fold(rest) in ("", "all") else read_type(rest)
    spelled = ["nonmagical" if one == "magic" else f"non{one}" for one in provisos]
    return " ".join((*spelled, type))


def _provisos(item: str) -> tuple[list[str], str]:
    """The qualities that get past an item of `resist`, and its type."""
    if "non" not in item:
        return [], item
    return [QUALITIES[word] for word in _PROVISO.findall(item)], _PROVISO.sub("", item).strip()


def covers(library: Library, items: Collection[str], type: str, qualities: Collection[str]) -> bool:
    """Whether a list such as `resist` applies to a blow of this type and these qualities."""
    if not items:
        return False
    names = {fold(type), "all"}
    if known := library.get(DamageType, type):
        names.add(fold(known.family))
        if "magic" in qualities:
            names.add(fold(known.if_magic))
    return any(
        fold(one) in names and not any(proviso in qualities for proviso in provisos)
        for provisos, one in map(_provisos, items)
    )


class Scale(NamedTuple):
    """How one type of damage lands on one target."""

    first: tuple[tuple[str, bool], ...] = ()
    """What a game applies before resistance: each reason, and whether it doubles or halves."""
    resists: bool = False
    weak: bool = False
    immune: bool = False
    absorbs: bool = False

    def steps(self, amount: int) -> list[tuple[str, int]]:
        """Each reason that applies, in the rule's order, with the amount that it leaves."""
        if self.immune:
            return [(ABSORBED if self.absorbs else "immune", 0)]
        reasons = list(self.first)
        if self.resists:
            reasons.append(("resistance", False))
        if self.weak:
            reasons.append(("weakness", True))
        steps = []
        for reason, doubles in reasons:
            amount = amount * 2 if doubles else amount // 2
            steps.append((reason, amount))
        return steps


AS_IT_IS = Scale()


class Landed(NamedTuple):
    """One type of damage, and each step by which it came to what the target takes."""

    rolled: int
    type: str
    steps: Sequence[tuple[str, int]] = ()

    @property
    def amount(self) -> int:
        return self.steps[-1][1] if self.steps else self.rolled

    @property
    def absorbed(self) -> int:
        if not self.steps or self.steps[-1][0] != ABSORBED:
            return 0
        return self.steps[-2][1] if len(self.steps) > 1 else self.rolled

    def then(self, why: str, left: int) -> "Landed":
        return Landed(self.rolled, self.type, (*self.steps, (why, left)))

    def working(self) -> str:
        """`9 fire, resistance → 4`."""
        steps = (f"{why} → {left}" for why, left in self.steps)
        return ", ".join([f"{self.rolled} {self.type}".strip(), *steps])
