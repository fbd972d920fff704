import pytest

from tests.disks import PARTY, backups_of, edit, played, resumed
from tests.gm import GM
from vaelora_tracker.storage.saves import backups, catalog
from vaelora_tracker.storage.saves.refusals import InUse, TooNew, Unreadable
from vaelora_tracker.storage.saves.save import Save


def offered(path):
    with pytest.raises(Unreadable) as trouble:
        Save.open(path)
    return trouble.value.backups


@pytest.mark.parametrize("ruin", [b"", b"\0" * 500, b"format = 1\n[[comb", b"\x89PNG\r\n"])
def test_the_newest_backup_of_a_closed_save_is_its_last_state(path, ruin):
    fight = played(path, f"{PARTY}; start; n; n").session.fight
    path.write_bytes(ruin)
    newest = offered(path)[0]
    assert newest.summary == "vaelora, 2 combatants, round 1, Bo is up"
    catalog.restore(path, newest)
    gm = resumed(path)
    assert (gm.session.fight, gm("undo").active) == (fight, "Ana")
    assert [kept.read_bytes() for kept in backups_of(path, "replaced")] == [ruin]


def test_the_journal_carries_an_older_backup_up_to_date(path):
    fight = played(path, f"{PARTY}; start; n").session.fight
    path.write_bytes(b"")
    catalog.restore(path, offered(path)[-1])
    assert resumed(path).session.fight == fight


def test_backups_roll_during_play(path):
    gm = GM(PARTY, path=path)
    for number in range(200):
        gm(f"note ana {number}")
    kept = backups_of(path, "auto")
    assert len(kept) == backups.KEPT
    assert b'note = "197"' in kept[-1].read_bytes()


def test_a_backup_that_was_cut_short_is_not_offered(path):
    played(path)
    newest = backups_of(path, "auto")[-1]
    newest.write_bytes(newest.read_bytes().rpartition(b"[[combatant]]")[0])
    path.write_bytes(b"")
    assert [backup.summary for backup in offered(path)] == [
        "vaelora, 0 combatants, no fight running"
    ]


def test_those_of_a_deleted_save_are_kept_but_not_offered_for_its_namesake(path):
    played(path)
    path.unlink()
    played(path, "add Cy pc")
    path.write_bytes(b"")
    assert not any(b"Ana" in backup.path.read_bytes() for backup in offered(path))
    assert b"Ana" in backups_of(path, "earlier")[-1].read_bytes()


def test_nothing_is_restored_over_an_open_save_or_a_newer_format(path):
    gm = GM(PARTY, path=path)
    backup = backups.readable(path)[0]
    with pytest.raises(InUse):
        catalog.restore(path, backup)
    gm.session.save.close()
    edit(path, "format = 3", "format = 4")
    with pytest.raises(TooNew):
        catalog.restore(path, backup)
