"""Spell lists as powers of the library, and the monsters that cast them."""

import pytest

from vaelora_tracker.errors import Malformed


def spell(name, level, text, **more):
    usual = {"casting_time": "1 action", "duration": "Instantaneous"}
    return {"name": name, "level": level, "desc": [text], **usual, **more}


HELD = {"duration": "Up to 1 minute", "concentration": True}
SPELLS = [
    spell(
        "Cinder Ring",
        2,
        "Embers whirl out from you. Each creature in a 20-foot-radius sphere must make a dexterity "
        "saving throw. A target takes 2d6 fire damage on a failed save, or half as much damage on "
        "a successful one.",
    ),
    spell(
        "Spark",
        0,
        "Make a ranged spell attack against the target. On a hit, the target takes 1d8 fire "
        "damage. This spell's damage increases by 1d8 when you reach 5th level (2d8), 11th level "
        "(3d8), and 17th level (4d8).",
    ),
    spell(
        "Root",
        1,
        "The target must succeed on a wisdom saving throw or be restrained for the duration.",
        **HELD,
    ),
    spell(
        "Mend Flesh",
        1,
        "The target regains hit points equal to 1d8 + your spellcasting ability modifier.",
        casting_time="1 bonus action",
    ),
    spell(
        "Thorns",
        1,
        "You create two thorny darts. A dart deals 1d4 + 1 piercing damage to its target.",
    ),
    spell(
        "Pane",
        1,
        "Until the start of your next turn, you have a +5 bonus to AC, including against the "
        "triggering attack.",
        casting_time="1 reaction",
    ),
    spell(
        "Odd Hail",
        1,
        "It hails, more or less.",
        dc={"dc_type": {"index": "dex"}, "dc_success": "half"},
        damage={"damage_type": {"name": "Cold"}, "damage_at_slot_level": {"1": "2d4", "2": "3d4"}},
    ),
]
SLOTS = (
    "Spellcasting. The grell is a 5th-level spellcaster. Its spellcasting ability is Wisdom (spell "
    "save DC 14, +6 to hit with spell attacks). It has the following druid spells prepared: "
    "- Cantrips (at will): spark - 1st level (4 slots): root, mend flesh, thorns, pane, odd hail "
    "- 2nd level (2 slots): cinder ring"
)


@pytest.fixture
def caster(meet, store):
    store(SPELLS)
    return meet(traits=[SLOTS], stats={"wisdom": 16})


def test_a_spell_spends_a_slot_and_uses_the_casters_dc(caster):
    assert "DC 14" in caster.preview("cast cinder ring ana")
    caster("cast cinder ring ana,bo = 13 / 14 / 4 4")
    assert (caster["Ana"]["hp"], caster["Bo"]["hp"]) == (92, 96)
    assert caster["Bog Grell"]["counters"] == {"slot1": 4, "slot2": 1}


def test_a_cantrip_grows_with_the_casters_level(caster):
    assert caster("use spark ana = 6 / 8 8")["Ana"]["hp"] == 84


def test_a_held_spell_ends_with_its_concentration(caster):
    assert caster("use root ana = 2").statuses("Ana") == ["restrained"]
    assert caster("damage g 5 = 2").statuses("Ana") == []


def test_healing_adds_the_casters_modifier_and_keeps_its_casting_time(caster):
    grell = caster("damage g 20; use mend flesh g = 4")["Bog Grell"]
    assert (grell["hp"], grell["action"], grell["bonus"]) == (47, True, False)


def test_each_dart_is_dealt(caster):
    assert caster("use thorns ana = 1 / 4")["Ana"]["hp"] == 93


def test_a_warding_reaction_is_offered_when_attacked(caster):
    grell = caster("next; attack g using=pane = 9")["Bog Grell"]
    assert (grell["hp"], grell["counters"]["slot1"], grell["reaction"]) == (60, 3, False)


def test_prose_that_is_not_read_falls_back_on_the_lists_own_fields(caster):
    assert "more or less" in caster("use odd hail ana = 2 / 3 3").log
    assert (caster["Ana"]["hp"], caster.unread) == (94, ["Spellcasting"])


