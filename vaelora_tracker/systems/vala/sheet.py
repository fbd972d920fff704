"""A combatant of Vala. Each field's name and default is part of the save format."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from vaelora_tracker.engine import fight
from vaelora_tracker.engine.fight import Combatant, Id

State = Literal["up", "dying", "stable", "dead"]

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
SKILLS = {
    "athletics": "str",
    **dict.fromkeys(("acrobatics", "sleight of hand", "stealth"), "dex"),
    **dict.fromkeys(("arcana", "history", "investigation", "nature", "religion"), "int"),
    **dict.fromkeys(("animal handling", "insight", "medicine", "perception", "survival"), "wis"),
    **dict.fromkeys(("deception", "intimidation", "performance", "persuasion"), "cha"),
}
SENSES = ("sight", "hearing", "smell")
UNLESS_GIVEN = 10


class Damage(Struct, frozen=True, kw_only=True):
    dice: str
    type: str = ""


class Attack(Struct, frozen=True, kw_only=True):
    name: str = ""
    hit: int | None = None
    """The whole bonus; without one, the ability's modifier serves."""
    damage: tuple[Damage, ...] = ()
    ranged: bool = False
    spell: bool = False


class Fighter(Combatant, frozen=True, kw_only=True):
    max_hp: int = UNLESS_GIVEN
    hp: int = UNLESS_GIVEN
    temp: int = 0
    ac: int = UNLESS_GIVEN
    strength: int = UNLESS_GIVEN
    dexterity: int = UNLESS_GIVEN
    constitution: int = UNLESS_GIVEN
    intelligence: int = UNLESS_GIVEN
    wisdom: int = UNLESS_GIVEN
    charisma: int = UNLESS_GIVEN
    level: int = 1
    speed: int = 30
    max_mana: int = 0
    mana: int = 0
    spell_dc: int | None = None
    spell_hit: int | None = None
    spell_mod: int | None = None
    cantrip_dice: int = 1
    init_bonus: int = 0
    saves: Mapping[str, int] = field(default_factory=dict)
    skills: Mapping[str, int] = field(default_factory=dict)

    hit: int | None = None
    damage: tuple[Damage, ...] = ()
    type: str = ""
    ranged: bool = False
    offhand: Attack | None = None
    attacks: tuple[Attack, ...] = ()
    attacks_per_action: int = 1
    seismic: bool = False

    resist: tuple[str, ...] = ()
    weak: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    """Damage types and conditions, and `healing`."""
    absorb: tuple[str, ...] = ()
    element: str = ""

    state: State = "up"
    successes: int = 0
    failures: int = 0
    init_roll: int | float | None = None

    action: bool = True
    bonus: bool = True
    interaction: bool = True
    reaction: bool = True
    attacks_left: int = 0
    """What remains of an Attack action that has begun."""
    offhand_left: bool = False
    movement_spent: int = 0
    moved: int = 0
    """Feet really covered this turn; standing up spends movement and covers none."""
    dashes: int = 0
    bled: bool = False
    missed_by: tuple[Id, ...] = ()
    """Whose melee attacks have missed them this turn, inviting a Riposte."""

    def score(self, ability: str) -> int:
        score: int = getattr(self, ABILITIES[ability])
        return score

    def modifier(self, ability: str) -> int:
        return (self.score(ability) - 10) // 2

    @property
    def down(self) -> bool:
        return self.state != "up"

    @property
    def is_stone(self) -> bool:
        """They resist all damage, and poison does nothing."""
        return self.has("petrified")


Fight = fight.Fight[Fighter]
NO_FIGHT: Fight = fight.Fight()
"""For a rule that is asked about sheets alone."""
