"""One reader stands behind every format, and a format's own fields stand in for unread prose."""

import json

import pytest

SPRAY = (
    "Each creature in a 15-foot cone must make a DC 13 Dexterity saving throw, taking 7 (2d6) cold "
    "damage on a failed save, or half as much damage on a successful one."
)
TAGGED = SPRAY.replace("DC 13", "{@dc 13}").replace("2d6", "{@damage 2d6}")
HEAD = "Grell\nLarge ooze, unaligned\nArmor Class 10\nHit Points 60\nSpeed 30 ft.\nActions\n"
FILES = {
    "printed": f"{HEAD}Spray (Recharge 5–6). {SPRAY}",
    "printed, 2024, wrapped after the dice": (
        f"{HEAD}Spray (Recharge 5–6). Dexterity Saving Throw: DC\n13, each creature in a 15-foot "
        "Cone. Failure: 7 (2d6)\nCold damage. Success: Half damage."
    ),
    "Obsidian": (
        "```statblock\nname: Grell\nhp: 60\nactions:\n"
        f"  - name: Spray (Recharge 5-6)\n    desc: {SPRAY}\n```"
    ),
    "Fight Club": (
        "<compendium><monster><name>Grell</name><hp>60</hp><action>"
        f"<name>Spray (Recharge 5-6)</name><text>{SPRAY}</text></action></monster></compendium>"
    ),
    "5etools": {
        "monster": [
            {
                "name": "Grell",
                "hp": {"average": 60},
                "action": [{"name": "Spray {@recharge 5}", "entries": [TAGGED]}],
            }
        ]
    },
    "Improved Initiative": {
        "Name": "Grell",
        "HP": {"Value": 60},
        "AC": {"Value": 10},
        "Actions": [{"Name": "Spray", "Usage": "Recharge 5-6", "Content": SPRAY}],
    },
    "Foundry": {
        "name": "Grell",
        "type": "npc",
        "system": {"abilities": {}, "attributes": {"hp": {"max": 60}}},
        "items": [
            {
                "name": "Spray",
                "type": "feat",
                "system": {
                    "description": {"value": f"<p>{SPRAY}</p>"},
                    "activation": {"type": "action"},
                    "recharge": {"value": 5},
                },
            }
        ],
    },
}


def sheet_of(read, content):
    return (
        read(content if isinstance(content, str) else json.dumps(content), "vala").roster[0].sheet
    )


def monster(*actions):
    return {"name": "Grell", "hit_points": 60, "armor_class": 10, "actions": actions}


@pytest.mark.parametrize("format", FILES)
def test_every_format_gives_the_same_power(read, format):
    assert sheet_of(read, FILES[format])["power.Spray"] == (
        "imported, recharge 5, 2 targets; save target dex dc13 damage=2d6 type=cold"
    )


def test_damage_may_follow_the_reach_with_no_heading(read):
    fang = {
        "name": "Fang",
        "desc": "Melee Attack Roll: +4, reach 5 ft. 5 (1d6 + 2) Piercing damage.",
    }
    sheet = sheet_of(read, monster(fang))
    assert (sheet["attack.Fang"], "power.Fang" in sheet) == ("+4 1d6+2 piercing", False)


def test_a_notes_spell_list_and_its_nameless_entries_are_read(read):
    sheet = sheet_of(
        read,
        "```statblock\nname: Grell\nhp: 60\nspells:\n  - Cantrips (at will): spark\n"
        f"  - 1st level (2 slots): root\nlair_actions:\n  - desc: {SPRAY}\n```",
    )
    powers = [key for key in sheet if key.startswith("power.")]
    assert powers == ["power.Lair 1", "power.Spark", "power.Root"]


def test_fields_stand_in_for_prose_that_is_not_read(read):
    damage = [{"damage_dice": "2d6", "damage_type": {"name": "Cold"}}]
    dc = {"dc_type": {"name": "DEX"}, "dc_value": 13, "success_type": "none"}
    sheet = sheet_of(
        read,
        monster(
            {"name": "Multiattack", "actions": [{"action_name": "Fang", "count": 2}]},
            {"name": "Fang", "attack_bonus": 4, "damage": damage * 2},
            {"name": "Spray", "desc": "Escupe hielo.", "dc": dc, "damage": damage},
        ),
    )
    assert sheet["attack.Fang"] == "+4 2d6 cold + 2d6 cold"
    assert sheet["power.Multiattack"] == "imported; attack target Fang; attack target Fang"
    assert sheet["power.Spray"] == (
        'imported; save target dex dc13 negates damage="2d6 cold"; say Escupe hielo.'
    )
