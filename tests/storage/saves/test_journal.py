import json
import shutil

import pytest

from tests.disks import PARTY, backups_of, journal_of, lines, notices, played, resumed
from tests.gm import GM
from vaelora_tracker.errors import Illegal
from vaelora_tracker.storage.saves.journal_file import JournalFile
from vaelora_tracker.storage.saves.save import Save

HITS = ["d ana 1", "d ana 2", "d bo 3"]
ALL = [*PARTY.split("; "), *HITS]


@pytest.fixture
def journal(path):
    played(path, ";".join(ALL))
    return journal_of(path)


def rewrite(journal, change):
    journal.write_bytes(b"".join(change(journal.read_bytes().splitlines(keepends=True))))


def test_undo_and_redo_go_the_whole_way_across_resumes(path, journal):
    gm = resumed(path)
    last = gm.session.fight
    for _ in ALL:
        gm("undo").reopen()
    assert gm.names == []
    gm.refused("undo", Illegal)
    for _ in ALL:
        gm("redo").reopen()
    assert (gm.session.fight, lines(gm), notices(gm)) == (last, ALL, "")
    gm.refused("redo", Illegal)


def test_a_new_step_ends_what_redo_could_reach(path, journal):
    gm = resumed(path)("undo; undo; d bo 1").reopen()
    gm.refused("redo", Illegal)
    assert lines(gm("undo; undo; redo; redo")) == [*ALL[:3], "d bo 1"]


def test_a_long_campaign_is_read_only_as_far_as_needed(path, monkeypatch):
    gm = GM(PARTY, path=path)
    notes = [f"note ana {n} {'x' * 3000}" for n in range(100)]
    gm(";".join(notes)).session.save.close()
    sizes, read = [], JournalFile._read
    monkeypatch.setattr(JournalFile, "_read", lambda j, a, b: sizes.append(b - a) or read(j, a, b))
    gm = resumed(path)("undo; undo; redo")
    assert sum(sizes) < journal_of(path).stat().st_size / 10
    assert lines(gm)[2:] == notes[:-1]


def test_a_torn_last_line_costs_only_itself(path, journal):
    with journal.open("ab") as file:
        file.write(b'{"id":6,"parent":5,"line":"d bo')
    gm = resumed(path)
    assert "end of the journal ford.toml.journal is damaged" in notices(gm)
    gm("d bo 1").reopen()
    assert (lines(gm), notices(gm)) == ([*ALL, "d bo 1"], "")
    assert gm("undo; undo")["Bo"]["injuries"] == 0


@pytest.mark.parametrize("damage", [lambda s: s[:60] + b"\n", lambda s: b"\xff\0\n", lambda s: b""])
def test_a_damaged_line_is_left_out_of_the_log_and_stops_undo(path, journal, damage):
    rewrite(journal, lambda old: [*old[:3], damage(old[3]), *old[4:]])
    gm = resumed(path)
    assert lines(gm) == lines(gm) == [*ALL[:3], ALL[4]]
    assert notices(gm).count("Part of the journal ford.toml.journal is damaged") == 1
    assert "journal is damaged" in gm("undo").refused("undo", Illegal)
    assert gm["Ana"]["injuries"] == 3


def test_a_journal_that_lost_its_end_keeps_its_start(path, journal):
    rewrite(journal, lambda old: old[:3])
    gm = resumed(path)
    assert "Part of the journal" in notices(gm)
    assert lines(gm("d bo 1")) == [*ALL[:3], "d bo 1"]
    assert gm("undo")["Bo"]["injuries"] == 3


@pytest.mark.parametrize("state", ["missing", "rubbish", "a folder"])
def test_the_snapshot_alone_opens_the_fight_and_the_gm_is_told_once(path, journal, state):
    journal.unlink()
    if state == "rubbish":
        journal.write_bytes(b"[" * 100_000 + b"\n" + b'{"id":' * 100_000)
    elif state == "a folder":
        journal.mkdir()
    gm = resumed(path)
    assert "log and undo start afresh" in notices(gm)
    assert gm["Bo"]["injuries"] == 3
    gm("d bo 1").reopen()
    assert (lines(gm), notices(gm)) == (["d bo 1"], "")


def test_a_journal_that_an_editor_reformatted_still_works(path, journal):
    def tidy(line):
        return json.dumps(json.loads(line), sort_keys=True).encode() + b"\r\n"

    rewrite(journal, lambda old: [b"\xef\xbb\xbf", *map(tidy, old)])
    gm = resumed(path)
    assert (lines(gm), notices(gm)) == (ALL, "")


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("later", ["d bo 4", "d bo 4; d ana 1; note bo x", "undo; undo; d bo 1"])
def test_an_older_snapshot_beside_its_newer_journal_opens_at_the_newer_state(
    path, journal, later, read_only
):
    before = path.read_bytes()
    played_on = resumed(path)(later)
    history = lines(played_on)
    played_on.session.save.close()
    path.write_bytes(before)
    gm = resumed(path, read_only=read_only)
    assert (gm.session.fight, lines(gm)) == (played_on.session.fight, history)
    assert "later step" in notices(gm)
    gm.session.save.close()
    assert (path.read_bytes() == before) == read_only


