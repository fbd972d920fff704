import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal

PARTY = "add Ana pc init=5 health=19 attack=6 dodge=6 fortitude=3; add Bo pc init=4 health=19"


def against(enemies):
    return GM(f"{PARTY}; add {enemies}; start; next")


def injuries(gm):
    return gm["Ana"]["injuries"], gm["Bo"]["injuries"]


def test_successes_add_up_and_the_excess_is_lost():
    gm = against("Ogre dr=5")("attack ogre = 3; next; attack ogre = 4")
    assert (gm["Ogre 1"]["state"], gm["Ogre 1"]["successes"]) == ("defeated", 5)
    assert injuries(gm) == (1, 0)
    assert "Ogre" in gm.refused("attack ogre", Illegal)


def test_defeat_stands_until_healed_and_damage_has_no_backlash():
    gm = against("Ogre dr=3")("damage ogre 3; set ogre dr=9")
    assert (gm["Ogre 1"]["state"], injuries(gm)) == ("defeated", (0, 0))
    assert (gm("heal ogre 1")["Ogre 1"]["state"], gm["Ogre 1"]["successes"]) == ("standing", 2)


@pytest.mark.parametrize(
    ("rule", "at_once", "by_round_two"),
    [("flat", 2, 4), ("margin", 3, 5), ("instead", 2, 2), ("none", 0, 2)],
)
def test_backlash(rule, at_once, by_round_two):
    gm = against("Ogre dr=5 deals=2")(f"rule backlash={rule}; attack ogre = 2")
    assert gm["Ana"]["injuries"] == at_once
    assert gm("next round")["Ana"]["injuries"] == by_round_two


@pytest.mark.parametrize("line", ["attack e1 safe = 1", "rule backlash=none; attack e1 = 1"])
def test_without_backlash_burning_and_swarming_add_nothing(line):
    assert injuries(against("3 Ember dr=4 traits=burning,swarming")(line)) == (0, 0)


def test_targets_are_the_named_then_the_last_attacker_then_the_least_attacked():
    gm = against("5 Rat dr=3")("attack r2 safe = 0; target r1 ana; next; next; skip r5")
    lines = [queued.line for queued in gm.session.ruleset.queued_attacks(gm.session.fight)]
    assert lines == ["r1: attack a", "r2: attack a", "r3: attack b", "r4: attack b"]
    assert injuries(gm("next")) == (2, 2)


def test_a_subdued_target_is_left_for_someone_standing():
    gm = against("3 Rat dr=3")("target foes ana; damage ana 19; next round")
    assert injuries(gm) == (20, 2)


def test_its_attack_is_stopped_by_reaching_its_dr():
    gm = against("2 Rat dr=2")("next; next; rat1: attack ana dodge = 2")
    assert injuries(gm) == (0, 0)
    assert gm("rat2: attack ana dodge = 1").dice == [4]
    assert (injuries(gm("next")), gm.state["phase"]) == ((1, 0), "end")


def test_simple_damage_may_be_the_margin():
    gm = against("Ogre dr=5")("rule simple_damage=margin; ogre: attack ana dodge = 2")
    assert injuries(gm) == (3, 0)


def test_a_counter_that_beats_the_dr_scores_the_margin():
    gm = against("Rat dr=3")("rat: attack ana counter = 5")
    assert (gm["Rat 1"]["successes"], injuries(gm)) == (2, (0, 0))


def test_no_defence_is_asked_for_when_none_could_stop_it():
    gm = GM("add Ana pc dodge=3 block=2 attack=3 soak=1; add Ogre dr=4; o1: attack ana", asks=True)
    assert (gm.question, gm["Ana"]["injuries"]) == (None, 1)


def test_pack_hunter_is_one_more_and_falls_when_the_pack_does():
    gm = against("3 Wolf dr=4 traits=packhunter")("damage w1 4")
    assert (gm["Wolf 1"]["dr"], gm["Wolf 1"]["state"]) == (5, "standing")
    assert gm("set w3 zone=hill")["Wolf 3"]["dr"] == 4
    assert gm("remove w2")["Wolf 1"]["state"] == "defeated"


