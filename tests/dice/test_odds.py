from collections import Counter
from random import Random

import icepool
import pytest
from icepool import d

from tests.gm import GM
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.budget import keystroke_budget
from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.dice.quick import parse_quick
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.errors import OverLimit

SUCCESS = d(6).map(lambda face: int(face >= 5))
EXPLODING = icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=20)

ORACLES = {
    "7": lambda: 7 @ SUCCESS,
    "0": lambda: icepool.Die([0]),
    "2d6+3": lambda: 2 @ d(6) + 3,
    "1d8-2d4": lambda: d(8) - 2 @ d(4),
    "4d6kh3": lambda: d(6).highest(4, 3),
    "5d8kl2+1": lambda: d(8).lowest(5, 2) + 1,
    "d20+5 adv": lambda: d(20).highest(2) + 5,
    "3d6!": lambda: 3 @ d(6).explode(depth=20),
    "5d6!cs>=5": lambda: 5 @ EXPLODING,
    "200d6>=5": lambda: 200 @ SUCCESS,
    "4d6d1": lambda: d(6).highest(4, 3),
    "5d6dh2": lambda: d(6).lowest(5, 3),
    "(2d6+3)*2-1d4": lambda: (2 @ d(6) + 3) * 2 - d(4),
    "1d6x1d4": lambda: d(6) * d(4),
    "(3d6-9)/2": lambda: (3 @ d(6) - 9) // 2,
    "1d20/1d4": lambda: d(20) // d(4),
    "2d6ro<=2": lambda: 2 @ d(6).reroll([1, 2], depth=1),
    "4d6rr1kh3": lambda: d(6).reroll([1], depth="inf").highest(4, 3),
    "2d6ro1!": lambda: 2 @ d(6).reroll([1], depth=1).explode(depth=22),
    "3d6mi2": lambda: 3 @ d(6).clip(2),
    "4dF+1": lambda: 4 @ (d(3) - 2) + 1,
    "3d6!!kh2": lambda: d(6).explode(depth=20).highest(3, 2),
    "{1d8!,1d6!}kh1": lambda: icepool.highest(d(8).explode(depth=20), d(6).explode(depth=20)),
    "{1d8,2d4,1d6+1}kl2": lambda: icepool.lowest(d(8), 2 @ d(4), d(6) + 1, keep=2),
    "7d6<=2": lambda: 7 @ SUCCESS,
    "4d6ro1>=5": lambda: 4 @ d(6).reroll([1], depth=1).map(lambda face: int(face >= 5)),
}


@pytest.mark.parametrize("text", ORACLES)
def test_odds_agree_with_icepool(text):
    ours, oracle = odds.distribution(parse_quick(text).expr), ORACLES[text]()
    for value in {*ours, *oracle.outcomes()}:
        assert ours.get(value, 0) == pytest.approx(float(oracle.probability(value)), abs=1e-12)


def every_way(dice, shown=()):
    """Each list of faces that d8s can leave on the table, but for the very unlikely."""
    if not dice:
        yield shown
    elif len(shown) < 12:
        for face in range(1, 9):
            yield from every_way(dice - (face < 8), (*shown, face))


@pytest.mark.parametrize(
    ("keep", "kept"),
    [("kh2", slice(-2, None)), ("kl2", slice(2)), ("dl1", slice(1, None)), ("dh2", slice(-2))],
)
def test_dice_that_explosions_add_are_kept_or_dropped_like_the_others(keep, kept):
    counted = Counter()
    for faces in every_way(3):
        counted[sum(sorted(faces)[kept])] += 8.0 ** -len(faces)
    ours = odds.distribution(parse_expr(f"3d8!{keep}"))
    for value in {*ours, *counted}:
        assert ours.get(value, 0) == pytest.approx(counted[value], abs=1e-7)


def test_the_odds_of_one_key_share_one_budget():
    odds.distribution.cache_clear()
    with pytest.raises(OverLimit), keystroke_budget():
        for sides in range(50, 100):
            odds.distribution(parse_expr(f"20d{sides}"))
    with keystroke_budget():
        assert odds.mean(odds.distribution(parse_expr("20d99"))) == pytest.approx(1000)


@pytest.mark.parametrize("line", ["+".join(["d100"] * 200), "200d20kh35"], ids=["terms", "kept"])
def test_the_preview_does_without_odds_that_would_keep_the_gm_waiting(line):
    odds.distribution.cache_clear()
    gm = GM()
    assert gm.session.preview(line).parts[0] == "Roll" and "average" not in gm.preview(line)
    assert gm(line).dice == [200]
    assert "70.0 on average" in gm.preview("20d6")


def test_a_chance_is_to_meet_a_difficulty_or_to_beat_an_opponent():
    meets, beats = (7 @ SUCCESS >= 4), (7 @ SUCCESS > 5 @ SUCCESS)
    assert odds.chance(parse_quick("7 dr4")) == pytest.approx(float(meets.probability(True)))
    assert odds.chance(parse_quick("7 vs 5")) == pytest.approx(float(beats.probability(True)))
    assert odds.chance(parse_quick("7")) is None


def test_a_reroll_is_one_more_chance_unless_every_die_succeeded():
    oracle = (4 @ SUCCESS).map(lambda n: n if n == 4 else n + SUCCESS)
    ours = odds.distribution(Expr((Dice(4, 6, target=5, reroll=1),)))
    assert list(ours.values()) == pytest.approx([float(p) for p in oracle.probabilities()])


@pytest.mark.parametrize(
    "dice",
    [
        Dice(3, 6, target=5, marks=("A", "B"), exploding=(1,), reroll=1),
        Dice(2, 6, target=5, marks=("A", "B"), explode=True, reroll=1),
        Dice(4, 6, target=5, marks=("A", "B", "C"), explode=True, reroll=2, lucky=(1,)),
    ],
)
def test_marked_odds_agree_with_the_dice_thrown_many_times(dice):
    random, seen = Random(1), Counter()
    for _ in range(30_000):
        score = throw(Expr((dice,)), random)
        won = tuple(face if face >= 5 else 0 for face in score.faces[: len(dice.marks)])
        seen[score.value, won] += 1
    exact = odds.marked_odds(dice)
    assert sum(exact.values()) == pytest.approx(1, abs=1e-9)
    for outcome in {*seen, *exact}:
        assert seen[outcome] / 30_000 == pytest.approx(exact[outcome], abs=0.01)


@pytest.mark.parametrize("text", ["201d6", "200d10000", "200d10000kh100", "200d10000!"])
def test_odds_past_the_limits_are_refused(text):
    with pytest.raises(OverLimit):
        odds.distribution(parse_expr(text))


def test_only_a_certainty_rounds_to_nothing_or_all():
    shown = [odds.percent(p) for p in (0, 0.001, 0.65, 0.999, 1)]
    assert shown == ["0%", "<1%", "65%", ">99%", "100%"]
