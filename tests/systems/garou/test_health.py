import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Malformed, Unknown


def alone(sheet=""):
    return GM(f"add Ana pc physical=3 social=3 mental=3 {sheet}", ruleset="garou")


def marks(gm):
    return gm["Ana"]["aggravated"], gm["Ana"]["lethal"], gm["Ana"]["bashing"]


STATES = ["healthy"] * 3 + ["bruised"] * 3 + ["wounded"] * 2 + ["incapacitated", "mortal"]


@pytest.mark.parametrize(
    ("sheet", "rule", "expected"),
    [
        ("", "marked", STATES),
        ("armor=2", "marked", ["healthy", "healthy", *STATES]),
        ("", "next", STATES[1:]),
    ],
)
def test_each_box_names_a_state(sheet, rule, expected):
    gm = alone(sheet)(f"rule level={rule}")
    states = [gm["Ana"]["state"], *(gm("damage ana 1")["Ana"]["state"] for _ in expected[1:])]
    assert (states, gm["Ana"]["permanent"]) == (expected, 3)


def test_the_house_rule_reaches_old_wounds_and_newcomers():
    gm = alone("lethal=7")("rule level=next; add Bo lethal=2")
    assert (gm["Ana"]["state"], gm["Bo"]["state"]) == ("incapacitated", "bruised")
    assert gm("damage ana 2")["Ana"]["permanent"] == 2


def test_worse_damage_sorts_first_and_pushes_the_lightest_off():
    gm = alone("armor=1")("damage ana 8; damage ana 1 agg; damage ana 2 lethal")
    fight = gm.session.fight
    assert gm.session.ruleset.row(fight, fight[1]).track == "*|XX///////"
    assert (marks(gm), gm["Ana"]["permanent"]) == ((1, 2, 7), 2)
    gm.refused("damage ana 1 fire", Unknown)


def test_healing_takes_the_lightest_damage_first_unless_told():
    gm = alone("aggravated=2 lethal=2 bashing=2")
    assert marks(gm("heal ana 3")) == (2, 1, 0)
    assert marks(gm("heal ana 5 aggravated")) == (0, 1, 0)


def test_three_clocks_heal_side_by_side_armours_boxes_too():
    gm = alone("form=crinos armor=2 aggravated=1 lethal=3 bashing=2")
    assert marks(gm("time 59s")) == (1, 3, 2)
    assert marks(gm("time 1m 1s")) == (1, 3, 0)
    assert marks(gm("time 13 minutes")) == (1, 2, 0)
    assert marks(gm("time 23h44m")) == (1, 0, 0)
    assert marks(gm("time 1m")) == (0, 0, 0)


def test_time_without_a_wound_is_not_saved_up():
    gm = alone("form=crinos lethal=1")("time 29m; damage ana 1 lethal; time 14m")
    assert marks(gm) == (0, 1, 0)


@pytest.mark.parametrize(
    ("sheet", "heals"),
    [
        ("", False),
        ("form=glabro", True),
        ("breed=lupus", True),
        ("breed=lupus form=lupus", False),
        ("breed=metis form=crinos", False),
        ("form=crinos garou=no", False),
    ],
)
def test_only_a_garou_outside_breed_form_heals(sheet, heals):
    assert marks(alone(f"bashing=1 {sheet}")("time 1h")) == (0, 0, 1 - heals)


def test_shifting_starts_the_healing_and_being_out_stops_it():
    gm = alone("bashing=3")("time 5m; form ana crinos; time 1m; out ana; time 5m")
    assert marks(gm) == (0, 0, 2)


def test_a_round_is_four_seconds():
    gm = alone("form=crinos bashing=1")("start" + "; next" * 14)
    assert marks(gm) == (0, 0, 1)
    assert marks(gm("next")) == (0, 0, 0)


def test_the_mortally_wounded_lose_a_trait_to_each_level_and_each_twenty_minutes():
    gm = alone()("damage ana 10 lethal")
    assert (gm["Ana"]["permanent"], gm["Ana"]["physical"], gm["Ana"]["initiative"]) == (2, 2, 9)
    assert gm("time 19m")["Ana"]["permanent"] == 2
    assert gm("time 1m")["Ana"]["permanent"] == 1
    assert gm("time 20m")["Ana"]["state"] == "dead"


@pytest.mark.parametrize(
    ("kind", "state", "permanent"), [("lethal", "healthy", 3), ("aggravated", "dead", 0)]
)
def test_healing_races_dying_however_long_the_wait(kind, state, permanent):
    gm = alone(f"form=crinos {kind}=9")("time 1000000d")
    assert (gm["Ana"]["state"], gm["Ana"]["permanent"]) == (state, permanent)


def test_the_killing_strike_is_for_the_mortally_wounded():
    gm = alone()
    assert "mortally wounded" in gm("kill ana").warnings[0]
    assert not gm("undo; damage ana 9; kill ana").warnings
    assert gm["Ana"]["state"] == "dead"
    gm.refused("kill ana", Illegal)


def test_only_the_gm_brings_back_the_dead():
    gm = alone("form=crinos")("damage ana 1000000; time 1d; heal ana 3")
    assert (marks(gm), bool(gm.warnings)) == ((0, 0, 9), True)
    gm("clear ana dead")
    assert (gm["Ana"]["state"], gm["Ana"]["permanent"]) == ("mortal", 1)


@pytest.mark.parametrize("span", ["15", "soon", "-5m", "3 years", "1.5h"])
def test_a_span_needs_whole_numbers_and_units(span):
    alone().refused(f"time {span}", Malformed)


def test_more_damage_than_boxes_cannot_be_set():
    assert "9 boxes" in alone().refused("set ana lethal=5 bashing=5", Malformed)


@pytest.mark.parametrize("span", ["1 hour and 30 minutes", "1 hour, 30 mins", "an hour and 30m"])
def test_a_span_may_be_said_in_words(span):
    assert alone("form=crinos lethal=7")(f"time {span}")["Ana"]["lethal"] == 1
