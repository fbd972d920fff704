from collections import Counter
from math import sqrt
from random import Random
from unittest.mock import patch

import icepool
import pytest
from icepool import d

from tests.systems.vala.table import duel
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import parse
from vaelora_tracker.language.step import step
from vaelora_tracker.systems.vala.attack import ValaAttack

BITE = 'set ana attack.Bite="+5 1d6+1 bludgeoning + 1d4 fire"'


def predicted(gm, name, words):
    """The exact odds behind the preview, which are caught as it words them."""
    found, outcomes = [], ValaAttack.outcomes

    def caught(*arguments):
        found.append(outcomes(*arguments))
        return found[-1]

    with patch.object(ValaAttack, "outcomes", caught):
        gm.preview(f"a orc {name} {words}")
    return {amount: p for amount, p in found[-1].items() if p > 1e-12}


def attack(d20, bonus, ac, damage, *, always_critical=False):
    def outcome(face):
        if face == 1 or (face < 20 and face + bonus < ac):
            return 0
        return damage(2 if face == 20 or always_critical else 1)

    return d20.map(outcome)


def rolled_with(dice):
    def land(blunt, fire, d6):
        return (blunt // 2 if d6 + 3 >= blunt + fire else blunt) + 2 * fire

    return icepool.map(land, dice @ d(6) + 1, dice @ d(4), d(6))


def parried(dice):
    def land(blunt, fire):
        return max(blunt - 3, 0) + max(fire - max(3 - blunt, 0), 0) // 2

    return icepool.map(land, dice @ d(6) + 1, dice @ d(4))


CASES = [
    ("", "", "", attack(d(20), 4, 14, lambda n: n @ d(8) + 4)),
    ("set orc ac=30", "", "dis", attack(d(20).lowest(2), 4, 30, lambda n: n @ d(8) + 4)),
    (
        "set orc dex=14 resist=slashing; s orc marked",
        "",
        "power parry",
        attack(d(20).highest(2), 2, 14, lambda n: (n @ d(8) + 5) // 2),
    ),
    (
        "set ana offhand=1d6; s orc paralyzed",
        "",
        "offhand",
        attack(d(20).highest(2), 4, 14, lambda n: (n @ d(6)) // 2, always_critical=True),
    ),
    (
        f"{BITE}; set orc resist=fire",
        "bite",
        "",
        attack(d(20), 5, 14, lambda n: n @ d(6) + 1 + (n @ d(4)) // 2),
    ),
    (f"{BITE}; set orc level=3 weak=fire", "bite", "rollwith", attack(d(20), 5, 14, rolled_with)),
    (f"{BITE}; set orc dex=16 resist=fire", "bite", "parry", attack(d(20), 5, 14, parried)),
]


@pytest.mark.parametrize(("setup", "name", "words", "oracle"), CASES)
def test_the_odds_are_icepool_s(setup, name, words, oracle):
    expected = {amount: float(oracle.probability(amount)) for amount in oracle.outcomes()}
    gm = duel(setup)
    assert predicted(gm, name, words) == pytest.approx(expected)
    assert f"{float(oracle.mean()):.1f} damage expected" in gm.preview(f"a orc {name} {words}")


@pytest.mark.parametrize(("setup", "name", "words"), [case[:3] for case in CASES[2:]])
def test_the_odds_are_those_of_the_rule_rolled_many_times(setup, name, words):
    gm, random, tries = duel(setup, orc="hp=100"), Random(1), 1500
    session = gm.session
    command = parse(session.verbs, f"a orc {name} {words}")
    seen = Counter()
    for _ in range(tries):
        table = Table(session.ruleset, session.library, lambda place: random)
        seen[100 - step(session.fight, command, table)[2].hp] += 1
    odds = predicted(gm, name, words)
    assert set(seen) <= set(odds)
    for amount, p in odds.items():
        assert abs(seen[amount] - tries * p) <= 4 * sqrt(tries * p) + 1


def test_the_preview_gives_the_chance_to_drop_the_target():
    # 50% to hit, needing 5 or more on the d8; 5% to roll two, which fall short 6 times in 64.
    assert "30% to drop" in duel(orc="hp=9").preview("a orc")


def test_too_many_dice_still_give_the_chance_to_hit():
    shown = duel(ana="damage=400d6").preview("a orc")
    assert "55% to hit" in shown
    assert "expected" not in shown


def test_saves_and_contests_show_their_chances():
    gm = duel()
    assert "75% to succeed" in gm.preview("save ana str dc14 adv")
    assert "62% to win" in gm.preview("check ana str vs=orc")
