"""The keys of a Vaelora sheet."""

from collections.abc import Callable, Collection, Mapping

from vaelora_tracker import limits
from vaelora_tracker.engine import fields
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, read_list, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.vaelora.content import Armor, EnemyTrait, Item, Shield, Weapon
from vaelora_tracker.systems.vaelora.gear import powers_of, read_gear, read_traits, write_gear
from vaelora_tracker.systems.vaelora.sheet import (
    ATTRIBUTES,
    CURRENT_NAMES,
    DEFENCES,
    SKILLS,
    Character,
    Gear,
    Simple,
)

NOTHING = Gear(name="none")
"""No armour or shield, said outright: the pool is then known, even for a player."""

_ALIASES = {"wit": ("wits",), "unarmed": ("brawl",), "ranged": ("archery",)}


def _dice(key: str, help: str, *aliases: str) -> Field:
    field = fields.number(key, help, high=limits.DICE, of=Character, aliases=aliases)
    return replace(field, now=lambda who, _: who.score(key)) if key in ATTRIBUTES else field


def _skill_meant(typed: str) -> str:
    return CURRENT_NAMES.get(fold(typed), typed.lower())


def _write_skill(name: str) -> Callable[[Character, Value], Character]:
    def write(who: Character, value: Value) -> Character:
        skill = name or _skill_meant(value.member)
        if fold(skill) in ATTRIBUTES:
            raise Malformed(f"{skill.title()} is an attribute: type `{fold(skill)}=`.")
        skills = {other: rank for other, rank in who.skills.items() if fold(other) != fold(skill)}
        if value.text:
            skills[skill] = read_number(value.text, skill, 0, limits.DICE)
        return replace(who, skills=skills)

    return write


def _dodge_as_skill(keys: Collection[str]) -> str:
    """An imported Dodge is the skill, unless it stands beside Evasion or a pool given outright."""
    return "dodge" if {"evasion", "attack", "block", "soak"}.isdisjoint(keys) else ""


def _skill(name: str) -> Field:
    def read(who: Character) -> str:
        return str(who.skills.get(name, ""))

    return Field(
        name,
        "Skill, 0 if not given",
        _write_skill(name),
        read,
        Character,
        _ALIASES.get(name, ()),
        now=lambda who, _: who.score(name),
        imported_as=_dodge_as_skill if name == "evasion" else None,
    )


def _other_skills(who: Character) -> Mapping[str, str]:
    return {name: str(rank) for name, rank in who.skills.items() if name not in SKILLS}


def _write_weapons(who: Character, value: Value) -> Character:
    texts = [value.text] if value.library.get(Weapon, value.text) else read_list(value.text)
    weapons = [
        read_gear(text, Weapon, value.library, value.warn, is_typed=value.is_typed)
        for text in texts
    ]
    return replace(who, weapons=tuple(weapons), stowed=False)


def _worn(key: str, kind: type[Item], help: str, *aliases: str) -> Field:
    def write(who: Character, value: Value) -> Character:
        gear = NOTHING if value.text else None
        if read_list(value.text):
            gear = read_gear(value.text, kind, value.library, value.warn, is_typed=value.is_typed)
        if key == "armor":
            return replace(who, armor=gear)
        return replace(who, shield=None if gear is NOTHING else gear, kept_die=None)

    def read(who: Character) -> str:
        gear = getattr(who, key)
        return "none" if gear == NOTHING else write_gear(gear) if gear else ""

    return Field(key, help, write, read, Character, aliases, lambda library: library.names(kind))


def _write_traits(who: Simple, value: Value) -> Simple:
    traits = read_traits(
        read_list(value.text), EnemyTrait, value.library, value.warn, is_typed=value.is_typed
    )
    return replace(who, traits=traits, lent=powers_of(traits, EnemyTrait, value.library))


FIELDS = (
    fields.number(
        "health",
        "Health, in place of Might + Fortitude",
        low=1,
        of=Character,
        is_rolled=True,
        now=lambda who, _: who.max_health,
    ),
    replace(fields.INIT, of=Character, now=lambda who, _: who.initiative),
    *(_dice(name, "Attribute, 2 if not given", *_ALIASES.get(name, ())) for name in ATTRIBUTES),
    *map(_skill, SKILLS),
    Field(
        "skill",
        "Any other skill",
        _write_skill(""),
        _other_skills,
        Character,
        family=True,
        now=lambda who, member: who.score(_skill_meant(member)),
    ),
    Field(
        "weapon",
        "Weapons, the first in hand; `axe+piercing` adds a trait",
        _write_weapons,
        lambda who: ", ".join(map(write_gear, who.weapons)),
        Character,
        ("weapons",),
        lambda library: library.names(Weapon),
        is_list=True,
    ),
    _worn("shield", Shield, "The shield"),
    _worn("armor", Armor, "The armour, or none", "armour"),
    _dice("attack", "The attack pool, outright"),
    _dice("dodge", "The dodge pool, outright"),
    _dice("block", "The block pool, outright"),
    _dice("soak", "The soak pool, outright"),
    fields.choice("defend", "A defence to take unasked", DEFENCES, of=Character),
    replace(
        fields.number("dr", "Difficulty Rating: makes a simple enemy", low=1, of=Simple),
        read=lambda who: str(who.dr),
    ),
    fields.number(
        "deals",
        "The Injuries that a simple enemy deals",
        of=Simple,
        imported_as=lambda keys: "injuries" * ("dr" in keys),
    ),
    Field(
        "traits",
        "A simple enemy's traits",
        _write_traits,
        lambda who: ", ".join(who.traits),
        Simple,
        ("trait",),
        lambda library: library.names(EnemyTrait),
        is_list=True,
    ),
    fields.number("injuries", "Injuries taken", of=Character, fleeting=True),
    fields.number("successes", "Successes scored on a simple enemy", of=Simple, fleeting=True),
    fields.flag("major", "The Major action is unspent", of=Character, fleeting=True),
    fields.flag("minor", "The Minor action is unspent", of=Character, fleeting=True),
    fields.number(
        "defences", "Active defences this round", of=Character, fleeting=True, aliases=("defenses",)
    ),
)
