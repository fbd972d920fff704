"""The rules of a challenge at their edges."""

import tomllib

import pytest
import tomli_w

from vaelora_tracker.errors import Illegal
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save

ARMED = "bonus=1 offhand=1"


@pytest.mark.parametrize(
    "line",
    [
        *(f"attack bo melee {word}" for word in ("dodge", "parry", "offparry", "soak")),
        *(f"attack bo offhand {word}" for word in ("dodge", "parry", "offparry", "soak")),
        *("attack bo brawl offparry", "grapple bo offparry"),
    ],
)
def test_a_defence_that_meets_the_attack_is_unwarned(duel, line):
    assert not duel(ARMED, ARMED)(f"{line} = win").warnings


def test_the_surprised_are_warned_off_acting(duel):
    gm = duel()("end; add Cy physical=3; start surprised=cy; cy: attack ana = win")
    assert "surprised" in gm.warnings[0]


def test_a_killing_strike_is_an_action(duel):
    assert duel("rage=1")("attack bo = win; damage bo 8; kill bo")["Ana"]["rage"] == 0


def test_only_garou_shift_unwarned(duel):
    gm = duel(bo="garou=no")
    assert not gm("form ana crinos").warnings
    assert "not Garou" in gm("form bo crinos").warnings[0]


def test_refreshing_one_person_or_one_store_leaves_the_rest(duel):
    gm = duel("rage=1")("attack bo = win; attack bo = lose; refresh ana rage")
    assert (gm["Ana"]["rage"], gm["Ana"]["physical"]) == (1, 9)
    assert (gm("refresh ana")["Ana"]["physical"], gm["Bo"]["physical"]) == (10, 9)


def test_athletics_sizes_up_a_gunmans_armour(duel):
    gm = duel("athletics=1 firearms=1", "bonus=1 gun=yes armor=1")("learn bo armor")
    assert gm["Ana"]["abilities"] == {"athletics": 0, "firearms": 1}
    assert "armor: none" in gm.log


@pytest.mark.parametrize(
    ("ana", "script", "bashing"),
    [
        ("damage=3 type=lethal", "status ana disarmed; attack bo melee = win", 1),
        ("damage=3", "attack bo = win", 3),
        ("form=crinos", "attack bo = win", 1),
    ],
)
def test_damage_is_bashing_without_a_weapon_or_claws_that_say_otherwise(duel, ana, script, bashing):
    bo = duel(ana)(script)["Bo"]
    assert (bo["bashing"], bo["lethal"], bo["aggravated"]) == (bashing, 0, 0)


def test_dropped_silver_halves_nothing(duel):
    gm = duel("bonus=1", "bonus=0 silver=yes")("status bo disarmed; attack bo parry = tie")
    assert gm["Bo"]["bashing"] == 1


def test_the_blind_may_fight_up_close(duel):
    assert not duel("bonus=1")("status ana blind; attack bo = win").warnings


def test_the_disarmed_may_grapple(duel):
    assert not duel("bonus=1")("status ana disarmed; grapple bo = win").warnings


@pytest.mark.parametrize(
    "line", ["attack = win", "attack cy = win", "escape = win", "grapple cy = lose"]
)
def test_a_grapple_ends_when_the_partner_is_deleted_from_the_save(duel, tmp_path, line):
    path = tmp_path / "fight.toml"
    gm = duel("rage=1", path=path)("add Cy physical=3; grapple bo = win")
    gm.session.save.close()
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    data["combatant"] = [who for who in data["combatant"] if who["name"] != "Bo"]
    path.write_text(tomli_w.dumps(data), encoding="utf-8")
    gm.session = Session(Save.open(path))
    assert "grappled" not in gm(line).statuses("Ana")


@pytest.mark.parametrize(
    "script",
    [
        "challenge bo social = win",
        "status ana grappled from=bo; escape = win",
        "add Cy physical=3; protect cy from bo",
        "add Cy physical=3; cy: protect bo from ana; pass = win",
    ],
)
def test_it_is_an_action_so_the_next_costs_rage(duel, script):
    assert duel("rage=1")(f"{script}; action")["Ana"]["rage"] == 0


@pytest.mark.parametrize("pause", ["next round", "end; add Cy physical=3; start"])
def test_celerity_comes_back(duel, pause):
    gm = duel("celerity=1 rage=1")(f"action; action; {pause}; action; action")
    assert (gm["Ana"]["rage"], gm.warnings) == (1, [])


@pytest.mark.parametrize("script", ["damage bo 9", "damage bo 9; kill bo"])
def test_the_mortally_wounded_and_the_dead_take_no_turn(duel, script):
    assert duel()(f"{script}; next").active == "Ana"


def test_the_dead_are_neither_harmed_nor_healed(duel):
    gm = duel(bo="form=crinos")("damage bo 9; kill bo; damage bo 2; time 1h")
    assert (gm["Bo"]["bashing"], gm["Bo"]["permanent"]) == (9, 10)


def test_protecting_warns_out_of_turn_and_in_a_grapple(duel):
    gm = duel("rage=1")("add Cy physical=3")
    assert "own action" in gm("cy: protect ana from bo").warnings[0]
    assert "in a grapple" in gm("grapple bo = win; protect cy from bo").warnings[0]


def test_protection_ends_when_the_threat_dies(duel):
    gm = duel()("add Cy physical=3; protect cy from bo; damage bo 30")
    assert gm.statuses("Ana") == []


def test_only_those_kept_apart_have_anyone_to_pass(duel):
    gm = duel()("add Cy physical=3; add Di physical=3; protect cy from bo")
    gm.refused("di: pass", Illegal)
    gm.refused("bo: pass di", Illegal)


def test_each_of_two_grapples_is_escaped_by_itself(duel):
    gm = duel("rage=2")("add Cy physical=3; add Di physical=3; grapple bo = win")
    gm("cy: grapple ana = win").refused("escape di", Illegal)
    gm("bo: escape = win")
    assert [gm.statuses(name) for name in ("Ana", "Bo", "Cy")] == [["grappled"], [], ["grappled"]]
    assert gm("attack = win")["Cy"]["bashing"] == 1
