"""Each trait is tried on a plain item, with it and without it."""

import pytest

from tests.gm import GM, shipped_library
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.systems.vaelora.content import Armor, GearTrait, Shield, Weapon

LIBRARY = shipped_library("vaelora")
BESTIARY = [creature for creature in LIBRARY.all(Creature) if "dr" in creature.sheet]


def duel(weapon="Blade:1", armor="Coat:3", shield="Board:1", asks=False):
    """Ana attacks with 4 dice; Cy soaks with 3, blocks with 3, and dodges and counters with 2."""
    return GM(
        f"rule defend=ask; add Ana pc init=9 health=9 might=3 weapon={weapon},Spare:1;"
        f"add Cy init=1 health=9 armor={armor} shield={shield}; start; next",
        asks=asks,
    )


def dice(gm):
    return gm.dice


def hurt(gm):
    return gm["Ana"]["injuries"], gm["Cy"]["injuries"]


def statuses(gm):
    return gm.statuses("Ana") + gm.statuses("Cy")


def says(text):
    return lambda gm: text in gm.log


def actions(gm):
    return [gm[name][action] for name in ("Ana", "Cy") for action in ("major", "minor")]


ALL, HIT = [True] * 4, "attack cy = 6,1,1,1 / 0"
PLAIN = {"weapon": "Blade:1", "armor": "Coat:3", "shield": "Board:1"}
TRAITS = [
    # trait, item, script, what to look at, with it, without it
    ("Brutal", "weapon", HIT, hurt, (0, 2), (0, 1)),
    ("Stunning", "weapon", HIT, statuses, ["stunned"], []),
    ("Risky", "weapon", "attack cy = 1,2,2,2 / 1", hurt, (1, 0), (0, 0)),
    ("Exploding", "weapon", "attack cy = 6,1,1,1,6,2 / 0", says("faces were typed"), False, True),
    ("Cooperative", "weapon", HIT, says("may gain a die"), True, False),
    ("Vicious", "weapon", f"damage cy 9; {HIT} / 5", says("dies"), True, False),
    ("Armor-breaking", "weapon", "attack cy = 2,6,1,1 / 1; attack cy", dice, [4, 2], [4, 3]),
    ("Piercing", "weapon", "attack cy", dice, [4, 2], [4, 3]),
    ("Blunt", "weapon", "set cy armor=gambeson; attack cy", dice, [4, 0], [4, 3]),
    ("Blunt", "weapon", HIT, says("knocked back"), True, False),
    ("Reinforced", "armor", "set ana weapon=sling ranged=1; attack cy", dice, [4, 4], [4, 3]),
    ("Reinforced", "armor", "set ana weapon=X:1+cleaving; attack cy", dice, [4, 4], [4, 3]),
    ("Defensive", "shield", "attack cy", dice, [4, 4], [4, 3]),
    ("Cover", "shield", "attack cy block ranged", dice, [3, 4], [3, 3]),
    ("Cover", "shield", "attack cy soak ranged", dice, [3, 4], [3, 3]),
    ("Mystic Ward", "armor", "attack cy dodge magic", dice, [4, 3], [4, 2]),
    ("Bulwark", "shield", "cy: brace; attack cy", dice, [4, 4], [4, 3]),
    ("Anchoring", "armor", "cy: anchor", says("nothing to anchor"), False, True),
    ("Reach", "shield", "attack cy", dice, [3, 3], [4, 3]),
    ("Reach", "weapon", "attack cy counter", dice, [4, 1], [4, 2]),
    ("Reactive", "shield", "attack cy block", lambda gm: gm["Cy"]["minor"], True, False),
    ("Balanced", "weapon", "attack cy +20", says("was rolled again"), True, False),
    ("Persistent", "shield", "a cy block = 0 / 611; a cy block +0 = 1 / 0", hurt, (0, 0), (0, 1)),
    ("Sapping", "weapon", HIT, statuses, ["sapped"], []),
    ("Sapping", "shield", "attack cy block = 1 / 2", lambda gm: gm.statuses("Ana"), ["sapped"], []),
    ("Sweeping", "weapon", "add Di foe; attack cy,di", says("one target"), False, True),
    ("Cleaving", "weapon", f"damage cy 9; {HIT}; attack cy", says("no Major"), False, True),
    ("Charging", "weapon", "attack cy charge", dice, [5, 3], [4, 3]),
    ("Versatile", "weapon", "attack cy adapt", dice, [5, 3], [4, 3]),
    ("Binding", "weapon", "grapple cy", dice, [4, 3], [3, 3]),
    ("Quick", "weapon", "draw none; draw blade", actions, ALL, [False, False, True, True]),
    ("Bulky", "armor", "set cy init=", lambda gm: gm["Cy"]["initiative"], 1, 2),
    ("Bulky", "shield", "look cy", says("Speed: −4"), True, False),
    ("Heavy", "armor", "look cy", says("Speed: −4"), True, False),
    ("Light", "armor", "look cy", says("Speed"), False, True),
    ("Noisy", "armor", "check cy agility+stealth+4", dice, [3], [6]),
    ("Flexible", "armor", "check cy agility", says("Flexible"), True, False),
    ("Ranged", "weapon", "attack cy", dice, [3, 3], [4, 3]),
    ("Concealable", "weapon", "look ana", says("Concealable"), True, False),
    ("Silent", "armor", "look cy", says("Silent"), True, False),
]


