"""Vaelora's kinds of library entry."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct, field

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Entry

FLAGS = ("soft", "stationary", "restrains")
"""What an item may be, beside its traits."""


class Lender(Entry, frozen=True, kw_only=True):
    """Gear or a trait, which gives its powers to whoever has it."""

    power: Annotated[Mapping[str, str], Meta(description="The text of each power, by name")] = (
        field(default_factory=dict)
    )

    def facts(self) -> str:
        return " · ".join(self.power.values())


class Item(Lender, frozen=True, kw_only=True):
    dice: Annotated[int, Meta(ge=0, le=limits.DICE)] = 0
    traits: tuple[str, ...] = ()
    skill: str = ""
    soft: bool = False
    stationary: bool = False
    restrains: bool = False

    def facts(self) -> str:
        flags = [flag for flag in FLAGS if getattr(self, flag)]
        parts = (f"+{self.dice}", ", ".join(self.traits), *flags, *self.power)
        return " · ".join(filter(None, parts))


class Weapon(Item, frozen=True, kw_only=True):
    pass


class Shield(Item, frozen=True, kw_only=True):
    pass


class Armor(Item, frozen=True, kw_only=True):
    pass


class GearTrait(Lender, frozen=True, kw_only=True):
    aliases: tuple[str, ...] = ()
    by_heading: bool = False
    """An imported table whose heading begins with its name gives it to every item."""
    reminder: str = ""
    """For the game's own traits: what to tell a player who attacks with it."""


class EnemyTrait(Lender, frozen=True, kw_only=True):
    aliases: tuple[str, ...] = ()


class TableLine(Struct, frozen=True, kw_only=True):
    faces: tuple[int, ...]
    results: tuple[str, ...]
    """Statuses, or `dead`. The GM chooses if there are several."""
    over: int = 0
    """The least Injuries past Health at which this line applies."""


class DieTable(Entry, frozen=True, kw_only=True):
    lines: tuple[TableLine, ...]

    def results(self, face: int, over: int = 0) -> tuple[str, ...]:
        band = max((line.over for line in self.lines if line.over <= over), default=0)
        fitting = (line for line in self.lines if line.over == band and face in line.faces)
        return next((line.results for line in fitting), ())

    def facts(self) -> str:
        return "; ".join(
            f"{f'+{line.over}: ' if line.over else ''}{'/'.join(map(str, line.faces))} "
            + " or ".join(line.results)
            for line in self.lines
        )


KINDS: Mapping[str, type[Entry]] = {
    "weapon": Weapon,
    "shield": Shield,
    "armor": Armor,
    "trait": GearTrait,
    "enemy_trait": EnemyTrait,
    "table": DieTable,
}
