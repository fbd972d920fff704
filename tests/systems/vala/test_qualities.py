import pytest

from tests.gm import GM
from vaelora_tracker.systems.vala.migrations import content_from_format_1


@pytest.fixture
def gm():
    return GM(
        'add Orla pc hit=+5 damage=1d8 type=slashing attack.Claw="+5 1d8 slashing spell"\n'
        'add Cur hp=40 immune="nonmagical nonsilver slashing" resist="nonadamantine fire"',
        ruleset="vala",
    )


@pytest.mark.parametrize(
    ("line", "taken"),
    [
        ("orla: attack cur = 15 / 6", 0),
        ("orla: attack cur magic = 15 / 6", 6),
        ("orla: attack cur silver +1 adamantine = 15 / 6", 6),
        ("orla: attack cur adamantine = 15 / 6", 0),
        ("orla: attack cur claw = 15 / 6", 6),
        ("damage cur 6 slashing", 0),
        ("damage cur 6 slashing magic", 6),
        ("damage cur 6 silvered slashing + 4 fire", 8),
        ("damage cur 6 adamantine fire", 6),
    ],
)
def test_what_a_blow_is_made_of_gets_past_a_proviso(gm, line, taken):
    assert gm(line)["Cur"]["hp"] == 40 - taken
    assert not gm.warnings


def test_alone_magic_is_still_a_type_and_an_attacks_name_comes_first(gm):
    assert "magical kinetic" in gm("damage cur 6 magic").log
    gm('set orla attack."Magic Fang"="+5 1d4 slashing"; orla: attack cur magic = 15 / 2')
    assert "Magic Fang" in gm.log and gm["Cur"]["hp"] == 34


def test_magical_weapon_damage_is_also_magical_kinetic():
    gm = GM('add Golem hp=60 resist="magical kinetic"', ruleset="vala")
    gm("damage golem 10 magical slashing")
    assert gm["Golem"]["hp"] == 55
    assert gm("damage golem 10 slashing; damage golem 10 magic fire")["Golem"]["hp"] == 35
    assert gm("damage golem 10 magical kinetic")["Golem"]["hp"] == 30


def test_kinetic_in_old_content_is_still_magical_kinetic():
    old = {
        "name": "Kinetic Golem",
        "resist": ["kinetic", "magical kinetic"],
        "attack": {"Ram": "2 kinetic"},
    }
    assert content_from_format_1("creature", old) == {
        "name": "Kinetic Golem",
        "resist": ["magical kinetic", "magical kinetic"],
        "attack": {"Ram": "2 magical kinetic"},
    }
