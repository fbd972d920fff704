import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal


@pytest.fixture
def gm():
    return GM("add Ana pc init=9; add Bo pc init=6 health=2; add Cy init=3; start; next")


def rest_of_round(gm):
    names = []
    while gm("next").active:
        names.append(gm.active)
    return names


def test_a_round_goes_through_its_phases():
    gm = GM("add Ana pc init=1; add Rat dr=2; start")
    stops = [(gm.state["round"], gm.state["phase"])]
    stops += [(gm("next").state["round"], gm.state["phase"]) for _ in range(4)]
    assert stops == [(1, "start"), (1, "turns"), (1, "simple"), (1, "end"), (2, "start")]


def test_adding_and_reordering_never_move_the_turn(gm):
    gm("next; add Dee init=8; set ana init=4; rename bo Bob")
    assert gm.active == "Bob"
    assert rest_of_round(gm) == ["Cy"]
    assert gm("next; next").active == "Dee"


def test_a_latecomer_whose_place_is_yet_to_come_acts_this_round(gm):
    assert rest_of_round(gm("add Dee init=4")) == ["Bo", "Dee", "Cy"]


def test_someone_moved_above_the_active_one_is_not_skipped(gm):
    assert rest_of_round(gm("order cy before ana")) == ["Cy", "Bo"]
    assert gm("next round").state["order"] == ["Cy", "Ana", "Bo"]


def test_order_puts_someone_right_beside_another(gm):
    gm("order cy after ana; order bo after ana")
    assert gm.state["order"] == ["Ana", "Bo", "Cy"]
    assert gm("order ana before cy").state["order"] == ["Bo", "Ana", "Cy"]
    assert gm("set ana init=20").state["order"] == ["Ana", "Bo", "Cy"]


def test_removing_the_active_one_starts_the_next_turn_and_the_subdued_are_skipped(gm):
    assert gm("damage bo 3; remove ana").active == "Cy"
    assert gm("remove cy").state["phase"] == "end"


def test_someone_healed_after_their_place_waits_for_the_next_round(gm):
    gm("damage bo 3; next; heal bo 3")
    assert rest_of_round(gm) == []


def test_a_delayer_goes_when_called_and_is_back_in_place_next_round(gm):
    assert gm("delay").active == "Bo"
    assert gm("act ana").active == "Bo"
    assert rest_of_round(gm) == ["Ana", "Cy"]
    assert gm("next; next").active == "Ana"


def test_delayers_who_are_not_called_go_last_in_initiative_order(gm):
    assert rest_of_round(gm("delay; delay")) == ["Ana", "Bo"]


def test_there_is_one_delay_a_round_and_only_on_ones_own_turn(gm):
    gm.refused("bo: delay", Illegal)
    gm.refused("act bo", Illegal)
    gm("delay; next; next").refused("delay", Illegal)


def test_a_trigger_makes_its_owner_the_actor_for_one_command(gm):
    gm("ready if Cy moves; next; trigger ana; 7; attack cy = 1 / 0")
    assert gm.rolls[0]["who"] == "Ana"
    assert (gm["Ana"]["major"], gm["Ana"]["minor"]) == (False, False)
    assert gm("attack cy = 0").rolls[0]["who"] == "Bo"


def test_a_readied_action_lapses_with_the_round(gm):
    assert "lapses" in gm("ready if Cy moves; next round").log
    gm.refused("trigger ana", Illegal)


def test_the_surprised_sit_out_round_one():
    gm = GM("add Ana pc init=9 health=6; add Captain init=12; add 2 bonejackal; out b2 fled")
    assert gm["Bonejackal 1"]["dr"] == 4
    assert gm("start surprised=foes; next").active == "Ana"
    assert gm("next round")["Ana"]["injuries"] == 0
    assert gm("next").active == "Captain"


def test_those_who_are_out_have_no_turn_and_are_no_target(gm):
    gm("damage cy 1; out cy fled")
    gm.refused("attack cy", Illegal)
    assert rest_of_round(gm) == ["Bo"]
    assert gm("back cy")["Cy"]["injuries"] == 1
    assert rest_of_round(gm("next")) == ["Ana", "Bo", "Cy"]


def test_a_round_in_which_nobody_can_act_still_stops(gm):
    gm("rule pause=needed; remove cy; damage party 9; out party")
    assert gm("next").state["round"] == 2


def test_reminders_show_every_round_or_once(gm):
    gm("remind end the tide rises; remind 2 the bridge falls")
    assert "tide" in gm("next round").log and "bridge" in gm.log
    assert "tide" in gm("next round").log and "bridge" not in gm.log
    assert "tide" not in gm("remind none; next round").log


def test_the_end_sums_up_clears_the_foes_and_keeps_the_wounds(gm):
    gm("attack cy counter = 0 / 2; attack cy = 3 / 0; end")
    assert "Ana: dealt 3, took 2" in gm.log
    assert (gm.state["phase"], gm.state["round"], gm.names) == ("setup", 0, ["Ana", "Bo"])
    assert gm["Ana"]["injuries"] == 2


@pytest.mark.parametrize("move", ["set dee init=1", "order dee after cy"])
def test_a_latecomer_moved_to_a_place_still_to_come_acts_there(gm, move):
    assert rest_of_round(gm(f"next; add Dee init=8; {move}")) == ["Cy", "Dee"]
