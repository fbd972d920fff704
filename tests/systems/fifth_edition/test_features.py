import re

import pytest

from tests.gm import shipped_library
from tests.systems.fifth_edition.table import duel
from vaelora_tracker.engine.library import PowerEntry

ARMED = "level=5 dex=18 hp=40 weapon=rapier,club"
ROGUE = f"class=rogue {ARMED}"


def test_rage_adds_to_strength_in_melee_and_halves_weapons():
    gm = duel("class=barbarian level=9 str=16 hp=40 weapon=greataxe,javelin", "use rage")
    assert gm("attack ogre = 10 / 1")["Ogre"]["hp"] == 193
    assert gm("attack ogre javelin ranged = 10 / 1")["Ogre"]["hp"] == 189
    assert gm("damage ana 10 slashing")["Ana"]["hp"] == 35
    assert (gm("save ana str").dice, gm("save ana con").dice) == ([2], [1])


def test_a_brutal_critical_has_one_more_die():
    assert duel("class=barbarian level=9 weapon=greataxe", "attack ogre = 20").dice == [1, 3]


def test_great_weapon_fighting_rerolls_low_dice():
    gm = duel('class=fighter weapon=greatsword style="great weapon"', "attack ogre = 15")
    assert "2d6ro<=2" in gm.log


@pytest.mark.parametrize(
    "lines", ["use action surge; a ogre; a ogre", "a ogre; use action surge; a ogre"]
)
def test_action_surge_gives_a_second_action_before_or_after_the_first(lines):
    gm = duel("class=fighter level=2 weapon=mace", lines)
    assert not gm.warnings
    assert gm("a ogre").warnings


def test_sneak_attack_is_part_of_the_blow_once_a_turn():
    gm = duel(ROGUE, "attack ogre adv = 20")
    assert gm.dice == [2, 8]
    assert gm("attack ogre adv free = 15").dice == [2, 1]


@pytest.mark.parametrize("words", ["club adv", "dis", ""])
def test_sneak_attack_needs_a_fine_weapon_and_an_opening(words):
    assert duel(ROGUE, f"attack ogre {words} = 15").dice[1] == 1


def test_with_zones_a_friend_in_melee_is_an_opening_and_nothing_is_asked():
    gm = duel(ROGUE, "set all zone=yard; engage bo ogre; attack ogre = 15 / 9", asks=True)
    assert (gm.question, gm.dice) == (None, [1, 4])


def test_uncanny_dodge_halves_a_hit_after_the_dice():
    gm = duel(ROGUE, "next; attack ana = 15 / 7; use uncanny")
    assert (gm["Ana"]["hp"], gm["Ana"]["reaction"]) == (35, False)


@pytest.mark.parametrize(("ogre", "words", "dice"), [("", "", 3), ("kind=undead", "slot2", 5)])
def test_smite_is_called_after_the_hit(ogre, words, dice):
    gm = duel("class=paladin level=5 weapon=mace", "attack ogre = 15 / 1", ogre=ogre)
    gm(f"use smite {words}")
    assert sum(gm.dice) == 1 + dice
    assert gm["Ana"]["counters"][words or "slot1"] == (1 if words else 3)


def test_lay_on_hands_spends_only_what_it_heals():
    gm = duel("class=paladin level=4", "damage bo 12; use lay on hands bo")
    assert (gm["Bo"]["hp"], gm["Ana"]["counters"]["hands"]) == (40, 8)
    gm("damage bo 30; heal bo 3 from=hands; next round; use lay on hands bo")
    assert (gm["Bo"]["hp"], gm["Ana"]["counters"]["hands"]) == (18, 0)


def test_the_aura_of_protection_turns_a_friend_s_save():
    gm = duel("class=paladin level=6 cha=16", "save bo con dc12 damage=10 negates = 9")
    assert gm["Bo"]["hp"] == 40


def test_bardic_inspiration_is_added_after_a_miss_and_is_then_gone():
    gm = duel("class=bard level=5 cha=16", "use bardic bo; next; next; attack ogre = 7")
    assert gm["Ogre"]["hp"] == 200
    gm("use inspiration")
    assert (gm["Ogre"]["hp"] < 200, gm.statuses("Bo")) == (True, [])
    assert gm["Ana"]["counters"]["inspiration"] == 2


def test_indomitable_rolls_a_failed_save_again():
    gm = duel("class=fighter level=9 hp=40", "save ana wis dc15 damage=10 negates = 3")
    assert gm("use indomitable = 18")["Ana"]["hp"] == 40


def test_a_monk_strikes_four_times_and_stuns():
    gm = duel("class=monk level=5 dex=18 wis=16", "a ogre = 10 / 1; a ogre = 10 / 1")
    gm("use flurry ogre = 10 / 1 / 10 / 1; use stunning = 5")
    assert (gm["Ogre"]["hp"], gm.statuses("Ogre"), gm["Ana"]["counters"]["ki"]) == (
        180,
        ["stunned"],
        3,
    )


def test_turn_undead_passes_over_the_living():
    gm = duel("class=cleric level=2", "add Wight kind=undead init=2; use turn undead foes = 1")
    assert (gm.statuses("Ogre"), gm.statuses("Wight")) == ([], ["turned"])


def test_the_preview_counts_sneak_attack():
    # Nearly every roll hits, for 8.5 from the rapier and 10.5 from the rider.
    in_all = re.search(r"about ([0-9.]+)", duel(ROGUE).preview("a ogre adv"))
    assert float(in_all[1]) == pytest.approx(20.3, abs=2.5)


def test_anyone_can_be_given_any_of_the_library_s_powers():
    gm = duel("level=5")
    for name in shipped_library("5e").names(PowerEntry):
        assert name in [power["name"] for power in gm(f"power ana {name}")["Ana"]["powers"]]
        gm("undo")


def test_deflect_missiles_takes_off_a_die_and_the_monk_s_numbers():
    gm = duel("class=monk level=3 dex=14 hp=40", "next; attack ana ranged damage=20 = 15")
    assert gm("use deflect = 4")["Ana"]["hp"] == 29
