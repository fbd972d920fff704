import pytest

from tests.systems.vala.table import duel

CONDITIONS = {1: ["deafened"]}
CONDITIONS |= {face: ["prone"] for face in (8, 9, 10, 14, 15, 16)}
CONDITIONS |= {face: ["restrained"] for face in (11, 12, 13)}


@pytest.mark.parametrize("face", range(1, 21))
def test_each_result_applies_its_conditions(face):
    gm = duel(f"seismic orc = {face}")
    assert (gm.statuses("Orc"), gm.warnings) == (CONDITIONS.get(face, []), [])
    assert (gm["Orc"]["hp"] < 30) == (face == 1)


def test_orbit_deals_a_d20_of_cosmic_damage():
    assert duel("seismic orc = 1 / 13", orc="resist=cosmic")["Orc"]["hp"] == 24


@pytest.mark.parametrize(
    ("line", "rolls"),
    [
        ("a orc = 15 / 8 / 17", 3),
        ("a orc = 15 / 7", 2),
        ("a orc = 20 / 8,7", 2),
        ("a orc = 20 / 8,8 / 17", 3),
        ("a orc disarm = 15 / 1 / 12 / 5 / 17", 5),
        ("a orc disarm = 15 / 1 / 11 / 5", 4),
        ("set orc hp=3; a orc nonlethal = 15 / 1 / 17", 3),
        ("set orc hp=3; a orc = 15 / 1", 2),
        ("set bo hp=3; a bo = 15 / 1 / 17", 3),
        ("set bo hp=3; a bo = 15 / 8 / 17", 3),
        ("d bo 20; a bo = 15,15 / 1,1", 2),
        ("s ana grappled from=orc; escape = 12 / 5 / 17", 3),
    ],
)
def test_a_seismic_attacker_rolls_once_for_a_great_hit(line, rolls):
    gm = duel(line, ana="seismic=yes")
    assert len(gm.rolls) == rolls
    assert not [warning for warning in gm.warnings if "No roll took" in warning]


def test_nobody_else_does():
    assert len(duel("a orc = 15 / 8").rolls) == 2


def test_a_power_s_damage_is_seismic_too_and_once_a_hit():
    gm = duel("power ana Quake: damage target 2d6", ana="seismic=yes")
    assert "Shockwave" in gm("use quake orc = 12 / 20").log
    assert len(gm("use quake orc = 11").rolls) == 1
    gm("power ana Crush: attack target; hit: damage target 1d4")
    assert gm("heal orc 30; use crush orc = 15 / 8 / 20 / 4").log.count("Seismic effect") == 1
