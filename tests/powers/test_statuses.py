"""Statuses that change rolls and sheets, repeated saves and concentration."""

import pytest

from tests.gm import GM
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.storage import games


def test_different_statuses_add_up_and_one_name_counts_once(gm):
    gm("status drake a attack=+1; status drake a attack=+2; status ana b against=+4")
    gm("power drake Keen: always attack=+8")("start; attack ana = 1")
    assert (gm.rolls[0]["total"], gm.statuses("Drake")) == (20, ["a"])


def test_dice_from_a_status_join_the_roll_and_its_odds(gm):
    gm("status drake blessed attack=+1d4; start")
    assert "82%" in gm.preview("attack ana")
    assert 8 <= gm("attack ana = 2").rolls[0]["total"] <= 11
    assert gm("attack ana = t11").rolls[0]["total"] == 11


def test_harm_adds_to_a_hit_and_is_used_only_by_one(gm):
    gm("status drake charged harm=+3 until=used; start; attack ana = 1")
    assert gm.statuses("Drake") == ["charged"]
    assert (gm("attack ana = 20")["Ana"]["hp"], gm.statuses("Drake")) == (11, [])


def test_a_sheet_is_changed_for_as_long_as_the_status_lasts(gm):
    gm("start; status ana warded 1 ac=+2; status ana cracked ac=-5")
    assert (
        gm["Ana"]["ac"],
        gm("next round")["Ana"]["ac"],
        gm("clear ana cracked")["Ana"]["ac"],
    ) == (9, 7, 12)


def test_set_and_keep_see_the_sheet_beneath_a_status(gm):
    gm("status ana warded ac=+2; set ana ac+=1")
    assert (gm["Ana"]["ac"], sheet_of(gm.session.fight[1], gm.session.ruleset.fields)["ac"]) == (
        15,
        "13",
    )
    assert gm("clear ana warded")["Ana"]["ac"] == 13


def test_a_penalty_past_the_least_value_is_given_back_exactly(gm):
    assert (gm("status ana bare ac=-20")["Ana"]["ac"], gm("clear ana bare")["Ana"]["ac"]) == (0, 12)


def test_derived_values_follow_but_the_order_stays():
    gm = GM("add Ana pc physical=6; add Bo physical=8; start", ruleset="garou")
    gm("status ana hulking physical=+6")
    assert (gm["Ana"]["physical"], gm["Ana"]["action_cap"], gm.state["order"]) == (
        12,
        4,
        ["Bo", "Ana"],
    )
    assert gm("clear ana hulking; set ana social=5").state["order"] == ["Ana", "Bo"]


def test_a_repeated_save_comes_as_the_bearers_turn_ends(gm):
    gm("start; status ana held until=will:10; next")
    assert (gm.rolls, gm("next = 9").statuses("Ana")) == ([], ["held"])
    assert gm("next round; next; next = 10").statuses("Ana") == []


@pytest.mark.parametrize(
    ("until", "line"),
    [
        ("fight", "end"),
        ("round", "next round"),
        ("healed", "heal ana 1"),
        ("harmed", "damage ana 1"),
    ],
)
def test_a_status_ends_with_its_event(gm, until, line):
    gm(f"damage ana 5; start; status ana marked until={until}; next")
    assert (gm.statuses("Ana"), gm(line).statuses("Ana")) == (["marked"], [])


def test_healing_comes_when_it_says(gm):
    gm("damage drake 20; status drake a heal=1; status drake b heal=2 at=start")
    gm("power drake Regrowth: always heal=4 at=turn")
    assert (gm("start")["Drake"]["hp"], gm("next; next")["Drake"]["hp"]) == (26, 26)
    assert gm("next")["Drake"]["hp"] == 33


@pytest.mark.parametrize(
    "line", ["ana: use hex drake", "damage ana 20", "clear ana conc", "remove ana"]
)
def test_what_is_concentrated_on_ends_with_the_concentration(gm, line):
    gm("power ana Ward: concentration; status target warded ac=+2")
    gm("power ana Hex: concentration; status target hexed")("ana: use ward bo")
    assert (gm["Bo"]["ac"], gm(line)["Bo"]["ac"], gm.statuses("Bo")) == (14, 12, [])


def test_concentrating_given_by_hand_is_only_a_label(gm):
    assert gm("status ana concentrating; damage ana 20").statuses("Ana") == ["concentrating"]


def test_a_key_that_the_system_lacks_is_refused():
    gm = GM("add Ana pc physical=6", ruleset="garou")
    gm.refused("status ana lucky attack=adv", Malformed)
    gm.refused("status ana lucky lethal=+1", Malformed)


def test_a_gms_own_condition_carries_keys_and_powers(home, tmp_path):
    folder = home / "content" / "plain"
    folder.mkdir(parents=True)
    (folder / "mine.toml").write_text(
        '[[condition]]\nname = "Spined"\nac = +2\nattack = -1\nuntil = "fight"\n'
        'power.Spines = "when is hit; d target 2"\n',
        encoding="utf-8",
    )
    gm = GM(
        "add Ana pc init=1 ac=12; add Imp hp=9 init=9", ruleset="plain", path=tmp_path / "a.toml"
    )
    gm("status ana spin; start; attack ana = 20")
    assert (gm["Ana"]["ac"], gm["Imp"]["hp"], gm("end").statuses("Ana")) == (14, 7, [])


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_every_key_that_a_status_changes_is_given_back(ruleset):
    gm, tried = GM.demo(ruleset)("start; damage all 1"), 0
    session = gm.session
    for who in [next(iter(session.fight)), list(session.fight)[-1]]:
        for field in session.ruleset.fields:
            listed = [quote(str(option)) for option in field.options(session.library)][-1:]
            key = f"{field.key}.dex" if field.family else field.key
            for value in ("+2", "-2", "-50", *listed):
                if session.submit(f"status {who.tag} touched {key}={value}").error is None:
                    tried += 1
                    after = gm(f"clear {who.tag} touched").session.fight[who.id]
                    if not (value[0] == "-" and field.in_status) and "max" not in field.key:
                        assert after == who, f"{key}={value}"
                    gm("undo; undo")
    assert tried > 10