@pytest.mark.parametrize(("trait", "slot", "script", "look", "present", "absent"), TRAITS)
def test_a_trait_makes_its_difference(trait, slot, script, look, present, absent):
    assert look(duel(**{slot: f"{PLAIN[slot]}+{trait.replace(' ', '')}"})(script)) == present
    assert look(duel()(script)) == absent


def test_every_trait_is_tried():
    assert {row[0] for row in TRAITS} == set(LIBRARY.names(GearTrait))
    assert len(LIBRARY.names(GearTrait)) == 34


def test_marked_dice_come_first_in_the_items_order_and_stand_out():
    gm = duel("maul")("attack cy = 5,6,1,1,1,1 / 0")
    assert (hurt(gm), gm.statuses("Cy"), gm["Cy"]["minor"]) == ((0, 3), ["stunned"], False)
    assert "[5]‹Brutal› [6]‹Stunning› 1" in gm.log
    assert hurt(gm("attack cy = 1,1,5,6,1,1 / 0")) == (0, 5)


def test_penalties_take_plain_dice_first():
    assert hurt(duel("maul")("attack cy -5 = [5] / 0")) == (0, 2)


def test_a_count_has_no_marked_effect_unless_it_is_named():
    assert hurt(duel("maul")("attack cy = 2 / 0")) == (0, 2)
    assert hurt(duel("maul")("attack cy = 2 brutal / 0")) == (0, 3)


def test_a_follow_up_is_asked_only_when_it_would_change_something():
    assert duel("kukri", asks=True)("attack cy soak = 2 / 2").question is None
    gm = duel("kukri", asks=True)("add Rat dr=2; attack rat; 2")
    assert gm.question is None
    assert "Brutal" in gm("attack cy soak = 2 / 1").question.text
    assert hurt(gm("brutal")) == (0, 2)


def test_a_stun_takes_next_rounds_minor_if_this_rounds_is_spent():
    gm = duel("whip")("attack cy dodge = 6,1,1,1 / 0; next round")
    assert (gm["Cy"]["minor"], gm.statuses("Cy")) == (False, ["stunned"])
    assert (gm("next round")["Cy"]["minor"], gm.statuses("Cy")) == (True, [])


def test_armor_breaking_adds_up_and_ends_with_the_round():
    gm = duel("axe")
    assert [gm("attack cy = 1,6,1,1,1 / 1").dice[1] for _ in range(3)] == [3, 2, 1]
    assert gm("next round; ana: attack cy").dice[1] == 3


def test_a_defensive_shield_is_lost_by_blocking_and_a_trait_counts_once():
    gm = duel(armor="leather", shield="heater")
    assert [gm(f"attack cy {word}").dice[1] for word in ("soak", "block", "soak")] == [3, 4, 2]
    assert duel(armor="gambeson", shield="heater")("attack cy").dice[1] == 3


def test_reach_is_met_by_reach_and_does_not_hinder_shots():
    assert duel("Pike:1+reach")("set cy weapon=glaive; attack cy").dice[0] == 4
    assert duel("sling")("set cy weapon=glaive; attack cy").dice[0] == 3


def test_a_reactive_defence_is_free_once_but_still_counts():
    gm = duel(shield="buckler")("attack cy block; attack cy block")
    assert (gm.dice[1], gm["Cy"]["minor"], gm["Cy"]["major"]) == (1, False, True)


