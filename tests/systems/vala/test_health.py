import pytest

from tests.systems.vala.table import duel, vala
from vaelora_tracker.errors import Illegal
from vaelora_tracker.storage.settings import folders


@pytest.mark.parametrize(
    ("sheet", "hp"),
    [
        ("resist=fire", 27),
        ("weak=fire", 16),
        ("resist=fire weak=fire", 24),
        ("immune=fire", 30),
        ("resist=spirit", 27),
        ("resist=all", 27),
        ("resist=cold", 23),
    ],
)
def test_resistance_halves_and_then_weakness_doubles(sheet, hp):
    assert duel("d orc 7 fire", orc=sheet)["Orc"]["hp"] == hp


def test_damage_goes_off_hand_then_parry_then_resistance_then_temporary_hp():
    gm = duel("set orc temp=1", ana="offhand=1d12+5", orc="dex=14 resist=slashing")
    gm("a orc offhand parry = 15 / 12")
    assert (gm["Orc"]["temp"], gm["Orc"]["hp"]) == (0, 28)
    assert "17 slashing, off hand → 8, Parry −2 → 6, resistance → 3" in gm.log


def test_damage_is_never_below_zero():
    assert duel("a orc = 15 / 1", ana="damage=1d4-3")["Orc"]["hp"] == 30


def test_temporary_hit_points_go_first():
    gm = vala("add Ana pc hp=6 ac=10; set ana temp=7; damage ana 4")
    assert (gm["Ana"]["hp"], gm["Ana"]["temp"]) == (6, 3)


def test_nature_is_primal_and_other_types_warn():
    gm = duel("d orc 8 nature", orc="resist=primal,acid")
    assert (gm["Orc"]["hp"], gm.warnings) == (26, [])
    assert gm("d orc 8 acid").warnings
    assert gm["Orc"]["hp"] == 22


def test_the_element_table_is_empty_until_the_gm_fills_it(tmp_path):
    assert duel("d orc 7 fire", orc="element=wind")["Orc"]["hp"] == 23
    folder = folders.content() / "vala"
    folder.mkdir(parents=True)
    row = '[[element]]\nname = "Fire"\nstrong = ["wind"]\nweak = ["Water"]\n'
    (folder / "elements.toml").write_text(row, encoding="utf-8")
    gm = duel("d orc 7 fire", orc="element=wind resist=fire", path=tmp_path / "fight.toml")
    assert gm["Orc"]["hp"] == 23
    assert gm("set orc resist=; d orc 3 fire")["Orc"]["hp"] == 17
    assert gm("set orc element=water; d orc 7 fire")["Orc"]["hp"] == 14


def test_healing_stops_at_the_maximum():
    assert duel("d ana 3; heal ana 9")["Ana"]["hp"] == 20


def test_a_foe_dies_at_zero_and_is_skipped():
    gm = duel("d orc 31; next")
    assert (gm["Orc"]["hp"], gm["Orc"]["state"], gm.active) == (0, "dead", "Bo")


@pytest.mark.parametrize("side", ["pc", "ally"])
@pytest.mark.parametrize(("amount", "state"), [(10, "dying"), (19, "dying"), (20, "dead")])
def test_the_party_falls_dying_unless_the_rest_reaches_their_maximum(side, amount, state):
    assert vala(f"add Cy {side} hp=10; d cy {amount}")["Cy"]["state"] == state


@pytest.mark.parametrize(
    ("saves", "state", "hp"),
    [
        ((10, 10, 10), "stable", 0),
        ((9, 10, 9, 10), "dying", 0),
        ((9, 9, 9), "dead", 0),
        ((1, 9), "dead", 0),
        ((9, 9, 20), "up", 1),
    ],
)
def test_death_saves(saves, state, hp):
    gm = duel("d ana 20")
    for face in saves:
        gm(f"next round = {face}")
    assert (gm["Ana"]["state"], gm["Ana"]["hp"]) == (state, hp)


def test_the_stable_are_skipped_and_damage_sets_them_dying_again():
    gm = duel("d ana 20 nonlethal; next round")
    assert gm.active == "Orc"
    gm("d ana 1")
    assert (gm["Ana"]["state"], gm["Ana"]["failures"]) == ("dying", 1)


def test_damage_while_down_is_a_failure_and_a_critical_is_two():
    gm = duel("d bo 20; d bo 0; next; a bo ranged = 15 / 1")
    assert gm["Bo"]["failures"] == 1
    assert duel("d bo 20; next; a bo = 15,15 / 1,1")["Bo"]["failures"] == 2
    assert duel("d bo 20; d bo 1 crit")["Bo"]["failures"] == 2


def test_healing_wakes_the_dying_who_stay_prone_and_forget_their_failures():
    gm = duel("d bo 20; d bo 1")
    assert gm.statuses("Bo") == ["unconscious", "prone"]
    gm("heal bo 4")
    assert (gm["Bo"]["state"], gm["Bo"]["failures"], gm.statuses("Bo")) == ("up", 0, ["prone"])


def test_nonlethal_leaves_anyone_stable_and_unconscious():
    gm = duel("a orc nonlethal = 15 / 8", orc="hp=2")
    assert gm["Orc"]["state"] == "stable"
    assert "unconscious" in gm.statuses("Orc")
    assert gm("d bo 99 fire nonlethal")["Bo"]["state"] == "stable"
    assert gm("d orc 1")["Orc"]["state"] == "dead"


def test_healing_does_not_raise_the_dead_but_the_gm_can():
    gm = duel("d orc 30")
    assert "clear o dead" in gm.refused("heal orc 5", Illegal)
    assert gm("heal all 5")["Orc"]["state"] == "dead"
    assert gm("clear orc dead")["Orc"]["state"] == "stable"
    assert gm("heal orc 5")["Orc"]["state"] == "up"


def test_hit_points_set_by_hand_bring_their_state():
    gm = duel("set bo hp=0")
    assert gm["Bo"]["state"] == "dying"
    assert gm("set bo hp=3")["Bo"]["state"] == "up"
    assert gm("s bo dead")["Bo"]["state"] == "dead"


def test_first_aid_stabilizes_on_a_10():
    gm = duel("d bo 20; stabilize bo = 9")
    assert (gm["Bo"]["state"], gm["Ana"]["action"]) == ("dying", False)
    assert gm("stabilize bo = 10")["Bo"]["state"] == "stable"


def test_death_saves_go_on_by_hand_between_fights():
    gm = duel("d bo 20; end; save bo death = 1")
    assert gm["Bo"]["failures"] == 2
    gm.refused("save ana death", Illegal)


def test_the_preview_of_next_warns_of_a_last_chance():
    assert "Bo dies on a failed" in duel("d bo 20; d bo 1 crit; next").preview("next")


def test_temporary_hit_points_can_be_rolled_and_do_not_add_up():
    gm = duel("d ana 5; heal ana 1d6+2 temp = 4; heal ana 3 temp")
    assert (gm["Ana"]["hp"], gm["Ana"]["temp"]) == (15, 6)
