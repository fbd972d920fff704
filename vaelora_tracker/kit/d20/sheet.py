"""A combatant of a d20 game. Each field's name and default is part of the save format."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from msgspec import field

from vaelora_tracker import limits
from vaelora_tracker.engine import fight
from vaelora_tracker.engine.fields import Value
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, pick
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.d20.damage_types import read_defence, type_names, type_reader
from vaelora_tracker.kit.d20.weapons import (
    Damage,
    Weapon,
    read_attack,
    read_damage,
    with_type,
    write_attack,
    write_damage,
)
from vaelora_tracker.kit.sheet import Flag, Items, Key, Number, OneOf, Ranks, Track, Weapons

State = Literal["up", "dying", "stable", "dead"]
Cost = Literal["action", "bonus", "interaction", "reaction"]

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
SPELLCASTING = "spellcasting"
"""A check with the ability that they cast with."""
UNLESS_GIVEN = 10
HEALING = "healing"
"""In `immune`, for someone who cannot regain hit points."""
OPPORTUNITY = "Opportunity Attack"
_OPPORTUNITY = {OPPORTUNITY: "reaction; attack target melee opportunity"}


def ability_named(word: str) -> str:
    """The three letters of the ability that a word means."""
    return pick(word, ABILITIES, "ability", ABILITIES.__getitem__)


def _score(ability: str) -> Key:
    name = ABILITIES[ability]
    return Number(f"{name.title()} score, 10 unless given", key=ability, aliases=(name,))


def _bonus(help: str, **more: Any) -> Key:
    return Number(help, -limits.NUMBER, is_bonus=True, **more)


def _unspent(what: str) -> Key:
    return Flag(f"The {what} is unspent", fleeting=True, fact=True)


def _types(help: str, row: str, *aliases: str) -> Key:
    return Items(help, _read_defence, row=row, aliases=aliases, options=type_names)


def _read_defence(word: str, value: Value) -> str:
    return read_defence(word, type_reader(value))


def _read_immunity(word: str, value: Value) -> str:
    is_effect = fold(word) in (HEALING, "exhaustion") or value.library.get(Condition, word)
    return word.lower() if is_effect else _read_defence(word, value)


def type_in(value: Value) -> str:
    """The damage type that a key's value names."""
    return "" if fold(value.text) == "none" else type_reader(value)(value.text)


def _read_offhand(value: Value) -> Weapon | None:
    if fold(value.text) in ("none", "no"):
        return None
    attack = read_attack("", value.text, type_reader(value))
    if not attack.damage:
        raise Malformed("`offhand` needs the second weapon's damage, as in `offhand=1d6+2`.")
    return attack


def _usual_bonus(who: Any, member: str) -> int | None:
    """What `hit+=1` adds to. Someone who has only named attacks has no usual one."""
    usual = who.all_attacks[0]
    if usual in who.attacks:
        return None
    return usual.hit if usual.hit is not None else who.modifier("dex" if who.ranged else "str")  # type: ignore[no-any-return]


def _skill_named(who: Any, typed: str) -> str:
    """One of their own, else the listed skill that four letters or more begin, else a new one."""
    wanted = fold(typed)
    own = [name for name in who.skills if fold(name) == wanted]
    begun = [name for name in SKILLS if len(wanted) > 3 and fold(name).startswith(wanted)]
    return own[0] if own else begun[0] if len(begun) == 1 else typed.lower()


def _usual_skill(who: Any, skill: str) -> int:
    bonus: int | None = who.skill_bonus(skill)
    if bonus is not None:
        return bonus
    return int(who.modifier(SKILLS[skill])) if skill in SKILLS else 0


