import os
import shutil
from pathlib import Path

import pytest

from tests.gm import GM
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.library import keeping
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.storage import games

SAMPLE = Path(__file__).parent.parent / "samples" / "content-1"
VAELORA = games.load("vaelora").ruleset
RAT = '[[creature]]\nname = "Rat"\ndr = 2\n'


@pytest.fixture
def write(home):
    def write(text, name="vaelora/mine.toml"):
        path = home / "content" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def dr(name):
    return load_library(VAELORA).get(Creature, name).sheet["dr"]


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_the_shipped_content_has_no_faults(name):
    assert load_library(games.load(name).ruleset).faults == ()


def test_format_1_still_plays(home, tmp_path):
    shutil.copytree(SAMPLE, home / "content")
    gm = GM("load party; load causeway; add bonejackal", path=tmp_path / "a.toml")
    assert gm.session.library.faults == ()
    assert gm.names == ["Tamsin", "Oren", "Mire Rat 1", "Mire Rat 2", "Old Sedge", "Bonejackal 1"]
    assert (gm["Bonejackal 1"]["dr"], gm["Old Sedge"]["hidden"], gm["Old Sedge"]["out"]) == (
        6,
        True,
        True,
    )
    assert gm.session.fight.reminders[0].round == 3
    gm("back old; start; status old soaked; old: attack tamsin")
    assert gm.dice[0] == 4 + 3 + 3 - 1
    vala = GM("add barrow", ruleset="vala", path=tmp_path / "b.toml")
    assert vala["Barrow Hound"]["hp"] == 18


def test_format_1_with_powers_still_plays(home, tmp_path):
    shutil.copytree(SAMPLE.with_name("content-1-powers"), home / "content")
    gm = GM("add Ana pc init=1 attack=5; load fen; start; next", path=tmp_path / "a.toml")
    gm("use hex ana; next round; ana: attack fen soak")
    assert (gm.session.library.faults, gm["Fen Witch"]["counters"]) == ((), {"spite": 1})
    assert (gm["Ana"]["injuries"], gm.dice[0]) == (1, 4)
    vala = GM(
        "add tallow hound init=9; add Ana pc hp=20 init=1", ruleset="vala", path=tmp_path / "b.toml"
    )
    vala("start; use snap ana = 15 / 3 / 2; use hot drip ana = 15 / 3 3")
    assert (vala["Ana"]["hp"], vala.statuses("Ana")) == (12, ["prone"])


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('[[creature]]\nname = "Bat"\ndr = "high"', "dr must be a whole number"),
        ('[[creature]]\nname = "Bat"\ndr = 99999999999', "`dr` is over the limit"),
        ('[[creature]]\nname = "Bat"\nmihgt = 2', "Did you mean might?"),
        ('[[creature]]\nname = "Bat"\nweapon = "Zzz"', "No weapon is called `Zzz`"),
        ('[[creature]]\nname = "Bat"\ndr = 2\nmight = 2', "`might` is not on the sheet"),
        ('[[creature]]\nname = "Bat"\narmor = "none"\narmour = "none"', "`armor` is given twice"),
        ('[[creature]]\nname = "Bat"\ncount = 0', "`count` must be 1 or more"),
        ('[[creature]]\nname = "Bat"\ntag = "d6"', "cannot be a tag"),
        ('[[creature]]\nname = "B\\u001b[2Jat"', "control character"),
        ("[[creature]]\ndr = 2", "`name` is missing"),
        ('[[weapon]]\nname = "Pin"\ndice = 5000', "`dice` is over the limit of 1,000"),
        ('[[weapon]]\nname = "Pin"\ndice = -1', "0 or more"),
        ('[[weapon]]\nname = "Pin"\ndcie = 1', "Did you mean dice?"),
        ('[[condition]]\nname = "wet"\ndamage = "2d"', "`damage`: Cannot read"),
        ('[[condition]]\nname = "wet"\nat = "noon"', "`at`"),
        ('[[group]]\nname = "Den"\nmembers = [{name = "Bat", dr = 0}]', "member Bat: dr must be"),
    ],
)
def test_a_faulty_entry_is_named_with_its_line_and_the_rest_load(write, entry, cause):
    path = write(f"{RAT}\n{entry}\n")
    (fault,) = load_library(VAELORA).faults
    assert fault.startswith(f"{path}, line 5: ") and cause in fault
    assert dr("Rat") == "2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n[[creature]\n", "line 2"),
        ('format = 3\n[[creature]]\nname = "Rat"\ndr = 9', "content format 3"),
        ('format = "one"', "`format` must be"),
        ('ruleset = "vala"', "not vaelora"),
        ('[[craeture]]\nname = "Bat"', "Did you mean creature?"),
        ("creature = 3", "An entry is a table"),
    ],
)
def test_a_faulty_file_is_named_and_the_others_load(write, text, cause):
    write(RAT)
    path = write(text, "vaelora/other.toml")
    (fault,) = load_library(VAELORA).faults
    assert fault.startswith(str(path)) and cause in fault
    assert dr("Rat") == "2"


