"""`go` in a fight with zones. Bo is always the weakest, and so the target but for distance."""

import pytest

from tests.gm import GM
from vaelora_tracker.session.go_verb import moves, proposals
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.settings import folders

SHEETS = {
    "vaelora": ("health=60 soak=2", "health=50 soak=2", "attack=4", "weapon=shortbow ranged=2"),
    "vala": ("hp=60", "hp=50", "hp=60 hit=+4 damage=1d6", 'attack.Bow="+4 1d4 ranged"'),
    "5e": ("hp=60", "hp=50", "hp=60 hit=+4 damage=1d6", 'attack.Bow="+4 1d4 ranged"'),
    "five-actions": ("maxhp=60", "maxhp=50", "damage=1", 'attack.Bow="1d4 shoot"'),
    "garou": ("physical=9 armor=9", "physical=9", "physical=9 rage=0", "gun=yes damage=1"),
    "plain": ("hp=60", "hp=50", "hp=60 hit=+4 damage=1d6", None),
}
"""Ana's, Bo's and the orc's, and what lets the orc shoot."""


@pytest.fixture(params=SHEETS)
def game(request):
    return request.param


def field(game, ana, bo, *lines, map="gate yard tower, isle"):
    first, second, orc, _ = SHEETS[game]
    gm = GM(f"map {map}", ruleset=game)
    gm(f"add Ana pc init=2 zone={ana} {first}; add Bo pc init=1 zone={bo} {second}")
    gm("\n".join((f"add Orc foe init=30 zone=gate {orc}", *lines, "start")))
    return gm if gm.active else gm("next")


def attacked(gm):
    """Whom the orc's first attack is on, in a turn that bends no rule."""
    assert gm("go").warnings == []
    lines = [line for line in gm.log.splitlines() if "Orc attacks" in line or "Orc shoots" in line]
    return lines and next(name for name in ("Ana", "Bo") if name in lines[0])


def test_the_engaged_come_before_the_rest_of_the_zone(game):
    assert attacked(field(game, "gate", "gate")) == "Bo"
    assert attacked(field(game, "gate", "gate", "engage orc ana")) == "Ana"


def test_the_zone_comes_before_a_shot(game):
    bow = [f"set orc {SHEETS[game][3]}"] if SHEETS[game][3] else []
    assert attacked(field(game, "gate", "yard", *bow)) == "Ana"


@pytest.mark.parametrize("game", [game for game in SHEETS if SHEETS[game][3]])
def test_a_shot_reaches_anyone_and_takes_no_step(game):
    gm = field(game, "yard", "isle", f"set orc {SHEETS[game][3]}")
    assert (attacked(gm), gm["Orc"]["zone"]) == ("Bo", "gate")


def test_a_fighter_goes_for_the_nearest_and_attacks_on_arriving(game):
    gm = field(game, "yard", "tower")
    assert "yard" in proposals(gm.session)(None)[0].parts[0]
    assert (attacked(gm), gm["Orc"]["zone"]) == ("Ana", "yard")


@pytest.mark.parametrize(
    ("game", "zone", "target"),
    [("vaelora", "tower", []), ("vala", "yard", []), ("garou", "tower", "Bo")],
)
def test_two_steps_cost_what_the_game_says(game, zone, target):
    gm = field(game, "tower", "tower")
    assert (attacked(gm), gm["Orc"]["zone"]) == (target, zone)


def test_whoever_can_reach_nobody_does_nothing_and_says_so(game):
    gm = field(game, "isle", "isle")
    assert proposals(gm.session)(None)[0].parts == ("Orc can reach nobody",)
    assert not any(move.has_chance for move in moves(gm.session))
    assert (attacked(gm), "Orc can reach nobody" in gm.log, gm.active) == ([], True, "Ana")


def test_a_power_that_reaches_comes_before_a_step(game):
    gm = field(game, "yard", "isle", "power orc Hex: damage target 1")("go")
    assert ("Hex on Bo" in gm.log, gm["Orc"]["zone"]) == (True, "gate")


def test_a_melee_power_takes_one_step_and_no_more():
    maul = "power orc Maul: attack target; hit: damage target 9"
    assert "Maul on Ana" in field("vala", "yard", "tower", maul)("go").log
    assert "Maul" not in field("vala", "tower", "tower", maul)("go").log


def test_an_area_takes_its_targets_from_one_zone():
    more = "add Cy pc init=0 hp=70 zone=yard", "power orc Blast: 3 targets; damage target 5"
    gm = field("plain", "tower", "yard", *more)("go")
    assert [gm[name]["hp"] for name in ("Ana", "Bo", "Cy")] == [60, 45, 65]


def test_a_power_on_a_group_is_used_only_when_somebody_is_there():
    stomp = "power orc Stomp: damage enemies 9"
    assert field("plain", "gate", "yard", stomp)("go")["Ana"]["hp"] == 51
    assert "Stomp" not in field("vala", "tower", "tower", stomp)("go").log


def test_a_named_target_comes_first_and_is_followed():
    gm = field("vaelora", "gate", "tower", "remove orc; add Rat dr=2; target rat bo")(
        "next; go; go"
    )
    assert (gm["Rat 1"]["zone"], gm["Ana"]["injuries"]) == ("yard", 0)


def test_a_melee_power_does_not_strike_through_a_protector():
    gm = GM(ruleset="garou")("add Rook pc physical=10 init=30; add Ash pc physical=7 init=20")
    gm("add Fomor garou=no physical=8 init=10; damage rook 3; start; next")
    gm("protect rook from fomor; next\npower fomor Rend: attack target; hit: damage target 3")
    assert gm("go").warnings == []


def test_the_ambush_is_played_by_enter_alone_without_bending_a_rule():
    gm = GM(fight=snapshot.read(folders.shipped("saves") / "vaelora-ambush.toml")[1])("start")
    while gm.state["round"] < 4:
        assert gm("go").warnings == []
    assert gm["Lookout"]["zone"] == "tower"
