"""Naming damage types, and what a target makes of each (rules 5 and 10)."""

from collections.abc import Callable
from typing import NamedTuple

from vaelora_tracker.core.library import Library
from vaelora_tracker.core.text import check_name, fold, matches, pick, suggest
from vaelora_tracker.systems.vala.content import DamageType, Element
from vaelora_tracker.systems.vala.sheet import Fighter

POISON = "poison"
"""Not one of Vala's types, but what Poisoned deals, so that immunity to poison counts."""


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
    near = suggest(word, names(library), cutoff=0.75)
    warn(f"`{word}` is not one of Vala's damage types; it is kept as typed.{near}")
    return word


class Scale(NamedTuple):
    """How one type of damage lands on one target."""

    strong_element: bool = False
    weak_element: bool = False
    resists: bool = False
    weak: bool = False
    immune: bool = False

    def steps(self, amount: int) -> list[tuple[str, int]]:
        """Each reason that applies, in the rule's order, with the amount that it leaves."""
        if self.immune:
            return [("immune", 0)]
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

    def apply(self, amount: int) -> int:
        steps = self.steps(amount) if any(self) else None
        return steps[-1][1] if steps else amount


def scale(library: Library, who: Fighter, type: str) -> Scale:
    known = library.get(DamageType, type)
    covering = {fold(type), "all", fold(known.family) if known else "all"}

    def is_in(types: tuple[str, ...]) -> bool:
        return any(fold(one) in covering for one in types)

    row = library.get(Element, type) if who.element else None
    is_stone = who.has("petrified")
    return Scale(
        strong_element=row is not None and fold(who.element) in map(fold, row.strong),
        weak_element=row is not None and fold(who.element) in map(fold, row.weak),
        resists=is_stone or is_in(who.resist),
        weak=is_in(who.weak),
        immune=is_in(who.immune) or (is_stone and type == POISON),
    )
