"""A power's text as people type it: the same power, or a message that names the slip."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Malformed, Unknown


@pytest.fixture
def gm():
    return GM("add Ana pc; add Ogre foe; count ana legendary 3")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("MINOR ,2 Uses ;Heal Self 1 ;", "minor, 2 uses; heal self 1"),
        ("once a fight; heal self 1", "1/fight; heal self 1"),
        ("twice per day; heal self 1", "2/day; heal self 1"),
        ("cooldown: 2; heal self 1", "cooldown 2; heal self 1"),
        ("cooldown=2; heal self 1", "cooldown 2; heal self 1"),
        ("1 minor action; heal self 1", "minor; heal self 1"),
        ("always attack=+1, soak=+2", "always attack=+1 soak=+2"),
    ],
)
def test_a_loose_text_is_the_same_power(gm, typed, clean):
    assert gm.preview(f"power ana X: {typed}") == gm.preview(f"power ana X: {clean}")
    assert gm(f"power ana X: {typed}").warnings == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("minor 2 uses; heal self 1", "minor, 2 uses"),
        ("2 uses minor; heal self 1", "2 uses, minor"),
        ("1 legendary concentration; heal self 1", "1 legendary, concentration"),
        ("when bloodied 1/fight; heal self 1", "when bloodied, 1/fight"),
        ("when is hit minor; heal self 1", "when is hit, minor"),
        ("2 uses; minor; heal self 1", "`minor`"),
        ("minor; 2 legendary; heal self 1", "term"),
        ("free, minor; heal self 1", "`free`"),
        ("when is hit: heal self 1", "`;`"),
        ("attack target, hit: heal self 1", "`hit:`"),
        ("attack target; on hit: heal self 1", "`hit:`"),
        ("attack target; hit by 2 heal self 1", "`hit by 2:`"),
    ],
)
def test_a_slip_in_the_punctuation_is_named(gm, text, named):
    assert named in gm.refused(f"power ana X: {text}", Malformed)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("damage taget 1", "`target`"),
        ("damage enemy 1", "`enemies`"),
        ("when is hit in mele; heal self 1", "`melee`"),
        ("when misses; retest", "`when fails`"),
        ("negate", "`when uses`"),
    ],
)
def test_a_slip_in_a_word_is_refused(gm, text, named):
    assert named in gm.refused(f"power ana X: {text}", Unknown)


def test_a_cost_that_nearly_spells_a_counter_is_refused(gm):
    assert "`arrows`" in gm("count ana arrows 3").refused("power ana X: 1 arows; say x", Unknown)


def test_so_is_a_change_to_such_a_counter(gm):
    assert "arrows" in gm("count ana arrows 3").refused("count ana arows +1", Unknown)


def test_quotes_make_a_name_of_what_looks_like_a_role(gm):
    gm("add Enemy health=9")('power ana X: damage "enemy" 1')("ana: use x")
    assert gm["Enemy"]["injuries"] == 1


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("when turn starts; damage target 1", "`target`"),
        ("when hits; heal ally 1", "`allies`"),
    ],
)
def test_a_step_that_could_run_only_by_hand_is_warned_of(gm, text, named):
    (warning,) = gm(f"power ana X: {text}").warnings
    assert named in warning


@pytest.mark.parametrize(
    "text",
    [
        "1 legendary action; damage wolf 1",
        "when harmed by magic; say On a hit: it screams",
        "when harmed by frost; damage target 1",
        "when turn starts, ask; damage target 1",
    ],
)
def test_what_only_looks_like_a_slip_is_taken(gm, text):
    assert gm(f"power ana X: {text}").warnings == []


def test_quotes_let_a_counters_name_hold_a_number(gm):
    gm('count ogre "level 1 slots" 2')("power ogre Zap: 1 level 1 slots; damage target 1")
    assert gm("ogre: use zap ana")["Ogre"]["counters"] == {"level 1 slots": 1}


def test_dice_that_compare_are_read_back_whole():
    gm = GM("add Ana pc\npower ana Hail: damage target 3d6>=5", ruleset="plain")
    assert "takes 3d6>=5" in "\n".join((*gm.reply.log, *gm.reply.shown))


def test_a_conditions_value_is_not_read_back_as_rounds():
    gm = GM("add Ana pc\npower ana Howl: status target frightened 2", ruleset="sixes")
    told = "\n".join((*gm.reply.log, *gm.reply.shown))
    assert ("frightened 2" in told, "rounds" in told) == (True, False)