def test_a_faulty_override_leaves_the_games_own(write):
    write('[[creature]]\nname = "Bonejackal"\ndr = 0')
    assert dr("Bonejackal") == "4"


def test_an_unknown_trait_is_kept_with_a_warning(write):
    write(RAT + 'traits = ["Slimy"]\n[[weapon]]\nname = "Pin"\ntraits = "Quick, Shiny"')
    library = load_library(VAELORA)
    assert library.get(Creature, "Rat").sheet["traits"] == "Slimy"
    assert ["`Shiny` is no trait" in library.faults[0], "`Slimy`" in library.faults[1]] == [
        True
    ] * 2


@pytest.mark.parametrize(
    "text",
    [
        '[creature]\nname = "Rat"\ndr = 2',
        "[creature.Rat]\ndr = 2",
        '[[Creatures]]\nName = "Rat"\nDR = 2.0',
        '\ufeff[[creature]]\r\nname = "Rat"\r\ndr = "2"\r\nhelp = """Small\nand mean"""',
    ],
)
def test_other_ways_to_write_an_entry(write, text):
    write(text, "Vaelora/beasts/MINE.TOML")
    assert (dr("Rat"), load_library(VAELORA).faults) == ("2", ())


@pytest.mark.parametrize("name", ["mine.toml", "homebrew/mine.toml"])
def test_a_file_in_no_games_folder_is_read_and_says_where_it_belongs(write, home, name):
    write(RAT, name)
    assert dr("Rat") == "2"
    assert str(home / "content" / "vaelora") in load_library(VAELORA).faults[0]
    write(f'ruleset = "vaelora"\n{RAT}', name)
    assert (dr("Rat"), load_library(VAELORA).faults) == ("2", ())
    assert load_library(games.load("vala").ruleset).faults == ()


def test_a_file_that_will_never_be_read_says_so(write):
    write(RAT, "vaelora/mine.toml.txt")
    assert "must end in .toml" in load_library(VAELORA).faults[0]


def test_one_name_in_two_files_is_pointed_out(write):
    first = write(RAT, "vaelora/a.toml")
    write(RAT.replace("2", "3"), "vaelora/b.toml")
    assert dr("Rat") == "3"
    assert f"hides the one of that name in {first}" in load_library(VAELORA).faults[0]


def test_editing_an_entry_that_a_kept_one_hides_is_pointed_out(write):
    path = write(RAT)
    kept = keeping.store(VAELORA, "Rat", [Creature(name="Rat", sheet={"dr": "5"})]).file
    assert (dr("Rat"), load_library(VAELORA).faults) == ("5", ())
    os.utime(path, (0, kept.stat().st_mtime + 60))
    assert str(path) in load_library(VAELORA).faults[0]