class Fighter(Combatant, frozen=True, kw_only=True):
    """What every d20 game knows of someone. A game may add fields, and derive more numbers."""

    hp: Annotated[int, Track("Hit points", least=1, is_rolled=True, left_key="current")] = (
        UNLESS_GIVEN
    )
    max_hp: int = UNLESS_GIVEN
    ac: Annotated[
        int | None, Number("Armour Class, 10 unless given", now=lambda who, _: who.armour_class)
    ] = None
    strength: Annotated[int, _score("str")] = UNLESS_GIVEN
    dexterity: Annotated[int, _score("dex")] = UNLESS_GIVEN
    constitution: Annotated[int, _score("con")] = UNLESS_GIVEN
    intelligence: Annotated[int, _score("int")] = UNLESS_GIVEN
    wisdom: Annotated[int, _score("wis")] = UNLESS_GIVEN
    charisma: Annotated[int, _score("cha")] = UNLESS_GIVEN
    level: Annotated[int, Number("Level, 1 unless given", row="Level")] = 1
    speed: Annotated[int, Number("Feet a turn, 30 unless given")] = 30
    spell_dc: Annotated[
        int | None,
        Number("The DC of their spells, for `dc<spell_dc>`", now=lambda c, _: c.spell_numbers[0]),
    ] = None
    spell_hit: Annotated[
        int | None,
        _bonus("The whole bonus of their spell attacks", now=lambda c, _: c.spell_numbers[1]),
    ] = None
    spell_mod: Annotated[
        int | None,
        _bonus("The modifier that they cast with", now=lambda c, _: c.spell_numbers[2]),
    ] = None
    cantrip_dice: Annotated[int, Number("How many dice their cantrips roll", 1, 100)] = 1
    init_bonus: Annotated[int, _bonus("Added to initiative on top of Dexterity")] = 0

    hit: Annotated[
        int | None, _bonus("The usual attack's whole bonus, such as +5", now=_usual_bonus)
    ] = None
    damage: Annotated[
        tuple[Damage, ...],
        Key(
            "The usual attack's damage, such as 1d8+3",
            lambda value: read_damage(value.text, type_reader(value)),
            write_damage,
            aliases=("dmg",),
        ),
    ] = ()
    type: Annotated[str, Key("The usual attack's damage type", type_in, options=type_names)] = ""
    ranged: Annotated[bool, Flag("The usual attack is ranged")] = False
    offhand: Annotated[
        Weapon | None, Key("A second weapon's damage, or `none`", _read_offhand, write_attack)
    ] = None
    attacks: Annotated[
        tuple[Weapon, ...],
        Weapons(
            'A named attack: attack.Bite="+5 1d8+3 piercing + 1d6 fire"; '
            "add `ranged`, `thrown` or `spell`",
            lambda value: read_attack(value.member, value.text, type_reader(value)),
            write_attack,
            key="attack",
        ),
    ] = ()
    attacks_per_action: Annotated[
        int, Number("Attacks in one Attack action", 1, 100, key="attacks")
    ] = 1
    crit: Annotated[int, Number("The lowest face of the d20 that is a critical hit", 2, 20)] = 20

    saves: Annotated[
        Mapping[str, int],
        Ranks(
            "A saving throw's whole bonus: save.dex=+5",
            -limits.NUMBER,
            key="save",
            name_of=lambda who, name: ability_named(name),
            usual=lambda who, name: who.save_bonus(name),
            is_bonus=True,
        ),
    ] = field(default_factory=dict)
    skills: Annotated[
        Mapping[str, int],
        Ranks(
            "A skill's whole bonus: skill.stealth=+6",
            -limits.NUMBER,
            key="skill",
            name_of=_skill_named,
            usual=_usual_skill,
            is_bonus=True,
        ),
    ] = field(default_factory=dict)
    evasion: Annotated[
        bool, Flag("A Dexterity save for half takes none, or half if it fails", row="Evasion")
    ] = False

    resist: Annotated[
        tuple[str, ...],
        _types("Damage types that are halved", "Resists", "resistance", "resistant"),
    ] = ()
    weak: Annotated[
        tuple[str, ...],
        _types("Damage types that are doubled", "Weak to", "weakness", "vulnerable"),
    ] = ()
    immune: Annotated[
        tuple[str, ...],
        Items(
            "Damage types and conditions that do nothing, or `healing`",
            _read_immunity,
            row="Immune",
            aliases=("immunity",),
            options=lambda library: [*type_names(library), *library.names(Condition)],
        ),
    ] = ()
    absorb: Annotated[
        tuple[str, ...], _types("Damage types that heal them instead", "Absorbs")
    ] = ()

    temp: Annotated[
        int, Number("Temporary hit points, lost first", fleeting=True, is_rolled=True, fact=True)
    ] = 0
    temp_from: str = ""
    """The status with which the temporary hit points go, if one gave them."""
    state: Annotated[
        State, OneOf("up, dying, stable or dead", get_args(State), fleeting=True, fact=True)
    ] = "up"
    successes: Annotated[int, Number("Death saves made", 0, 2, fleeting=True, fact=True)] = 0
    failures: Annotated[int, Number("Death saves failed", 0, 2, fleeting=True, fact=True)] = 0
    init_roll: int | float | None = None

    action: Annotated[bool, _unspent("action")] = True
    bonus: Annotated[bool, _unspent("bonus action")] = True
    interaction: Annotated[bool, _unspent("interaction")] = True
    reaction: Annotated[bool, _unspent("reaction")] = True
    attacks_left: int = 0
    """What remains of an Attack action that has begun."""
    offhand_left: bool = False
    """They have taken the Attack action, and have yet to strike with the off hand."""
    movement_spent: Annotated[int, Number("Feet of movement spent", key="moved", fleeting=True)] = 0
    moved: int = 0
    """Feet really covered this turn; standing up spends movement and covers none."""
    dashes: int = 0
    is_provoked: bool = False
    """An opponent has left their reach this turn."""

    FRESH: ClassVar[Mapping[str, Any]] = {
        **dict.fromkeys(("action", "bonus", "interaction", "reaction"), True),
        **dict.fromkeys(("attacks_left", "movement_spent", "moved", "dashes"), 0),
        **dict.fromkeys(("offhand_left", "is_provoked"), False),
    }
    """What these fields go back to as their turn starts."""

    def score(self, ability: str) -> int:
        score: int = getattr(self, ABILITIES[ability])
        return score

    def modifier(self, ability: str) -> int:
        return (self.score(ability) - 10) // 2

    def save_bonus(self, ability: str) -> int:
        return self.saves.get(ability, self.modifier(ability))

    def skill_bonus(self, skill: str) -> int | None:
        """Their whole bonus in a skill; None if they have only the ability behind it."""
        return self.skills.get(skill, self.spell_numbers[2] if skill == SPELLCASTING else None)

    def hindrances(self, skill: str) -> tuple[str, ...]:
        """What on their sheet gives a skill disadvantage."""
        return ()

    def spent(self, cost: Cost) -> Self:
        return replace(self, **{cost: False})  # type: ignore[arg-type]

    @property
    def armour_class(self) -> int:
        """Their AC before any status."""
        return UNLESS_GIVEN if self.ac is None else self.ac

    @property
    def spell_numbers(self) -> tuple[int | None, int | None, int | None]:
        """The DC of their spells, the bonus of their spell attacks, and their modifier."""
        return self.spell_dc, self.spell_hit, self.spell_mod

    @property
    def all_attacks(self) -> tuple[Weapon, ...]:
        """The usual one first. With nothing on the sheet, it has neither a name nor damage."""
        if self.attacks and self.hit is None and not self.damage:
            return self.attacks
        return _usual_attack(self.hit, self.damage, self.type, self.ranged), *self.attacks

    @property
    def second_weapon(self) -> Weapon | None:
        return self.offhand

    @property
    def carried(self) -> Mapping[str, str]:
        return _OPPORTUNITY if self.is_provoked else {}

    @property
    def down(self) -> bool:
        return self.state != "up"

    @property
    def is_stone(self) -> bool:
        """They resist all damage, and poison does nothing."""
        return self.has("petrified")


@lru_cache(maxsize=1024)
def _usual_attack(hit: int | None, damage: tuple[Damage, ...], type: str, ranged: bool) -> Weapon:
    return Weapon(hit=hit, damage=with_type(damage, type), ranged=ranged)


Fight = fight.Fight[Fighter]
