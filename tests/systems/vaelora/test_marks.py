"""Marked dice on attacks, checks and statuses, and the one question about them."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.systems.vaelora.marks import MARKS


def duel(keys="", asks=False):
    """Ana attacks with 4 dice, and the Ogre soaks with 2."""
    return GM(
        f"add Ana pc init=9 health=9 attack=4 dodge=3 {keys};"
        "add Ogre init=1 health=30 soak=2 attack=3 defend=soak; add Rat dr=9; start; next",
        asks=asks,
    )


def options(gm):
    return [word for word, _ in gm.question.options]


@pytest.mark.parametrize(
    ("results", "injuries"),
    [
        ("5,6,1,1 / 0", 7),
        ("6,1,1,1 / 0", 7),
        ("2,6,6,1 / 0", 2),
        ("6,1,1,1 / 1", 0),
        ("2 / 0", 2),
        ("2 powerful=6 / 0", 8),
        ("2 powerful=3 / 0", 2),
        ("2 powerful / 0", 7),
        ("4 / 0", 9),
    ],
)
def test_a_powerful_die_adds_its_face_on_a_hit(results, injuries):
    assert duel()(f"attack ogre mark=powerful = {results}")["Ogre"]["injuries"] == injuries


def test_a_powerful_die_adds_to_the_successes_on_a_simple_enemy():
    assert duel()("attack rat mark=powerful = 6,5,1,1")["Rat 1"]["successes"] == 8


def test_gears_marks_come_first_then_the_commands_then_a_statuss():
    gm = duel("weapon=kukri")("status ana keen mark=risky")
    gm("attack ogre mark=powerful,brutal = 5,6,1,2 / 0")
    assert "[5]‹Brutal› [6]‹Powerful› 1‹Risky› 2" in gm.log
    assert (gm["Ogre"]["injuries"], gm["Ana"]["injuries"]) == (9, 1)


def test_a_mark_is_dropped_if_no_die_is_left_for_it():
    gm = duel()("attack ogre -3 mark=effectful,powerful = [6] / 0")
    assert gm["Ogre"]["injuries"] == 1


def test_only_narrows_a_statuss_mark_and_the_marked_roll_uses_it_up():
    gm = duel()("status ana wild mark=risky only=dodge until=used; attack ogre = 1,1,1,1 / 0")
    assert (gm["Ana"]["injuries"], gm.statuses("Ana")) == (0, ["wild"])
    gm("ogre: attack ana dodge = 1 / 1,5,5")
    assert (gm["Ana"]["injuries"], gm.statuses("Ana")) == (1, [])


def test_a_mark_that_needs_a_hit_waits_through_a_dodge():
    gm = duel()("status ana aiming mark=powerful until=used; ogre: attack ana dodge = 1 / 5,1,1")
    assert gm.statuses("Ana") == ["aiming"]
    assert gm("attack ogre = 5,1,1,1 / 0")["Ogre"]["injuries"] == 6


def test_a_check_takes_marks():
    assert duel()("check ana 3 mark=risky = 1,5,5")["Ana"]["injuries"] == 1


@pytest.mark.parametrize(("mark", "status"), [("sapping", "sapped"), ("stunning", "stunned")])
def test_a_mark_gives_its_status_only_if_it_is_set_off_on_a_hit(mark, status):
    gm, line = duel(), f"attack ogre mark={mark} ="
    assert gm(f"{line} 1,6,1,1 / 0; {line} 6,1,1,1 / 1").statuses("Ogre") == []
    assert gm(f"{line} 6,1,1,1 / 0").statuses("Ogre") == [status]


def test_a_typed_lucky_die_is_final_and_the_apps_is_thrown_again():
    assert duel()("attack ogre mark=lucky = 1,1,1,1 / 0").rolls[0]["successes"] == 0
    assert "56%" in duel().preview("check ana 1 dr1 mark=lucky")


@pytest.mark.parametrize("mark", MARKS)
def test_every_mark_is_named_in_the_call(mark):
    gm = duel(asks=True)(f"attack ogre mark={mark}")
    assert f"the first {mark.capitalize()}" in " ".join(gm.question.details)


def test_typed_faces_leave_nothing_to_ask():
    assert duel("weapon=maul", asks=True)("attack ogre mark=powerful; 5,1,6,1").question is None


def test_one_question_covers_every_mark_that_matters():
    gm = duel("weapon=maul", asks=True)("attack ogre mark=powerful,locked = 3 / 0")
    assert options(gm) == ["brutal", "stunning", "powerful=5", "powerful=6", "plain"]
    assert gm("powerful=6 brutal").question is None
    assert (gm["Ogre"]["injuries"], gm.statuses("Ogre")) == (10, [])


def test_a_miss_asks_only_about_what_needs_no_hit():
    assert duel(asks=True)("attack ogre mark=powerful = 1 / 1").question is None
    assert options(duel(asks=True)("attack ogre mark=powerful,risky = 1 / 1")) == ["risky", "plain"]


def test_a_powerful_die_that_must_have_succeeded_is_asked_for_its_face():
    gm = duel(asks=True)("attack ogre mark=powerful = 4 / 0")
    assert options(gm) == ["powerful=5", "powerful=6"]


@pytest.mark.parametrize("result", ["0 powerful=6", "2 powerful=9", "1 powerful=5 effectful"])
def test_marks_that_the_dice_cannot_have_shown_are_refused(result):
    duel().refused(f"attack ogre mark=powerful,effectful = {result} / 0", Malformed)


def test_an_unknown_mark_is_refused():
    assert "powerful" in duel().refused("attack ogre mark=powerfull", Unknown)


def test_a_power_opens_a_branch_on_a_mark_and_reads_its_face():
    gm = duel()(
        "power ana Jolt: attack target mark=charging; on charging: damage target <charging>"
    )
    assert gm("use jolt ogre = 1,6,1,1 / 2")["Ogre"]["injuries"] == 0
    assert gm("use jolt ogre = 6,1,1,1 / 2")["Ogre"]["injuries"] == 6


def test_a_step_on_risky_takes_the_place_of_its_injury():
    gm = duel()("power ana Lunge: attack target mark=risky; on risky: status self prone")
    gm("use lunge ogre = 1,5,1,1 / 0")
    assert (gm["Ana"]["injuries"], gm.statuses("Ana")) == (0, ["prone"])


def test_a_die_that_a_power_reads_on_a_hit_is_not_asked_about_on_a_miss():
    gm = duel(asks=True)(
        "power ana Pin: attack target mark=locked; hit: on locked: damage target 1"
    )
    assert gm("use pin ogre = 1 / 1").question is None
    assert options(gm("use pin ogre = 2 / 1")) == ["locked", "plain"]


def test_a_statuss_rerolls_count_in_the_odds_and_are_a_reminder_for_real_dice():
    gm = duel()("status ana sure reroll=2 until=used")
    assert "80%" in gm.preview("check ana 2 dr1")
    assert "may re-roll 2 failed dice" in gm("check ana 2 dr1 = 0").log
    assert gm.statuses("Ana") == []


@pytest.mark.parametrize(("rounding", "dice"), [("up", 3), ("down", 2)])
def test_half_a_pool(rounding, dice):
    assert duel()(f"set ana attack=5; attack ogre half={rounding}").dice[0] == dice
