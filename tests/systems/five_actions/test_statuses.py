"""Each status at its edges, and the GM's ways of overruling it."""

import pytest

from vaelora_tracker.errors import Illegal, Malformed


def test_a_trait_is_not_invoked_twice_for_one_roll(duel):
    duel("inspiration=2")("invoke").refused("invoke", Illegal)


@pytest.mark.parametrize("words", ["shoot dodge", "parry"])
def test_a_defence_that_meets_the_attack_is_unwarned(duel, words):
    assert not duel()(f"attack orc {words} = 1 / 12").warnings


@pytest.mark.parametrize(("words", "warnings"), [("", 0), ("dodge", 1), ("parry", 1)])
def test_naming_a_defence_for_the_unconscious_warns_and_gives_none(duel, words, warnings):
    gm = duel()(f"status orc unconscious; attack orc {words} = 1")
    assert (gm["Orc"]["hp"], len(gm.rolls), len(gm.warnings)) == (9, 1, warnings)


def test_the_unconscious_are_warned_off_checks(duel):
    assert duel()("status ana unconscious; check ana dexterity").warnings


def test_the_dead_take_no_more_harm(duel):
    gm = duel()("set orc wounded=4; damage orc 10")
    assert "and dies" in gm.log
    assert "dead" in gm("attack orc").warnings[0]
    assert "already dead" in gm.log


def test_a_fifth_stack_ends_the_turns_even_of_someone_with_hit_points(duel):
    gm = duel()("set orc wounded=4; status orc wounded; next")
    assert (gm["Orc"]["state"], gm["Orc"]["actions"], gm.active) == ("dead", 0, "Ana")


def test_healing_nothing_wakes_nobody(duel):
    gm = duel()("damage orc 10; clear orc dying; heal orc 0")
    assert (gm["Orc"]["state"], "unconscious" in gm.statuses("Orc")) == ("stable", True)


def test_healing_does_not_end_a_sleep(duel):
    assert duel()("damage orc 2; status orc unconscious; heal orc 2").statuses("Orc") == [
        "unconscious"
    ]


def test_a_sleep_runs_out_but_not_at_0_hp(duel):
    assert duel()("status orc unconscious 1; next").statuses("Orc") == []
    gm = duel()("damage orc 10; clear orc dying; status orc unconscious 1; next")
    assert (gm["Orc"]["hp"], "unconscious" in gm.statuses("Orc")) == (0, True)


def test_waking_a_sleeper_leaves_their_hit_points(duel):
    gm = duel()("status orc unconscious; clear orc unconscious")
    assert (gm["Orc"]["hp"], gm.warnings) == (10, [])


@pytest.mark.parametrize(("stacks", "state"), [(0, "dying"), (4, "dead")])
def test_clearing_another_status_brings_nobody_round(duel, stacks, state):
    gm = duel()(f"set orc wounded={stacks}; damage orc 10; status orc prone; clear orc prone")
    assert (gm["Orc"]["state"], gm["Orc"]["hp"]) == (state, 0)


def test_clearing_stable_starts_the_dying_again(duel):
    assert duel()("damage orc 10; clear orc dying; clear orc stable")["Orc"]["state"] == "dying"


def test_wounded_takes_no_timer(duel):
    assert "no timer" in duel().refused("status orc wounded until=start", Malformed)


@pytest.mark.parametrize(("line", "struck"), [("offhand", "Imp"), ("offhand orc", "Orc")])
def test_the_second_weapon_follows_the_first_unless_aimed_elsewhere(duel, line, struck):
    gm = duel("size=2 offhand=3 offsize=1")("add Imp hp=10; attack imp = 1 / 12")
    assert gm(f"{line} = 12,12 / 1")[struck]["hp"] == 7


def test_a_bare_fist_deals_1_and_costs_no_stamina(duel):
    gm = duel("damage=5 stamina=2 cost=2")("attack orc unarmed = 12 / 1")
    assert (gm["Orc"]["hp"], gm["Ana"]["stamina"]) == (9, 2)
