"""Zones and melees, as Vaelora's own rules use them."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Malformed


def field(*more):
    """Ana and Bo are at the gate and Cy in the tower. It is Ana's turn."""
    gm = GM(
        "map gate yard tower, island; add Ana pc init=9 health=9 attack=4 soak=0;"
        "add Bo pc init=8 health=9 agility=3 weapon=shortbow soak=0;"
        "add Cy pc init=7 health=9 attack=4 soak=0 zone=tower"
    )
    return gm("; ".join((*more, "start; next")))


def injuries(gm):
    return [gm[name]["injuries"] for name in ("Ana", "Bo", "Cy")]


def test_each_step_takes_an_action_the_minor_first():
    gm = field("add Rat dr=2")
    assert (gm("move @yard")["Ana"]["major"], gm["Ana"]["minor"]) == (True, False)
    assert (gm("move @tower")["Ana"]["major"], gm.warnings) == (False, [])
    assert gm("move @yard").warnings


@pytest.mark.parametrize("hold", ["grappled", "restrained", "pinned"])
def test_the_held_are_warned_of_moving(hold):
    assert hold in field("add Rat dr=2", f"status ana {hold}")("move @yard").warnings[0]


def test_a_shot_and_a_bows_counter_lose_a_die_while_engaged():
    gm = field("add Ogre init=1 health=9 attack=3 defend=soak")
    assert gm("bo: attack ogre = 0 / 0").dice[0] == 5
    assert gm("ogre: attack bo counter = 0 / 0").dice[1] == 4
    assert gm("bo: attack ogre = 0 / 0").dice[0] == 4


def test_a_sword_is_offered_no_counter_against_another_zone():
    gm = GM(
        "add Ana pc init=1 attack=4 zone=gate; add Imp weapon=sling zone=roof; start", asks=True
    )
    assert "counter" not in dict(gm("imp: attack ana").question.options)


def test_a_shot_from_another_zone_brings_no_backlash_and_no_cry():
    gm = field("add Ghost dr=9 traits=hauntingcry zone=yard")
    assert (injuries(gm("bo: attack ghost = 1")), len(gm.rolls)) == ([0, 0, 0], 1)
    assert (injuries(gm("bo: move @yard; bo: attack ghost = 1 / 2")), len(gm.rolls)) == (
        [0, 1, 0],
        2,
    )


def test_explosive_death_spares_whoever_has_left():
    gm = field("add Wisp dr=5 traits=explosivedeath")
    gm("attack wisp safe = 1; move away; cy: move @gate; cy: attack wisp safe = 1")
    assert injuries(gm("damage wisp 3 = 0")) == [0, 0, 1]


def test_cleavings_free_attack_stays_in_the_zone():
    gm = field("set ana weapon=poleaxe; add Rat dr=1; add Bat dr=1; add Imp dr=1 zone=yard")
    assert gm("attack rat = 1; attack bat = 1").warnings == []
    assert "no Major" in gm("attack imp = 1").warnings[0]


def test_a_simple_enemy_prefers_its_melee_to_its_last_attacker():
    gm = field("add Rat dr=9")("attack rat safe = 1; bo: attack rat safe = 1; next round")
    assert injuries(gm) == [1, 0, 0]


def test_simple_enemies_share_out_those_in_their_zone():
    assert injuries(field("add 4 Rat dr=2")("next round")) == [2, 2, 0]


def test_a_simple_enemy_takes_one_free_step_and_attacks_if_it_arrives():
    gm = field("add Rat dr=2 zone=yard")("next round")
    assert (gm["Rat 1"]["zone"], gm["Rat 1"]["engaged"], gm.warnings) == ("gate", ["Ana"], [])


def test_a_named_target_is_followed_a_step_a_round():
    gm = field("add Rat dr=2; target rat cy")("next round")
    assert (gm["Rat 1"]["zone"], injuries(gm)) == ("yard", [0, 0, 0])
    assert (gm("next round")["Rat 1"]["zone"], injuries(gm)) == ("tower", [0, 0, 1])


def test_go_plays_the_same_steps():
    gm = field("add Rat dr=2; target rat cy")("next; next; next; go")
    assert (gm["Rat 1"]["zone"], injuries(gm), gm.warnings) == ("yard", [0, 0, 0], [])


def test_a_ranged_enemy_needs_no_step_and_engages_nobody():
    gm = field("add Imp dr=2 traits=ranged zone=island")("next round")
    assert (gm["Imp 1"]["zone"], gm["Imp 1"]["engaged"], injuries(gm)) == ("island", [], [1, 0, 0])


@pytest.mark.parametrize("lines", ["next round", "next; next; next; go"])
def test_one_that_can_reach_nobody_says_so(lines):
    gm = field("add Rat dr=2 zone=island")(lines)
    assert "can reach nobody" in gm.log and injuries(gm) == [0, 0, 0]


@pytest.mark.parametrize(("weapons", "dice"), [("shortbow,axe", 8), ("shortbow,dagger", 7)])
def test_an_engaged_archer_draws_a_weapon_only_if_it_is_the_better(weapons, dice):
    gm = GM(f"""
        add Archer init=9 health=9 agility=4 ranged=2 might=4 melee=2 weapon={weapons} zone=ridge
        add Bo pc init=1 health=30 soak=1 zone=ridge
        start; next; engage archer bo
    """)
    assert gm("go").dice[0] == dice


def test_a_weapons_name_on_an_attack_is_refused_with_its_key():
    gm = GM("add Ana pc weapon=shortbow,axe; add Ogre health=9")
    assert "`with=axe`" in gm.refused("ana: attack ogre axe", Malformed)
