"""Characters and simple enemies, and what follows from their sheets alone."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal

from msgspec import Struct, field
from propcache.api import cached_property

from vaelora_tracker import limits
from vaelora_tracker.engine import fight as core
from vaelora_tracker.engine.fields import INIT, Field, Value
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.kit.sheet import Flag, Key, Number, OneOf, Ranks, fields_of
from vaelora_tracker.systems.vaelora import effects, gear
from vaelora_tracker.systems.vaelora.content import Armor, EnemyTrait, Shield, Weapon
from vaelora_tracker.systems.vaelora.gear import Gear
from vaelora_tracker.systems.vaelora.hooks import run_traits

ATTRIBUTES = ("might", "agility", "fortitude", "wit", "focus", "presence", "spirit", "cunning")
SKILLS = ("melee", "ranged", "unarmed", "evasion", "shields", "medicine")
USUAL_ATTRIBUTE = 2
CURRENT_NAMES = {"brawl": "unarmed", "archery": "ranged", "dodge": "evasion"}
"""The skills that the game's current edition has renamed, each with our name for it."""

Defence = Literal["dodge", "block", "counter", "soak"]
ACTIVE_DEFENCES: tuple[Defence, ...] = ("dodge", "block", "counter")
DEFENCES: tuple[Defence, ...] = (*ACTIVE_DEFENCES, "soak")


class Burden(Struct):
    """The hook for how someone's gear slows them, run for all their traits."""

    speed: list[Term]
    initiative: list[Term]
    has_armor: bool = True
    """The armour's dice come off their Speed."""


def _attribute(name: str, *aliases: str) -> Number:
    return Number(
        "Attribute, 2 if not given",
        high=limits.DICE,
        aliases=aliases,
        now=lambda who, _: who.score(name),
    )


def _pool(name: str) -> Number:
    return Number(f"The {name} pool, outright", high=limits.DICE)


def _skill_meant(who: object, typed: str) -> str:
    if fold(typed) in ATTRIBUTES:
        raise Malformed(f"{typed.title()} is an attribute: type `{fold(typed)}=`.")
    return CURRENT_NAMES.get(fold(typed), typed.lower())


_SKILLS = Ranks(
    "Any other skill",
    high=limits.DICE,
    key="skill",
    named=dict.fromkeys(SKILLS, "Skill, 0 if not given"),
    name_of=_skill_meant,
    row="Skills",
)
_WEAPONS = Key(
    "Weapons, the first in hand; `axe+piercing` adds a trait",
    gear.read_weapons,
    lambda weapons: ", ".join(map(gear.write_gear, weapons)),
    key="weapon",
    aliases=("weapons",),
    options=lambda library: library.names(Weapon),
    is_list=True,
)
_SHIELD = Key(
    "The shield", gear.read_shield, gear.write_gear, options=lambda library: library.names(Shield)
)
_ARMOR = Key(
    "The armour, or none",
    gear.read_armor,
    gear.write_gear,
    aliases=("armour",),
    options=lambda library: library.names(Armor),
)
_HEALTH = Number(
    "Health, in place of Might + Fortitude", 1, is_rolled=True, now=lambda who, _: who.max_health
)
_TRAITS = Key(
    "A simple enemy's traits",
    gear.read_enemy_traits,
    ", ".join,
    aliases=("trait",),
    options=lambda library: library.names(EnemyTrait),
    is_list=True,
)
_DEALS = Number(
    "The Injuries that a simple enemy deals",
    fact=True,
    imported_as=lambda keys: "injuries" if "dr" in keys else "",
)


