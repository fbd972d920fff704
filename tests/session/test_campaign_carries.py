"""What goes from one fight, or from preparation, into the next."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Unknown

FLED = "add Ana pc; add Vex health=8; add Cur health=2; start; d vex 6; out vex fled; end"


@pytest.fixture
def gm(tmp_path):
    return GM("add Ana pc init=5; add Bo pc init=4", path=tmp_path / "game.toml")


def test_a_foe_who_fled_comes_back_with_his_wounds(tmp_path):
    gm = GM(FLED, path=tmp_path / "game.toml").reopen()
    assert gm.names == ["Ana"]
    gm.refused("back cur", Unknown)
    gm("add Viper health=2; start; end; add Viper health=2; start; back vex")
    assert (gm["Vex"]["injuries"], gm["Vex"]["out"]) == (6, False)
    assert gm["Vex"]["tag"] != gm["Viper"]["tag"]
    gm("end").refused("back vex", Unknown)


def test_a_remembered_foe_takes_a_free_name_and_can_be_forgotten():
    assert GM(FLED)("add Vex health=3; back vex").names == ["Ana", "Vex 2", "Vex"]
    GM(FLED)("remove vex").refused("back vex", Unknown)


def test_an_encounter_carries_its_map_rules_and_statuses(gm):
    gm("prep Ambush; map gate yard; add Ogre health=9 zone=yard; rule rolls=app")
    gm("status ogre prone; status ogre oiled 3 dodge=+1 secret; status ogre hexed until=end:ana")
    staged = gm.session.fight[3].statuses
    gm("prep; load Ambush")
    assert (gm.state["map"], gm["Ana"]["zone"]) == ([["gate", "yard"]], "gate")
    assert (gm["Ogre"]["zone"], gm.session.fight.rules) == ("yard", {"rolls": "app"})
    assert gm.session.fight[3].statuses == staged


def test_keep_carries_the_foes_zones_but_not_the_party_s(gm):
    gm("map gate yard; add Ogre health=9; set ana,ogre zone=yard; keep foes as Guard; keep party")
    gm("remove all; map none; load party; load Guard")
    assert (gm["Ana"]["zone"], gm["Ogre"]["zone"]) == ("gate", "yard")


@pytest.mark.parametrize(
    "script",
    [
        *("add Cy pc", "set ana health=9", "damage all 1", "engage ogre ana"),
        *("start; set ogre health=20", "start; remove ogre", "start; remind end rain"),
    ],
)
def test_prep_refuses_a_change_that_it_would_not_store(gm, script):
    *before, line = script.split("; ")
    gm("; ".join(["prep Ambush", "add Ogre health=9", *before]))
    assert "not" in gm.refused(line, Illegal)


def test_a_trial_is_played_freely_and_its_summons_are_not_stored(gm):
    gm("prep Ambush; add Ogre health=9; out bo; power ogre Call: add Rat dr=1")
    gm("start; ogre: use call; damage ogre 3; status ogre prone; set ogre injuries=1; prep")
    assert gm("load Ambush").names == ["Ana", "Bo", "Ogre"]
    assert (gm["Ogre"]["injuries"], gm.statuses("Ogre")) == (0, [])


def test_prep_leaves_an_absent_player_out(gm):
    assert gm("out bo; prep Ambush").names == ["Ana"]


def test_keep_does_not_refill_used_potions(gm):
    gm("power ana Draught: 2 uses; heal target 2")("ana: use draught ana; keep party")
    assert gm("remove all; load party")["Ana"]["powers"][0]["left"] == 1


def test_powers_follow_a_rename_and_new_numbers(gm):
    gm("prep Pack; add 2 Wolf health=3 out; power scene Howl: back wolf1,wolf2")
    gm("prep; add 2 Wolf health=3 out; load Pack; rename wolf3 Fang; scene: use howl")
    assert [name for name in gm.names[2:] if not gm[name]["out"]] == ["Fang", "Wolf 4"]


def test_a_mob_whose_leader_falls_goes_on_without_it():
    gm = GM("rule mobs=yes; add Ana pc init=1; add 3 Cur hp=3; start", ruleset="plain")
    while gm.active != "Cur 1":
        gm("next")
    assert gm("damage c1,c2 3").active == "Cur 3"


def test_a_delay_may_say_how_many_turns_it_lasts():
    gm = GM("add Ana pc init=9; add 3 Cur init=1; start; delay 2", ruleset="plain")
    assert [gm.active, *(gm("next").active for _ in range(3))] == ["Cur 1", "Cur 2", "Ana", "Cur 3"]
