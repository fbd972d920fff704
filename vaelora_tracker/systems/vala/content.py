"""Vala's kinds of library entry."""

from collections.abc import Mapping

from vaelora_tracker.engine.library import DiceText, Entry
from vaelora_tracker.kit.d20.damage_types import DamageType


class Tactic(Entry, frozen=True, kw_only=True):
    """Something that anyone may do in a fight."""

    command: str = ""

    def facts(self) -> str:
        return self.command and f"`{self.command}`"


class Element(Entry, frozen=True, kw_only=True):
    """A row of the spirit-element table, which is the GM's to fill."""

    strong: tuple[str, ...] = ()
    weak: tuple[str, ...] = ()

    def facts(self) -> str:
        rows = (("strong", self.strong), ("weak", self.weak))
        return " · ".join(f"{word} against {', '.join(names)}" for word, names in rows if names)


class SeismicResult(Entry, frozen=True, kw_only=True):
    """A line of the seismic table."""

    faces: tuple[int, ...]
    conditions: tuple[str, ...] = ()
    damage: DiceText = ""
    type: str = ""

    def facts(self) -> str:
        faces = f"seismic d20: {'/'.join(map(str, self.faces))}"
        return " · ".join(
            filter(None, (faces, *self.conditions, f"{self.damage} {self.type}".strip()))
        )


KINDS: Mapping[str, type[Entry]] = {
    "tactic": Tactic,
    "damage_type": DamageType,
    "element": Element,
    "seismic_result": SeismicResult,
}
