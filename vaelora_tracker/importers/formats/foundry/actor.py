"""Derives the numbers that Foundry works out as it loads an actor, and does not export."""

import math
import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.formats.foundry import effects
from vaelora_tracker.importers.formats.foundry.effects import dig, is_attuned, tables_in
from vaelora_tracker.importers.formats.foundry.formulas import Underivable, WorkedFormula, work_out
from vaelora_tracker.importers.records import list_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES

_UNARMORED = {
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
    "default": "@attributes.ac.armor + @attributes.ac.dex",
}
_MOST_DEXTERITY = {"light": 99, "medium": 2, "heavy": 0}
_SLOTS_GAINED_AT = (
    *((1, 1, 2, 3), (3, 3, 4), (5, 5, 6), (7, 8, 9), (9, 10, 18)),
    *((11, 19), (13, 20), (15,), (17,)),
)
"""For each level of spell, the caster's levels that bring one more slot of it."""
_CASTER_DIVISORS = {"full": 1, "half": 2, "artificer": 2, "third": 3}
_WAYS = ("walk", "burrow", "climb", "fly", "swim")
_MOST_LOOKUPS = 20_000


def identifier(record: Mapping[str, Any]) -> str:
    """Return the name by which formulas know an item or a scale."""
    given = dig(record, "system.identifier") or dig(record, "configuration.identifier")
    words = text_of(given or record.get("title") or record.get("name")).lower()
    return "-".join(re.findall("[a-z0-9]+", words.replace("'", "")))


def _levels(item: Mapping[str, Any]) -> int:
    text = text_of(dig(item, "system.levels"))
    return int(text) if re.fullmatch("[0-9]{1,2}", text) else 0


def _advancements(item: Mapping[str, Any], kind: str) -> list[dict[str, Any]]:
    return [one for one in tables_in(dig(item, "system.advancement")) if one.get("type") == kind]


