import io
import os

import pytest

from tests.gm import GM
from vaelora_tracker.autoplay.simulate.cues import cues_in
from vaelora_tracker.cli import main
from vaelora_tracker.storage.saves import catalog


@pytest.fixture
def prep(monkeypatch, capsys):
    def prep(script, name="Ambush", status=0, flags=()):
        lines = script.replace("; ", "\n").encode("utf-8")
        monkeypatch.setattr(
            "sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(lines)), encoding="utf-8")
        )
        assert main(["prep", name, *flags]) == status
        return "".join(capsys.readouterr())

    return prep


@pytest.fixture
def table(home):
    """A fight in progress, open in another terminal."""
    gm = GM(
        "add Tamsin pc init=3 health=6; add bon; start; damage tam 2", path=catalog.path_for("Now")
    )
    catalog.remember(gm.session.save.path)
    yield gm
    gm.session.save.close()


def test_foes_notes_and_reminders_are_stored_and_the_fight_is_not_disturbed(prep, table, home):
    before = {
        path: path.read_bytes()
        for path in (home / "saves").rglob("*")
        if path.is_file() and "lock" not in path.name
    }
    out = prep("look tam; +2 marrow; add Hag might=4 out; note hag Damp; remind 2 Fog")
    assert "0 of 6" in out
    assert {path: path.read_bytes() for path in before} == before
    assert [save.name for save in catalog.listing()] == ["Now"]
    assert catalog.last() == table.session.save.path
    table("load ambush")
    assert table.names == ["Tamsin", "Bonejackal 1", "Marrow Bat 1", "Marrow Bat 2", "Hag"]
    assert (table["Tamsin"]["injuries"], table["Hag"]["out"]) == (2, True)
    assert "Damp" in table("look hag").log
    assert [reminder.text for reminder in table.session.fight.reminders] == ["Fog"]


def test_reopening_goes_on_from_there_and_sets_the_old_one_aside_once(prep, home, tmp_path):
    prep("+2 bon; add Scout ally; set b2 successes=1")
    assert not (home / "replaced").exists()
    assert "Ambush holds" in prep("remove b1; add marrow", name="ambush")
    assert len(list((home / "replaced").rglob("*.toml"))) == 1
    gm = GM("load ambush", path=tmp_path / "a.toml")
    assert gm.names == ["Bonejackal 1", "Scout", "Marrow Bat 1"]
    assert gm["Bonejackal 1"]["successes"] == 1


def test_the_round_until_which_foes_are_out_is_stored(prep, table):
    prep("+3 marrow; out m2,m3 until round 3")
    prep("add feral")
    (cue,) = cues_in(table("load ambush").session.fight)
    assert ([who.name for who in cue.who], cue.round) == (["Marrow Bat 2", "Marrow Bat 3"], 3)


def test_a_trial_fight_does_not_kill_the_stored_foes(prep, table):
    out = prep("+2 marrow; start; damage m1 9; add feral; end")
    assert "This is a trial" in out
    assert "Ambush holds 2 Marrow Bat, Feral Cragwolf." in out
    assert table("load ambush")["Marrow Bat 1"]["successes"] == 0


def test_what_is_undone_is_not_stored(prep):
    assert "holds Bonejackal." in prep("add bon; add marrow; undo")


def test_without_a_last_save_the_kept_party_is_copied(prep, tmp_path):
    GM("add Oren pc; keep party", path=tmp_path / "a.toml")
    assert "Oren (o, pc)" in prep("look oren")
    assert "holds player characters" in prep("add bon", name="party", status=1)


def test_the_game_is_the_last_saves(prep, home):
    gm = GM("add Ana pc", ruleset="vala", path=catalog.path_for("Now"))
    catalog.remember(gm.session.save.path)
    prep("add Wolf hp=9 ac=12")
    assert (home / "content" / "vala" / "kept" / "Ambush.toml").exists()


def test_a_refused_line_stops_it_and_keeps_what_came_before(prep):
    out = prep("add bon; add zzz; add marrow", status=1)
    assert "line 2" in out and "holds Bonejackal." in out


def test_looking_stores_nothing(prep, home):
    assert "nothing was stored" in prep("help")
    assert not home.exists()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_on_screen_each_line_is_stored_at_once(table):
    from tests.terminal import VAELORA, Terminal

    with Terminal((*VAELORA, "prep", "Ambush")) as terminal:
        terminal.expect("Tamsin")
        terminal.send("+2 marrow\r")
        # The row on the roster: the preview has the bare name before Enter is handled.
        terminal.expect("m2 Marrow Bat 2")
        assert "not stored" not in terminal.text
    assert table("load ambush").names[-1] == "Marrow Bat 2"
    assert catalog.last() == table.session.save.path


def open_demo():
    save = catalog.demo("vaelora")
    save.close()
    catalog.remember(save.path)
    return save.fight.title


def test_it_says_whose_party_it_took(prep, table):
    assert "from Now: Tamsin" in prep("add bon")


def test_a_demos_party_is_taken_only_when_asked_for(prep):
    title = open_demo()
    assert "is a demo" in prep("look tamsin", status=1)
    assert "Tamsin (t, pc)" in prep("look tamsin", flags=["--party", title])


def test_after_trying_the_demo_the_party_is_still_your_own(prep):
    GM("add Ysolde pc", path=catalog.path_for("Campaign")).session.save.close()
    open_demo()
    assert "from Campaign: Ysolde" in prep("look ysolde")
