import pytest

from tests.gm import GM
from vaelora_tracker.errors import Malformed, OverLimit, Unknown


@pytest.fixture
def gm():
    """It is Bo's turn."""
    return GM("add Ana pc init=9 health=9; add Bo pc init=6; add Cy init=3; start; next; next")


def stop_where_it_ends(gm, name):
    for _ in range(40):
        if not gm("next").statuses(name):
            return gm.state["round"], gm.active or gm.state["phase"]
    return None


@pytest.mark.parametrize(
    ("script", "ends"),
    [
        ("status ana marked 1", (2, "Bo")),
        ("status ana marked 2", (3, "Bo")),
        ("status ana marked 1; remove bo", (2, "Cy")),
        ("status ana marked 1; out bo", (2, "Cy")),
        ("status ana marked 1; damage bo 9", (2, "Cy")),
        ("next; status ana marked 1; remove cy", (2, "end")),
        ("next; next; status ana marked 1", (2, "end")),
        ("next round; status ana marked 1", (3, "start")),
        ("status ana marked until=start", (2, "Ana")),
        ("status ana marked until=end", (2, "Bo")),
        ("status ana marked until=end:cy", (1, "end")),
        ("status ana marked until=end:bo", (2, "Cy")),
        ("status ana marked until=start:bo; next; remove bo", (2, "Cy")),
        ("add Rat dr=1 deals=0; status ana marked until=end:rat", (1, "end")),
        ("status ana marked", None),
    ],
)
def test_a_status_ends_on_time(gm, script, ends):
    assert stop_where_it_ends(gm(script), "Ana") == ends


def test_given_before_the_fight_it_counts_from_the_start_of_round_one():
    gm = GM("add Ana pc init=9 health=9; status ana poison 2 damage=1 at=start; start")
    assert stop_where_it_ends(gm, "Ana") == (3, "start")
    assert gm["Ana"]["injuries"] == 2


def test_three_rounds_of_poison_are_three_injuries(gm):
    gm("status ana poison 3 damage=1; next round")
    assert gm["Ana"]["injuries"] == 1
    gm("next round; next round; next round")
    assert (gm["Ana"]["injuries"], gm.statuses("Ana")) == (3, [])


def test_a_status_may_deal_dice(gm):
    assert gm("status ana acid damage=1d4; next; next = 3")["Ana"]["injuries"] == 3


def test_a_delay_lengthens_no_status(gm):
    gm("status cy dazed until=end; next")
    assert gm.statuses("Cy") == ["dazed"]
    assert gm("delay").statuses("Cy") == []


def test_timers_stop_for_those_who_are_out(gm):
    gm("status ana poison 1 damage=1; out ana; next round; next round; back ana")
    assert (gm["Ana"]["injuries"], gm["Ana"]["statuses"]) == (0, [{"name": "poison", "rounds": 1}])


def test_rounds_that_are_left_carry_into_the_next_fight(gm):
    assert stop_where_it_ends(gm("status ana cursed 2; end; start"), "Ana") == (3, "start")


def test_dice_modify_actions_and_active_defences(gm):
    gm("set bo attack=4; set cy dodge=4 soak=4; status bo,cy blessed dice=+1")
    assert gm("attack cy dodge").dice == [5, 5]
    assert gm("attack cy soak").dice == [5, 4]


def test_three_letters_name_a_condition_but_quotes_are_literal(gm):
    gm('status ana hau; status ana "stu"; status ana bleeding; status ana On Fire 2')
    assert gm.statuses("Ana") == ["haunted", "stu", "bleeding", "on fire"]
    assert gm("clear ana fire; clear ana hau").statuses("Ana") == ["stu", "bleeding"]
    gm.refused("clear ana prone", Unknown)


def test_absurd_durations_are_refused(gm):
    gm.refused("status ana slow 9000000000", OverLimit)
    gm.refused("status ana slow 0", Malformed)
    gm.refused("status ana slow 2 until=end", Malformed)


def test_a_turn_lost_to_surprise_is_not_the_next_turn():
    gm = GM("add Ana pc init=9; add Bo pc init=6; status ana marked until=end; start surprised=ana")
    assert stop_where_it_ends(gm, "Ana") == (2, "Bo")


def test_a_status_harms_the_subdued_but_not_the_dead(gm):
    assert gm("damage cy 5; status cy poison damage=1; next round")["Cy"]["injuries"] == 6
    assert gm("critical cy dead; next round")["Cy"]["injuries"] == 6


def test_a_near_miss_of_a_condition_that_is_typed_whole_is_pointed_out(gm):
    assert "type `bleeding out` whole" in gm("status ana bleeding").log
    assert "whole" not in gm("status ana bleeding out").log
