"""A combatant of fifth edition. Each field's name and default is part of the save format.

What follows from the ability scores is worked out here, unless it was given. What follows from the
class and level alone is put on the sheet by `classes.py`.
"""

from collections.abc import Mapping
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Literal, Self, cast

from msgspec import field

from vaelora_tracker.engine import fields
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.library import Entry, PowerEntry
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold, pick, read_list, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.d20.sheet import (
    ABILITIES,
    SKILLS,
    UNLESS_GIVEN,
    Cost,
    Fighter,
    ability_named,
)
from vaelora_tracker.kit.d20.weapons import Damage, Weapon, dice_of, with_type
from vaelora_tracker.kit.sheet import Flag, Items, Key, Number, OneOf, Ranks, fields_of
from vaelora_tracker.systems.fifth_edition.content import (
    Armor,
    CharacterClass,
    Subclass,
    WeaponEntry,
)

_FIST = WeaponEntry(name="Unarmed", damage="1", type="bludgeoning", properties=("monk",))


def _named(kind: type[Entry], help: str, **more: Any) -> Key:
    """A key that holds the name of a library entry."""

    def parse(value: Value) -> str:
        return "" if fold(value.text) == "none" else value.library.find(kind, value.text).name

    return Key(help, parse, options=lambda library: library.names(kind), **more)


def _powers(help: str, **more: Any) -> Key:
    def item(word: str, value: Value) -> str:
        return value.library.find(PowerEntry, word).name

    return Items(help, item, options=lambda library: library.names(PowerEntry), **more)


def _skills(help: str) -> Key:
    return Items(help, lambda word, _: pick(word, SKILLS, "skill"), options=lambda _: SKILLS)


def _read_armor(value: Value) -> Armor | None:
    return None if fold(value.text) in ("none", "no") else value.library.find(Armor, value.text)


