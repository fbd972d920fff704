"""`mend` and what is on disk: reopening, kills, hand edits, files, and 1.0's steps."""

import shutil
from pathlib import Path

import pytest

from tests.disks import edit, journal_of, lines, played, resumed
from tests.gm import GM
from vaelora_tracker.errors import Illegal
from vaelora_tracker.session.export.chronicle import chronicles

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"
BRAWL = """
add Ana pc init=9 health=6 attack=5; add Ogre init=1 health=20 soak=2
start; next; attack ogre soak = 2 / 1; attack ogre soak = 4; damage ana 1
"""


@pytest.fixture
def path(tmp_path):
    played(tmp_path / "ford.toml", BRAWL)
    return tmp_path / "ford.toml"


def sample(name, folder):
    shutil.copy(journal_of(SAMPLES / f"{name}.toml"), folder)
    return Path(shutil.copy(SAMPLES / f"{name}.toml", folder))


def test_a_reopened_save_is_mended_and_stays_so(path):
    gm = resumed(path)
    injuries = gm["Ogre"]["injuries"]
    history = lines(gm("mend 3 = 5"))
    assert (gm.reopen()["Ogre"]["injuries"], lines(gm)) == (injuries + 3, history)
    assert gm("mend 3 = 4").reopen()("undo; undo")["Ogre"]["injuries"] == injuries


def test_a_kill_before_the_snapshot_loses_none_of_the_mend(path):
    old = path.read_bytes()
    gm = resumed(path)("mend 3 = 5")
    mended, history = gm.session.fight, lines(gm)
    gm.session.save.close()
    path.write_bytes(old)
    gm = resumed(path)
    assert (gm.session.fight, lines(gm)) == (mended, history)


def test_the_export_tells_the_fight_as_mended(path):
    (fight,) = chronicles(resumed(path)("mend 3 = 5; mend 1 none").session.save)
    rolls = [entry.event.roll for entry in fight.log if entry.event.roll]
    assert [roll.successes for roll in rolls if roll.kind == "attack"] == [5, 4]
    assert "Ana takes" not in " ".join(str(entry.event) for entry in fight.log)


def test_a_hand_edit_outlives_a_mend(path):
    edit(path, "health = 20", "health = 30")
    assert resumed(path)("mend 3 = 5")["Ogre"]["health"] == 30


def test_a_hand_edit_of_what_a_step_changed_bars_the_way(path):
    edit(path, "injuries = 1\n", "injuries = 3\n")
    assert "edited" in resumed(path).refused("mend 3 = 5", Illegal)


def test_a_step_that_a_hand_edit_would_change_is_kept_or_warned_of(path):
    edit(path, "soak = 2", "soak = 9")
    gm = resumed(path)
    before = gm.session.fight
    assert gm("mend 2 = -").session.fight == before
    assert any("may go differently" in warning for warning in gm("mend 3 = 5").warnings)


def test_a_damaged_step_bars_the_way(path):
    edit(journal_of(path), '"line":"attack ogre soak = 4', '"line":attack')
    assert "journal" in resumed(path).refused("mend 2 none", Illegal)


@pytest.mark.parametrize("fate", ["kept", "changed", "deleted"])
def test_a_load_brings_whom_it_brought_whatever_became_of_the_file(tmp_path, fate):
    file = tmp_path / "rats.csv"
    file.write_text("name,dr\nRat,3\n", encoding="utf-8")
    gm = GM(f"add Ana pc health=6; damage ana 1; load {file}; damage rat 1")
    if fate == "changed":
        file.write_text("name,dr\nBat,5\n", encoding="utf-8")
    elif fate == "deleted":
        file.unlink()
    rat = gm.state["combatants"][1]
    assert (gm("mend 3 none").state["combatants"][1], gm.warnings) == (rat, [])


def but_for_melees(state):
    """Release 1 kept no engagements, and an attack that is played again makes one."""
    return state | {"combatants": [who | {"engaged": []} for who in state["combatants"]]}


@pytest.mark.parametrize("name", ["vaelora", "vala", "garou", "five-actions"])
def test_each_step_of_release_1_is_played_again_faithfully_or_refused(tmp_path, name):
    gm = resumed(sample(name, tmp_path))
    state, steps, mended = gm.state, len(lines(gm)), 0
    for number in range(1, steps + 1):
        reply = gm.session.submit(f"mend {number} = -")
        assert but_for_melees(gm.state) == state
        if reply.error:
            assert "1.0" in reply.error, reply.error
        else:
            mended += 1
            gm("undo")
    assert mended > steps / 2


def test_a_step_of_release_1_that_goes_otherwise_today_is_refused(tmp_path):
    path = sample("vala", tmp_path)
    edit(journal_of(path), "start = [13] / [13]", "start = [13] / [2]")
    gm = resumed(path)
    number = len(lines(gm)) - 2
    assert "1.0" in gm.refused(f"mend {number} = 12", Illegal)


def test_later_steps_of_release_1_are_played_again(tmp_path):
    gm = resumed(sample("vala", tmp_path))
    state, steps = gm.state, len(lines(gm))
    assert but_for_melees(gm(f"mend {steps - 1} remind 4 the bridge holds").state) == state
    assert (len(lines(gm)), gm.warnings) == (steps, [])
