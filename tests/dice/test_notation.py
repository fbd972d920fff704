from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaelora_tracker.dice.expr import pool
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.dice.quick import parse_quick
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.dice.typed import read_result, write_faces
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit, Refusal


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("7", "7d6>=5"),
        ("2D6 + 3", "2d6+3"),
        ("d20−1", "1d20-1"),
        ("1d6 + -1", "1d6-1"),
        ("4d6kh3", "4d6kh3"),
        ("2d20kl1", "2d20kl1"),
        ("d20+5 adv", "2d20kh1+5"),
        ("d20 dis", "2d20kl1"),
        ("d20 adv dis", "1d20"),
        ("3d6!", "3d6!"),
        ("d%", "1d100"),
        ("7d6cs>=5", "7d6>=5"),
        ("7d6 t5", "7d6>=5"),
        ("7d6s5", "7d6>=5"),
        ("1d8 - 1d4", "1d8-1d4"),
    ],
)
def test_notation_is_read(typed, meant):
    assert str(parse_quick(typed).expr) == meant


def test_a_quick_roll_has_a_difficulty_an_opponent_or_a_label():
    assert parse_quick("7 dr4").difficulty == 4
    assert parse_quick("7 vs 5").against == pool(5)
    assert parse_quick("2d6 # Dr4 vs the door").label == "Dr4 vs the door"


@pytest.mark.parametrize(
    ("typed", "kind", "cause"),
    [
        ("7d6>5", Ambiguous, "`7d6>=5` or `7d6>=6`"),
        ("2 banana", Malformed, "banana"),
        ("2d6 3", Malformed, "`3`"),
        ("2d6+", Malformed, r"`\+`"),
        ("99999d6", OverLimit, "1,000"),
        ("600d6+600d6", OverLimit, "1,000"),
        ("1001", OverLimit, "1,000"),
        ("d10001", OverLimit, "10,000"),
        ("d0", Malformed, "0"),
        ("d1!", Malformed, "d1!"),
        pytest.param("9" * 9000, OverLimit, "1,000,000", id="long"),
        ("2d6kh3", Malformed, "3 of 2"),
        ("7d6>=7", Malformed, "face 7"),
        ("3d6>=5+1d8", Malformed, None),
        ("7 vs 5 dr2", Malformed, None),
        ("2d6 adv", Malformed, "adv"),
        ("", Malformed, None),
    ],
)
def test_nonsense_is_refused_with_its_cause(typed, kind, cause):
    with pytest.raises(kind, match=cause):
        parse_quick(typed)


@pytest.mark.parametrize(
    ("dice", "typed", "value", "faces"),
    [
        ("5d6>=5", "3", 3, None),
        ("5d6>=5", "1,1,3,5,6", 2, (1, 1, 3, 5, 6)),
        ("5d6>=5", "1 1 3 5 6", 2, (1, 1, 3, 5, 6)),
        ("5d6>=5", "11356", 2, (1, 1, 3, 5, 6)),
        ("1d6>=5", "[5]", 1, (5,)),
        ("12d6>=5", "11", 11, None),
        ("2d6+3", "9", 12, None),
        ("d20+4", "t19", 19, None),
        ("3d6", "456", 15, (4, 5, 6)),
        ("30d6", "112", 112, None),
        ("1d8+1d6", "5,4", 9, (5, 4)),
        ("4d6kh3+1", "1,4,5,6", 16, (1, 4, 5, 6)),
        ("2d6!+1d4", "6,2,3,6,1", 18, (6, 2, 3, 6, 1)),
    ],
)
def test_real_dice_are_read(dice, typed, value, faces):
    score, warning = read_result(typed, parse_expr(dice))
    assert (score.value, score.faces, warning) == (value, faces, "")


@pytest.mark.parametrize(
    ("dice", "typed", "cause"),
    [
        ("5d6>=5", "56", "`5,6`"),
        ("5d6>=5", "1,2,7,3,4", "no face 7"),
        ("d20", "25", "`t25`"),
        ("2d6", "1", "2 to 12"),
        ("2d6", "lots", "lots"),
    ],
)
def test_impossible_results_are_refused(dice, typed, cause):
    with pytest.raises(Malformed, match=cause):
        read_result(typed, parse_expr(dice))


def test_bent_results_are_taken_with_a_warning():
    assert read_result("7", pool(5))[1] == "7 successes from 5 dice."
    assert read_result("5,6", pool(5))[1] == "2 faces were typed for 5 dice."
    assert read_result("5,6", pool(5), known=False)[1] == ""


PIECES = st.sampled_from([*"0123456789d+-!%> #[],t", "kh", "kl", ">=", "vs", "dr", "adv", "٣", "²"])


@given(st.lists(PIECES, max_size=12).map("".join), st.lists(PIECES, max_size=6).map("".join))
def test_any_text_is_dice_or_a_refusal(text, result):
    try:
        expr = parse_quick(text).expr
        assert parse_expr(str(expr)) == expr
        thrown = throw(expr, Random(1))
        assert read_result(write_faces(thrown.faces), expr) == (thrown, "")
        read_result(result, expr)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
