"""Reactions that are called after the dice."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Illegal

WARD = "power ana Ward: reaction, when would be hit; status self warded ac=+5 until=start"
AMBUSH = f"""
    add Orc init=20 hp=30 hit=+4 damage=1d8+1
    add Ana pc init=15 hp=50 ac=15 hit=+2 damage=1d8
    add Bo pc init=10 hp=60 ac=15 hit=+2 damage=1d8
    {WARD}
    start
"""
SKIRMISH = """
    add Ana pc init=9 health=9 attack=4 soak=2
    add Bo pc init=5 health=9
    add Ogre init=1 health=30 soak=2 attack=5
    start; next
"""


@pytest.fixture
def gm():
    return GM(AMBUSH, ruleset="vala")


def offers(gm):
    return [one.name for one in gm.session.offers if not one.is_hint]


def test_no_rider_is_spent_on_a_hit_that_is_turned_aside(gm):
    gm("power orc Sly: when would hit, 1/fight, auto; harm +2")
    gm("attack ana = 12 / 4")
    assert (gm["Ana"]["hp"], gm["Orc"]["powers"][0]["left"]) == (43, 0)
    assert (gm("use ward")["Ana"]["hp"], gm["Orc"]["powers"][0]["left"]) == (50, 1)


def test_a_change_of_defence_turns_a_hit_into_a_miss(gm):
    assert gm("attack ana = 12 / 4")["Ana"]["hp"] == 45
    assert gm.session.offers[0].text == "Ana may use Ward against Orc's hit (reaction)"
    assert (gm("use ward")["Ana"]["hp"], gm["Ana"]["reaction"]) == (50, False)
    story = [str(event) for event in next(gm.session.save.history()).events]
    assert not any("takes" in line for line in story) and any("Miss" in line for line in story)


@pytest.mark.parametrize("face", [3, 16, 20], ids=["a miss", "too high", "natural"])
def test_it_is_not_offered_where_it_could_not_help(gm, face):
    assert offers(gm(f"attack ana = {face}")) == []


@pytest.mark.parametrize(("face", "is_spent"), [(12, True), (17, False)])
def test_taken_ahead_it_spends_nothing_if_needless(gm, face, is_spent):
    assert gm(f"attack ana using=ward = {face}")["Ana"]["reaction"] != is_spent
    assert gm.warnings == []


def test_the_preview_says_what_calling_it_would_change(gm):
    assert "45 → 50" in gm("attack ana = 12 / 4").preview("use ward")
    assert gm["Ana"]["hp"] == 45


def test_it_is_called_after_reopening_and_mended_afterwards(tmp_path):
    gm = GM(f"{AMBUSH} attack ana = 12 / 4", ruleset="vala", path=tmp_path / "a.toml")
    assert gm.reopen()("use ward").reopen()["Ana"]["hp"] == 50
    assert (gm("mend 1 = 13")["Ana"]["hp"], gm["Ana"]["reaction"]) == (50, False)
    assert (gm("mend 1 = 18 / 2")["Ana"]["hp"], gm["Ana"]["reaction"]) == (47, True)


def test_a_quick_roll_in_between_keeps_it_waiting(gm):
    assert gm("attack ana = 12 / 4; 2d6; use ward")["Ana"]["hp"] == 50


def test_among_several_blows_it_goes_in_at_the_earliest_where_it_helps(gm):
    gm("power orc Flurry: attack target; attack target; attack target")
    assert gm("use flurry ana = 18 / 1 / 12 / 2 / 13 / 3")["Ana"]["hp"] == 41
    assert gm("use ward")["Ana"]["hp"] == 48
    assert gm("undo; use ward 2")["Ana"]["hp"] == 45
    gm("undo").refused("use ward 3", Illegal)


def test_a_name_picks_among_the_blows(gm):
    gm("add 2 Cur init=1 hit=+4 damage=3; curs: attack ana = 12 / 12")
    assert gm("use ward c2")["Ana"]["hp"] == 47


def test_two_owners_must_be_told_apart(gm):
    gm(WARD.replace("ana", "bo"))("attack ana,bo = 12 / 4 / 12 / 4")
    assert "a: use Ward" in gm.refused("use ward", Ambiguous)
    assert (gm("bo: use ward; use ward")["Ana"]["hp"], gm["Bo"]["hp"]) == (50, 60)


def test_go_moves_on_and_the_reaction_still_waits(gm):
    assert (gm("go = 12 / 4").active, offers(gm)) == ("Ana", ["Ward"])
    assert (gm("use ward")["Ana"]["hp"], gm.active) == (50, "Ana")


def test_go_stops_after_a_fall_that_could_be_undone_and_then_chooses_afresh(gm):
    gm("set ana hp=3; set orc attacks=2; go = 12 / 4")
    assert (gm["Ana"]["state"], gm.active, len(gm.rolls)) == ("dying", "Orc", 2)
    gm("use ward = 2")
    assert (gm["Ana"]["hp"], gm.active, gm.log.count("Orc attacks Ana")) == (3, "Ana", 2)


def test_it_is_called_beside_the_question_that_the_blow_led_to():
    gm = GM(AMBUSH, ruleset="vala", asks=True)
    gm("power ana Bless: concentration; status self blessed")("ana: use bless")
    assert "Constitution" in gm("attack ana = 12 / 4").question.text
    assert offers(gm) == ["Ward"]
    assert (gm("use ward").question, gm["Ana"]["hp"]) == (None, 50)
    assert gm("undo")["Ana"]["reaction"] and "blessed" in gm.statuses("Ana")


def test_added_dice_join_the_damage_roll_and_a_critical_doubles_them(gm):
    gm("power ana Sly: when would hit, auto; harm +2d6")("next")
    assert (gm("attack orc = 15 / 9").dice, gm["Orc"]["hp"]) == ([1, 3], 21)
    assert (gm("attack orc = [20] / 1,1,2,2,2,2").dice, gm["Orc"]["hp"]) == ([1, 6], 11)


def test_added_dice_of_another_type_meet_their_own_resistance(gm):
    gm("power ana Flame: when would hit, auto; harm +2d1+2 fire")("next; set orc immune=fire")
    assert gm("attack orc = 15 / 7")["Orc"]["hp"] == 25


def test_dice_added_late_are_asked_for_by_themselves():
    gm = GM(f"{AMBUSH} next", ruleset="vala", asks=True)
    gm("power ana Smite: when would hit, ask; harm +2d8")("attack orc; 15; 5; use smite")
    assert gm.question.details[0] == "2d8"
    assert (gm("9")["Orc"]["hp"], gm.dice) == (16, [1, 3])
    assert gm("mend 1 = 16")["Orc"]["hp"] == 16


@pytest.mark.parametrize(("face", "is_offered"), [(12, True), (4, True), (3, False), (13, False)])
def test_an_adjustment_is_offered_only_within_its_reach(gm, face, is_offered):
    gm("power bo Cheer: when ally rolls, ask; adjust +1d8+1")("next; set orc ac=15")
    assert offers(gm(f"attack orc = {face}")) == (["Cheer"] if is_offered else [])


def test_an_enemys_roll_is_lowered_after_a_hit_alone(gm):
    gm("power bo Jeer: when enemy rolls, ask; adjust -1d6")
    assert offers(gm("attack bo = 3")) == []
    assert gm("attack bo = 12 / 4; use jeer = 2")["Bo"]["hp"] == 60


def test_a_failed_save_is_turned_without_a_question():
    gm = GM(AMBUSH, ruleset="vala", asks=True)
    gm("power ana Grit: when fails save, ask, 1/day; succeed")
    assert gm("save ana dex dc15 damage=10; 3").question is None
    assert gm("use grit")["Ana"]["hp"] == 45


def test_a_check_without_a_difficulty_may_be_rolled_again_but_not_by_auto(gm):
    gm("power ana Luck: when rolls, auto, 1/day; reroll all")
    assert (len(gm("check ana dex = 3").rolls), offers(gm)) == (1, ["Luck"])


@pytest.mark.parametrize(
    ("typed", "step", "again", "dice", "injuries"),
    [
        ("1,2,3,5", "reroll 2", "6,6", 2, 2),
        ("1", "reroll 2", "1", 2, 1),
        ("1", "reroll 9", "3", 3, 3),
        ("1", "reroll all", "0", 4, 0),
    ],
)
def test_a_pools_worst_dice_are_its_failures(typed, step, again, dice, injuries):
    gm = GM(SKIRMISH)(f"power bo Urge: when ally rolls, ask; {step}")
    gm(f"attack ogre soak = {typed} / 1; use urge = {again}")
    assert (gm.dice, gm["Ogre"]["injuries"]) == ([4, 2, dice], injuries)


def test_a_reroll_taken_ahead_comes_just_after_its_roll_even_on_a_success():
    gm = GM(SKIRMISH)("power bo Urge: when ally rolls, ask, 1/round; reroll all")
    gm("attack ogre soak using=urge = 4 / 2 / 1")
    assert (gm.dice, gm["Ogre"]["injuries"]) == ([4, 4, 2], 1)


def test_a_defence_is_rolled_again_where_that_would_lessen_the_harm():
    gm = GM(SKIRMISH)("power ana Grit: when rolls, ask; reroll all")
    assert gm("ogre: attack ana soak = 4 / 0; use grit = 2")["Ana"]["injuries"] == 2


def test_dice_added_to_a_defence_after_the_hit_are_thrown():
    gm = GM(SKIRMISH)("power ana Brace: when would be hit, ask; status self firm soak=+2")
    assert gm("ogre: attack ana soak = 2 / 1; use brace = 1")["Ana"]["injuries"] == 0
    assert gm.dice == [5, 2, 2]


def test_a_player_is_asked_for_the_new_result():
    gm = GM(SKIRMISH, asks=True)("power bo Urge: when ally rolls, ask, 1/round; reroll all")
    assert gm("attack ogre soak = 1 / 1; use urge").question.text == "Ana rolls again"
    assert gm("3")["Ogre"]["injuries"] == 2


def test_a_foe_leaves_to_the_gm_what_hangs_on_a_question(gm):
    gm('power orc Charge: when would hit, ask; if "Did it run up?": harm +3')
    assert (gm("attack bo = 15 / 4")["Bo"]["hp"], offers(gm)) == (55, ["Charge"])
    assert gm("use charge")["Bo"]["hp"] == 52


@pytest.mark.parametrize("step", ["harm +3", "damage target 3"])
@pytest.mark.parametrize(("words", "hp"), [("= 19 / 1", 58), ("adv = 19,2 / 1", 55)])
def test_a_step_can_ask_how_the_attack_before_it_was_rolled(gm, step, words, hp):
    gm(f"power orc Jab: attack target; hit: if roll adv: {step}")
    assert gm(f"use jab bo {words}")["Bo"]["hp"] == hp