class Character(Fighter, frozen=True, kw_only=True):
    """A d20 sheet that may have a class, and gear from the library."""

    character_class: Annotated[
        str,
        _named(CharacterClass, "With `level=`, it gives all that it can", key="class", row="Class"),
    ] = ""
    subclass: Annotated[str, _named(Subclass, "One of the library's", row="Subclass")] = ""
    weapons: Annotated[
        tuple[WeaponEntry, ...],
        Key(
            "The library's weapons: the usual one first, and then a light one for the off hand",
            lambda value: tuple(
                value.library.find(WeaponEntry, one) for one in read_list(value.text)
            ),
            lambda held: ", ".join(entry.name for entry in held),
            is_list=True,
            key="weapon",
            aliases=("weapons",),
            options=lambda library: library.names(WeaponEntry),
        ),
    ] = ()
    armor: Annotated[
        Armor | None,
        Key(
            "The library's armour, which gives the AC",
            _read_armor,
            attrgetter("name"),
            row="Armour",
            aliases=("armour",),
            options=lambda library: library.names(Armor),
        ),
    ] = None
    shield: Annotated[bool, Flag("They carry a shield, for +2 AC", row="Shield")] = False
    spells: Annotated[
        tuple[str, ...], _powers("The library's spells, which they gain as powers")
    ] = ()
    style: Annotated[
        tuple[str, ...], _powers("Fighting styles, or any of the library's powers")
    ] = ()
    kind: Annotated[str, Key("Their type, such as undead, for `if target undead:`", row="Kind")] = (
        ""
    )
    prof: Annotated[
        int | None,
        Number("Proficiency bonus, by level unless given", now=lambda c, _: c.proficiency),
    ] = None
    proficient: Annotated[tuple[str, ...], _skills("Skills that add the proficiency bonus")] = ()
    expertise: Annotated[tuple[str, ...], _skills("Skills that add it twice")] = ()
    proficient_saves: Annotated[
        tuple[str, ...], Items("Saves that add it", lambda word, _: ability_named(word))
    ] = ()
    casts_with: Annotated[
        str, OneOf("The ability behind their spell numbers", tuple(ABILITIES))
    ] = ""
    unarmored: Annotated[
        str, OneOf("An ability that adds to AC in no armour", tuple(ABILITIES))
    ] = ""
    scales: Annotated[
        Mapping[str, int], Ranks("A number that grows with level: scale.martial=6", key="scale")
    ] = field(default_factory=dict)
    hit_die: Annotated[int, Number("The sides of their hit dice, 8 unless given", 2, 100)] = 8
    hit_dice_spent: Annotated[int, Number("Hit dice spent on short rests", fleeting=True)] = 0
    spare_actions: int = 0
    """Those beyond the turn's own, which are spent first."""

    spells_cast: tuple[Literal["bonus", "levelled"], ...] = ()
    """The spells of this turn, apart from cantrips that took the action."""

    FRESH: ClassVar[Mapping[str, Any]] = {**Fighter.FRESH, "spare_actions": 0, "spells_cast": ()}

    @property
    def proficiency(self) -> int:
        return 2 + (max(self.level, 1) - 1) // 4 if self.prof is None else self.prof

    def save_bonus(self, ability: str) -> int:
        trained = self.proficiency if ability in self.proficient_saves else 0
        return self.saves.get(ability, self.modifier(ability) + trained)

    def skill_bonus(self, skill: str) -> int | None:
        times = 2 if skill in self.expertise else 1 if skill in self.proficient else 0
        if skill in self.skills or not times:
            return super().skill_bonus(skill)
        return self.modifier(SKILLS[skill]) + times * self.proficiency

    def hindrances(self, skill: str) -> tuple[str, ...]:
        return (self.armor.name,) if skill == "stealth" and self.armor and self.armor.noisy else ()

    def spent(self, cost: Cost) -> Self:
        if cost == "action" and self.spare_actions:
            return replace(self, spare_actions=self.spare_actions - 1)
        return super().spent(cost)

    @property
    def armour_class(self) -> int:
        if self.ac is not None:
            return self.ac
        dexterity, shield = self.modifier("dex"), 2 if self.shield else 0
        if armor := self.armor:
            most = dexterity if armor.max_dex is None else armor.max_dex
            return armor.ac + (0 if armor.max_dex == 0 else min(dexterity, most)) + shield
        if not self.character_class:
            return UNLESS_GIVEN + shield
        # A monk's Wisdom does not count behind a shield.
        is_lost = not self.unarmored or (self.shield and "martial" in self.scales)
        return 10 + dexterity + shield + (0 if is_lost else max(self.modifier(self.unarmored), 0))

    @property
    def spell_numbers(self) -> tuple[int | None, int | None, int | None]:
        dc, hit, modifier = self.spell_dc, self.spell_hit, self.spell_mod
        if modifier is None and self.casts_with:
            modifier = self.modifier(self.casts_with)
        if modifier is None:
            return dc, hit, modifier
        bonus = modifier + self.proficiency
        return 8 + bonus if dc is None else dc, bonus if hit is None else hit, modifier

    @property
    def all_attacks(self) -> tuple[Weapon, ...]:
        """`hit=`, `damage=` and `type=` change the first weapon, and `attack.NAME=` any of them."""
        if not (self.weapons or self.character_class):
            return super().all_attacks
        wielded = [self._wielding(entry) for entry in (*self.weapons, _FIST)]
        if self.weapons:
            first = wielded[0]
            damage = with_type(self.damage, first.damage[0].type) or first.damage
            damage = tuple(replace(d, type=self.type) for d in damage) if self.type else damage
            wielded[0] = replace(
                first, hit=first.hit if self.hit is None else self.hit, damage=damage
            )
            attacks = [*wielded[:-1], *self.attacks, wielded[-1]]
        elif self.attacks or self.hit is not None or self.damage:
            attacks = [*map(self._trained, super().all_attacks), *wielded]
        else:
            attacks = wielded
        given = {fold(attack.name): attack for attack in self.attacks}
        return tuple(
            {fold(a.name): self._trained(given.get(fold(a.name), a)) for a in attacks}.values()
        )

    def _trained(self, attack: Weapon) -> Weapon:
        """An attack that names no bonus takes their ability and their proficiency."""
        if attack.hit is not None:
            return attack
        return replace(
            attack, hit=self.modifier("dex" if attack.ranged else "str") + self.proficiency
        )

    @property
    def second_weapon(self) -> Weapon | None:
        if self.offhand or not self._has_two_light_weapons:
            return self.offhand
        return self._wielding(self.weapons[1], is_offhand=True)

    @property
    def _has_two_light_weapons(self) -> bool:
        held = [set(entry.properties) for entry in self.weapons[:2]]
        are_light = all("light" in one and "ranged" not in one for one in held)
        return len(held) == 2 and are_light and not self.shield

    def _wielding(self, entry: WeaponEntry, *, is_offhand: bool = False) -> Weapon:
        """The attack that they make with a weapon of the library."""
        words = set[str](entry.properties)
        martial = self.scales.get("martial", 0) if "monk" in words and not self.armor else 0
        is_ranged, dice = "ranged" in words, entry.damage
        abilities = (
            ("str", "dex") if martial or "finesse" in words else ("dex" if is_ranged else "str",)
        )
        ability = max(abilities, key=self.modifier)
        if martial > dice_of(dice).span[1]:
            dice = f"1d{martial}"
        type = f"magic {entry.type}" if entry is _FIST and self.scales.get("magic") else entry.type
        modifier = self.modifier(ability)
        added = min(modifier, 0) if is_offhand and not self.scales.get("offhand") else modifier
        return Weapon(
            name=entry.name,
            hit=modifier + self.proficiency,
            damage=(Damage(dice=str(dice_of(dice).plus(added)), type=type),),
            ranged=is_ranged,
            thrown="thrown" in words,
            words=tuple(
                sorted(
                    {*words - {"ranged", "thrown"}, ability, "finesse" if is_ranged else ability}
                )
            ),
        )


def _write_actions(who: Character, value: Value) -> Character:
    number = read_number(value.text or "1", "actions", 0, 9)
    return replace(who, action=number > 0, spare_actions=max(number - 1, 0))


def _refuse_modifier(who: Character, value: Value) -> Character:
    raise Malformed(f"A modifier follows from its score: set `{ability_named(value.member)}=`.")


FIELDS = (
    *fields_of(Character),
    fields.INIT,
    Field(
        "actions",
        "Actions left this turn; `actions+=1` gives one more",
        _write_actions,
        lambda who: "",
        fleeting=True,
        now=lambda who, _: who.action + who.spare_actions,
    ),
    Field(
        "mod",
        "An ability's modifier, for a power to read as `<mod.dex>`",
        _refuse_modifier,
        lambda who: {},
        family=True,
        now=lambda who, member: who.modifier(ability_named(member)),
    ),
)


def character(who: Fighter) -> Character:
    """The same sheet, as the type that every sheet in this game has."""
    return cast(Character, who)
