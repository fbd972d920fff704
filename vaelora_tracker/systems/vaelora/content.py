"""Vaelora's kinds of library entry."""

from collections.abc import Mapping
from dataclasses import field

from vaelora_tracker import limits
from vaelora_tracker.engine.fight import Record
from vaelora_tracker.engine.frozen import record
from vaelora_tracker.engine.library import Entry


@record
class Lender(Entry):
    """Gear or a trait, which gives its powers to whoever has it."""

    power: Mapping[str, str] = field(
        default_factory=dict, hash=False, metadata={"help": "The text of each power, by name"}
    )

    def facts(self) -> str:
        return " · ".join(self.power.values())


@record
class Item(Lender):
    dice: int = field(default=0, metadata={"range": (0, limits.DICE)})
    traits: tuple[str, ...] = ()
    skill: str = ""
    soft: bool = False
    stationary: bool = False
    restrains: bool = False

    def facts(self) -> str:
        flags = ("soft" * self.soft, "stationary" * self.stationary, "restrains" * self.restrains)
        parts = (f"+{self.dice}", ", ".join(self.traits), *flags, *self.power)
        return " · ".join(filter(None, parts))


@record
class Weapon(Item):
    pass


@record
class Shield(Item):
    pass


@record
class Armor(Item):
    pass


@record
class GearTrait(Lender):
    aliases: tuple[str, ...] = ()
    by_heading: bool = False
    """An imported table whose heading begins with its name gives it to every item."""
    reminder: str = ""
    """For the game's own traits: what to tell a player who attacks with it."""


@record
class EnemyTrait(Lender):
    aliases: tuple[str, ...] = ()


@record
class Line(Record):
    faces: tuple[int, ...]
    results: tuple[str, ...]
    """Statuses, or `dead`. The GM chooses if there are several."""
    over: int = 0
    """The least Injuries past Health at which this line applies."""


@record
class DieTable(Entry):
    lines: tuple[Line, ...]

    def results(self, face: int, over: int = 0) -> tuple[str, ...]:
        band = max((line.over for line in self.lines if line.over <= over), default=0)
        fitting = (line for line in self.lines if line.over == band and face in line.faces)
        return next((line.results for line in fitting), ())

    def facts(self) -> str:
        return "; ".join(
            f"{f'+{line.over}: ' * bool(line.over)}{'/'.join(map(str, line.faces))} "
            + " or ".join(line.results)
            for line in self.lines
        )


KINDS = {
    "weapon": Weapon,
    "shield": Shield,
    "armor": Armor,
    "trait": GearTrait,
    "enemy_trait": EnemyTrait,
    "table": DieTable,
}
