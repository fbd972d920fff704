import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.disks import (
    PARTY,
    full_disk,
    journal_of,
    lines,
    notices,
    played,
    read_only,
    resumed,
)
from tests.gm import GM
from vaelora_tracker.errors import (
    Illegal,
    Malformed,
    Unavailable,
)
from vaelora_tracker.storage.saves import catalog, snapshot
from vaelora_tracker.storage.saves.save import Save

ADDS = PARTY.split("; ")
deletes_an_open_save = pytest.mark.skipif(os.name == "nt", reason="Windows keeps an open file")


@pytest.fixture
def gm(path):
    played(path)
    return resumed(path)


@pytest.fixture
def public_path():
    """Where another user can reach it, unlike pytest's own folders."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "ford.toml"


@pytest.mark.parametrize("room", [0, 30, 400])
def test_play_and_undo_go_on_with_a_full_disk_and_nothing_is_lost(gm, path, room):
    save, before = gm.session.save, path.read_bytes()
    with full_disk(room and journal_of(path).stat().st_size + room):
        gm(f"note ana {'x' * 2000}; d ana 1; d ana 2; undo; d bo 3; save")
        assert save.problem == "file too large"
        assert "NOT SAVED" in gm.log
    assert path.read_bytes() == before
    save.flush()
    assert save.problem == ""
    gm.reopen()
    assert (lines(gm)[3:], notices(gm)) == (["d ana 1", "d bo 3"], "")
    assert gm("undo; undo; undo; undo").names == ["Ana"]


def test_a_step_is_journalled_once_when_only_the_snapshot_failed(path):
    played(path, "add 20 Rat dr=1")
    journal_of(path).unlink()
    gm = resumed(path)
    with full_disk(1000):
        assert gm("hide r1").session.save.problem
    assert gm("save").log == f"All is saved in {path}."
    assert len(journal_of(path).read_bytes().splitlines()) == 1


def test_a_save_in_a_read_only_folder_opens_and_plays(public_path):
    played(public_path)
    gm = GM()
    with read_only(public_path.parent):
        gm.session.save = Save.open(public_path)
        assert gm("d ana 1").session.save.problem == "the file is read-only"
        with pytest.raises(Unavailable, match="permission denied"):
            Save.create(public_path.with_name("new.toml"), "vaelora")
    assert gm("d ana 2").session.save.problem == ""
    assert lines(gm.reopen()) == [*ADDS, "d ana 1", "d ana 2"]


def test_a_drive_that_comes_back_gets_every_step(gm, path):
    away = path.parent.rename(path.parent.with_name("unplugged"))
    assert gm("d ana 1").session.save.problem == "its folder has gone"
    assert not path.parent.exists()
    away.rename(path.parent)
    assert gm("d ana 2").session.save.problem == ""
    assert lines(gm.reopen()) == [*ADDS, "d ana 1", "d ana 2"]


@deletes_an_open_save
def test_save_makes_a_deleted_folder_again_with_all_its_history(gm, path):
    shutil.rmtree(path.parent)
    assert "All is saved" in gm("d ana 1; save").log
    with pytest.raises(Unavailable):
        Save.open(path)
    assert lines(gm.reopen()) == [*ADDS, "d ana 1"]


@deletes_an_open_save
def test_save_as_gets_the_fight_and_its_history_out(gm, path, tmp_path):
    rescue = tmp_path / "usb stick" / "a=b, c.sav"
    catalog.remember(path)
    shutil.rmtree(path.parent)
    gm(f"d ana 1; d ana 2; undo; save as {rescue}")
    assert (gm.session.save.path, gm.session.save.problem, catalog.last()) == (rescue, "", rescue)
    assert lines(gm.reopen()("redo")) == [*ADDS, "d ana 1", "d ana 2"]


def test_save_as_takes_a_name_or_a_folder_and_frees_the_old_save(gm, path, tmp_path):
    assert gm("save as Part 2: the ford").session.save.path == catalog.find("part 2: the ford")
    assert gm(f'save as "{tmp_path}"').session.save.path == tmp_path / "Part 2%3A the ford.toml"
    gm("d ana 1")
    assert resumed(path)["Ana"]["injuries"] == 0


def test_a_refused_save_as_changes_nothing(gm, path, tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    gm.refused(f"save as {tmp_path}/notes.txt", Illegal)
    gm.refused(f"save as {tmp_path}/notes.txt/in.toml", Unavailable)
    gm.refused(f"save as {tmp_path}/{'x' * 300}.toml", Unavailable)
    gm.refused(f"save as {tmp_path}/x.toml.journal", Malformed)
    gm.refused("save as", Malformed)
    gm.refused("save reload now", Malformed)
    with full_disk(100):
        gm.refused(f"save as {tmp_path}/new.toml", Unavailable)
    assert not list(tmp_path.glob("new.toml*"))
    assert ((tmp_path / "notes.txt").read_bytes(), gm.session.save.path) == (b"mine", path)


def test_a_fight_that_was_never_stored_can_be(path):
    gm = GM(PARTY)
    gm.refused("save", Illegal)
    assert lines(gm(f"save as {path}").reopen()) == ADDS


def test_closing_tries_once_more(gm):
    with full_disk():
        gm("d ana 1")
    assert gm.reopen()["Ana"]["injuries"] == 1


def test_a_bug_in_writing_leaves_the_fight_as_it_was(gm, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(snapshot.Writer, "write", lambda *_: 1 / 0)
        assert "errors.log" in gm.session.submit("d ana 1").error
    assert "ZeroDivisionError" in (home / "errors.log").read_text(encoding="utf-8")
    (home / "errors.log").unlink()
    assert lines(gm("d ana 2").reopen()) == [*ADDS, "d ana 2"]


@deletes_an_open_save
@pytest.mark.parametrize("gone", ["file", "journal", "both"])
def test_what_is_deleted_while_idle_is_back_after_leaving(gm, path, gone):
    for file in {"file": [path], "journal": [journal_of(path)]}.get(gone, [path, journal_of(path)]):
        file.unlink()
    gm.session.save.close()
    assert lines(resumed(path)) == ADDS


@deletes_an_open_save
def test_leaving_makes_the_saves_folder_again(home):
    path = catalog.path_for("Ford")
    gm = GM(PARTY, path=path)
    shutil.rmtree(home)
    gm.session.save.flush()
    assert gm.session.save.problem == "its folder has gone"
    gm.session.save.close()
    assert lines(resumed(path)) == ADDS


@deletes_an_open_save
def test_leaving_rescues_a_fight_whose_drive_has_gone(gm, path):
    shutil.rmtree(path.parent)
    gm.session.save.close()
    rescued = catalog.find(f"{path.stem} (rescued)")
    assert str(rescued) in notices(gm) and not path.parent.exists()
    assert lines(resumed(rescued)) == ADDS
