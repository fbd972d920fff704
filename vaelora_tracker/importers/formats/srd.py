"""Reads monsters and spells as the 5e-bits database and Open5e's first API list them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature, PowerEntry
from vaelora_tracker.engine.text import check_name, fold
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.markup.markdown import plain
from vaelora_tracker.importers.prose import spells
from vaelora_tracker.importers.prose.entries import EntryResult
from vaelora_tracker.importers.prose.features import SECTIONS, Feature, all_features
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import is_true, list_of, table_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES, StatBlock, bonus_key

_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_READ = (
    *("name", "size", "type", "subtype", "alignment", "armorclass", "hitpoints", "hitdice"),
    *("hitpointsroll", "speed", "proficiencies", "skills", "senses", "languages", "desc", "xp"),
    *("damageresistances", "damagevulnerabilities", "damageimmunities", "conditionimmunities"),
    *(
        "challengerating",
        "cr",
        "perception",
        "armordesc",
        "legendarydesc",
        *_SCORES,
        *SECTIONS,
        *(f"{s}save" for s in _SCORES),
    ),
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
            "Challenge": text_of(data.get("challengerating", data.get("cr"))),
            "Armor": text_of(data.get("armordesc")),
            "XP": text_of(data.get("xp")),
            "Hit dice": text_of(data.get("hitpointsroll") or data.get("hitdice")),
            "Senses": _pairs(data.get("senses")),
            "Languages": text_of(data.get("languages")),
            "Legendary actions": text_of(data.get("legendarydesc")),
            "About": text_of(data.get("desc")),
        },
    )
    stat_blocks.pass_over(reading, data, _READ)
    return stat_blocks.creature(reading, block)


_SPELL_FACTS = {"castingtime": "Casting time", "range": "Range", "duration": "Duration"}


def is_spell(data: object) -> bool:
    return {"name", "castingtime", "desc"} <= table_of(data).keys()


def _prose(value: object) -> str:
    return plain(" ".join(map(text_of, list_of(value)))[: limits.LINE])


def _level(data: Mapping[str, Any]) -> int:
    text = text_of(data.get("levelint", data.get("level", ""))).lower()
    if found := re.match(r"[0-9](?![0-9])|cantrip", text):
        return int(found[0].replace("cantrip", "0"))
    raise Malformed(f"A spell's `level` must be from 0 to 9, not `{text[:40]}`.")


def _lowest(by_level: object) -> str:
    dice = next(iter(by_level.values()), "") if isinstance(by_level, Mapping) else ""
    return text_of(dice).replace(" ", "")


def _spell(data: Mapping[str, Any]) -> spells.Spell:
    parts, save = list_of(data.get("damage")), table_of(data.get("dc"))
    # Of several parts, only the prose can say whether they add up or are a choice.
    damage = table_of(parts[0]) if len(parts) == 1 else {}
    dice = damage.get("damageatslotlevel") or damage.get("damageatcharacterlevel")
    return spells.Spell(
        name=check_name(text_of(data["name"])),
        text=_prose(data["desc"]),
        level=_level(data),
        time=text_of(data["castingtime"]).lower(),
        duration=text_of(data.get("duration")).lower(),
        concentration=is_true(data.get("concentration")),
        save=text_of(table_of(save.get("dctype")).get("index")).lower(),
        halves=text_of(save.get("dcsuccess")).lower() == "half",
        attack=text_of(data.get("attacktype")).lower(),
        damage=f"{_lowest(dice)} {text_of(damage.get('damagetype')).lower()}".strip(),
        healing=_lowest(data.get("healatslotlevel")),
    )


def read_spells(reading: Reading, items: Sequence[object]) -> None:
    reading.form = "5e SRD spells"
    reading.expect(len(items))
    game = stat_blocks.game_of(reading)
    for number, data in enumerate(map(table_of, items), 1):
        with reading.entry(f"Entry {number}", text_of(data.get("name"))):
            if not is_spell(data):
                raise Malformed("It is not a spell.")
            spell = _spell(data)
            if fold(spell.name) in reading.shipped_powers:
                reading.passed_over["spell that the game has", "spells that the game has"] += 1
                continue
            draft = spells.read(spell, game)
            if not reading.accepts(f"power.{spell.name}", str(draft.power())):
                draft = spells.as_text(spell, game)
            facts = [f"Level: {spell.level}."]
            facts += [
                f"{_SPELL_FACTS[key]}: {text_of(data[key])}." for key in _SPELL_FACTS if key in data
            ]
            help = " ".join((*facts, spell.text, _prose(data.get("higherlevel"))))
            entry = PowerEntry(
                name=spell.name, does=str(draft.power()), help=help[: limits.LINE].strip()
            )
            reading.add_other("power", entry)
            reading.coverage.count(
                spell.name, [EntryResult(Feature(spell.name, spell.text), draft.extent, ())]
            )
            for remark in draft.assumed:
                reading.assumed.add(remark, spell.name)
            if "higherlevel" in data:
                reading.assumed.add("it is cast with the lowest slot that will do.", spell.name)
