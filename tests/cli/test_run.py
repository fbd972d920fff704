import io
import json
import os
import subprocess
import sys

import pytest

from tests.disks import edit, full_disk, lines, played, resumed
from vaelora_tracker.cli import main

SCRIPT = "# the ford\nadd Zoë pc init=3\n\nstart\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ford.toml"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(script, *flags):
        data = script.encode() if isinstance(script, str) else script
        stream = io.BytesIO(data) if isinstance(data, bytes) else data
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream, encoding="utf-8"))
        status = main(["run", "--json", *map(str, flags)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_script_reads_the_same_however_it_was_saved(run, tmp_path, encoding, ending):
    data = SCRIPT.replace("\n", ending).encode(encoding)
    (tmp_path / "script").write_bytes(data)
    for status, replies, _ in (run(data), run("", tmp_path / "script")):
        assert (status, [reply["line"] for reply in replies]) == (0, [2, 4])
        assert replies[-1]["state"]["order"] == ["Zoë"]


def test_a_refused_line_stops_the_script_unless_told_to_keep_going(run):
    status, replies, err = run("strat\nadd Ana pc")
    assert (status, len(replies)) == (1, 1)
    assert err.startswith("input, line 1: No command is called `strat`")
    status, replies, _ = run("strat\nadd Ana pc", "--keep-going")
    assert (status, replies[1]["error"]) == (1, None)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (b"add Zo\xeb pc", "not UTF-8"),
        (b"add " + b"a" * 50_000, "limit of 10,000 characters"),
        (b" " * 10_001 + b"add Bo pc", "limit of 10,000 characters"),
        (b"add \x1b[2J pc", "U+001B"),
    ],
    ids=range(4),
)
def test_an_unreadable_line_costs_only_itself(run, line, fault):
    status, replies, err = run(line + b"\n# caf\xe9\nadd Ana pc", "--keep-going")
    assert (status, [reply["line"] for reply in replies]) == (1, [1, 3])
    assert fault in replies[0]["error"]
    assert replies[1]["state"]["order"] == ["Ana"]
    assert err.strip().isprintable()


@pytest.mark.parametrize("flags", [[], ["--keep-going"]])
def test_a_line_without_end_is_given_up(run, flags):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"a" * len(buffer)
            return len(buffer)

    status, _, err = run(io.BufferedReader(Endless()), *flags)
    assert (status, "limit of 10,000" in err) == (1, True)


def test_a_missing_script_leaves_no_save_behind(run, path):
    status, _, err = run("", "nowhere.txt", "--save", path)
    assert status == 1 and err.startswith("nowhere.txt: ")
    assert not path.exists()


def test_nothing_is_stored_without_save(run, home):
    assert run(SCRIPT)[0] == 0
    assert not home.exists()


def test_a_seed_throws_the_same_dice_in_one_sitting_or_two(run, path):
    whole = run("9\n9", "--seed", 5)[1]
    parts = [run("9", "--seed", 5, "--save", path)[1][0] for _ in "ab"]
    assert [reply["rolls"] for reply in parts] == [reply["rolls"] for reply in whole]
    assert whole[0]["rolls"] != whole[1]["rolls"]


def test_a_line_that_is_not_on_disk_is_not_acknowledged(run, path):
    played(path)
    before = path.read_bytes()
    with full_disk():
        status, replies, err = run("d ana 1\nd ana 1", "--save", path)
    assert (status, len(replies), path.read_bytes()) == (1, 1, before)
    assert replies[0]["error"] == f"NOT SAVED in {path}: file too large."
    assert "line 1: NOT SAVED" in err


def test_a_save_in_use_or_of_another_system_is_refused(run, path):
    played(path)
    assert "is a vaelora save, not garou" in run("", "--save", path, "--ruleset", "garou")[2]
    holder = resumed(path)
    status, _, err = run("d ana 1", "--save", path)
    assert (status, "another copy" in err, "--read-only" in err) == (1, True, True)
    assert holder.reopen()["Ana"]["injuries"] == 0


def test_a_file_that_is_no_save_is_left_alone(run, tmp_path):
    notes = tmp_path / "notes.toml"
    notes.write_bytes(b"title = 'mine'")
    status, _, err = run("add Ana pc", "--save", notes)
    assert (status, "Is it a save?" in err) == (1, True)
    assert (list(tmp_path.iterdir()), notes.read_bytes()) == ([notes], b"title = 'mine'")


def test_a_reader_that_goes_away_stops_the_script_quietly(path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "vaelora_tracker", "run", "--save", path]
    with os.fdopen(writing, "wb") as pipe:
        done = subprocess.run(command, input=SCRIPT.encode(), stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")
    assert lines(resumed(path)) == ["add Zoë pc init=3"]


# On a terminal


@pytest.fixture
def talk(monkeypatch, capsys):
    def talk(typed, *flags):
        """Each of `typed` is a line, an exception such as ctrl+c's, or something that happens."""
        waiting = list(typed)

        def keyboard(prompt):
            item = waiting.pop(0) if waiting else EOFError()
            if isinstance(item, BaseException):
                raise item
            if callable(item):
                item()
                return keyboard(prompt)
            print(prompt + item)
            return item

        monkeypatch.setattr("builtins.input", keyboard)
        monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
        status = main(["run", *map(str, flags)])
        return status, "".join(capsys.readouterr())

    return talk


DUEL = ["add Ana pc init=3 attack=5", "add Orc foe init=1 dodge=2 defend=dodge", "start", "n"]


def test_the_dialogue_asks_for_real_dice_and_says_nothing_twice(talk):
    status, said = talk([*DUEL, "a orc", "nonsense", "3", "roster", "quit", "never read"])
    assert status == 0
    assert said.count("Enter rolls for them") == 1
    assert "? nonsense\nRefused: " in said
    assert "Order: Ana, Orc" in said
    assert "not stored" in said
    assert "·" not in said
    assert "never read" not in said


def test_ctrl_c_drops_the_question_and_play_goes_on(talk):
    _, said = talk([*DUEL, "a orc", KeyboardInterrupt(), "n", "undo"])
    assert "Dropped the command.\n> n\nOrc's turn" in said
    assert "Undid `n`\nRound 1: Ana is up." in said


def test_quitting_with_the_fight_unsaved_warns_first(talk, path):
    played(path)
    typed = [lambda: edit(path, "health = 9", "health = 8"), "d ana 1", "d ana 1", "quit", "quit"]
    status, said = talk(typed, "--save", path)
    assert (status, said.count("NOT SAVED: another program")) == (1, 1)
    assert "> quit\nRefused: The fight is NOT SAVED" in said


def test_the_dialogue_offers_a_view_of_a_save_in_use(talk, path):
    played(path)
    holder = resumed(path)
    _, said = talk(["view", "roster", "d ana 1"], "--save", path)
    assert "Order: Ana, Bo" in said
    assert "Refused: This is a read-only view" in said
    holder.session.save.close()


def test_the_dialogue_offers_backups_of_an_unreadable_save(talk, path):
    played(path)
    path.write_bytes(b"")
    assert (talk([""], "--save", path)[0], path.read_bytes()) == (1, b"")
    status, said = talk(["1", "roster"], "--save", path)
    assert (status, "Order: Ana, Bo" in said) == (0, True)
