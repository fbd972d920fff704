import json

import pytest

from vaelora_tracker.errors import Malformed, OverLimit

SNAP = "Melee Weapon Attack: +4 to hit. Hit: 6 (1d8 + 2) piercing damage."
DRIP = "Dexterity Saving Throw: DC 12. Failure: 7 (2d6) fire damage. Success: Half damage."
PROVISO = "piercing and slashing from nonmagical attacks"
SHEET = {"hp": "26", "ac": "14", "str": "15", "dex": "14", "speed": "40", "immune": "fire, prone"}
SHEET |= {"save.dex": "+4", "skill.stealth": "+6"}

FIVE_ETOOLS = {
    "name": "Tallow Hound",
    "ac": [{"ac": 14, "from": ["{@item wax|HB}"]}],
    "hp": {"average": 26, "formula": "4d8 + 8"},
    "speed": {"walk": 40, "fly": {"number": 60, "condition": "(hover)"}, "canHover": True},
    **{"str": 15, "dex": 14, "save": {"dex": "+4"}, "skill": {"stealth": "+6"}, "cr": "1/2"},
    "resist": [{"resist": ["piercing", "slashing"], "note": "from nonmagical attacks"}],
    **{"immune": ["fire"], "conditionImmune": ["prone"]},
    "action": [
        {
            "name": "Snap",
            "entries": ["{@atk mw} {@hit 4} to hit. {@h}6 ({@damage 1d8 + 2}) piercing damage."],
        }
    ],
    "bonus": [
        {
            "name": "Drip {@recharge 5}",
            "entries": [
                "{@actSave dex} {@dc 12}. {@actSaveFail} 7 ({@damage 2d6}) {@i {@item a|b|fire}}",
                {"type": "list", "items": ["damage. {@actSaveSuccess} Half damage."]},
            ],
        }
    ],
}
OPEN5E = {
    **{"name": "Tallow Hound", "hit_points": 26, "armor_class": 14, "challenge_rating": 0.5},
    "speed": {"walk": 40.0, "unit": "feet"},
    "ability_scores": {"strength": 15, "dexterity": 14},
    **{"saving_throws": {"dexterity": 4}, "skill_bonuses": {"stealth": 6}, "initiative_bonus": 2},
    "resistances_and_immunities": {
        "damage_resistances_display": PROVISO,
        "damage_resistances": [{"name": "Piercing"}, {"name": "Slashing"}],
        "damage_immunities": [{"name": "Fire", "key": "fire"}],
        "condition_immunities": [{"name": "Prone", "key": "prone"}],
    },
    "actions": [
        {"name": "Snap", "desc": SNAP, "action_type": "ACTION"},
        {
            **{"name": "Drip", "desc": DRIP, "action_type": "BONUS_ACTION"},
            "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5},
        },
    ],
}
ACTOR = {
    "abilities": {"str": {"value": 15}, "dex": {"value": 14, "proficient": 1}},
    "attributes": {
        "ac": {"calc": "natural", "flat": 14},
        "hp": {"value": 26, "max": 26},
        "movement": {"walk": 40, "fly": 0, "units": "ft"},
    },
    "details": {"cr": 0.5},
    "skills": {"ste": {"value": 2, "ability": "dex"}, "acr": {"value": 0, "ability": "dex"}},
    "traits": {
        "dr": {"value": ["piercing", "slashing"], "bypasses": ["mgc"]},
        **{"di": {"value": ["fire"]}, "ci": {"value": ["prone"]}},
    },
}
OLD_SNAP = {"actionType": "mwak", "damage": {"parts": [["1d8 + @mod", "piercing"]]}}
OLD_DRIP = {
    "description": {"value": f'<section class="secret"><p>{DRIP}</p></section><p>It drips.</p>'},
    **{"activation": {"type": "bonus"}, "recharge": {"value": 5}},
}
NEW_SNAP = {
    "description": {"value": "<p>[[/attack extended]]. [[/damage average extended]].</p>"},
    "damage": {"base": {"number": 1, "denomination": 8, "types": ["piercing"]}},
    "activities": {"a": {"type": "attack", "activation": {"type": "action"}}},
}
NEW_DRIP = {
    "description": {
        "value": "<p><em>Dexterity Saving Throw:</em> DC [[lookup @save.dc.value activity=b]].</p>"
        "<p>Failure: [[/damage average]] damage. Success: &amp;Reference[x]{Half} damage.</p>"
    },
    "uses": {"max": "1", "recovery": [{"period": "recharge", "formula": "5"}]},
    "activities": {
        "b": {
            **{"type": "save", "activation": {"type": "bonus"}},
            "save": {"ability": ["dex"], "dc": {"calculation": "str"}},
            "damage": {"parts": [{"number": 2, "denomination": 6, "types": ["fire"]}]},
        }
    },
}


def foundry(key, snap, drip):
    items = [
        {"name": "Snap", "type": "weapon", key: snap},
        {"name": "Drip", "type": "feat", key: drip},
    ]
    return {"name": "Tallow Hound", "type": "npc", key: ACTOR, "items": items}