@pytest.mark.parametrize(("parts", "hp"), [(1, 94), (2, 100)])
def test_damage_in_a_list_is_taken_only_if_it_has_one_part(meet, store, parts, hp):
    hail = SPELLS[-1]
    store([{**hail, "damage": [hail["damage"]] * parts}])
    gm = meet(traits=[SLOTS])("use odd hail ana" + " = 2 / 3 3" * (parts == 1))
    assert "more or less" in gm.log
    assert gm["Ana"]["hp"] == hp


def test_the_2024_list_has_uses_a_day(meet, store):
    store(SPELLS)
    gm = meet(
        "Spellcasting. The grell casts one of the following spells, using Wisdom as the "
        "spellcasting ability (spell save DC 12): At Will: Root 2/Day Each: Cinder Ring, Thorns"
    )
    gm("use cinder ring ana = 12 / 4 4")
    left = {power["name"]: power["left"] for power in gm["Bog Grell"]["powers"]}
    assert (gm["Ana"]["hp"], gm.unread) == (96, [])
    assert left == {"Root": None, "Cinder Ring": 1, "Thorns": 2}


def test_a_spell_that_the_library_lacks_is_paid_for_and_said(meet):
    gm = meet(traits=[SLOTS])("use cinder ring ana")
    assert (gm.unread, gm["Bog Grell"]["counters"]["slot2"]) == (["Spellcasting"], 1)
    assert "yours to play" in gm.log


def test_spells_may_be_imported_after_the_monster(meet, store):
    gm = meet(traits=[SLOTS])
    store(SPELLS)
    gm.reopen()("add bog grell tag=late init=1; late: use cinder ring ana = 2 / 4 4")
    assert gm["Ana"]["hp"] == 92


def test_a_caster_who_gives_no_dc_is_not_counted_whole(meet, store):
    store(SPELLS)
    gm = meet(traits=["Innate Spellcasting (1/Day). The grell can innately cast root."])
    assert gm.unread == ["Innate Spellcasting"]
    assert any("`spell_dc`" in line for line in gm.report)


def test_a_higher_slot_pays_once_the_spells_own_are_spent(caster):
    caster("count g slot1 0; use thorns ana")
    assert (caster["Bog Grell"]["counters"], caster.warnings) == ({"slot1": 0, "slot2": 1}, [])


def test_a_spell_attack_that_deals_nothing_does_not_borrow_the_weapon(meet, store):
    text = "Make a ranged spell attack against the target. On a hit, the target is knocked prone."
    store([spell("Spark", 0, text)])
    staff = "Staff. Melee Weapon Attack: +2 to hit, reach 5 ft., one target. Hit: 7 cold damage."
    gm = meet(staff, traits=[SLOTS])("use spark ana = 15")
    assert (gm["Ana"]["hp"], gm.statuses("Ana")) == (100, ["prone"])


def test_a_caster_of_5e_uses_the_games_own_spells(meet):
    gm = meet(
        "Spellcasting. The grell casts one of the following spells, using Wisdom as the "
        "spellcasting ability (spell save DC 14): At Will: Fire Bolt 1/Day Each: Fireball (level 5 "
        "version), Melf's Acid Arrow",
        reactions=[
            "Ward (2/Day). The grell casts Shield in response to the spell's trigger, using the "
            "same spellcasting ability as Spellcasting."
        ],
        game="5e",
    )
    assert (gm.unread, gm("use fireball ana = 1").dice[-1]) == ([], 10)
    assert gm("next; attack g = 7")["Bog Grell"]["hp"] == 60


def test_a_minute_and_a_rest_are_those_of_the_game(meet):
    glare = (
        "Glare (Recharges after a Short or Long Rest). The target must succeed on a DC 12 Wisdom "
        "saving throw or be frightened for 1 minute."
    )
    (power,) = meet(glare, game="5e")["Bog Grell"]["powers"]
    assert "1/rest" in power["text"] and "frightened 10" in power["text"]


def test_a_list_of_spells_does_not_replace_the_games_own(store):
    spell = {"name": "Fireball", "level": 3, "casting_time": "1 action", "desc": "It burns."}
    with pytest.raises(Malformed, match="only 1 spell that the game has"):
        store([spell], "5e")
