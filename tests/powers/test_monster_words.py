"""The words of the language that monsters' stat blocks call for."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Unknown


@pytest.fixture
def gm():
    return GM("add Eel hp=30 init=20; add Ana pc hp=20 init=10; start", ruleset="plain")


def test_a_leech_heals_by_the_harm_that_it_dealt(gm):
    gm("damage eel 10\npower eel Leech: damage target 1d6; heal self <dealt>\nuse leech ana = 4")
    assert (gm["Ana"]["hp"], gm["Eel"]["hp"]) == (16, 24)


def test_a_trigger_knows_the_harm_that_its_owner_took(gm):
    gm("power eel Spite: when harmed; damage enemies <taken+1>\ndamage eel 3")
    assert gm["Ana"]["hp"] == 16


def test_a_step_takes_a_number_from_the_sheet_or_a_counter_as_it_stands(gm):
    gm("count eel charge 2\npower eel Zap: free; damage target <charge>+<ac>\nset eel ac=3")
    gm("count eel charge +1; use zap ana")
    assert gm["Ana"]["hp"] == 14


def test_a_number_that_the_sheet_lacks_is_asked_for_by_name(gm):
    gm("power eel Zap: damage target <voltage>")
    assert "voltage" in gm.refused("use zap ana", Illegal)


def test_a_key_that_the_system_lacks_is_refused_when_the_power_is_given():
    gm = GM("add Eel hp=30", ruleset="vala")
    assert "voltage" in gm.refused("power eel Zap: damage target <voltage>", Unknown)


def test_two_breaths_share_one_recharge_and_one_roll(gm):
    gm("power eel Hot: recharge 5, shares breath; damage target 1")
    gm("power eel Cold: recharge 5, shares breath; damage target 2\nuse hot ana; next; next = 4")
    assert [power["ready"] for power in gm["Eel"]["powers"]] == [False, False]
    gm("next; next = 5")
    assert [power["ready"] for power in gm["Eel"]["powers"]] == [True, True]
    assert len(gm.rolls) == 1


def test_a_status_ends_with_the_one_that_it_came_with(gm):
    gm("status ana held; status ana pinned with=held; status ana choking with=pinned")
    gm("clear ana held")
    assert gm.statuses("Ana") == []


def test_a_swallowed_foe_is_harmed_on_the_swallowers_turn_until_it_falls(gm):
    gm("status ana swallowed from=eel damage=3 at=giver until=giverfalls; next")
    assert gm["Ana"]["hp"] == 20
    gm("next")
    assert gm["Ana"]["hp"] == 17
    gm("damage eel 30")
    assert gm.statuses("Ana") == []


@pytest.mark.parametrize(("roll", "left"), [(3, ["stone"]), (15, [])])
def test_a_failed_repeated_save_can_make_things_worse(gm, roll, left):
    gm(f"status ana stiff until=con:10 else=stone; next; next = {roll}")
    assert gm.statuses("Ana") == left


def test_a_status_can_last_for_this_turn_or_until_its_bearer_attacks(gm):
    gm("status eel wild until=turn; status eel unseen until=attacks; next")
    assert gm.statuses("Eel") == ["unseen"]
    gm("next; attack ana = 1")
    assert gm.statuses("Eel") == []


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("magic; save target wis dc10", 2),
        ("save target wis dc10; fail: status target afraid", 2),
        ("save target wis dc10; fail: status target dizzy", 1),
    ],
)
def test_a_save_is_against_magic_and_against_what_failing_would_give(gm, text, dice):
    gm(f"power ana Steady: always save=+1d4 only=magic,afraid\npower eel Glare: {text}")
    gm("use glare ana")
    assert gm.log.count("Steady") == dice - 1


def test_typed_words_go_to_the_first_attack_that_is_made(gm):
    gm("power eel Nip: if self bloodied: attack target; if not self bloodied: attack target")
    gm("use nip ana +9 = 2")
    assert gm["Ana"]["hp"] == 19


def test_like_takes_the_librarys_steps_but_not_its_price(home, tmp_path):
    folder = home / "content" / "plain"
    folder.mkdir(parents=True)
    (folder / "own.toml").write_text('[[power]]\nname = "Spark"\ndoes = "1/day; damage target 3"')
    gm = GM("add Eel hp=30; add Ana pc hp=20", ruleset="plain", path=tmp_path / "fight.toml")
    gm("power eel Jolt: 2/fight; like spark\npower eel Fizz: like Fizzle")
    assert [one["text"] for one in gm["Eel"]["powers"]] == [
        "2/fight; damage target 3",
        "like Fizzle",
    ]
    assert "Fizzle" in gm("eel: use fizz ana").log
