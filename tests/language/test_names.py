import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Malformed, Unknown


def hurt(gm):
    return [who["name"] for who in gm.state["combatants"] if who["hp"] < who["max_hp"]]


@pytest.fixture
def gm():
    return GM("add 13 Bat hp=9; add 2 Dire Wolf hp=9; add Ana pc hp=9", ruleset="vala")


@pytest.mark.parametrize("span", ["b1-3", "b1-b3", "B1–3", "bat1-3", "bat 1-3", "b1-2,b3"])
def test_two_numbers_with_a_hyphen_are_a_range(gm, span):
    assert hurt(gm(f"damage {span} 1")) == ["Bat 1", "Bat 2", "Bat 3"]


def test_a_range_passes_over_those_who_are_gone_or_out(gm):
    assert hurt(gm("remove b2; out b3; damage b1-4 1")) == ["Bat 1", "Bat 4"]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("damage b3-1 1", Malformed),
        ("damage b1-wolf2 1", Malformed),
        ("damage b12-15 1", Unknown),
        ("rename bats Flit", Ambiguous),
    ],
)
def test_a_range_that_cannot_be_meant_is_refused(gm, line, kind):
    gm.refused(line, kind)


def test_a_name_that_is_spelled_like_a_range_is_a_name(gm):
    assert hurt(gm("add R2-D2 hp=9; damage r2-d2 1")) == ["R2-D2"]


def test_a_number_is_not_the_start_of_a_longer_one(gm):
    gm("remove b1,b10,b11,b13").refused("damage bat1 1", Unknown)


@pytest.mark.parametrize("plural", ["wolves", "direwolves", '"dire wolves"'])
def test_a_plural_is_everyone_of_that_kind(gm, plural):
    assert hurt(gm(f"damage {plural} 1")) == ["Dire Wolf 1", "Dire Wolf 2"]


def test_a_word_that_is_both_a_plural_and_the_start_of_a_name_is_refused(gm):
    assert "every Bat" in gm("add Bat Swarm hp=9").refused("damage bats 1", Ambiguous)


@pytest.mark.parametrize("ruleset", ["vaelora", "vala", "five-actions", "garou", "plain"])
@pytest.mark.parametrize(
    "name", ["Count Dracula", "Prep Cook", "Use Hound", "W2 Unit", "B-12 Drone"]
)
def test_an_actors_name_may_begin_as_a_command_does(ruleset, name):
    gm = GM(f'add Ana pc; add "{name}" foe; {name}: attack ana', ruleset=ruleset)
    assert gm.rolls[0]["who"] == name


def test_a_command_whose_text_begins_a_name_is_still_that_command():
    gm = GM('add Ana pc init=9; add "Major Spellman" foe; start; next; major spell: fireball')
    assert not gm["Ana"]["major"] and gm["Major Spellman"]["major"]


def test_a_numbered_name_with_a_hyphen_is_no_range():
    assert GM("add 2 R2-D2 health=5; damage r2-d22 1")["R2-D2 2"]["injuries"] == 1