class Character(effects.Bearer, frozen=True, kw_only=True):
    """A player character, an ally or a complex enemy. A stat that is None was not given."""

    kind: Literal["character"]
    might: Annotated[int | None, _attribute("might")] = None
    agility: Annotated[int | None, _attribute("agility")] = None
    fortitude: Annotated[int | None, _attribute("fortitude")] = None
    wit: Annotated[int | None, _attribute("wit", "wits")] = None
    focus: Annotated[int | None, _attribute("focus")] = None
    presence: Annotated[int | None, _attribute("presence")] = None
    spirit: Annotated[int | None, _attribute("spirit")] = None
    cunning: Annotated[int | None, _attribute("cunning")] = None
    skills: Annotated[Mapping[str, int], _SKILLS] = field(default_factory=dict)
    health: Annotated[int | None, _HEALTH] = None
    attack: Annotated[int | None, _pool("attack")] = None
    dodge: Annotated[int | None, _pool("dodge")] = None
    block: Annotated[int | None, _pool("block")] = None
    soak: Annotated[int | None, _pool("soak")] = None
    weapons: Annotated[tuple[Gear, ...], _WEAPONS] = ()
    """The first is in hand, unless `stowed`."""
    stowed: bool = False
    shield: Annotated[Gear | None, _SHIELD] = None
    armor: Annotated[Gear | None, _ARMOR] = None
    defend: Annotated[
        Defence | None, OneOf("A defence to take unasked", DEFENCES, row="Defends by")
    ] = None

    injuries: Annotated[int, Number("Injuries taken", fleeting=True, fact=True)] = 0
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

    major: Annotated[bool, Flag("The Major action is unspent", fleeting=True, fact=True)] = True
    minor: Annotated[bool, Flag("The Minor action is unspent", fleeting=True, fact=True)] = True
    defences: Annotated[
        int, Number("Active defences this round", fleeting=True, aliases=("defenses",))
    ] = 0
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
        """Whether they are Wounded or worse."""
        return self.injuries * 2 > self.max_health

    @property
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
        """Whether they are Subdued or dead."""
        return self.dead or self.injuries > self.max_health

    @cached_property
    def down(self) -> bool:
        return self.subdued or (
            bool(self.statuses) and (self.has("unconscious") or self.has("captured"))
        )

    @property
    def weapon(self) -> Gear | None:
        return self.weapons[0] if self.weapons and not self.stowed else None

    @property
    def equipped(self) -> list[Gear]:
        return [item for item in (self.weapon, self.shield, self.armor) if item]

    @property
    def carried(self) -> Mapping[str, str]:
        powers: dict[str, str] = {}
        for item in self.equipped:
            powers.update(item.powers)
        return powers

    @cached_property
    def all_traits(self) -> tuple[str, ...]:
        """The traits of their gear, and those from `trait=`."""
        traits = [name for item in self.equipped for name in item.traits]
        return (*traits, *effects.granted(self))

    @property
    def burden(self) -> Burden:
        return run_traits(Burden([], []), self.all_traits)

    @property
    def is_blank(self) -> bool:
        """Whether the sheet gives nothing that an attack or an active defence is made of."""
        terms = (self.might, self.agility, self.presence, self.attack, self.dodge, self.block)
        return not (self.weapons or self.shield or self.skills) and set(terms) == {None}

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


class Simple(effects.Bearer, frozen=True, kw_only=True):
    """A simple enemy, which has a DR in place of a sheet."""

    kind: Literal["simple"]
    dr: Annotated[int, Number("Difficulty Rating: makes a simple enemy", 1)] = 1
    deals: Annotated[int, _DEALS] = 1
    traits: Annotated[tuple[str, ...], _TRAITS] = ()
    lent: Mapping[str, str] = field(default_factory=dict)
    """The powers of its traits."""

    successes: Annotated[
        int, Number("Successes scored on a simple enemy", fleeting=True, fact=True)
    ] = 0
    defeated: bool = False
    cracked: bool = False
    """Its armour has cancelled its one success."""
    target: Id | None = None
    attacker: Id | None = None
    """Who last attacked it."""

    unmolested: bool = False
    """It began this round in the fight, and has not been attacked in it."""
    done: bool = False
    """It has made, or forgone, this round's attack."""
    stepped: bool = False
    """It has taken this round's free step."""
    struck: Id | None = None
    """Whom it attacked this round."""

    @property
    def carried(self) -> Mapping[str, str]:
        return self.lent

    @cached_property
    def all_traits(self) -> tuple[str, ...]:
        """Its own traits, and those from `trait=`."""
        return tuple(dict.fromkeys(self.traits + effects.granted(self)))

    @property
    def down(self) -> bool:
        return self.defeated

    @property
    def is_always_numbered(self) -> bool:
        return True

    def instead_of(self, key: str) -> str:
        if key in ("ranged", "weapon"):
            return "A simple enemy has no gear or skills: `traits=ranged` makes it shoot."
        return "A simple enemy has only `dr`, `deals` and `traits`."

    @property
    def stands(self) -> bool:
        return not self.defeated and not self.out


Fighter = Character | Simple
Fight = core.Fight[Fighter]


def _dodge_as_skill(keys: Collection[str]) -> str:
    """An imported Dodge is the skill, unless it stands beside Evasion or a pool given outright."""
    return "dodge" if {"evasion", "attack", "block", "soak"}.isdisjoint(keys) else ""


def _write_traits(who: Simple, value: Value) -> Simple:
    traits = gear.read_enemy_traits(value)
    return replace(who, traits=traits, lent=gear.powers_of(traits, EnemyTrait, value.library))


def _fields() -> tuple[Field, ...]:
    """The declared keys, with what a declaration cannot say."""
    found = {one.key: one for one in (*fields_of(Character), INIT, *fields_of(Simple))}
    amendments: dict[str, dict[str, Any]] = {
        "init": {"of": Character, "now": lambda who, _: who.initiative},
        "unarmed": {"aliases": ("brawl",)},
        "ranged": {"aliases": ("archery",)},
        "evasion": {"imported_as": _dodge_as_skill},
        "dr": {"read": lambda who: str(who.dr)},
        "traits": {"write": _write_traits},
    }
    return tuple(replace(one, **amendments.get(key, {})) for key, one in found.items())


FIELDS = _fields()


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
    return [who for who in fight if who.kind == "character"]


def standing_simples(fight: Fight) -> list[Simple]:
    return [who for who in fight if who.kind == "simple" and not (who.defeated or who.out)]
