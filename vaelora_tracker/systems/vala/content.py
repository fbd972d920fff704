"""Vala's kinds of library entry."""

from dataclasses import field

from vaelora_tracker.engine.frozen import record
from vaelora_tracker.engine.library import Entry


@record
class Tactic(Entry):
    command: str = ""

    def facts(self) -> str:
        return self.command and f"`{self.command}`"


@record
class DamageType(Entry):
    aliases: tuple[str, ...] = ()
    family: str = ""
    """A wider type: what resists Spirit resists Fire."""


@record
class Element(Entry):
    """A row of the spirit-element table, which is the GM's to fill."""

    strong: tuple[str, ...] = ()
    weak: tuple[str, ...] = ()

    def facts(self) -> str:
        rows = (("strong", self.strong), ("weak", self.weak))
        return " · ".join(f"{word} against {', '.join(names)}" for word, names in rows if names)


@record
class SeismicResult(Entry):
    faces: tuple[int, ...]
    conditions: tuple[str, ...] = ()
    damage: str = field(default="", metadata={"dice": True})
    type: str = ""

    def facts(self) -> str:
        faces = f"seismic d20: {'/'.join(map(str, self.faces))}"
        return " · ".join(
            filter(None, (faces, *self.conditions, f"{self.damage} {self.type}".strip()))
        )


KINDS = {
    "tactic": Tactic,
    "damage_type": DamageType,
    "element": Element,
    "seismic_result": SeismicResult,
}
