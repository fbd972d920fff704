"""Monsters of the 5e SRD, as the 5e-bits database and Open5e list them."""

from collections.abc import Mapping
from typing import Any

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.features import SECTIONS, all_features
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import list_of, table_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES, StatBlock, bonus_key

_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_READ = (
    *("name", "size", "type", "subtype", "alignment", "armorclass", "hitpoints", "hitdice"),
    *("hitpointsroll", "speed", "proficiencies", "skills", "senses", "languages", "desc", "xp"),
    *("damageresistances", "damagevulnerabilities", "damageimmunities", "conditionimmunities"),
    *("challengerating", "legendarydesc", *_SCORES, *SECTIONS, *(f"{s}save" for s in _SCORES)),
)


def is_monster(data: object) -> bool:
    keys = table_of(data).keys()
    return "hitpoints" in keys and bool(keys & {"armorclass", *_SCORES})


def _pairs(value: object) -> str:
    if not isinstance(value, Mapping):
        return text_of(value)
    named = ((str(key).replace("_", " "), item) for key, item in value.items() if item)
    return ", ".join(key if item is True else f"{key} {text_of(item)}" for key, item in named)


def creature(reading: Reading, data: Mapping[str, Any]) -> Creature:
    name = text_of(data.get("name"))
    armours = [table_of(one).get("value", one) for one in list_of(data.get("armorclass"))]
    if len(armours) > 1:
        reading.guessed.add("of several Armor Classes, the first is used.", name)
    numbers = {"hp": data.get("hitpoints"), "ac": armours[0] if armours else None}
    for key, score in zip(ABILITIES, _SCORES, strict=True):
        numbers |= {key: data.get(score), f"save.{key}": data.get(f"{score}save")}
    for one in map(table_of, list_of(data.get("proficiencies"))):
        index = text_of(table_of(one.get("proficiency")).get("index")).lower()
        family, _, member = index.replace("saving-throw", "save").partition("-")
        if member:
            numbers[bonus_key(family, member)] = one.get("value")
    if isinstance(skills := data.get("skills"), Mapping):
        numbers |= {bonus_key("skill", str(skill)): bonus for skill, bonus in skills.items()}
    block = StatBlock(
        name,
        numbers=numbers,
        speed=_pairs(data.get("speed")),
        types=stat_blocks.types_of(data),
        features=all_features(data),
        facts={
            "Type": text_of([data.get(key) for key in ("size", "type", "subtype", "alignment")]),
            "Challenge": text_of(data.get("challengerating")),
            "XP": text_of(data.get("xp")),
            "Hit dice": text_of(data.get("hitpointsroll") or data.get("hitdice")),
            "Senses": _pairs(data.get("senses")),
            "Languages": text_of(data.get("languages")),
            "Legendary actions": text_of(data.get("legendarydesc")),
            "About": text_of(data.get("desc")),
        },
    )
    stat_blocks.pass_over(reading, name, data, _READ)
    return stat_blocks.creature(reading, block)
