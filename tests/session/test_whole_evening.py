"""What used to need the command line, done at the prompt."""

import pytest

from tests.disks import lines, resumed
from tests.gm import GM
from vaelora_tracker.cli import main
from vaelora_tracker.errors import Illegal, Malformed, Unavailable, Unknown
from vaelora_tracker.storage.saves import backups, catalog, managing
from vaelora_tracker.storage.saves.refusals import InUse


@pytest.fixture
def gm():
    gm = GM("add Ana pc init=3; damage ana 1", path=catalog.path_for("Ford"))
    catalog.remember(gm.session.save.path)
    yield gm
    gm.session.save.close()


def names():
    return sorted(save.name for save in catalog.listing())


def test_the_fight_waits_while_an_encounter_is_prepared(gm):
    before = gm.session.save.path.read_bytes()
    assert "from Ford: Ana" in gm("prep Night Ambush").log
    assert gm["Ana"]["injuries"] == 0
    assert "2 Bonejackal" in gm("add 2 bonejackal; add marrow; undo; prep").log
    assert (gm.names, gm.session.save.path.read_bytes()) == (["Ana"], before)
    assert gm("load night").names == ["Ana", "Bonejackal 1", "Bonejackal 2"]
    gm.refused("prep", Illegal)


def test_leaving_from_a_preparation_frees_the_fight_behind_it(gm):
    path = gm.session.save.path
    gm("prep Ambush").session.save.close()
    assert resumed(path).names == ["Ana"]


def test_a_preparation_that_cannot_be_stored_is_not_left_behind(gm, home):
    (home / "content").write_text("In the way", encoding="utf-8")
    assert gm("prep Ambush; add bonejackal").session.save.problem
    gm.refused("prep", Unavailable)
    (home / "content").unlink()
    assert gm("prep; load ambush").names == ["Ana", "Bonejackal 1"]


def test_in_a_demo_prep_takes_the_party_that_is_named(gm):
    demo = GM.demo(path=catalog.path_for("Demo"))
    assert demo("prep Ambush").names == ["Ana"]
    assert "Tamsin" in demo("prep Ambush party=demo").names


def test_import_stores_a_file_in_the_encoding_given(gm, tmp_path):
    file = tmp_path / "my foes.csv"
    file.write_bytes("name,dr\nZoë,2\n".encode("cp850"))
    gm(f"import {file} --encoding cp850 --dry-run").refused("add zoe", Unknown)
    assert gm(f'import "{file}" --encoding cp850; add zoe').names[-1] == "Zoë 1"
    assert gm(f"load {file} encoding=cp850").names[-1] == "Zoë 2"
    gm.refused(f"import {tmp_path}/none.csv", Unavailable)


@pytest.mark.parametrize("asks", [True, False])
def test_a_loaded_group_is_numbered_from_1_if_none_is_left(asks):
    gm = GM("add 2 bonejackal; keep foes; remove foes", asks=asks, path=catalog.path_for("Ford"))
    assert gm("load foes").names[0] == "Bonejackal 1"
    assert gm("remove b1; load foes").names[-1] == "Bonejackal 4"


@pytest.mark.parametrize("name", ["Road to: Orn", "FORD"])
def test_the_open_save_is_renamed_with_its_history_and_backups(gm, home, name):
    gm(f'saves rename as "{name}"')
    path = gm.session.save.path
    assert (names(), gm.session.fight.title, catalog.last()) == ([name], name, path)
    assert all(path.name in file.name for file in (home / "saves").iterdir())
    assert len(backups.readable(path)) > 1
    assert gm.reopen()("undo")["Ana"]["injuries"] == 0


def test_a_copy_goes_its_own_way(gm):
    gm("saves copy ford as Second Try; damage ana 2")
    copy = resumed(catalog.find("second try"))
    assert (copy.session.fight.title, lines(copy)[-1]) == ("Second Try", "damage ana 1")


def test_no_save_is_written_over(gm):
    gm("saves copy as Other")
    for line in ("saves rename as other", "saves copy ford other", "saves delete ford"):
        gm.refused(line, Illegal)
    gm.refused("saves rename Ford", Malformed)
    assert (names(), gm.reopen().session.fight.title) == (["Ford", "Other"], "Ford")


def test_a_deleted_save_comes_back_whole_beside_a_new_one_of_its_name(gm):
    gm("saves copy as Old; saves delete old")
    assert names() == ["Ford"] and "Old" in gm("saves restore").log
    catalog.new("Old", "vala").close()
    assert "Old 2" in gm("saves restore old").log
    assert resumed(catalog.find("Old 2"))("undo")["Ana"]["injuries"] == 0
    gm.refused("saves restore old", Unknown)


def test_neither_a_save_in_use_nor_a_stray_file_is_deleted(gm, tmp_path):
    with pytest.raises(InUse):
        managing.delete(gm.session.save.path)
    (tmp_path / "notes.txt").write_text("Mine", encoding="utf-8")
    gm.refused(f"saves delete {tmp_path}/notes.txt", Malformed)
    assert managing.in_bin() == []


def test_the_command_line_does_the_same(capsys):
    catalog.new("A", "vaelora").close()
    for command in ("rename a B", "copy b C", "delete b", "restore"):
        assert main(command.split()) == 0
    assert names() == ["C"] and "B: vaelora" in capsys.readouterr().out
    assert (main(["restore", "b"]), names()) == (0, ["B", "C"])
