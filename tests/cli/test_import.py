import json

import pytest

from tests.gm import GM
from vaelora_tracker.cli import main

SHEET = "name,side,count,might,dr\nOren,pc,1,3,\nRat,foe,2,,2\n"


@pytest.fixture
def imported(tmp_path, capsys):
    def imported(text, *flags, name="marsh.csv", status=0):
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert main(["import", str(tmp_path / name), *flags]) == status
        return capsys.readouterr()

    return imported


def test_what_is_imported_can_be_added_and_loaded(imported, tmp_path):
    assert "`load marsh`" in imported(SHEET).out
    gm = GM("load marsh; add rat", path=tmp_path / "a.toml")
    assert gm.names == ["Oren", "Rat 1", "Rat 2", "Rat 3"]


def test_the_json_is_the_combatants_as_run_gives_them(imported):
    played = GM("add Oren pc might=3; add 2 Rat dr=2").state["combatants"]
    out, err = imported(SHEET, "--json")
    assert json.loads(out) == [who | {"unread": []} for who in played]
    assert "Read 2 creatures" in err


def test_a_dry_run_stores_nothing(imported, home):
    assert (
        "Would replace the game's own Bonejackal"
        in imported("name,dr\nBonejackal,9", "--dry-run").out
    )
    assert not home.exists()


def test_importing_again_says_what_changed_and_keeps_the_rest(imported, tmp_path):
    imported(SHEET)
    assert "nothing new" in imported(SHEET).out
    out = imported("name,dr\nRat,5\n", name="rats.csv").out
    assert "Replaced the earlier Rat" in out
    gm = GM("add rat; add oren", path=tmp_path / "a.toml")
    assert (gm["Rat 1"]["dr"], gm["Oren"]["side"], gm.session.library.faults) == (5, "pc", ())


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("name,dr\nRat,2", "vaelora"),
        ("name,hp,ac\nRat,2,12", "5e"),
        ("name,hp,stamina,fight\nRat,2,3,1", "five-actions"),
        ("name,physical,rage\nRat,4,2", "garou"),
        ('{"name": "Rat", "hit_points": 2, "armor_class": 12}', "5e"),
        ("```statblock\nname: Rat\nhp: 2\n```", "5e"),
        ('[[creature]]\nname = "Rat"\nrage = 2', "garou"),
        ("name,side,init\nAna,pc,3", "vaelora"),
        ("name,side,init,hp\nAna,pc,3,6", "vaelora"),
        ("name,melee,stealth\nAna,2,3", "vaelora"),
        ("name,health,level,type\nAna,6,3,human", "vaelora"),
    ],
)
def test_the_game_is_worked_out_and_said(imported, home, text, game):
    assert f"The game is {game}" in imported(text, name="file").out
    assert [path.name for path in (home / "content").iterdir()] == [game]


def test_keys_that_fit_several_games_ask_for_the_flag(imported, home):
    err = imported("name,damage\nRat,2", status=1).err
    assert "`--ruleset 5e`" in err and not home.exists()


def test_a_sheet_with_a_fault_is_not_handed_to_a_game_that_would_swallow_it(imported):
    out = imported("name,might,weapon\nAna,3,Zzz").out
    assert "for Vaelora" in out and "`Zzz`" in out


def test_a_file_past_the_limit_is_refused_unread(tmp_path, capsys):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(20_000_001)
    assert main(["import", str(tmp_path / "big.csv"), "--json"]) == 1
    out, err = capsys.readouterr()
    assert out == "" and "20 MB" in err


def test_a_files_text_cannot_steer_the_terminal(imported):
    assert "\x1b" not in imported("name,dr,\x1b]0;x\nR\x1b[2Jat,2,1").out


def test_the_report_names_the_encoding_and_the_flag_overrides_it(tmp_path, capsys):
    path = tmp_path / "wolves.csv"
    path.write_bytes("name,hp\nГоблин,7\nВолк,11\nСтарый тролль,84\n".encode("cp1251"))
    assert main(["import", str(path), "--dry-run"]) == 0
    out = capsys.readouterr().out
    assert "cp1251" in out and "Старый тролль" in out
    assert main(["import", str(path), "--dry-run", "--encoding", "latin-1"]) == 0
    out = capsys.readouterr().out
    assert "latin-1" in out and "Ãîáëèí" in out
    assert main(["import", str(path), "--encoding", "klingon"]) == 1
