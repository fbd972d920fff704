import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal


def test_a_foe_takes_its_best_defence_unasked_and_a_player_is_still_asked():
    gm = GM("add Ana pc init=9 attack=6 dodge=4; add Ogre init=1 dodge=5 soak=2", asks=True)
    gm("rule defend=best; start; next; attack ogre 3")
    assert gm.question is None and gm.dice == [6, 5]
    assert "which defence" in gm("ogre: attack ana").question.text


def test_a_foe_does_not_defend_away_its_attack():
    gm = GM("rule defend=best; add Ana pc init=9; add Ogre init=1 health=9 dodge=6 soak=1")
    gm("start; next; attack ogre = 1; attack ogre = 1")
    assert gm.dice[1] == 1 and gm["Ogre"]["major"]


@pytest.mark.parametrize(
    ("hers", "his", "counters"),
    [("axe", "axe", True), ("shortbow", "axe", False), ("shortbow", "shortbow", True)],
)
def test_a_foe_counters_a_shot_only_if_it_can_shoot_back(hers, his, counters):
    gm = GM(f"rule defend=best; add Ana pc init=9 weapon={hers}")
    gm(f"add Ogre init=1 attack=9 weapon={his}; start; next; attack ogre = 1")
    assert ("Ogre counters" in gm.log) == counters


def test_a_garou_foe_parries_when_that_wins_ties():
    gm = GM("rule defend=best; add Ana pc damage=1; add Bo bonus=3", ruleset="garou", asks=True)
    assert "against parry" in gm("ana: attack bo tie").log


def test_the_best_defence_is_the_default():
    assert "defend=best (or" in GM("rule").log


@pytest.mark.parametrize(("rule", "is_back"), [("round", False), ("turn", True)])
def test_when_a_reaction_comes_back(rule, is_back):
    gm = GM("add Ana pc init=9; add Bo pc init=5; add Orc init=1", ruleset="vala")
    assert gm(f"rule one_reaction={rule}; start; orc: react; next")["Orc"]["reaction"] == is_back


def test_initiative_may_have_a_fraction():
    gm = GM("add Ana pc init=12; add Bo pc init=12.5; add Cy pc init=13; start", ruleset="vala")
    assert gm.state["order"] == ["Cy", "Bo", "Ana"]


@pytest.mark.parametrize("line", ["damage orc 3", "set orc hp=0"])
def test_foes_may_die_at_no_hit_points(line):
    gm = GM("rule foes=die; add Ana pc hp=3; add Orc hp=3; damage ana 3", ruleset="five-actions")
    assert (gm(line)["Orc"]["state"], gm["Ana"]["state"]) == ("dead", "dying")


@pytest.mark.parametrize("results", ["9 / 4 / 5", "9 / 5"])
def test_a_defence_typed_for_the_unconscious_is_passed_over(results):
    gm = GM("add Ana pc damage=1d6; add Orc hp=9; s orc unconscious", ruleset="five-actions")
    assert "no defence" in gm.preview("ana: attack orc")
    assert gm(f"ana: attack orc = {results}")["Orc"]["hp"] == 4 and not gm.warnings


def test_reminders_are_listed_and_dropped_by_their_moment():
    gm = GM("remind 2 flood; remind 3 fire; remind end morale; remind 2 none; remind")
    assert "flood" not in gm.log and "fire" in gm.log and "morale" in gm.log
    gm.refused("remind 2 none", Illegal)
    assert "morale" not in gm("remind end none; remind").log


def test_the_value_tells_which_rule_a_short_key_means():
    gm = GM("rule d=d20; rule d=best", ruleset="five-actions")
    assert gm.session.fight.rules == {"die": "d20", "defend": "best"}
