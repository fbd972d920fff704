import os
import shutil

import pytest

from tests.disks import PARTY, backups_of, edit, journal_of, lines, notices, resumed
from tests.gm import GM
from vaelora_tracker.errors import (
    Illegal,
    Malformed,
    Unavailable,
)
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.saves.refusals import InUse
from vaelora_tracker.storage.saves.save import Save


@pytest.fixture
def gm(path):
    return GM(PARTY, path=path)


def test_a_second_copy_is_told_until_the_first_closes(gm, path):
    with pytest.raises(InUse, match="open in another copy"):
        Save.open(path)
    assert gm.reopen().names == ["Ana", "Bo"]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_is_the_same_save_and_stays_a_link(gm, path, tmp_path):
    link = tmp_path / "link.toml"
    link.symlink_to(path)
    with pytest.raises(InUse):
        Save.open(link)
    gm.session.save.close()
    resumed(link)("undo").session.save.close()
    assert link.is_symlink()
    assert resumed(path).names == ["Ana"]


def test_a_read_only_view_follows_and_changes_nothing(gm, path):
    view = resumed(path, read_only=True)
    for line in ("d ana 1", "undo", "redo", "save", "save overwrite"):
        view.refused(line, Illegal)
    assert "Ana" in view("look ana").log
    assert not view.session.save.refresh()
    gm("d ana 2")
    assert view.session.save.refresh()
    assert (view["Ana"]["injuries"], lines(view)[-1]) == (2, "d ana 2")


def test_a_view_keeps_its_fight_while_the_file_is_broken(gm, path):
    view = resumed(path, read_only=True)
    edit(path, "health = 9", "health =")
    with pytest.raises(Malformed):
        view.session.save.refresh()
    assert view.names == ["Ana", "Bo"]


def test_a_view_can_be_played_on_as_a_copy(gm, path):
    copy = resumed(path, read_only=True)("save as copy; undo")
    assert (copy.reopen().names, gm.reopen().names) == (["Ana"], ["Ana", "Bo"])


def test_an_edit_is_never_overwritten_unseen_even_at_the_same_size_and_date(gm, path):
    status = path.stat()
    edit(path, "health = 9", "health = 7")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    theirs = path.read_bytes(), journal_of(path).read_bytes()
    assert "another program changed the file" in gm("d bo 1").session.save.problem
    assert "`save reload`" in gm("save").log
    gm.session.save.close()
    assert (path.read_bytes(), journal_of(path).read_bytes()) == theirs


def test_an_edit_that_lands_during_the_write_is_seen_too(gm, path, monkeypatch):
    monkeypatch.setattr(files, "sync", lambda _: edit(path, "\n[fight]", "\n# mine\n[fight]"))
    assert gm("d bo 1").session.save.problem
    assert b"# mine" in path.read_bytes()


def test_reload_takes_their_version_and_backs_up_ours(gm, path):
    edit(path, "health = 9", "health = 7")
    gm("d bo 1; save reload")
    assert gm.reply.rewound
    assert (gm["Ana"]["health"], gm["Bo"]["injuries"], gm.session.save.problem) == (7, 0, "")
    (ours,) = backups_of(path, "unsaved")
    assert snapshot.read(ours)[1][2].injuries == 1
    assert lines(gm("d bo 2").reopen())[2:] == ["d bo 2"]


def test_reloading_a_broken_file_keeps_the_fight(gm, path):
    edit(path, "health = 9", "health =")
    gm("d bo 1").refused("save reload", Malformed)


@pytest.mark.parametrize(("word", "last"), [("overwrite", "d bo 1"), ("reload", "d ana 5")])
def test_after_a_sync_from_another_laptop_either_history_goes_on_whole(gm, path, word, last):
    laptop = shutil.copytree(path.parent, path.parent.with_name("laptop")) / path.name
    resumed(laptop)("d ana 5").session.save.close()
    for name in (path.name, journal_of(path).name):
        shutil.copy(laptop.with_name(name), path.with_name(name))
    gm(f"d bo 1; save {word}").reopen()
    assert (lines(gm)[2:], notices(gm)) == ([last], "")
    kept = [backup.read_bytes() for backup in backups_of(path, "outside")]
    assert kept == [laptop.read_bytes()] * (word == "overwrite")
    assert gm("undo; undo").names == ["Ana"]


def test_a_newer_format_is_not_overwritten_even_when_asked(gm, path):
    edit(path, "format = 3", "format = 4")
    assert "format 3" in gm("d bo 1").refused("save overwrite", Unavailable)
    gm.session.save.close()
    assert b"format = 4" in path.read_bytes()
