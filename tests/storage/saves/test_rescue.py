import json
import os
import shutil

import pytest

from tests.disks import PARTY, backups_of, edit, full_disk, lines, notices, played, resumed
from vaelora_tracker.cli import main
from vaelora_tracker.errors import Illegal
from vaelora_tracker.storage.saves import catalog, managing, rescue, snapshot

PLAY = [*PARTY.split("; "), "d bo 1", "d bo 2"]


@pytest.fixture
def gm(path):
    """A GM who plays on after a synced folder has swapped the save."""
    played(path)
    gm = resumed(path)
    edit(path, "health = 9", "health = 7")
    return gm("d bo 1; d bo 2")


def files_of_rescue(home):
    return list(home.glob("rescue/**/*.toml"))


def test_each_unsaved_step_is_in_the_rescue_copy_at_once(gm, path):
    copy = gm.session.save.rescue_copy
    assert lines(resumed(copy, read_only=True)) == PLAY
    assert lines(gm("undo")) == lines(resumed(copy, read_only=True)) == PLAY[:-1]
    assert rescue.unsaved_flag(path).exists()


def test_the_copy_is_offered_until_it_is_taken_up_with_its_history(gm, path, home):
    gm.session.save.close()
    assert "rescue copy" in notices(gm)
    assert "`save rescue`" in notices(gm.reopen()) and "`save rescue`" in notices(gm.reopen())
    assert not rescue.unsaved_flag(path).exists()
    assert gm("save rescue").reply.rewound
    assert (gm.reopen()["Bo"]["injuries"], lines(gm), notices(gm)) == (3, PLAY, "")
    (theirs,) = backups_of(path, "replaced")
    assert (snapshot.read(theirs)[1][1].health, files_of_rescue(home)) == (7, [])
    gm.refused("save rescue", Illegal)


def test_a_discarded_copy_waits_in_the_bin(gm, home):
    gm.reopen()("save discard; saves restore ford (rescued)")
    assert ("rescue" in notices(gm.reopen()), files_of_rescue(home)) == (False, [])
    assert lines(resumed(catalog.find("ford (rescued)"))) == PLAY


def test_a_second_mishap_keeps_the_first_copy(gm, path):
    gm.reopen()
    edit(path, "health = 7", "health = 6")
    gm("d ana 4").reopen()("save rescue")
    assert (gm["Ana"]["injuries"], "`save rescue`" in notices(gm)) == (4, True)
    assert lines(gm("save rescue")) == PLAY


@pytest.mark.parametrize("way_out", ["save overwrite", "save reload", "save as other"])
def test_the_copy_goes_once_the_play_is_safe(gm, path, home, way_out):
    gm(way_out)
    assert (files_of_rescue(home), rescue.unsaved_flag(path).exists()) == ([], False)


def test_the_command_line_offers_it_too(gm, path, tmp_path, capsys):
    gm.session.save.close()
    assert main(["show", str(path)]) == 0
    assert "rescue copy" in capsys.readouterr().err
    script = tmp_path / "script.txt"
    script.write_text("save rescue", encoding="utf-8")
    assert main(["run", str(script), "--save", str(path), "--json"]) == 0
    said = capsys.readouterr()
    assert "`save rescue`" in said.err
    assert json.loads(said.out)["state"]["combatants"][1]["injuries"] == 3


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps an open file")
def test_a_copy_whose_save_has_gone_becomes_a_save(gm, path):
    assert managing.adopt_rescue_copies() == []
    gm.session.save.close()
    shutil.rmtree(path.parent)
    assert "ford (rescued)" in managing.adopt_rescue_copies()[0]
    assert lines(resumed(catalog.last())) == PLAY


def test_a_full_disk_takes_no_copy_but_raises_the_flag(path):
    played(path)
    gm = resumed(path)
    with full_disk():
        assert gm("d bo 1").session.save.rescue_copy is None
    assert rescue.unsaved_flag(path).exists()
    gm.session.save.flush()
    assert not rescue.unsaved_flag(path).exists()
