"""Reads the creatures of Open5e's API, version 2. Version 1 has the shape of `srd.py`."""

from collections.abc import Iterator, Mapping
from typing import Any

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.text import fold
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.cells import ABILITY_KEYS
from vaelora_tracker.importers.prose.features import SECTIONS, Feature, features
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import list_of, table_of, text_of
from vaelora_tracker.importers.stat_blocks import StatBlock, bonus_key

FORM = "Open5e JSON"
_SENSES = ("darkvision", "blindsight", "tremorsense", "truesight")
_READ = (
    *("name", "size", "type", "alignment", "armorclass", "armordetail", "hitpoints", "hitdice"),
    *("speed", "abilityscores", "initiativebonus", "savingthrows", "skillbonuses", "languages"),
    *("passiveperception", "resistancesandimmunities", "experiencepoints", "document", "key"),
    *("challengerating", "challengeratingtext", "challengeratingdecimal", "url", *SECTIONS),
    *("damageresistances", "damagevulnerabilities", "damageimmunities", "conditionimmunities"),
    # These follow from the others.
    *("speedall", "modifiers", "savingthrowsall", "skillbonusesall", "proficiencybonus"),
    *(f"{sense}range" for sense in (*_SENSES, "normalsight")),
)


def is_monster(item: object) -> bool:
    table = table_of(item)
    return "hitpoints" in table and isinstance(table.get("abilityscores"), Mapping)


def _features(data: Mapping[str, Any]) -> Iterator[Feature]:
    for key, section in SECTIONS.items():
        for one in list_of(data.get(key)):
            record = table_of(one)
            kind = SECTIONS.get(fold(text_of(record.get("actiontype"))) + "s", section)
            cost = text_of(record.get("legendaryactioncost"))
            form = text_of(record.get("limitedtoform"))
            for feature in features([one], kind):
                marks = [feature.usage, form]
                if kind == "legendary" and cost not in ("", "1"):
                    marks.append(f"Costs {cost} Actions")
                yield feature._replace(usage="; ".join(filter(None, marks)))


def creature(reading: Reading, data: Mapping[str, Any]) -> Creature:
    name = text_of(data.get("name"))
    scores = table_of(data.get("abilityscores"))
    numbers = {"hp": data.get("hitpoints"), "ac": data.get("armorclass")}
    numbers |= {key: scores.get(long, scores.get(key)) for long, key in ABILITY_KEYS.items()}
    for family, key in (("save", "savingthrows"), ("skill", "skillbonuses")):
        if isinstance(bonuses := data.get(key), dict):
            numbers |= {bonus_key(family, member): bonus for member, bonus in bonuses.items()}
    # Only the text for display has provisos such as “from nonmagical attacks”.
    defences = {**data, **table_of(data.get("resistancesandimmunities"))}
    shown = {
        key: defences.get(f"{key}display") or text_of(value) for key, value in defences.items()
    }
    shown |= {
        key.removesuffix("display"): defences[key] for key in defences if key.endswith("display")
    }
    speeds = table_of(data.get("speed") or data.get("speedall"))
    senses = [f"{s} {text_of(data[s + 'range'])} ft." for s in _SENSES if data.get(s + "range")]
    if "passiveperception" in data:
        senses.append(f"passive Perception {text_of(data['passiveperception'])}")
    rating = data.get(
        "challengeratingtext", data.get("challengerating", data.get("challengeratingdecimal"))
    )
    block = StatBlock(
        name,
        numbers=numbers,
        speed=stat_blocks.distances(speeds) if speeds else text_of(data.get("speed")),
        types=stat_blocks.types_of(shown),
        features=list(_features(data)),
        initiative=reading.number(data.get("initiativebonus"), "initiative"),
        facts={
            "Type": text_of([data.get(key) for key in ("size", "type", "alignment")]),
            "Challenge": stat_blocks.challenge(rating),
            "XP": text_of(data.get("experiencepoints")),
            "Armor": text_of(data.get("armordetail")),
            "Hit dice": text_of(data.get("hitdice")),
            "Senses": ", ".join(senses),
            "Languages": text_of(
                table_of(data.get("languages")).get("asstring") or data.get("languages")
            ),
            "Source": text_of(data.get("document")),
        },
    )
    stat_blocks.pass_over(reading, data, _READ)
    return stat_blocks.creature(reading, block)
