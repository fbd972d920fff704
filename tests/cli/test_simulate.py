import io
import json
import os
import time

import pytest

from tests.gm import GM
from vaelora_tracker.cli import main
from vaelora_tracker.storage.saves import catalog


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "ford.toml"
    gm = GM("add Ana pc init=3 health=5 attack=4; add 2 Rat dr=2", path=path)
    yield path
    gm.session.save.close()


def test_a_save_that_is_open_is_rated_and_left_as_it_was(save, capsys):
    files = sorted(save.parent.glob("ford.*"))
    before = save.read_bytes()
    assert main(["simulate", str(save), "--fights", "12", "--json"]) == 0
    out, err = capsys.readouterr()
    data = json.loads(out)
    assert (data["fights"], data["characters"][0]["name"], err) == (12, "Ana", "")
    assert data["win_rate"] + data["loss_rate"] + data["draw_rate"] == pytest.approx(1)
    assert sum(data["rounds"].values()) == 12
    assert (save.read_bytes(), sorted(save.parent.glob("ford.*"))) == (before, files)

    main(["simulate", str(save), "--fights", "12", "--json", "--seed", str(data["seed"])])
    assert capsys.readouterr().out == out


def test_a_save_without_foes_is_refused(tmp_path, capsys):
    GM("add Ana pc", path=tmp_path / "alone.toml").session.save.close()
    assert main(["simulate", str(tmp_path / "alone.toml")]) == 1
    assert "There is no foe" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("moment", ["Simulating, ", "Simulating, 20 of"])
def test_ctrl_c_ends_it_quietly_and_leaves_no_process(save, moment):
    from tests.terminal import VAELORA, Terminal

    with Terminal((*VAELORA, "simulate", str(save), "--fights", "1000000")) as terminal:
        terminal.expect(lambda text: moment.encode() in terminal.output)
        terminal.send("\x03")
        assert terminal.wait() == 130
        assert terminal.text.strip() == ""
        # One that was only just starting is left for the system to collect.
        with pytest.raises(ProcessLookupError):
            for _ in range(600):
                os.killpg(terminal.process.pid, 0)
                time.sleep(0.05)


def test_a_prepared_encounter_is_rated_beside_the_party(capsys, monkeypatch):
    demo = catalog.demo("vaelora")
    catalog.remember(demo.path)
    demo.close()
    prepare(monkeypatch, "Cellar", "add Rat dr=1 deals=0")
    assert main(["simulate", "Cellar", "--fights", "5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["win_rate"] == 1


def test_the_report_names_players_whose_sheets_it_lacks(tmp_path, capsys):
    path = tmp_path / "unaided.toml"
    GM(
        "add Ana pc init=3 health=5; add Bo pc attack=4; add Rat dr=2", path=path
    ).session.save.close()
    assert main(["simulate", str(path), "--fights", "5"]) == 0
    assert "No sheet, so only default scores: Ana." in capsys.readouterr().out


def prepare(monkeypatch, name, script):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(script.encode()), "utf-8"))
    assert main(["prep", name]) == 0


def test_an_encounter_faces_the_party_that_is_named_and_says_so(save, capsys, monkeypatch):
    prepare(monkeypatch, "Cellar", "add Rat dr=1 deals=0")
    assert main(["tune", "Cellar", "hard"]) == 1
    assert "--party" in capsys.readouterr().err
    assert main(["simulate", "Cellar", "--party", str(save), "--fights", "2"]) == 0
    assert "The party is copied, unhurt, from" in capsys.readouterr().err


def test_tune_prints_an_empty_list_and_says_why_when_nothing_gets_there(tmp_path, capsys):
    path, sure = tmp_path / "doom.toml", "ac=0 hit=+50 damage=1"
    script = f"add Ana pc hp=1 {sure}; add Orc hp=90 {sure}"
    GM(script, ruleset="plain", path=path).session.save.close()
    assert main(["tune", str(path), "easy", "--seed", "1", "--json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out), err[:30]) == ([], "No small change makes it EASY.")