FIGHT_CLUB = f"""<?xml version="1.0" encoding="UTF-8"?>
<compendium version="5"><spell><name>Spark</name></spell>
<monster><name>Tallow Hound</name><ac>14 (wax)</ac><hp>26 (4d8+8)</hp><speed>walk 40 ft.</speed>
<str>15</str><dex>14</dex><save>Dexterity 4</save><skill>Stealth +6</skill><cr>1/2</cr>
<resist>{PROVISO}</resist><immune>fire</immune><conditionImmune>prone</conditionImmune>
<trait><name>Source</name><text>Our own</text></trait>
<action><name>Snap</name><text>{SNAP}</text><attack>Snap|+4|1d8+2</attack></action>
<action><name>Drip (Bonus Action)</name><recharge>D5</recharge><text>{DRIP}</text></action>
</monster></compendium>"""
FILES = {
    "5etools": json.dumps({"_meta": {}, "monster": [FIVE_ETOOLS]}),
    "Open5e": json.dumps({"count": 1, "results": [OPEN5E]}),
    "old Foundry": json.dumps(foundry("data", OLD_SNAP, OLD_DRIP)),
    "new Foundry": json.dumps(foundry("system", NEW_SNAP, NEW_DRIP)),
    "Fight Club": FIGHT_CLUB,
}


@pytest.mark.parametrize("tool", FILES)
def test_every_tools_export_gives_the_same_creature(read, blocks_in, tool):
    (hound,) = read(FILES[tool], "vala").roster
    assert {key: hound.sheet.get(key) for key in SHEET} == SHEET and "init_bonus" not in hound.sheet
    (block,) = blocks_in(FILES[tool])
    snap, drip = block.features
    assert (snap.section, snap.text, drip.section, drip.text) == ("action", SNAP, "bonus", DRIP)
    assert "Recharge 5" in drip.name + drip.usage
    assert PROVISO in block.types["resist"] and block.facts["Challenge"] == "1/2"


@pytest.mark.parametrize("tool", ["5etools", "Open5e", "new Foundry"])
def test_numbers_written_as_text_give_the_same(read, tool):
    as_text = json.dumps(json.loads(FILES[tool], parse_int=str, parse_float=str))
    assert read(as_text, "vala").roster == read(FILES[tool], "vala").roster


def test_a_5etools_copy_changes_the_monster_that_it_copies(blocks_in):
    changes = {"bonus": {"mode": "removeArr", "names": "Drip {@recharge 5}"}}
    pup = {"name": "Pup", "hp": {"average": 5}, "_copy": {"name": "Tallow Hound", "_mod": changes}}
    block, _ = blocks_in(json.dumps({"monster": [pup, FIVE_ETOOLS]}))
    assert (block.numbers["hp"], block.numbers["ac"]) == (5, 14)
    assert [one.name for one in block.features] == ["Snap"]


def test_a_foundry_characters_armor_class_comes_from_what_they_wear(read):
    def worn(kind, value):
        return {
            "type": "equipment",
            "system": {"equipped": True, "armor": {"type": kind, "value": value}},
        }

    system = {
        "abilities": {"dex": {"value": 18}},
        "attributes": {"ac": {"calc": "default"}, "hp": {"value": 20, "max": 31}},
    }
    items = [worn("medium", 14), worn("shield", 2), {"type": "class", "system": {"levels": 4}}]
    actor = {"name": "Orla", "type": "character", "system": system, "items": items}
    (orla,) = read(json.dumps(actor), "vala").roster
    numbers = [orla.sheet[key] for key in ("ac", "hp", "level")]
    assert (orla.side, numbers) == ("pc", ["18", "20/31", "4"])


ENTITIES = '<!DOCTYPE c [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><compendium>&b;</compendium>'


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        (ENTITIES, "entities"),
        ("<compendium>" + "<a>" * 60, "50 levels"),
        ("<compendium>" + "<a/>" * 1_000_000, "1,000,000"),
        ("<compendium>" + "<monster><hp>1</hp></monster>" * 10_001 + "</compendium>", "10,000"),
    ],
    ids=range(4),
)
def test_xml_past_a_limit_is_refused(read, text, culprit):
    with pytest.raises(OverLimit, match=culprit):
        read(text, "vala")


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (b"\xd0\xcf\x11\xe0\xa1", "Excel"),
        ("<!DOCTYPE html><p>Goblin", "web page"),
        ('<?xml version="1.0"?><root><npc><name>A</name></npc></root>', "Fantasy Grounds"),
        ('{"data": {"name": "Orla", "baseHitPoints": 9, "stats": [1]}}', "D&D Beyond"),
        ('{"_meta": {}, "item": [{"name": "Rope"}]}', "5etools"),
        (json.dumps({**foundry("system", {}, {}), "_stats": {"systemId": "pf2e"}}), "pf2e"),
        ("- name: Orla\n  level: high\n", "YAML"),
        ("We met at dusk. Nobody fought.", "prose"),
    ],
    ids=range(10),
)
def test_a_format_that_is_not_read_is_refused_as_what_it_seems_to_be(read, content, seems):
    with pytest.raises(Malformed, match=seems):
        read(content, "vala")
