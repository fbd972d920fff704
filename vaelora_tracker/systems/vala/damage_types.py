"""Naming damage types, and what a target makes of each (rules 5 and 10)."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold, matches, pick, suggest
from vaelora_tracker.systems.vala.content import DamageType, Element
from vaelora_tracker.systems.vala.sheet import Fighter

ABSORBED = "absorbed"
POISON = "poison"
"""Not one of Vala's types, but what Poisoned deals, so that immunity to poison counts."""


QUALITIES = {
    **{"magic": "magic", "magical": "magic", "silver": "silver", "silvered": "silver"},
    "adamantine": "adamantine",
}
"""What a blow may be made of, beside its type, by each spelling (rule 13)."""
_PROVISO = re.compile(rf"\bnon[- ]?({'|'.join(QUALITIES)})\b,?")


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
    if " " not in type or type == "magical kinetic":
        return frozenset(), type
    found, rest = split_qualities(type)
    return (found, rest) if rest else (frozenset(), type)


def names(library: Library) -> list[str]:
    return [name.lower() for name in library.names(DamageType)]


def read_type(word: str, library: Library, warn: Callable[[str], None]) -> str:
    word = check_name(word).lower()
    types = library.all(DamageType)
    for known in types:
        if fold(word) in map(fold, (known.name, *known.aliases)):
            return known.name.lower()
    if matches(word, names(library)):
        return pick(word, names(library), "damage type")
    if bare(word) != word:
        return " ".join((*sorted(qualities_of([word])), read_type(bare(word), library, warn)))
    near = suggest(word, names(library), cutoff=0.75)
    warn(f"`{word}` is not one of Vala's damage types; it is kept as typed.{near}")
    return word


def warner(table: Table) -> Callable[[str], None]:
    """A power's foreign type is warned of when it is given, and not again at every use."""
    frame = table.chain.frame
    return (lambda warning: None) if frame and not frame.is_draft else table.warn


def lent_by_power(table: Table) -> frozenset[str]:
    """What a power with the term `magic` deals is magical."""
    return frozenset(("magic",) * ("magic" in table.chain.at_stake))


def read_defence(word: str, library: Library, warn: Callable[[str], None]) -> str:
    """An item of `resist`, `weak` or `immune`, such as `fire` or `nonmagical slashing`."""
    provisos, rest = _provisos(word.lower())
    type = "all" if fold(rest) in ("", "all") else read_type(rest, library, warn)
    spelled = ["nonmagical" if one == "magic" else f"non{one}" for one in provisos]
    return " ".join((*spelled, type))


def _provisos(item: str) -> tuple[list[str], str]:
    """The qualities that get past an item of `resist`, and its type."""
    if "non" not in item:
        return [], item
    return [QUALITIES[word] for word in _PROVISO.findall(item)], _PROVISO.sub("", item).strip()


class Scale(NamedTuple):
    """How one type of damage lands on one target."""

    strong_element: bool = False
    weak_element: bool = False
    resists: bool = False
    weak: bool = False
    immune: bool = False
    absorbs: bool = False

    def steps(self, amount: int) -> list[tuple[str, int]]:
        """Each reason that applies, in the rule's order, with the amount that it leaves."""
        if self.immune:
            return [(ABSORBED if self.absorbs else "immune", 0)]
        steps = []
        for applies, reason, doubles in (
            (self.strong_element, "strong element", True),
            (self.weak_element, "weak element", False),
            (self.resists, "resistance", False),
            (self.weak, "weakness", True),
        ):
            if applies:
                amount = amount * 2 if doubles else amount // 2
                steps.append((reason, amount))
        return steps


AS_IT_IS = Scale()


class Landed(NamedTuple):
    """One type of damage, and each step by which it came to what the target takes."""

    rolled: int
    type: str
    steps: Sequence[tuple[str, int]]

    @property
    def amount(self) -> int:
        return self.steps[-1][1] if self.steps else self.rolled

    @property
    def absorbed(self) -> int:
        if not self.steps or self.steps[-1][0] != ABSORBED:
            return 0
        return self.steps[-2][1] if len(self.steps) > 1 else self.rolled

    def working(self) -> str:
        """`9 fire, resistance → 4`."""
        steps = (f"{why} → {left}" for why, left in self.steps)
        return ", ".join([f"{self.rolled} {self.type}".strip(), *steps])


def scale(library: Library, who: Fighter, type: str, qualities: Collection[str] = ()) -> Scale:
    if not (who.resist or who.weak or who.immune or who.absorb or who.element or who.statuses):
        return AS_IT_IS
    type = bare(type)
    known = library.get(DamageType, type)
    covering = {fold(type), "all", fold(known.family) if known else "all"}

    def is_in(types: tuple[str, ...]) -> bool:
        return any(
            fold(one) in covering and not any(proviso in qualities for proviso in provisos)
            for provisos, one in map(_provisos, types)
        )

    row = library.get(Element, type) if who.element else None
    is_stone, absorbs = who.is_stone, is_in(who.absorb)
    return Scale(
        strong_element=row is not None and fold(who.element) in map(fold, row.strong),
        weak_element=row is not None and fold(who.element) in map(fold, row.weak),
        resists=is_stone or is_in(who.resist),
        weak=is_in(who.weak),
        immune=absorbs or is_in(who.immune) or (is_stone and type == POISON),
        absorbs=absorbs,
    )
