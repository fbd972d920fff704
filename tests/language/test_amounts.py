import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Malformed


@pytest.fixture
def gm():
    party = "add Orla pc hp=10/40 init=20; add Brute hp=90 resist=fire init=1; start"
    return GM(party, ruleset="vala", asks=True)


@pytest.mark.parametrize(
    ("said", "taken"),
    [
        ("7 slashing + 6 fire", 10),
        ("7 slashing+6 fire", 10),
        ("7 slashing and 6 fire damage", 10),
        ("7 slashing, 6 fire", 10),
        ("7 slashing 6 fire", 10),
        ("7 and 6 fire", 10),
        ("7 slashing plus 2d6 fire = 6", 10),
        ("1d8 fire + 3 = 7", 5),
        ("1d8 fire - 3 = 7", 2),
        ("8 slashing half + 8 fire", 6),
        ("10 fire damage", 5),
        ("10 points of fire damage", 5),
        ("10 hp", 10),
        ("10 magical kinetic damage", 10),
    ],
)
def test_damage_is_read_as_it_is_said(gm, said, taken):
    assert gm(f"damage brute {said}")["Brute"]["hp"] == 90 - taken
    assert not gm.warnings


def test_a_blow_with_an_unknown_part_is_refused(gm):
    assert "`glitter`" in gm.refused("damage brute 7 slashing + 6 glitter", Ambiguous)


@pytest.mark.parametrize("line", ["damage brute 7 6", "damage brute 7 6 fire", "heal orla 5 fire"])
def test_a_stray_word_is_refused(gm, line):
    gm.refused(line, Malformed)


def test_two_types_are_one_blow_on_the_dying(gm):
    assert gm("damage orla 10; damage orla 1 fire + 1 cold").log.count("fails") == 1
    gm = GM("add Bo pc hp=3; damage bo 3; damage bo 1 fire + 1 cold", ruleset="five-actions")
    assert gm["Bo"]["wounded"] == 2


def test_each_kind_lands_on_a_garou():
    bo = GM("add Bo pc; damage bo 2 levels of lethal and 1 agg", ruleset="garou")["Bo"]
    assert (bo["lethal"], bo["aggravated"]) == (2, 1)


def test_healing_may_name_its_unit(gm):
    assert gm("heal orla 5 hp; heal orla 4 temporary hit points")["Orla"]["hp"] == 15
    assert gm["Orla"]["temp"] == 4
    assert GM("add Bo pc; damage bo 3 injuries; heal bo 1 injury")["Bo"]["injuries"] == 2


@pytest.mark.parametrize(
    "line", ["heal orla 2d4+2", "damage brute 2d6", "save brute dex dc30 damage=2d6"]
)
def test_a_player_is_asked_for_their_own_dice(gm, line):
    assert "Orla" in gm(line).question.text
    assert gm("7").rolls[-1]["faces"] is None


@pytest.mark.parametrize("line", ["damage orla 1d4", "heal brute 1d4", "brute: damage orla 1d4"])
def test_the_app_rolls_what_is_no_players_doing(gm, line):
    assert gm(line).question is None


@pytest.mark.parametrize("amount", ["5hp", "for 5", "for 5 hp", "2d4hp = 5"])
def test_an_amount_may_follow_for_and_touch_its_unit(amount):
    assert GM(f"add Ana pc hp=1/20; heal ana {amount}", ruleset="vala")["Ana"]["hp"] == 6


@pytest.mark.parametrize("said", ["fall from 10 feet", "fall, 10 feet", "fire 1 cold"])
def test_where_any_word_is_a_type_a_loose_number_needs_a_plus_or_quotes(said):
    gm = GM("add Bo pc health=20")
    gm.refused(f"damage bo 2 {said}", Ambiguous)
    assert gm(f'damage bo 2 "{said}"; damage bo 2 fire + 1 cold')["Bo"]["injuries"] == 5
