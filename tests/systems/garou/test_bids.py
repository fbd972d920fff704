"""Who may throw again, with what, and what each side compares."""

import pytest


@pytest.mark.parametrize(
    ("ana", "line", "burned"),
    [
        ("athletics=1 melee=1 firearms=1", "attack bo ranged thrown", "athletics"),
        ("melee=1 firearms=1", "attack bo ranged thrown", "melee"),
        ("archery=1 melee=1", "attack bo ranged", "archery"),
        ("leadership=1 brawl=1", "challenge bo social", "leadership"),
    ],
)
def test_a_retest_burns_the_ability_that_fits(duel, ana, line, burned):
    gm = duel(f"bonus=1 {ana}")(f"{line} retest = lose / win")
    assert [name for name, left in gm["Ana"]["abilities"].items() if not left] == [burned]


def test_a_soak_has_no_free_retest_on_the_blind(duel):
    gm = duel()("status ana blind; attack bo soak retest = win / lose")
    assert gm.warnings == ["There is no retest on a soak."]


def test_burning_to_aim_also_cancels_the_free_retest(duel):
    gm = duel("bonus=1 blindfighting=1", "dodge=1")("status ana blind")
    gm("attack bo ranged burn retest = win / lose")
    assert (gm["Bo"]["abilities"], gm.warnings) == ({"dodge": 0}, [])


def test_a_loser_is_offered_each_source_once(duel):
    gm = duel("brawl=2", "physical=5", asks=True)("status bo blind; attack bo dodge = lose")
    for word in ("retest", "retest", "overbid"):
        assert word in dict(gm.question.options)
        gm(f"{word}; lose")
    assert (gm.question, gm["Ana"]["physical"], gm["Ana"]["abilities"]) == (None, 8, {"brawl": 1})


def test_on_equal_totals_the_retest_is_for_whoever_has_one(duel):
    gm = duel("physical=20 bonus=0", "shield=10 dodge=1")("attack bo retest = tie / lose")
    assert (gm["Bo"]["abilities"], gm["Bo"]["physical"], gm.warnings) == ({"dodge": 0}, 10, [])


def test_a_shield_that_is_aimed_at_opens_its_negatives(duel):
    gm = duel("bonus=1 destroying=yes", "shield=1 shieldnegatives=heavy")
    assert gm("attack bo shield parry call=heavy = win")["Bo"]["physical"] == 8


def test_a_fist_destroys_no_shield_unwarned(duel):
    assert duel("bonus=1 destroying=yes", "shield=1")("attack bo brawl shield = win").warnings


def test_relenting_to_a_silver_parry_costs_no_aggravated(duel):
    gm = duel("bonus=1", "bonus=0 silver=yes")("attack bo parry relent endure")
    assert gm["Ana"]["aggravated"] == 0


@pytest.mark.parametrize(
    ("ana", "bo", "script", "left"),
    [
        ("", "bonus=0 offhand=1", "attack bo offparry", (9, 10)),
        ("bonus=0 offhand=1", "", "attack bo offhand", (10, 9)),
        ("bonus=0 offhand=1", "", "attack bo offhand thrown", (7, 9)),
        ("bonus=2 shield=1", "", "status ana disarmed; attack bo melee", (9, 9)),
        ("", "", "challenge bo physical +1", (10, 9)),
        ("rage=1", "", "status ana grappled from=bo; escape +1", (10, 9)),
    ],
)
def test_a_tie_counts_only_the_bonus_in_use(duel, ana, bo, script, left):
    gm = duel(ana, bo)(f"{script} = tie")
    assert (gm["Ana"]["physical"], gm["Bo"]["physical"]) == left


def test_cover_is_only_for_the_one_who_is_protected(duel):
    gm = duel("bonus=1 gun=yes")("add Cy physical=3; add Di physical=3; cy: protect di from ana")
    assert gm("attack bo = tie")["Bo"]["bashing"] == 1


@pytest.mark.parametrize(("physical", "is_asked"), [(10, True), (2, False), (20, False)])
def test_silver_is_asked_about_only_when_enduring_it_changes_the_tie(duel, physical, is_asked):
    gm = duel("bonus=1", f"physical={physical} bonus=0 silver=yes", asks=True)
    question = gm("attack bo parry none = tie").question
    assert (question is not None and "endure" in dict(question.options)) == is_asked
