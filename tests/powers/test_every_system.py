"""The rulings on powers that each system has to carry out with its own rolls."""

from typing import NamedTuple

import pytest

from tests.gm import GM


class Game(NamedTuple):
    sheet: str
    hit: str
    """What follows `attack WHO` for a hit of 1 damage, which takes no roll."""
    test: str
    failure: str
    harm_key: str
    attack_key: str
    """A key of the sheet that its attack rolls."""


GAMES = {
    "vaelora": Game("health=9 soak=1", "soak = 1 / 0", "might:1", "0", "injuries", "might"),
    "vala": Game("hp=9 hit=+0 damage=1", "= 15", "con:10", "3", "hp", "hit"),
    "five-actions": Game("hp=9", "dodge = 9 / 2", "dexterity:8", "3", "hp", "fight"),
    "garou": Game("physical=9 mental=9", "dodge = win", "mental:6", "lose", "bashing", "physical"),
    "plain": Game("hp=9", "= 15", "will:10", "3", "hp", "hit"),
}


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]


@pytest.fixture
def gm(request, game):
    """The Orc is up, and then Ana."""
    gm = GM(ruleset=request.node.callspec.params["game"])
    gm(f"add Orc init=9 {game.sheet}; add Ana pc init=5 {game.sheet}; start")
    return gm if gm.active else gm("next")


def test_harm_dice_take_no_place_among_the_results(gm, game):
    before = gm["Ana"][game.harm_key]
    gm(f"status orc keen harm=+2d1; attack ana {game.hit} / 7")
    assert abs(gm["Ana"][game.harm_key] - before) == 3
    assert len(gm.warnings) == 1, "nothing took the 7"


@pytest.mark.parametrize(
    ("ruleset", "hit"), [("five-actions", "9 / 2"), ("plain", "15"), ("vala", "15")]
)
@pytest.mark.parametrize(("damage", "left"), [("4", 14), ("t4", 16)])
def test_harm_dice_join_a_bare_number_and_are_in_a_total(ruleset, hit, damage, left):
    gm = GM("add Orc init=9 hp=9 damage=1d6; add Ana init=1 pc hp=20; start", ruleset=ruleset)
    gm(f"status orc keen harm=+2d1; attack ana = {hit} / {damage}")
    assert gm["Ana"]["hp"] == left


def test_a_step_moves_its_owner_to_a_zone(gm):
    gm("power orc Leap: move @ridge; status enemies shaken")("use leap")
    assert (gm["Orc"]["zone"], gm.statuses("Ana")) == ("ridge", [])


def test_a_repeated_save_is_a_save(gm, game):
    gm(f"status orc held until={game.test}; status orc lucky save=+1 until=used")
    assert gm(f"next = {game.failure}").statuses("Orc") == ["held"]


def test_a_changed_score_is_used_up_by_the_attack_that_rolls_it(gm, game):
    gm(f"status orc strong {game.attack_key}=+1 until=used; attack ana {game.hit}")
    assert gm.statuses("Orc") == []


def test_giving_a_power_again_fills_it(gm):
    line = "power orc Draught: free, 1 use; heal self 1"
    assert gm(line)("use draught")["Orc"]["powers"][0]["left"] == 0
    assert gm(line)["Orc"]["powers"][0]["left"] == 1


def test_an_owner_who_falls_makes_no_more_attacks(gm, game):
    gm("power ana Thorns: when is hit; damage target 10")
    gm("power orc Flurry: attack target; attack target; status target shaken")
    before = gm["Ana"][game.harm_key]
    gm(f"use flurry ana {game.hit}")
    assert (abs(gm["Ana"][game.harm_key] - before), gm.statuses("Ana")) == (1, ["shaken"])
    assert len(gm.rolls) == game.hit.count("/") + 1


def test_tab_knows_that_the_scene_only_uses_powers(gm):
    gm("power scene Flood: damage party 1")
    offered = [gm.session.complete(f"scene: {start} f").suggestions for start in ("use", "a ana")]
    assert ["Flood" in [one.text for one in some] for some in offered] == [True, False]
