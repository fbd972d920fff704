"""Vala's kinds of library entry."""

from vaelora_tracker.engine.library import DiceText, Entry


class Tactic(Entry, frozen=True, kw_only=True):
    command: str = ""

    def facts(self) -> str:
        return self.command and f"`{self.command}`"


class DamageType(Entry, frozen=True, kw_only=True):
    aliases: tuple[str, ...] = ()
    family: str = ""
    """A wider type: what resists Spirit resists Fire."""


class Element(Entry, frozen=True, kw_only=True):
    """A row of the spirit-element table, which is the GM's to fill."""

    strong: tuple[str, ...] = ()
    weak: tuple[str, ...] = ()

    def facts(self) -> str:
        rows = (("strong", self.strong), ("weak", self.weak))
        return " · ".join(f"{word} against {', '.join(names)}" for word, names in rows if names)


class SeismicResult(Entry, frozen=True, kw_only=True):
    faces: tuple[int, ...]
    conditions: tuple[str, ...] = ()
    damage: DiceText = ""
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