def test_an_undone_step_stays_undone(path, journal):
    gm = resumed(path)("undo").reopen()
    assert (lines(gm), notices(gm)) == (ALL[:-1], "")


def test_later_steps_that_do_not_fit_an_edit_leave_it_standing(path, journal):
    before = path.read_bytes()
    resumed(path)("d ana 1; d bo 4").session.save.close()
    path.write_bytes(before.replace(b"injuries = 3", b"injuries = 5"))
    gm = resumed(path)
    assert (lines(gm), "another version" in notices(gm)) == (ALL, True)


@pytest.mark.parametrize("theirs", ["d ana 5", "d ana 5; note bo x", "d ana 5; note bo x; d bo 2"])
def test_another_laptops_journal_is_set_aside(path, journal, theirs):
    laptop = shutil.copytree(path.parent, path.parent.with_name("laptop")) / path.name
    resumed(laptop)(theirs).session.save.close()
    ours = resumed(path)("d bo 1; note bo x").session
    ours.save.close()
    shutil.copy(journal_of(laptop), journal)
    view = resumed(path, read_only=True)
    assert (lines(view), "another copy" in notices(view), journal.exists()) == ([], True, True)
    gm = resumed(path)
    assert (gm.session.fight, lines(gm), "set aside" in notices(gm)) == (ours.fight, [], True)
    gm.refused("undo", Illegal)
    gm.refused("redo", Illegal)
    (kept,) = backups_of(path, "journal")
    assert kept.read_bytes() == journal_of(laptop).read_bytes()
    assert (lines(gm("d bo 1").reopen()), notices(gm)) == (["d bo 1"], "")


def test_a_journal_of_the_same_size_that_is_swapped_in_during_play_is_set_aside(path, journal):
    laptop = shutil.copytree(path.parent, path.parent.with_name("laptop")) / path.name
    resumed(laptop)("note bo x").session.save.close()
    gm = resumed(path)("note bo y")
    assert journal.stat().st_size == journal_of(laptop).stat().st_size
    shutil.copy(journal_of(laptop), journal)
    assert lines(gm("d bo 1").reopen()) == [*ALL, "note bo y", "d bo 1"]


def test_such_a_step_never_shares_its_number_with_a_new_one(path, journal):
    before = path.read_bytes()
    resumed(path)("d bo 4").session.save.close()
    path.write_bytes(before)
    resumed(path)("d ana 1").session.save.close()
    assert [json.loads(line)["id"] for line in journal.read_bytes().splitlines()] == [*range(1, 8)]


def test_a_dotted_key_from_a_migration_changes_one_member_of_a_table(path):
    played(path, "add Ana pc skill.melee=1; set ana skill.boating=2")
    whole = b'[{"skills":{"melee":1}},{"skills":{"melee":1,"boating":2}}]'
    text = journal_of(path).read_bytes()
    assert whole in text
    journal_of(path).write_bytes(text.replace(whole, b'[{},{"skills.boating":2}]'))
    gm = resumed(path)
    assert gm("undo").session.fight[1].skills == {"melee": 1}
    assert gm("redo").session.fight[1].skills == {"melee": 1, "boating": 2}


def test_escapes_in_the_journal_never_reach_the_screen(path, journal):
    rewrite(journal, lambda old: [line.replace(b"Bo", b"\\u001b[2J") for line in old])
    rewrite(journal, lambda old: [line.replace(b"d bo", b"\\u009b") for line in old])
    step = next(Save.open(path, read_only=True).history())
    assert step.line == "� 3"
    assert str(step.events[0]).startswith("�[2J")


def test_a_journal_deleted_during_play_is_put_back_whole(path, journal):
    gm = resumed(path)
    journal.unlink()
    assert lines(gm("d bo 1").reopen()) == [*ALL, "d bo 1"]


def test_a_new_save_does_not_inherit_a_deleted_ones_history(path, journal):
    path.unlink()
    gm = GM("add Cy pc", path=path).reopen()
    assert (lines(gm), notices(gm)) == (["add Cy pc"], "")
    gm.refused("redo", Illegal)


def test_saves_that_differ_only_in_suffix_share_nothing(tmp_path):
    names = ("a.toml", "a.json", "a")
    gms = [GM(f"add P{n} pc", path=tmp_path / name) for n, name in enumerate(names)]
    assert [lines(gm.reopen()) for gm in gms] == [["add P0 pc"], ["add P1 pc"], ["add P2 pc"]]
