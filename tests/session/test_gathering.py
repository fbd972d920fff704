import pytest

from tests.gm import GM

RATS = """
    add Ana pc init=9 health=20 soak=3 dodge=5; add Bo pc init=8 health=20 soak=3 dodge=5
    add 4 Rat dr=2; target rat1,rat3,rat4 ana; target rat2 bo; start; next; next; next
"""


@pytest.fixture
def gm():
    return GM(RATS, asks=True)("go")


def test_a_question_lists_all_that_the_character_owes(gm):
    later = [line for line in gm.question.details if line[0].isdigit()]
    assert [line[:8] for line in later] == ["2. Rat 3", "3. Rat 4"]


def test_one_answer_serves_them_all_with_anothers_in_between(gm):
    assert "Bo" in gm("dodge 2 / 0 / soak 2").question.text
    assert gm("0").question is None
    assert [(roll["who"], roll["successes"]) for roll in gm.rolls] == [
        ("Ana", 2), ("Bo", 0), ("Ana", 0), ("Ana", 2)
    ]  # fmt: skip
    assert (gm["Ana"]["injuries"], gm["Bo"]["injuries"], gm.warnings) == (1, 1, [])


def test_what_is_left_out_is_asked_for_later(gm):
    assert "Rat 4" in gm("2 / 2; 2").question.text


def test_an_answer_that_does_not_fit_is_asked_for_again(gm):
    assert "Rat 3" in gm("2 / 1,7,1 / 2; 2").question.text
    assert "no face 7" in gm.log
    assert gm("2").question is None


def test_the_actors_own_rolls_are_not_gathered():
    gm = GM("add Ana pc init=9 hit=+5 damage=1d8; add Orc init=1; start", ruleset="vala", asks=True)
    assert "at once" not in gm("attack orc").question.hint
