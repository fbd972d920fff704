"""A line with two readings changes nothing, and the refusal offers the lines that would work."""

import re

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Unknown
from vaelora_tracker.session.go_verb import caution


def vala():
    return GM("add Orc hp=30 ac=15 init=5; add Gob hp=9", ruleset="vala")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("set orc ac=+2", ["ac+=2", "ac=2"]),
        ("set orc init=-1", ["init-=1", "init==-1"]),
        ("add Elf str=+3", ["str+=3", "str=3"]),
        ("damage orc 6 fier", ['"fier"']),
        ("damage orc 7 slashing + 6 fier", ['"fier"']),
        ("status o g prone", ["status o,g prone"]),
        ("status orc stuned", ['"stuned"']),
        ("status orc stund", ['"stund"']),
        ("status orc go prone 3", ["WHO,go prone", '"go prone"']),
        ("add Elf init=+2", ["init=+2", "init=2", "init_bonus=+2"]),
        ("status orc prome", ['"prome"']),
        ("status orc prone and stuned", ['"prone and stuned"']),
        ("status orc blinded by sand", ['"blinded by sand"']),
        ("status orc burning 1d4", ["burning damage=1d4", "burning 1d4 rounds"]),
    ],
)
def test_two_readings(line, offered):
    assert re.findall("`([^`]*)`", vala().refused(line, Ambiguous)) == offered


def test_each_reading_has_a_spelling():
    gm = vala()("set orc ac+=2 init==-1 hit=+5; set gob ac==+2")
    assert (gm["Orc"]["ac"], gm["Orc"]["initiative"], gm["Gob"]["ac"]) == (17, -1, 2)
    assert gm('status orc "stuned"; status orc hasted').statuses("Orc") == ["stuned", "hasted"]
    assert "ac-=2" in gm.refused("set orc ac=-2", Malformed)


@pytest.mark.parametrize(
    "words", ["-prone -blinded", "-prone,blinded", "- pro and bli", "!prone,!blinded"]
)
def test_a_minus_takes_statuses_off(words):
    gm = vala()("status orc prone and blinded; status orc marked")
    assert gm(f"status orc {words}").statuses("Orc") == ["marked"]
    gm.refused("status orc -prone", Unknown)
    gm.refused("status orc -marked damage=2", Malformed)


def test_dice_that_change_a_number_are_rolled():
    gm = GM("add Harvey pc hp=3 san=50 damage=2", ruleset="plain")
    assert gm("set harvey san-=1d6 = 4")["Harvey"]["keys"] == {"san": "46"}
    assert gm("set harvey ac+=1d4 = 3")["Harvey"]["ac"] == 13
    assert gm("set harvey hp-=1d6 = 6")["Harvey"]["hp"] == 0
    assert gm("set harvey damage+=1d6").rolls == []


def test_a_side_does_not_turn_a_library_name_into_a_blank():
    assert GM("add Ashmaw foe")["Ashmaw"]["health"] == 12
    assert GM("add Cur foe; add cultist foe").names == ["Cur", "Veil-Touched Cultist 1"]


def test_a_word_that_scales_damage_is_no_label():
    GM("add Ogre health=9").refused("damage ogre 6 half", Ambiguous)


def test_a_second_tag_is_no_reason_for_being_out():
    vala().refused("out o g", Ambiguous)


@pytest.mark.parametrize("key", ["ranged=yes", "weapon=shortbow"])
def test_a_simple_enemy_is_pointed_to_the_trait_that_shoots(key):
    assert "traits=ranged" in GM().refused(f"add Imp dr=2 {key}", Unknown)


def test_a_bestiary_is_not_loaded_into_a_fight(tmp_path):
    book = tmp_path / "book.md"
    names = [f"Beast {letter}" for letter in "abcdefghijklmnopqrstu"]
    book.write_text("".join(f"## {name}\nDR: 3\n\n" for name in names), encoding="utf-8")
    assert "`import " in GM().refused(f"load {book}", Illegal)


def test_a_quick_roll_is_not_a_player_s_action():
    gm = GM("add Ana pc init=9; add Orc foe init=1; start; 29", ruleset="vala")
    assert caution(gm.session) == "Ana has not acted"


@pytest.mark.parametrize("line", ["damage o g 5", "save o g dex dc12", "remove o g", "out o g"])
def test_a_list_without_commas_is_offered_with_them(line):
    assert f"`{line.replace('o g', 'o,g')}`" in vala().session.submit(line).error
