"""Characters and simple enemies, and what follows from their sheets alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from vaelora_tracker.engine import fight as core
from vaelora_tracker.engine.fight import Combatant, Id
from vaelora_tracker.engine.requests import Term, total
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Illegal
from vaelora_tracker.systems.vaelora import modifying
from vaelora_tracker.systems.vaelora.hearing import hear

ATTRIBUTES = ("might", "agility", "fortitude", "wit", "focus", "presence", "spirit", "cunning")
SKILLS = ("melee", "ranged", "unarmed", "evasion", "shields", "medicine")
USUAL_ATTRIBUTE = 2
CURRENT_NAMES = {"brawl": "unarmed", "archery": "ranged", "dodge": "evasion"}
"""The skills that the game's current edition has renamed, each with our name for it."""

Defence = Literal["dodge", "block", "counter", "soak"]
DEFENCES: tuple[Defence, ...] = ("dodge", "block", "counter", "soak")


class Gear(Struct, frozen=True, kw_only=True):
    """A character's own copy of an item, so that a save outlives changes to the library."""

    name: str
    dice: int = 0
    traits: tuple[str, ...] = ()
    skill: str = ""
    """The skill that it strikes with, if not Melee or Ranged."""
    soft: bool = False
    stationary: bool = False
    restrains: bool = False
    powers: Mapping[str, str] = field(default_factory=dict)
    """Its own and its traits', which whoever holds or wears it has."""

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(slots=True)
class Burden:
    """How someone's gear slows them."""

    speed: list[Term]
    initiative: list[Term]
    has_armor: bool = True
    """The armour's dice come off their Speed."""


class Character(Combatant, frozen=True, kw_only=True):
    """A player character, an ally or a complex enemy. A stat that is None was not given."""

    kind: Literal["character"]
    might: int | None = None
    agility: int | None = None
    fortitude: int | None = None
    wit: int | None = None
    focus: int | None = None
    presence: int | None = None
    spirit: int | None = None
    cunning: int | None = None
    skills: Mapping[str, int] = field(default_factory=dict)
    health: int | None = None
    attack: int | None = None
    dodge: int | None = None
    block: int | None = None
    soak: int | None = None
    weapons: tuple[Gear, ...] = ()
    """The first is in hand, unless `stowed`."""
    stowed: bool = False
    shield: Gear | None = None
    armor: Gear | None = None
    defend: Defence | None = None

    injuries: int = 0
    dead: bool = False
    savaged: bool = False
    """A weapon that can kill subdued them, so a rolled death is not put to the GM."""
    tended: bool = False
    """They have had today's recovery check or rest."""
    lot: int = 0
    """Their roll-off for ties in initiative."""
    init_roll: int | None = None
    heard: tuple[str, ...] = ()
    """The kinds whose cry they have faced this fight."""
    kept_die: int | None = None

    major: bool = True
    minor: bool = True
    defences: int = 0
    used: tuple[str, ...] = ()
    """Once-a-round traits that are spent, and `block` once they have blocked."""
    broken: int = 0
    """Soak dice lost this round."""
    cleaves: bool = False

    def given(self, stat: str) -> int | None:
        if stat in ATTRIBUTES:
            value: int | None = getattr(self, stat)
            return value
        if stat in self.skills:
            return self.skills[stat]
        return next((rank for name, rank in self.skills.items() if fold(name) == fold(stat)), None)

    def score(self, stat: str) -> int:
        if stat not in ATTRIBUTES:
            return self.given(stat) or 0
        value: int | None = getattr(self, stat)
        return USUAL_ATTRIBUTE if value is None else value

    @cached_property
    def max_health(self) -> int:
        return self.score("might") + self.score("fortitude") if self.health is None else self.health

    @property
    def wounded(self) -> bool:
        """Wounded or worse."""
        return self.injuries * 2 > self.max_health

    @cached_property
    def state(self) -> str:
        if self.dead:
            return "dead"
        if not self.wounded:
            return "healthy"
        if self.injuries == self.max_health:
            return "overwhelmed"
        return "subdued" if self.injuries > self.max_health else "wounded"

    @property
    def subdued(self) -> bool:
        """Subdued or dead."""
        return self.dead or self.injuries > self.max_health

    @cached_property
    def down(self) -> bool:
        return self.subdued or self.has("unconscious") or self.has("captured")

    @property
    def weapon(self) -> Gear | None:
        return self.weapons[0] if self.weapons and not self.stowed else None

    @cached_property
    def equipped(self) -> list[Gear]:
        return [item for item in (self.weapon, self.shield, self.armor) if item]

    @cached_property
    def carried(self) -> Mapping[str, str]:
        return {name: text for item in self.equipped for name, text in item.powers.items()}

    @cached_property
    def all_traits(self) -> frozenset[str]:
        """Those of their gear, and those from `trait=`."""
        return frozenset(modifying.granted(self)).union(*[item.traits for item in self.equipped])

    @property
    def burden(self) -> Burden:
        return hear(Burden([], []), self.all_traits)

    @property
    def lacks_sheet(self) -> bool:
        is_armed = self.attack is not None or self.weapon is not None
        return self.side == "pc" and not is_armed and self.might is self.given("unarmed") is None

    @cached_property
    def tiebreak(self) -> tuple[int, int, int]:
        return self.score("agility"), self.score("wit"), self.lot

    @cached_property
    def initiative(self) -> float:
        if self.init is not None:
            return self.init
        score = (self.score("agility") + self.score("wit") + 1) // 2
        return score + total(self.burden.initiative) + (self.init_roll or 0)


class Contact(Struct, frozen=True, kw_only=True):
    """Someone who fought a simple enemy at close quarters, and in which round they last did."""

    who: Id
    round: int


class Simple(Combatant, frozen=True, kw_only=True):
    kind: Literal["simple"]
    dr: int = 1
    deals: int = 1
    traits: tuple[str, ...] = ()
    lent: Mapping[str, str] = field(default_factory=dict)
    """The powers of its traits."""

    successes: int = 0
    defeated: bool = False
    cracked: bool = False
    """Its armour has cancelled its one success."""
    target: Id | None = None
    attacker: Id | None = None
    """Who last attacked it."""
    contacts: tuple[Contact, ...] = ()

    unmolested: bool = False
    """It began this round in the fight, and has not been attacked in it."""
    done: bool = False
    """It has made, or forgone, this round's attack."""
    struck: Id | None = None
    """Whom it attacked this round."""

    @property
    def carried(self) -> Mapping[str, str]:
        return self.lent

    @cached_property
    def all_traits(self) -> tuple[str, ...]:
        """Its own, and those from `trait=`."""
        return tuple(dict.fromkeys(self.traits + modifying.granted(self)))

    @property
    def down(self) -> bool:
        return self.defeated

    @property
    def is_always_numbered(self) -> bool:
        return True

    @property
    def stands(self) -> bool:
        return not self.defeated and not self.out


Fighter = Character | Simple
Fight = core.Fight[Fighter]


def character(fight: Fight, who: Id) -> Character:
    found = fight[who]
    if not isinstance(found, Character):
        raise Illegal(f"{found.name} is a simple enemy, with no sheet to do that with.")
    return found


def simple(fight: Fight, who: Id) -> Simple:
    found = fight[who]
    if not isinstance(found, Simple):
        raise Illegal(f"{found.name} is not a simple enemy.")
    return found


def characters(fight: Fight) -> list[Character]:
    return [who for who in fight if isinstance(who, Character)]


def standing_simples(fight: Fight) -> list[Simple]:
    return [who for who in fight if isinstance(who, Simple) and who.stands]
