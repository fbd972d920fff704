"""Slips of a hurried hand, which must be pointed out and never pass as a label in silence."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Malformed, Unknown

FIGHT = "add Ana pc hp=20 init=20; add Orc hp=30 init=5; add Gob hp=30 init=4; start"


@pytest.mark.parametrize("ruleset", ["plain", "vala", "five-actions"])
def test_two_short_blows_on_one_line_are_refused(ruleset):
    GM(FIGHT, ruleset=ruleset).refused("o-3 g-2", Malformed)


@pytest.mark.parametrize(
    ("ruleset", "line", "word"),
    [
        ("plain", "o-8 half", "half"),
        ("plain", "s o g prone", "g"),
        ("vala", "s o gob prone", "gob"),
        ("vala", "s o prnoe", "prnoe"),
        ("vala", "s o stuned", "stuned"),
        ("vala", "cast fireball o,g", "o,g"),
        ("vala", "cast cure wounds a 0", "a"),
    ],
)
def test_a_word_that_does_nothing_is_warned_of(ruleset, line, word):
    (warning,) = GM(FIGHT, ruleset=ruleset)(line).warnings
    assert f"`{word}`" in warning


@pytest.mark.parametrize(
    "line", ["s o blessed", "s o Ana sworn foe", "s o hasted", "cast ice lance"]
)
def test_a_plain_label_is_not(line):
    assert GM(FIGHT, ruleset="vala")(line).warnings == []


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("o - 3", "`o-3`"),
        ("o prone", "`status o prone`"),
        ("potion ana", "`use potion ana`"),
        ("cr 5", "`browse cr 5`"),
        ("heal pcs 2", "party"),
    ],
)
def test_a_refusal_offers_the_line_that_was_meant(line, meant):
    gm = GM(FIGHT, ruleset="plain")("power ana Potion: heal target 2")
    assert meant in gm.refused(line, Unknown)


@pytest.mark.parametrize(
    ("who", "is_doubted"), [("pcs", True), ("rat", True), ("rats", False), ("party,@ford", False)]
)
def test_a_power_that_names_nobody_or_several_says_so_when_it_is_given(who, is_doubted):
    gm = GM("add Ana pc; add 2 Rat hp=3", ruleset="plain")
    gm(f"power scene Fire: damage {who} 5")
    assert any("would be skipped" in line for line in gm.reply.shown) == is_doubted
