import pytest

from tests.disks import lines
from tests.gm import GM

DUEL = """
add Orla pc init=20 hp=40 ac=15 hit=+5 damage=1d8
add 2 Cur init=9 hp=30 ac=15 hit=+4 damage=1d6
start
"""


@pytest.fixture
def gm():
    return GM(DUEL, ruleset="plain")


def test_each_attack_of_a_power_keeps_its_own_damage(gm):
    gm("power orla Flurry: attack target; attack target; attack target")
    gm("use flurry c1 = 15 / 1 / 2 / 15 / 4; mend = 2")
    assert lines(gm)[-1] == "use flurry c1 = 2 / 2 / 15 / 4"
    gm("undo; mend = - / - / 15 / 8")
    assert lines(gm)[-1] == "use flurry c1 = 15 / 1 / 15 / 8 / 15 / 4"


def test_a_rider_follows_the_mended_roll_and_the_cost_is_paid_once(gm):
    gm("power orla Trip: 2 uses; attack target; hit: status target prone")
    assert gm("use trip c1 = 9; mend +1").statuses("Cur 1") == ["prone"]
    assert gm["Orla"]["powers"][0]["left"] == 1


def test_each_target_keeps_their_save_when_another_is_gone():
    gm = GM(DUEL, ruleset="vala")
    gm("add Imp hp=30 init=1\npower orla Blast: save target dex dc15 damage=10")
    gm("use blast imp,c1,c2 = 1 / 19 / 1; mend 3 none")
    assert (gm["Cur 1"]["hp"], gm["Cur 2"]["hp"]) == (25, 20)


def test_a_trigger_fires_or_not_as_the_mended_fight_has_it(gm):
    gm("power c1 Howl: when bloodied; add Pup hp=5 init=1")
    gm("damage c1 20; add Imp hp=9 init=1; damage pup 1; damage imp 2; mend 4 damage c1 2")
    assert ("Pup" in gm.names, gm["Imp"]["hp"], len(gm.warnings)) == (False, 7, 1)
    assert gm("mend 3 damage c1 20").names[-2:] == ["Pup", "Imp"] and gm["Imp"]["hp"] == 7


def test_a_status_die_is_kept(gm):
    total = gm("status orla blessed attack=+1d100; attack c1 = 2").rolls[0]["total"]
    assert gm("mend = 5").rolls[0]["total"] == total + 3


def test_an_offer_that_was_taken_is_taken_again_while_it_is_made(gm):
    gm("power c1 Spite: when is hit, ask; damage target 3")
    assert gm("attack c1 = 15 / 2; use spite; mend 2 = - / 5")["Orla"]["hp"] == 37
    assert gm("mend 2 = 2")["Orla"]["hp"] == 40
    assert "no longer on offer" in gm.warnings[0]


def test_an_offer_that_stopped_play_is_not_asked_about_again():
    gm = GM(DUEL, ruleset="plain", asks=True)
    gm("power c1 Ward: when is attacked, ask; status self warded ac=+5")
    gm("attack c1; ward; 12; mend = 14")
    assert (gm.question, gm.statuses("Cur 1"), gm["Cur 1"]["hp"]) == (None, ["warded"], 30)


def test_the_scenes_power_is_played_again(gm):
    gm("power scene Flood: damage party 1d6")
    assert gm("scene: use flood = 2; scene: use flood = 3; mend 2 = 6")["Orla"]["hp"] == 31


def test_a_foes_turn_is_mended_with_the_lines_that_go_chose(gm):
    gm("power c1 Maul: 1/fight; attack target; hit: damage target 5")
    assert gm("go; go = 15 / 2")["Orla"]["hp"] == 33
    assert gm("mend = - / 6")["Orla"]["hp"] == 29
    assert (gm.active, gm["Cur 1"]["powers"][0]["left"]) == ("Cur 2", 0)


def test_go_keeps_its_target_when_an_earlier_step_is_mended(gm):
    gm("add Bo pc init=0 hp=50 ac=15; damage bo 1; go; go = 15 / 2; mend 3 damage bo 45")
    assert (gm["Orla"]["hp"], gm["Bo"]["hp"]) == (38, 5)
