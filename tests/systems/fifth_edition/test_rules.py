from pathlib import Path

import pytest

from tests.systems.fifth_edition.table import duel, fifth
from vaelora_tracker.errors import Malformed, Unknown

SWORD = "hp=40 hit=+5 damage=1d8"


def test_poison_hinders_and_does_not_harm():
    gm = duel(SWORD, "status ana poisoned; next round; attack ogre")
    assert (gm["Ana"]["hp"], gm.dice[0]) == (40, 2)


def test_whoever_is_immune_does_not_gain_the_condition():
    assert duel(script="status ogre prone", ogre="immune=prone").statuses("Ogre") == []


def test_dodge_helps_a_dexterity_save_until_one_cannot_move():
    gm = duel(script="dodge")
    assert (gm("save ana dex").dice, gm("save ana wis").dice) == ([2], [1])
    assert gm("status ana grappled from=ogre").statuses("Ana") == ["grappled"]


@pytest.mark.parametrize("line", ["attack ogre offhand", "offhand ogre"])
def test_the_off_hand_takes_the_bonus_action_and_no_armour(line):
    gm = duel(f"{SWORD} ac=16 offhand=1d6", f"attack ogre = 10 / 2; {line} = 10 / 6")
    assert (gm["Ogre"]["hp"], gm["Ana"]["ac"], gm["Ana"]["bonus"]) == (192, 16, False)
    assert not gm.warnings


@pytest.mark.parametrize(("cover", "face"), [("half", 7), ("threequarters", 10)])
def test_cover_counts_against_attacks_and_dexterity_saves(cover, face):
    assert duel(SWORD, f"attack ogre {cover} = {face - 1}")["Ogre"]["hp"] == 200
    assert duel(SWORD, f"attack ogre {cover} = {face} / 1")["Ogre"]["hp"] == 199
    assert duel(SWORD, f"save ogre dex {cover} = 5").rolls[0]["total"] == face
    duel().refused(f"save ogre con dc10 {cover}", Malformed)


def test_a_wider_critical_doubles_the_dice_of_weapons_alone():
    assert duel(f"{SWORD} crit=19", "attack ogre = 19", ogre="ac=30").dice == [1, 2]
    assert duel(f"{SWORD} crit=19", "attack ogre spell = 19").dice == [1, 1]


@pytest.mark.parametrize(
    ("words", "face", "lost"),
    [("dex", 15, 0), ("dex", 5, 10), ("con", 15, 10), ("dex negates", 5, 20)],
)
def test_evasion(words, face, lost):
    gm = duel("hp=50 evasion=yes", f"save ana {words} dc10 damage=20 type=fire = {face}")
    assert gm["Ana"]["hp"] == 50 - lost


def test_exhaustion_adds_up_and_kills_at_six():
    gm = duel(SWORD)
    seen = []
    for level in range(1, 6):
        gm(f"set ana exhaustion={level}")
        dice = gm("check ana str").dice + gm("save ana str").dice
        seen.append((*dice, gm["Ana"]["speed"], gm["Ana"]["max_hp"]))
    assert seen == [(2, 1, 30, 40), (2, 1, 15, 40), (2, 2, 15, 40), (2, 2, 15, 20), (2, 2, 0, 20)]
    assert gm("status ana exhaustion")["Ana"]["state"] == "dead"
    assert duel(script="status ana exhaustion; status ana exhaustion 3")["Ana"]["exhaustion"] == 3
    assert duel(script="set ana exhaustion=6")["Ana"]["state"] == "dead"


def test_a_long_rest_lifts_a_level_of_exhaustion_before_it_heals():
    gm = fifth("add Ana pc hp=40 exhaustion=4 temp=5; rest")
    assert (gm["Ana"]["exhaustion"], gm["Ana"]["hp"], gm["Ana"]["temp"]) == (3, 40, 0)


def test_a_grapple_takes_one_attack_and_is_escaped_with_the_better_skill():
    gm = duel("attacks=2 skill.athletics=+5", "grapple ogre = 10 / 9", ogre="skill.acrobatics=+4")
    assert (gm.statuses("Ogre"), gm["Ogre"]["engaged"]) == (["grappled"], ["Ana"])
    assert not gm("shove ogre = 10 / 11").warnings
    assert gm.statuses("Ogre") == ["grappled"]
    assert gm("next; escape = 12 / 10").statuses("Ogre") == []


def test_a_shove_knocks_down_or_pushes_away():
    assert duel(script="shove ogre = 15 / 3").statuses("Ogre") == ["prone"]
    gm = duel(script="shove ogre away = 15 / 3")
    assert (gm.statuses("Ogre"), gm["Ogre"]["engaged"]) == ([], [])


def test_crawling_costs_double():
    assert duel(script="status ana prone; move 10")["Ana"]["movement"] == 10


def test_a_short_rest_spends_hit_dice_and_a_long_one_brings_half_back():
    gm = fifth("add Ana pc class=fighter level=5 con=14; damage ana 40; ana: use second wind = 1")
    gm("rest ana short 4 = 12")
    assert (gm["Ana"]["hp"], gm["Ana"]["hit_dice"]) == (30, 1)
    assert all(power["ready"] for power in gm["Ana"]["powers"])
    assert gm("rest")["Ana"]["hit_dice"] == 3
    assert gm("rest ana short 4").warnings
    gm.refused("rest ana 2", Malformed)


def test_a_short_rest_fills_pact_slots_alone():
    gm = fifth("add Ana pc class=warlock; add Bo pc class=wizard; count all slot1 -1; rest short")
    assert (gm["Ana"]["counters"]["slot1"], gm["Bo"]["counters"]["slot1"]) == (1, 1)


def test_a_minute_is_ten_rounds():
    assert duel(script="status ogre slowed for 1 minute")["Ogre"]["statuses"][0]["rounds"] == 10


def test_a_lair_acts_at_twenty_and_loses_ties():
    gm = fifth("add Ana pc init=20 hp=9; add Wyrm init=5")
    gm("power wyrm Tremor: when lair acts; damage party 1")
    assert (gm("start")["Ana"]["hp"], gm("next")["Ana"]["hp"]) == (9, 8)


@pytest.mark.parametrize("line", ["attack ogre power", "feint ogre", "parry", "seismic ogre"])
def test_none_of_the_other_d20_game_s_own_rules_are_here(line):
    duel().refused(line, Unknown)


def test_the_manual_s_fight_plays_as_written():
    page = (Path(__file__).parents[3] / "docs" / "5e.md").read_text(encoding="utf-8")
    gm = fifth()
    for line in page.split("```")[1].strip().splitlines():
        assert not gm(line).warnings, line
    assert (gm["Ogre"]["hp"], gm["Wil"]["hp"], gm.statuses("Wil")) == (22, 32, ["shielded"])


def test_hiding_is_against_passive_perception_unless_a_watcher_is_named():
    gm = duel(script="sneak = 12", ogre="wis=14")
    assert (len(gm.rolls), gm.statuses("Ana")) == (1, ["hiding"])
    assert gm("sneak = 11").statuses("Ana") == []
    assert len(gm("sneak ogre").rolls) == 2
