"""Ten things that GMs keep on index cards, each said in the language of powers."""

import pytest

from tests.gm import GM

ARENA = """add Ana pc init=9 health=9 attack=4 block=3 soak=0
add Bo pc init=5 health=9 attack=3 soak=0
add Ogre init=1 health=9 attack=5 soak=0; start; next"""


@pytest.mark.parametrize(("defence", "harm"), [("block", 2), ("counter", 3), ("dodge", 0)])
def test_a_riposte_after_a_won_counter_or_block(defence, harm):
    gm = GM(f"{ARENA}\npower ana Riposte: when is missed on block or counter; attack target soak")
    gm(f"ogre: attack ana {defence} = 1 / 2 / 2")
    assert (gm["Ogre"]["injuries"], gm["Ana"]["major"]) == (harm, True)


def test_allies_gain_a_die_against_whoever_i_hit_this_round():
    gm = GM(f"{ARENA}; power ana make an opening")
    assert gm("attack ogre soak = 1; next; attack ogre soak = 0").dice[0] == 4
    assert gm("next round; bo: attack ogre soak = 0").dice[0] == 3


def test_a_wound_bleeds_until_it_is_treated():
    gm = GM(f"{ARENA}; power ogre rending cut")
    assert gm("ogre: use rending ana soak = 1; next round; next round")["Ana"]["injuries"] == 3
    assert gm("heal ana 1; next round")["Ana"]["injuries"] == 2


def test_once_a_fight_clear_an_allys_status():
    gm = GM(f"{ARENA}; status bo sapped; status bo grappled; power ana rallying shout")
    assert gm("use rallying bo grappled").statuses("Bo") == ["sapped"]
    assert gm["Ana"]["powers"][0]["ready"] is False
    assert gm("end")["Ana"]["powers"][0]["ready"] is True


@pytest.mark.parametrize(("rolled", "injuries"), [(2, (0, 2)), (1, (1, 0))])
def test_a_bomb_hurts_its_thrower_on_a_failure(rolled, injuries):
    gm = GM(f"{ARENA}; power ana fire flask")
    gm(f"use fire ogre = {rolled}")
    assert (gm["Ana"]["injuries"], gm["Ogre"]["injuries"]) == injuries


def test_a_troll_regenerates_unless_it_is_burned():
    gm = GM("add Ana pc attack=4; add mire troll; start; damage troll 3; next round")
    assert gm["Mire Troll"]["injuries"] == 1
    assert gm("ana: attack troll soak type=fire = 2 / 0; next round")["Mire Troll"]["injuries"] == 3
    assert gm("next round")["Mire Troll"]["injuries"] == 1


def test_a_lair_acts_each_round():
    gm = GM("add Ana pc hp=20 init=9; add Lich hp=50 init=1", ruleset="plain")
    gm("power scene Tremor: when round starts; save party dex dc15; fail: damage target 3")
    assert gm("start = 2; next round = 19; next round = 5")["Ana"]["hp"] == 14


def test_a_morale_check_when_half_the_foes_are_down():
    gm = GM("add Ana pc; add 4 Thug health=2; start; power scene breaking nerve")
    assert gm("damage thug1 3").rolls == []
    gm("damage thug2 3 = 0 / 1")
    assert [gm[f"Thug {n}"]["out"] for n in (1, 2, 3, 4)] == [False, False, True, False]


def test_a_potion_is_handed_to_an_ally():
    gm = GM(f"{ARENA}; damage bo 3; count ana draught 2; count bo draught 0")
    gm("power party Drink: minor, 1 draught; heal self 2")
    gm("power ana Hand Over: minor, 1 draught; count target draught +1")
    assert gm("use hand bo; next; use drink").warnings == []
    assert (gm["Ana"]["counters"], gm["Bo"]["counters"]) == ({"draught": 1}, {"draught": 0})
    assert gm["Bo"]["injuries"] == 1


def test_a_werewolfs_form_changes_its_traits():
    gm = GM("add Ana pc health=20 soak=0; add moon; start; damage hunter 1")
    assert gm["Moon-Cursed Hunter"]["health"] == 9
    gm("hunter: attack ana soak = 5,1,1,1,1,1,1")
    assert (gm.dice[0], gm["Ana"]["injuries"]) == (7, 2)


def test_a_werewolfs_form_changes_its_traits_in_garou():
    gm = GM("add Ana pc physical=5 social=5 mental=5", ruleset="garou")
    gm("power ana War Shape: status self hulking physical=+4 social=-2 until=fight")
    assert (gm("start; ana: use war")["Ana"]["physical"], gm["Ana"]["social"]) == (9, 3)
    assert gm("end")["Ana"]["physical"] == 5
