import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous

SYSTEMS = ["vaelora", "vala", "five-actions", "garou"]


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_attacking_ones_own_side_warns(ruleset):
    gm = GM("add Ana pc; add Bo ally; add Orc foe", ruleset=ruleset)
    assert any("own side" in warning for warning in gm("ana: attack bo").warnings)
    assert not gm("ana: attack orc").warnings


def test_a_skill_is_found_by_a_word_of_its_name():
    gm = GM("add Ilse pc spirit=4 skill.spirit_magic=3; check ilse spirit+magic")
    assert gm.dice == [7]
    assert "sorcery" in gm.preview("check ilse spirit+sorcery")
    gm = GM("add Ana pc skill.percep=+4; check ana perception = 10", ruleset="vala")
    assert gm.rolls[0]["total"] == 14


def test_a_player_rolls_their_own_critical_injury():
    gm = GM("add Ana pc health=2; damage ana 3; critical ana", asks=True)
    assert "Ana" in gm.question.text


def test_moving_back_and_forth_never_runs_out_of_room():
    gm = GM("add Ana pc init=9; add Bo pc init=8; add Cy pc init=7; add Di pc init=6")
    gm("order bo after ana; start; next")
    for turn in range(130):
        mover, other = ("Cy", "Di") if turn % 2 else ("Di", "Cy")
        gm(f"order {mover} before bo")
        assert turn == 0 or gm.state["order"] == ["Ana", other, mover, "Bo"]


def test_several_days_pass_at_once():
    assert "Day 4" in GM("add Ana pc; day 3").log


def test_what_is_both_an_answer_and_a_command_is_refused():
    gm = GM(
        "rule defend=ask; add Ana pc attack=2; add 2 Cur health=9 dodge=2; ana: attack c1",
        asks=True,
    )
    gm.refused("d 2 1", Ambiguous)
    assert gm("d 2,1").rolls[0]["faces"] == [2, 1]


@pytest.mark.parametrize("dice", ["2d6", "4d2!"])
def test_the_recalled_line_of_a_blow_with_joined_dice_deals_the_same_again(dice):
    gm = GM("add Vex pc hit=+5 damage=1d8; add Orc hp=99", ruleset="vala")
    gm(f"power vex Sly: when would hit, auto; harm +{dice}")("vex: attack orc = 15")
    line, left = gm.reply.recall[0], gm["Orc"]["hp"]
    assert gm("undo")(line)["Orc"]["hp"] == left
