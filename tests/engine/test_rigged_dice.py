"""The dice of trials are as even or as lucky as they say, and always come to an end."""

from statistics import mean

import pytest

from tests.gm import GM
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.rigged_dice import TRIALS, EvenDice, Luck


def thrown(source, dice, place=0, kind="attack"):
    request = Roll(who=None, kind=kind, says=(), expr=parse_expr(dice))
    source.result(request, place, real=False, idle=False)
    return throw(request.expr, source.dice(place)).value


@pytest.mark.parametrize("dice", ["1d2!", "1d4!", "9d3!!", "1d2rr1", "4d6rr<=3", "3d2!cs>=2"])
@pytest.mark.parametrize("is_favoured", [True, False])
def test_luck_ends_every_explosion_and_reroll(dice, is_favoured):
    assert 0 <= thrown(Luck(lambda request: is_favoured), dice) < 500


def test_luck_is_low_where_low_is_good_but_for_damage():
    luck = Luck(lambda request: True, is_low_good=True)
    assert (thrown(luck, "1d100"), thrown(luck, "2d6", kind="damage")) == (1, 12)


@pytest.mark.parametrize("place", [0, 1, 9])
def test_even_dice_give_the_true_mean(place):
    assert mean(thrown(EvenDice(n), "1d20", place) for n in range(2 * TRIALS)) == 10.5


def test_a_preview_with_exploding_dice_comes_back():
    gm = GM("add Ana pc hit=+5 damage=1d4!; add Orc hp=90", ruleset="plain")
    gm("power ana X: attack target; hit: damage target 1d2!")
    assert "in all" in gm.preview("ana: use x orc")
