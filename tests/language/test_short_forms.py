import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Malformed, Unknown


@pytest.fixture
def gm():
    return GM("add 3 Cur hp=10/20; add 2 Wolf hp=10; add Ana pc hp=9 damage=1d6", ruleset="vala")


@pytest.mark.parametrize(
    ("line", "name", "hp"),
    [
        ("c2-7", "Cur 2", 3),
        ("C2−7", "Cur 2", 3),
        ("c2+4", "Cur 2", 14),
        ("c2-2d6+1 fire = 5", "Cur 2", 4),
        ("c2-d6 = 5", "Cur 2", 5),
        ("c2-2d6[fire]+1d4[cold] = 5 / 1", "Cur 2", 4),
        ("c1,c3-2", "Cur 3", 8),
        ("curs-2", "Cur 3", 8),
        ("ana-2", "Ana", 7),
        ("w2-7", "Wolf 2", 3),
    ],
)
def test_a_name_a_sign_and_an_amount_harm_or_heal(gm, line, name, hp):
    assert gm(line)[name]["hp"] == hp


@pytest.mark.parametrize("line", ["d6-1", "w6-1", "d20+5"])
def test_dice_with_a_modifier_are_still_a_roll(gm, line):
    before = gm.session.fight
    assert gm(line).dice == [1] and gm.session.fight == before


def test_a_range_or_a_sum_is_not_guessed(gm):
    assert "d c1-3 2" in gm.refused("c1-3-2", Ambiguous)


@pytest.mark.parametrize(
    ("ruleset", "short", "long"),
    [
        ("vaelora", "ana: a orc 3", "ana: a orc = 3"),
        ("vaelora", "ana: a orc dodge 5 6 / 1", "ana: a orc dodge = 5 6 / 1"),
        ("vaelora", "orc: a ana dodge 2", "orc: a ana dodge = - / 2"),
        ("vala", "ana: a orc adv t17 / 4", "ana: a orc adv = t17 / 4"),
        ("vala", "orc: a ana 15", "orc: a ana = 15"),
        ("five-actions", "ana: a orc 9", "ana: a orc = 9"),
        ("five-actions", "orc: a ana 9", "orc: a ana = - / 9"),
        ("garou", "ana: a orc rock,paper", "ana: a orc = rock,paper"),
    ],
)
def test_a_players_result_may_follow_the_attack(ruleset, short, long):
    one, other = (GM(f"add Ana pc; add Orc foe; {line}", ruleset=ruleset) for line in (short, long))
    assert (one.log, one.reply.recall) == (other.log, other.reply.recall)


@pytest.mark.parametrize("ruleset", ["vaelora", "vala", "five-actions"])
def test_a_number_that_is_part_of_a_name_is_no_result(ruleset):
    gm = GM("add Ana pc; add Orc foe; add Orc foe; add 2 Boar foe; remove b2", ruleset=ruleset)
    assert "Orc 2" in gm("ana: a orc 2").log and gm.rolls[0]["faces"]
    assert "Orc 2" in gm("ana: a orc 2 2").log
    gm.refused("ana: a boar 2", Malformed if ruleset == "vaelora" else Unknown)


def test_the_rest_of_a_name_is_not_taken_for_a_status_or_a_note():
    gm = GM("add Red Dragon foe; add Orc foe; add Orc foe; s red dragon prone; s orc 2 prone")
    assert gm.statuses("Red Dragon") == gm.statuses("Orc 2") == ["prone"]
    gm.refused("note orc 2 arrows left", Ambiguous)
    assert gm("rename red dragon Smaug").names[0] == "Smaug"


def test_a_dot_is_the_last_one_targeted_through_undo_and_reopening(tmp_path):
    gm = GM("add 3 Cur hp=20; add Ana pc", ruleset="vala", path=tmp_path / "fight.toml")
    gm.refused(".3", Unknown)
    assert gm("ana: attack c2 = 1; look c1; .3")["Cur 2"]["hp"] == 17
    assert gm("c3-1; undo").reopen()(".1d4 fire = 2; .+1")["Cur 2"]["hp"] == 16
    assert gm("status . prone").statuses("Cur 2") == ["prone"]
    gm("remove c2").refused(".3", Unknown)
    gm.session.save.close()
