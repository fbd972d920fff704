"""Fifth edition's kinds of library entry. A sheet holds copies of the gear."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Literal

from msgspec import field

from vaelora_tracker.engine.library import DiceText, Entry
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.kit.d20.damage_types import DamageType

Property = Literal["finesse", "light", "monk", "ranged", "reach", "thrown", "twohanded"]


class WeaponEntry(Entry, frozen=True, kw_only=True):
    """A weapon that `weapon=` gives."""

    damage: DiceText
    type: str = ""
    versatile: DiceText = ""
    properties: tuple[Property, ...] = ()

    def facts(self) -> str:
        versatile = self.versatile and f"{self.versatile} in two hands"
        return " · ".join(filter(None, (f"{self.damage} {self.type}", versatile, *self.properties)))


class Armor(Entry, frozen=True, kw_only=True):
    """A suit that `armor=` gives."""

    ac: int
    max_dex: int | None = None
    """The most that Dexterity adds. At 0, a penalty does not count either."""
    noisy: bool = False

    def facts(self) -> str:
        limit = "" if self.max_dex is None else f" up to {self.max_dex}"
        dexterity = "" if self.max_dex == 0 else f" + Dexterity{limit}"
        return f"AC {self.ac}{dexterity}{' · disadvantage on Stealth' if self.noisy else ''}"


class Subclass(Entry, frozen=True, kw_only=True):
    """Keys of the sheet that come with levels."""

    gains: Mapping[str, str] = field(default_factory=dict)
    """Values by `LEVEL.KEY`. A later level's value replaces an earlier one's."""

    def _by_level(self) -> list[tuple[int, str, str]]:
        found = []
        for key, text in self.gains.items():
            level, _, name = key.partition(".")
            found.append((read_number(level, f"A level of {self.name}", 1), name, text))
        return sorted(found, key=itemgetter(0))

    def gained_by(self, level: int) -> dict[str, str]:
        return {key: text for at, key, text in self._by_level() if at <= level}

    def facts(self) -> str:
        split = [key.partition(".power.") for key in self.gains]
        return ", ".join(f"{name} ({level})" for level, _, name in split if name)


class CharacterClass(Subclass, frozen=True, kw_only=True):
    """A class, from which `class=` and `level=` make a whole character."""

    slots: Literal["", "full", "half", "pact"] = ""


KINDS: Mapping[str, type[Entry]] = {
    "class": CharacterClass,
    "subclass": Subclass,
    "weapon": WeaponEntry,
    "armor": Armor,
    "damage_type": DamageType,
}
