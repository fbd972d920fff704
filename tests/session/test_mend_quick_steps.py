"""Mending what the short forms, mobs, `go` and offers did."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous

FIGHT = """
add Ana pc init=20 hp=40 ac=15 hit=+5 damage=1d8
add Orc init=15 hp=30 ac=10 hit=+4 damage=1d6
add Bo pc init=10 hp=90 ac=19
add 2 Cur init=5 hp=30 ac=10 hit=+4 damage=1d6
start
"""


@pytest.fixture(params=["vala", "plain"])
def gm(request):
    return GM(FIGHT, ruleset=request.param)


def hp(gm, *names):
    return [gm[name]["hp"] for name in names]


def test_the_last_one_targeted_stays_who_it_was(gm):
    gm("c1-7; .3; mend 2 c2-7")
    assert hp(gm, "Cur 1", "Cur 2") == [27, 23]
    assert hp(gm("mend +1"), "Cur 1", "Cur 2") == [26, 23]


def test_one_of_a_mob_is_mended_and_the_next_keeps_its_dice(gm):
    gm("curs: attack ana = 15 / 3 / 16 / 5; mend = 2")
    assert gm["Ana"]["hp"] == 35


def test_a_forgotten_modifier_reaches_the_attack_that_go_made(gm):
    gm("go; go = 10; go")
    gm("mend 2 +1 = - / 6")
    assert gm["Ana"]["hp"] == 34 and gm.active == "Cur 1"


@pytest.mark.parametrize(("change", "left"), [("attack bo = 19 / 2", [36, 88]), ("none", [36, 90])])
def test_the_turns_after_a_changed_go_stay_whose_they_were(gm, change, left):
    gm("go; go = 15 / 3; go; go = 15 / 4")
    gm(f"mend 3 {change}")
    assert hp(gm, "Ana", "Bo") == left
    assert gm.active == "Cur 2" and not gm.warnings


def test_dropping_the_last_go_gives_the_turn_back(gm):
    assert gm("go; go = 15 / 3; mend none").active == "Orc"


def test_go_is_dropped_when_its_foe_fell_before(gm):
    gm("o-1; go; go = 15 / 3; mend 3 o-30")
    assert gm["Ana"]["hp"] == 40 and gm.active == "Bo" and gm.warnings


def test_an_offer_taken_ahead_goes_with_the_hit_that_made_it(gm):
    gm("power orc Spite: when harmed, ask; damage target 2")
    assert hp(gm("attack orc using=spite = 15 / 3"), "Ana", "Orc") == [38, 27]
    assert hp(gm("mend = 2"), "Ana", "Orc") == [40, 30]
    assert hp(gm("mend = 15 / 4"), "Ana", "Orc") == [38, 26]


def test_a_bare_number_replaces_only_a_quick_roll(gm):
    gm("attack orc = 15 / 3").refused("mend 1 5", Ambiguous)
    assert gm("2 = 10; mend 1 5").rolls[0]["total"] == 15
