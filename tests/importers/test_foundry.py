"""Foundry's actors: what it derives as it loads them, and what cannot be derived."""

import json

import pytest

SCORES = {"str": 16, "dex": 14, "con": 14, "int": 10, "wis": 16, "cha": 8}
ATTACK = {"type": "attack", "activation": {"type": "action"}, "damage": {"includeBase": True}}


def effect(key, value, mode=2, **more):
    return {
        "name": "Charm",
        "transfer": True,
        "changes": [{"key": key, "mode": mode, "value": value}],
        **more,
    }


def item(name, type="feat", effects=(), text="", **system):
    return {
        "name": name,
        "type": type,
        "effects": list(effects),
        "system": {"description": {"value": text}, **system},
    }


def weapon(base, kind="natural", activity=ATTACK, **system):
    base = {"types": ["slashing"], **base}
    system |= {"type": {"value": kind}, "damage": {"base": base}, "activities": {"a": activity}}
    return {"name": "Blade", "type": "weapon", "system": system}


def monk(levels=5, progression="none"):
    gains = {str(level): "avg" if level > 1 else "max" for level in range(1, levels + 1)}
    scale = {
        "identifier": "die",
        "scale": {"1": {"faces": 6}, "5": {"faces": 8}, "11": {"faces": 10}},
    }
    advancement = [
        {"type": "HitPoints", "value": gains},
        {"type": "ScaleValue", "configuration": scale},
    ]
    casting = {"progression": progression, "ability": "wis"}
    return item(
        "Monk",
        "class",
        levels=levels,
        hd={"denomination": "d8"},
        advancement=advancement,
        spellcasting=casting,
    )


@pytest.fixture
def actor(read):
    def actor(*items, type="character", **attributes):
        system = {
            "abilities": {key: {"value": score} for key, score in SCORES.items()},
            "attributes": {"hp": {"value": 40, "max": 40}, "ac": {"calc": "default"}, **attributes},
            "details": {"cr": 5} if type == "npc" else {},
        }
        reading = read(
            json.dumps({"name": "Ilse", "type": type, "system": system, "items": items}), "vala"
        )
        actor.lost, actor.unread = (
            " ".join(reading.left_out.lines()),
            reading.coverage.unread("Ilse"),
        )
        actor.help = reading.creatures["ilse"].help
        return reading.roster[0].sheet

    return actor


def test_a_characters_maximum_comes_from_its_levels(actor):
    tough = item("Tough", effects=[effect("system.attributes.hp.bonuses.level", "1")])
    sheet = actor(monk(), tough, hp={"value": 7, "max": None})
    assert sheet["hp"] == "7/43"


def test_a_maximum_that_cannot_be_derived_is_said_to_be(actor):
    actor(item("Monk", "class", levels=5), hp={"value": 7})
    assert "Ilse: its maximum of hit points" in actor.lost


@pytest.mark.parametrize(
    ("bonus", "total"), [("@prof * 2", "6"), ("max(1, floor(@prof / 2))", "1")]
)
def test_initiative_may_be_a_formula(actor, bonus, total):
    assert actor(type="npc", init={"bonus": bonus})["init_bonus"] == total


@pytest.mark.parametrize("bonus", ["@nothing.here", "1d4", "9**9**9", "__import__('os')", "1/0"])
def test_a_formula_that_is_no_number_is_reported(actor, bonus):
    assert "init_bonus" not in actor(type="npc", init={"bonus": bonus})
    assert "initiative bonus" in actor.lost


def test_effects_of_features_and_of_worn_gear_count(actor):
    sheet = actor(
        monk(),
        item("Folk", "race", movement={"walk": 35}),
        item("Stride", effects=[effect("system.attributes.movement.walk", "10")]),
        item("Guard", effects=[effect("system.attributes.ac.calc", "unarmoredMonk", 5)]),
        item("Rage", effects=[effect("system.traits.dr.value", "slashing", disabled=True)]),
        item("Ring", "equipment", [effect("system.attributes.ac.bonus", "+1")], equipped=True),
        item("Cloak", "equipment", [effect("system.attributes.ac.bonus", "+4")], equipped=False),
        item("Extra Attack"),
    )
    assert (sheet["speed"], sheet["ac"], sheet["attacks"], sheet.get("resist")) == (
        "45",
        "16",
        "2",
        None,
    )


def test_an_effect_that_a_sheet_cannot_show_is_reported(actor):
    actor(item("Luck", effects=[effect("flags.dnd5e.halflingLucky", "true")]))
    assert "active effects of Charm" in actor.lost


@pytest.mark.parametrize(
    ("base", "attack"),
    [
        ({"denomination": 0, "bonus": "1"}, "+6 1 slashing"),
        ({"number": 1, "denomination": 8}, "+6 1d8+3 slashing"),
        ({"custom": {"enabled": True, "formula": "@scale.monk.die + @mod"}}, "+6 1d8+3 slashing"),
    ],
)
def test_a_weapons_damage_is_worked_out(actor, base, attack):
    assert (actor(monk(), weapon(base))["attack.Blade"], actor.unread) == (attack, [])


def test_damage_that_cannot_be_worked_out_is_not_made_up(actor):
    sheet = actor(monk(), weapon({"custom": {"enabled": True, "formula": "2d6min3"}}))
    assert (sheet["attack.Blade"], actor.unread, "2d6min3" in actor.lost) == ("+6", ["Blade"], True)


def test_a_blank_versatile_die_is_the_next_larger(actor):
    sheet = actor(
        weapon({"number": 1, "denomination": 8}, "martialM", properties=["ver"]), type="npc"
    )
    assert '"1d10+3 slashing"' in sheet["power.Blade (two hands)"]


def test_a_character_adds_proficiency_only_with_weapons_that_it_knows(actor):
    assert actor(monk(), weapon({"number": 1, "denomination": 8}, "martialM"))[
        "attack.Blade"
    ].startswith("+3 ")


def test_a_natural_weapon_with_a_range_is_for_melee_too(actor):
    sheet = actor(
        weapon({"number": 1, "denomination": 6}, range={"value": 20, "long": 60}), type="npc"
    )
    assert sheet["attack.Blade"] == "+6 1d6+3 slashing thrown"


@pytest.mark.parametrize(
    "text",
    [
        '<p>You stride.</p><section class="secret"><p>Foundry Note</p><p>Drag 1d4.</p></section>',
        '<p>You stride.</p><section class="secret"><p>An effect does this.</p></section>',
        '<section class="secret"><p>You stride.</p></section>',
    ],
)
def test_a_features_own_text_comes_before_its_secret_note(actor, text):
    actor(item("Stride", text=text))
    assert actor.help.endswith("STRIDE: You stride.")


def test_slots_are_those_of_a_rested_caster(actor):
    spells = [
        item(name, "spell", level=1, method="spell", prepared=ready)
        for name, ready in (("Glow", 1), ("Soot", 0))
    ]
    sheet = actor(monk(5, "full"), *spells)
    assert [sheet[f"counter.slot{level}"][0] for level in (1, 2, 3)] == ["4", "3", "2"]
    assert ("power.Glow" in sheet, "power.Soot" in sheet, sheet["spell_dc"]) == (True, False, "14")