def test_burning_adds_to_backlash_but_not_to_its_attack():
    gm = against("Ember dr=4 traits=burning")("attack ember = 1")
    assert injuries(gm) == (2, 0)
    assert injuries(gm("next round")) == (3, 0)


def test_swarming_adds_one_for_each_other_of_its_kind():
    gm = against("4 Bat dr=4 traits=swarming")("add Rat dr=1; damage bat4 4; attack bat1 = 1")
    assert injuries(gm) == (3, 0)


def test_armored_cancels_one_success_once():
    gm = against("Crab dr=4 traits=armored")
    assert [gm(f"attack crab = {n}")["Crab 1"]["successes"] for n in (0, 2, 2)] == [0, 1, 3]


def test_explosive_death_reaches_those_who_were_close_the_last_attacker_first():
    gm = against("Wisp dr=3 traits=explosivedeath")("add Cy pc init=1 weapon=sling")
    gm("attack wisp safe = 1; cy: attack wisp safe = 1; bo: attack wisp = 1 / 2 / 1")
    assert [(roll["who"], roll["dice"]) for roll in gm.rolls[1:]] == [("Bo", 2), ("Ana", 3)]
    assert injuries(gm) == (1, 0)


def test_explosive_death_reaches_the_engaged_and_is_set_off_by_damage():
    gm = against("Wisp dr=3 traits=explosivedeath")("attack wisp safe = 0; target wisp bo")
    gm("move away; next round; damage wisp 3 = 0")
    assert [roll["who"] for roll in gm.rolls] == ["Bo"]


def test_hexed_corrupts_a_die_for_each_injury_until_rest():
    gm = against("Witch dr=4 traits=hexed")("attack witch = 1; next round")
    assert "2 corrupted" in gm.preview("ana: attack witch")
    assert gm("ana: attack witch safe").dice == [6]
    assert gm("rest ana 1").statuses("Ana") == []


def test_regenerating_takes_the_successes_away_at_the_rounds_end():
    gm = against("Ooze dr=5 traits=regenerating")("attack ooze = 2; next; attack ooze = 2; next")
    assert gm["Ooze 1"]["successes"] == 4
    assert (gm("next")["Ooze 1"]["successes"], injuries(gm)) == (0, (1, 2))


def test_haunting_cry_is_once_a_fight_for_each_character_and_kind():
    gm = against("2 Ghost dr=9 traits=hauntingcry")
    assert gm("attack g1 = 0 / 2").statuses("Ana") == []
    assert len(gm("attack g2 = 0").rolls) == 1
    assert gm("rule trait_dr=3; g1: attack bo = 0 / 2").statuses("Bo") == ["haunted"]
    assert len(gm("end; add Ghost dr=9 traits=haunting; ana: attack g1 = 0").rolls) == 2


def test_burrowing_after_a_whole_round_left_alone():
    gm = against("2 Mole dr=3 traits=burrowing")("attack m2 safe = 0; add Mole dr=3 traits=burrow")
    gm("skip m2,m3; next round")
    assert [gm.statuses(f"Mole {n}") for n in (1, 2, 3)] == [["burrowed"], [], []]
    assert (injuries(gm("m1: attack bo")), gm.statuses("Mole 1")) == ((1, 2), [])


def test_an_unknown_trait_is_kept_as_a_reminder():
    gm = GM("add Slug dr=2 traits=slimy")
    assert "only a reminder" in gm.warnings[0]
    assert "Traits: slimy" in gm("look slug").log


def test_healing_counts_from_the_dr_as_it_now_stands():
    gm = against("2 bonejackal")("damage b1 5; damage b2 4; heal b1 1")
    assert (gm["Bonejackal 1"]["state"], gm["Bonejackal 1"]["successes"]) == ("standing", 3)