class Actor:
    """An actor with its effects applied. Its methods raise `Underivable`, and never guess."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self.record = deepcopy(dict(record))
        self.name = text_of(record.get("name"))
        self.is_character = record.get("type") == "character"
        self.items = tables_in(list_of(self.record.get("items")))
        self.classes = {identifier(item): item for item in self.items if _levels(item)}
        self.level = sum(map(_levels, self.classes.values()))
        self.rating = stat_blocks.challenge(self.get("details.cr"))
        self.proficiency = stat_blocks.proficiency(self.rating or str(self.level))
        by_class = (dig(one, "system.spellcasting.ability") for one in self.classes.values())
        self.casting = text_of(
            self.get("attributes.spellcasting") or next(filter(None, by_class), "int")
        )
        self._lookups = 0
        for species in self.of_type("race"):
            for way in (*_WAYS, "units"):
                if self.get(f"attributes.movement.{way}") in (None, ""):
                    given = dig(species, f"system.movement.{way}")
                    effects.put(self.record, f"system.attributes.movement.{way}", given)
        self.effects_left_out = effects.apply(self.record, self.items)

    def get(self, path: str) -> Any:
        return dig(self.record, f"system.{path}")

    def of_type(self, *types: str) -> list[dict[str, Any]]:
        return [item for item in self.items if item.get("type") in types]

    def item_named(self, link: str) -> str:
        """Return the name of the item that a link such as `Compendium.spells.Item.ID` is to."""
        key = link.rpartition(".")[2]
        for item in self.items:
            sources = (dig(item, "_stats.compendiumSource"), dig(item, "flags.dnd5e.sourceId"))
            if key == item.get("_id") or link in sources:
                return text_of(item)
        return key

    def roll(self, formula: object, **known: int) -> WorkedFormula:
        """Work out a formula. `known` holds what depends on the item, such as `mod`."""
        return work_out(
            text_of(formula), lambda path: str(known[path]) if path in known else self.look_up(path)
        )

    def total(self, *formulas: object, **known: int) -> int:
        """Return the sum of formulas that have no dice. One that is not given is 0."""
        return sum(self.roll(formula, **known).total for formula in formulas)

    def look_up(self, path: str) -> str:
        """Return what `@path` stands for in a formula."""
        self._lookups += 1
        if self._lookups > _MOST_LOOKUPS:
            raise Underivable("its formulas are too many, or refer to each other")
        match path.split("."):
            case ["prof"] | ["attributes", "prof"]:
                return str(self.proficiency)
            case ["abilities", ability, "mod"]:
                return str(self.modifier(ability))
            case ["abilities", ability, "dc"]:
                return str(self.dc(ability))
            case ["attributes", "spelldc"] | ["attributes", "spell", "dc"]:
                return str(self.dc("spell"))
            case ["attributes", "spellmod"] | ["attributes", "spell", "mod"]:
                return str(self.modifier("spell"))
            case ["attributes", "spell", "attack"]:
                return str(self.proficiency + self.modifier("spell"))
            case ["attributes", "ac", "armor" | "dex" as part]:
                return str(self._armor()[part == "dex"])
            case ["skills", skill, "passive"]:
                return str(
                    10 + self.skill(skill) + self.total(self.get(f"skills.{skill}.bonuses.passive"))
                )
            case ["details", "level"]:
                return str(self.level)
            case ["classes", name, "levels"] if name in self.classes:
                return str(_levels(self.classes[name]))
            case ["scale", owner, name, *part]:
                return self._scale(owner, name, "".join(part))
        if isinstance(value := self.get(path), int | float | str) and value != "":
            return str(self.roll(value))
        raise Underivable(f"`@{path[:60]}` is not in the file")

    def _scale(self, owner: str, name: str, part: str) -> str:
        for item in (item for item in self.items if identifier(item) == owner):
            parent = self.classes.get(text_of(dig(item, "system.classIdentifier")), item)
            level = _levels(parent) or self.level
            for one in (
                one for one in _advancements(item, "ScaleValue") if identifier(one) == name
            ):
                steps = dig(one, "configuration.scale")
                step: dict[str, Any] = {}
                for at in range(level + 1) if isinstance(steps, dict) else ():
                    given = tables_in([steps.get(str(at))])
                    step |= {key: value for one in given for key, value in one.items() if value}
                if "faces" in step:
                    count, sides = text_of(step.get("number", 1)), text_of(step["faces"])
                    parts = {"number": count, "faces": sides, "die": f"d{sides}"}
                    return parts.get(part, f"{count}d{sides}")
                return text_of(step.get("value", 0))
        raise Underivable(f"`@scale.{owner[:30]}.{name[:30]}` is not in the file")

    def score(self, ability: str) -> int:
        return self.total(self.get(f"abilities.{ability}.value") or 10)

    def modifier(self, ability: str) -> int:
        ability = self.casting if ability in ("spell", "spellcasting") else ability
        return (self.score(ability) - 10) // 2 if ability in ABILITIES else 0

    def dc(self, ability: str) -> int:
        return (
            8 + self.proficiency + self.modifier(ability) + self.total(self.get("bonuses.spell.dc"))
        )

    def _trained(self, rank: object) -> int:
        return math.floor(self.roll(rank).number * self.proficiency)

    def save(self, ability: str) -> int:
        record = self.get(f"abilities.{ability}")
        more = self.total(dig(record, "bonuses.save"), self.get("bonuses.abilities.save"))
        return self.modifier(ability) + self._trained(dig(record, "proficient")) + more

    def skill(self, key: str) -> int:
        record = self.get(f"skills.{key}")
        more = self.total(
            dig(record, "bonuses.check"),
            self.get("bonuses.abilities.skill"),
            self.get("bonuses.abilities.check"),
        )
        ability = text_of(dig(record, "ability"))
        return self.modifier(ability) + self._trained(dig(record, "value")) + more

    def initiative(self) -> int:
        """Return the whole modifier."""
        record = self.get("attributes.init")
        bonus = self.total(
            dig(record, "bonus") or dig(record, "value"), self.get("bonuses.abilities.check")
        )
        if dig(self.record, "flags.dnd5e.initiativeAlert"):
            feats = [item for item in self.items if identifier(item) == "alert"]
            is_2024 = any(text_of(dig(item, "system.source.rules")) == "2024" for item in feats)
            bonus += self.proficiency if is_2024 else 5
        return self.modifier(text_of(dig(record, "ability")) or "dex") + bonus

    def most_hit_points(self) -> int:
        """Return the maximum that is set, or else what a character's levels have brought."""
        if given := self.get("attributes.hp.max"):
            return self.total(given)
        gains = [gain for item in self.classes.values() for gain in self._gains(item)]
        if not gains:
            raise Underivable("the file has neither a maximum nor a class")
        bonuses = self.get("attributes.hp.bonuses")
        each, constitution = self.total(dig(bonuses, "level")), self.modifier("con")
        levels = sum(max(gain + constitution, 1) + each for gain in gains)
        return levels + self.total(dig(bonuses, "overall"))

    def _gains(self, item: Mapping[str, Any]) -> list[int]:
        die = text_of(dig(item, "system.hd.denomination") or dig(item, "system.hitDice"))
        taken = next(iter(_advancements(item, "HitPoints")), {})
        values = [dig(taken, f"value.{level}") for level in range(1, _levels(item) + 1)]
        if None in values or not re.fullmatch("d[0-9]{1,2}", die):
            raise Underivable(f"the file does not say what each level of {text_of(item)} gave")
        named = {"max": int(die[1:]), "avg": int(die[1:]) // 2 + 1}
        return [named.get(text_of(value)) or self.total(value) for value in values]

    def _worn(self, *kinds: str) -> tuple[str, int, object]:
        """Return the kind, the Armor Class and the cap on Dexterity of the first such piece."""
        for item in (item for item in self.items if dig(item, "system.equipped")):
            kind = text_of(dig(item, "system.armor.type") or dig(item, "system.type.value"))
            if kind in kinds:
                magic = dig(item, "system.armor.magicalBonus") if is_attuned(item) else 0
                value = self.total(dig(item, "system.armor.value"), magic)
                return kind, value, dig(item, "system.armor.dex")
        return "", 0, None

    def _armor(self) -> tuple[int, int]:
        """Return the Armor Class of what it wears, and the Dexterity modifier that this allows."""
        kind, value, cap = self._worn(*_MOST_DEXTERITY)
        if kind == "heavy":
            return value, 0
        most = _MOST_DEXTERITY.get(kind, 99) if cap is None else self.total(cap)
        return value if kind else 10, min(self.modifier("dex"), most)

    def armor_class(self) -> int | None:
        record = self.get("attributes.ac")
        way, flat = text_of(dig(record, "calc")), dig(record, "flat")
        if way in ("", "flat"):
            given = flat or dig(record, "value")
            return self.total(given) if given else None
        formula = {**_UNARMORED, "natural": flat, "custom": dig(record, "formula")}.get(way)
        if not formula:
            raise Underivable(f"it is set to `{way[:40]}`, with no number or formula")
        total = self.total(formula, dig(record, "bonus")) + self._worn("shield")[1]
        return max(total, self.total(dig(record, "min")))

    def speeds(self) -> dict[str, int]:
        """Return each way in which it can move, in feet."""
        record = self.get("attributes.movement")
        scale = 10 / 3 if dig(record, "units") == "m" else 1
        given = {way: self.roll(dig(record, way)).number for way in _WAYS}
        bonus = self.total(dig(record, "bonus"))
        return {way: round((number + bonus) * scale) for way, number in given.items() if number}

    def caster_level(self) -> int:
        """Return the level by which it has spell slots, apart from a pact's."""
        kinds = [(self._progression(item), _levels(item)) for item in self.classes.values()]
        shares = [
            (level, _CASTER_DIVISORS[kind]) for kind, level in kinds if kind in _CASTER_DIVISORS
        ]
        if len(shares) == 1:
            return math.ceil(shares[0][0] / shares[0][1])
        own = self.get("attributes.spell.level") or self.get("details.spellLevel")
        return sum(level // divisor for level, divisor in shares) or self.total(own)

    def _progression(self, item: Mapping[str, Any]) -> str:
        mine = [
            one
            for one in self.of_type("subclass")
            if dig(one, "system.classIdentifier") == identifier(item)
        ]
        kinds = (text_of(dig(one, "system.spellcasting.progression")) for one in (*mine, item))
        return next((kind for kind in kinds if kind not in ("", "none")), "")

    def pact(self) -> tuple[int, int]:
        """Return the level and the number of a warlock's slots."""
        level = sum(
            _levels(one) for one in self.classes.values() if self._progression(one) == "pact"
        )
        return min((level + 1) // 2, 5), sum(level >= step for step in (1, 2, 11, 17))

    def slots(self, level: int) -> int:
        """Return how many slots of this level it has when it is rested."""
        record = self.get(f"spells.spell{level}")
        caster, (pact_level, pact_slots) = self.caster_level(), self.pact()
        derived = sum(caster >= step for step in _SLOTS_GAINED_AT[level - 1])
        own = self.total(dig(record, "override")) or derived
        if not (own or self.classes):
            own = self.total(dig(record, "max") or dig(record, "value"))
        return own + (pact_slots if level == pact_level else 0)
