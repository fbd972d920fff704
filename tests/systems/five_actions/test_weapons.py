import pytest

from tests.gm import GM
from vaelora_tracker.errors import Unknown


@pytest.fixture
def gm():
    return GM(
        "add Wren pc stamina=3 fight=1 shoot=4 attack.Axe=1d6+1 "
        'attack.Bow="1d8 shoot cost 1" attack.Bite="+6 2 piercing"; add Raider hp=20',
        ruleset="five-actions",
    )


@pytest.mark.parametrize(
    ("line", "to_hit", "hp", "stamina"),
    [
        ("a raider = 9 / 1 / 3", 10, 16, 3),
        ("a raider bow = 9 / 1 / 3", 13, 17, 2),
        ("a raider shoot = 9 / 1 / 3", 13, 17, 2),
        ("a raider bite = 9 / 1", 15, 18, 3),
    ],
)
def test_a_named_weapon_brings_its_damage_skill_and_cost(gm, line, to_hit, hp, stamina):
    assert gm(f"wren: {line}").rolls[0]["total"] == to_hit
    assert (gm["Raider"]["hp"], gm["Wren"]["stamina"]) == (hp, stamina)


def test_a_weapon_that_is_not_carried_is_refused(gm):
    gm.refused("wren: a raider sling", Unknown)


def test_the_off_hand_follows_the_weapon_just_used(duel):
    axe, knife = 'attack.Axe="1d10 size 3 cost 2"', 'attack.Knife="1d4 size 1"'
    gm = duel(f"stamina=8 {axe} {knife}", "maxhp=50")("attack orc axe; offhand = 9,10 / 2 / 3")
    assert (gm["Ana"]["stamina"], gm.warnings, "with Knife" in gm.log) == (4, [], True)
    assert "size 3 against 1" in gm("attack orc knife; offhand orc axe").warnings[0]
    assert gm["Ana"]["stamina"] == 4
