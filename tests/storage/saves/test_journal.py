import json

import pytest

from tests.disks import PARTY, journal_of, lines, notices, played, resumed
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


def test_a_step_that_reached_only_the_journal_waits_for_redo(path, journal):
    before = path.read_bytes()
    resumed(path)("d bo 4").session.save.close()
    path.write_bytes(before)
    gm = resumed(path)
    assert (gm["Bo"]["injuries"], lines(gm)) == (3, ALL)
    assert "1 later step that this save lacks; `redo` brings it back" in notices(gm)
    assert gm("redo")["Bo"]["injuries"] == 7


def test_such_a_step_never_shares_its_number_with_a_new_one(path, journal):
    before = path.read_bytes()
    resumed(path)("d bo 4").session.save.close()
    path.write_bytes(before)
    resumed(path)("d ana 1").session.save.close()
    assert [json.loads(line)["id"] for line in journal.read_bytes().splitlines()] == [*range(1, 8)]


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
