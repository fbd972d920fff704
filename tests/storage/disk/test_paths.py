import os

import pytest

from tests.gm import GM
from vaelora_tracker.storage.disk.paths import typed_path

posix = pytest.mark.skipif(os.name != "posix", reason="a backslash parts folders there")


@pytest.mark.parametrize(
    ("dragged", "separator", "path"),
    [
        (r"/games/party\ \(1\).csv ", "/", "/games/party (1).csv"),
        (r"/games/D\&D/Bob\'s.csv", "/", "/games/D&D/Bob's.csv"),
        (r"'/games/Bob'\''s party.csv' ", "/", "/games/Bob's party.csv"),
        ("/games/Bob's party.csv", "/", "/games/Bob's party.csv"),
        ("file:///games/My%20Party.csv", "/", "/games/My Party.csv"),
        (r'"C:\My Games\(old)\party.csv"', "\\", r"C:\My Games\(old)\party.csv"),
        (r"C:\Games\(old)\.party.csv", "\\", r"C:\Games\(old)\.party.csv"),
        (r"& 'C:\Bob''s\party.csv'", "\\", r"C:\Bob's\party.csv"),
        ("file:///C:/My%20Games/a.csv", "\\", "C:/My Games/a.csv"),
    ],
)
def test_each_terminal_s_way_of_writing_a_dragged_file_is_read(dragged, separator, path):
    assert typed_path(dragged, separator) == path


@posix
def test_a_file_that_is_called_just_what_was_typed_wins(tmp_path):
    (file := tmp_path / r"a\ b").touch()
    assert typed_path(str(file)) == str(file)


@posix
def test_a_dragged_file_loads_and_a_dragged_folder_takes_the_save(tmp_path):
    (folder := tmp_path / "D&D games").mkdir()
    (folder / "party (1).csv").write_text("name,health\nAna,6\n", encoding="utf-8")
    gm = GM(path=tmp_path / "ford.toml")
    assert gm(rf"load {tmp_path}/D\&D\ games/party\ \(1\).csv").names == ["Ana"]
    assert gm(rf"save as {tmp_path}/D\&D\ games").session.save.path == folder / "ford.toml"
    assert gm(r"save as My\ Games").session.save.path.name == "My Games.toml"
