import csv
import io
from contextlib import redirect_stderr

import pytest

from tests.disks import full_disk, resumed
from tests.gm import GM, usual_line
from vaelora_tracker.cli import main
from vaelora_tracker.engine.records import replace
from vaelora_tracker.errors import Unavailable
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import catalog


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "ford.toml"
    gm = GM("add Ana pc; add Rat dr=1; start; end; add Bat dr=1; start; damage Ana 1", path=path)
    gm.session.save.close()
    return path


@pytest.mark.parametrize(
    ("flags", "fights"), [((), [2]), (("--fight", "1"), [1]), (("--fight", "all"), [1, 2])]
)
def test_a_fight_is_chosen_by_its_number(save, capsys, flags, fights):
    assert main(["export", str(save), *flags]) == 0
    titles = [line for line in capsys.readouterr().out.splitlines() if line.startswith("# ")]
    assert titles == [f"# ford · Fight {number}" for number in fights]


def test_a_fight_that_never_was_writes_nothing(save, capsys):
    assert main(["export", str(save), "--fight", "3"]) == 1
    assert capsys.readouterr() == ("", "This save has no fight 3: it has 1 to 2.\n")


def test_a_file_is_replaced_only_when_asked(save, tmp_path, capsys):
    notes = tmp_path / "notes.md"
    notes.write_bytes(b"mine")
    assert main(["export", str(save), "--output", str(notes)]) == 1
    assert ("`--overwrite`" in capsys.readouterr().err, notes.read_bytes()) == (True, b"mine")
    assert main(["export", str(save), "--output", str(notes), "--overwrite"]) == 0
    assert notes.read_bytes().startswith(b"# ford")


def test_a_failed_export_leaves_the_old_file_and_nothing_else(save, tmp_path):
    notes = tmp_path / "notes" / "ford.md"
    notes.parent.mkdir()
    notes.write_bytes(b"mine")
    gm = resumed(save)
    with full_disk(20):
        gm.refused(f"export {notes} overwrite", Unavailable)
        with redirect_stderr(io.StringIO()):
            assert main(["export", str(save), "--output", str(notes), "--overwrite"]) == 1
    assert [file.read_bytes() for file in notes.parent.iterdir()] == [b"mine"]


def test_an_export_behind_the_screen_is_of_the_fight_as_it_was_and_can_be_stopped(save, tmp_path):
    gm, jobs, heard, page = resumed(save), [], [], tmp_path / "page.md"
    gm.session.start_job = jobs.append
    gm(f"export story {page}; journal Afterwards")
    assert (jobs[0](heard.append, lambda: len(heard) > 2), page.exists()) == ([], False)
    assert jobs[0](heard.append, lambda: False) == [f"Exported to {page}"]
    story = page.read_text(encoding="utf-8")
    assert "Fight 2" in story and "Afterwards" not in story


def test_without_the_journal_the_summary_is_still_written(save, capsys):
    (journal,) = save.parent.glob("*.journal")
    journal.unlink()
    assert main(["export", str(save)]) == 0
    out = capsys.readouterr().out
    assert "| Ana | Party | 0 | 1 |" in out
    assert "The journal does not hold this fight." in out


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_in_every_system_the_log_accounts_for_all_the_harm(ruleset, capsys):
    session = Session(catalog.demo(ruleset))
    session.save.header = replace(session.save.header, seed=1)
    while session.fight.round < 3:
        line = usual_line(session) if session.fight.running else "start"
        assert session.submit(line).error is None
    assert session.submit("end").error is None
    session.save.close()
    assert main(["export", str(session.save.path), "--format", "csv"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    taken = {row["name"]: int(row["taken"]) for row in rows if row["kind"] == "summary"}
    assert sum(taken.values()) > 0
    for name, amount in taken.items():
        assert sum(int(row["harm"]) for row in rows if row["target"] == name) == amount