def test_balanced_is_once_a_round_and_a_reminder_for_typed_dice():
    gm = duel("armingsword")
    assert "may re-roll" in gm("attack cy = 1").log
    assert "Balanced" not in gm("attack cy +20").log
    assert "rolled again" in gm("next round; ana: attack cy +20").log


def test_a_stationary_shield_needs_anchoring_until_its_bearer_moves():
    gm = duel(shield="pavise")
    blocks = "set cy defences=0; attack cy block = 1 / 0"
    assert [gm(f"{first}; {blocks}").dice[1] for first in ("7", "cy: anchor", "cy: move")] == [
        3,
        5,
        3,
    ]


def test_the_anchored_are_not_knocked_back():
    assert "anchored, and holds" in duel("Club:1+blunt")(f"cy: anchor; {HIT}").log


def test_a_persistent_die_goes_when_the_shield_is_lowered():
    gm = duel(shield="Board:1+persistent")("a cy block = 0 / 611; cy: lower; a cy block = 1 / 0")
    assert hurt(gm) == (0, 1)


def test_a_won_counter_uses_the_defenders_weapon():
    gm = duel()("set cy weapon=hatchet; attack cy counter = 0 / 2")
    assert (hurt(gm), gm.statuses("Ana")) == ((2, 0), ["sapped"])


def test_a_net_restrains_in_place_of_injuries():
    gm = duel("net")("attack cy = 2 / 0")
    assert (gm.dice[0], hurt(gm), gm.statuses("Cy")) == (2, (0, 0), ["restrained"])
    assert gm("cy: attack ana +3").dice[0] == 3


def test_a_sweep_is_one_roll_and_a_cleave_is_one_free_attack():
    gm = duel("greatsword")("add 3 Rat dr=2; attack rat1,rat2 = 2")
    assert (gm.dice, gm["Rat 1"]["state"], gm["Rat 2"]["state"]) == ([5], "defeated", "defeated")
    assert (gm("attack rat3 = 1").dice, gm.warnings) == ([6], [])
    assert gm("attack rat3 = 0").warnings


def test_a_longbow_explodes_and_leaves_armored_unspent():
    gm = duel("longbow")("add Crab dr=6 traits=armored; attack crab = 6,1,1,1,5,6,2")
    assert (gm.dice, gm.warnings, gm["Crab 1"]["successes"]) == ([5], [], 3)
    assert gm("attack crab with=spare = 1")["Crab 1"]["successes"] == 3


def test_vicious_sixes_explode_unless_the_house_says_no():
    assert duel("katar")("attack cy = 1,6,1,1,5 / 0").warnings == []
    assert duel("katar")("rule vicious_explodes=no; attack cy = 1,6,1,1 / 0").warnings == []


def test_the_chapters_tables_are_all_there():
    assert [len(LIBRARY.all(kind)) for kind in (Weapon, Shield, Armor)] == [41, 10, 11]
    assert len(BESTIARY) == 15


@pytest.mark.parametrize("item", LIBRARY.all(Weapon), ids=lambda item: item.name)
def test_every_weapon_attacks_with_its_dice(item):
    gm = GM(f'add Ana pc weapon="{item.name}"; add Cy health=99')
    assert (gm.warnings, gm("ana: attack cy").dice[0]) == ([], 2 + item.dice)


@pytest.mark.parametrize("item", LIBRARY.all(Shield), ids=lambda item: item.name)
def test_every_shield_blocks_with_its_dice(item):
    gm = duel(shield=f'"{item.name}"')("cy: anchor; attack cy block")
    assert (gm.warnings, gm.dice[1]) == ([], 2 + item.dice)


@pytest.mark.parametrize("item", LIBRARY.all(Armor), ids=lambda item: item.name)
def test_every_armour_soaks_with_its_dice(item):
    soak = item.dice + ("Defensive" in item.traits)
    assert duel(armor=f'"{item.name}"')("attack cy").dice[1] == soak


@pytest.mark.parametrize("creature", BESTIARY, ids=lambda creature: creature.name)
def test_every_creature_fights_a_round(creature):
    gm = GM(f'add Ana pc init=1 health=9; add "{creature.name}" tag=x')
    assert gm.warnings == []
    gm("start; next; attack x = 0; next round")
    assert gm["Ana"]["injuries"] == 2 + ("Burning" in creature.sheet["traits"])


def test_an_item_of_ones_own_may_have_a_plus_in_its_name():
    gm = duel('"Sword +1:3+piercing"')
    assert gm("attack cy").dice == [6, 2] and "Sword +1 3" in gm.log
