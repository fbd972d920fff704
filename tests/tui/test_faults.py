"""Posters, jobs, full disks and bugs of ours."""

import asyncio
import errno
import os
import shutil
import threading
from unittest.mock import patch

import pytest

from tests.tui.driver import playing
from vaelora_tracker.engine.records import replace
from vaelora_tracker.language.verb import Verb, Verbs
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings.config import Settings

CODE = [" " * 37, *[f"  {'█▀▄' * 11}  "] * 17, " " * 37]


def teach(gm, run):
    gm.session.verbs = Verbs([*gm.session.verbs, Verb("probe", run, "", app=True)])


@pytest.mark.parametrize("theme", ["dark", "light", "terminal", "mono"])
async def test_a_code_is_whole_and_dark_on_light_with_its_link_until_the_next_key(theme):
    def post(session):
        session.reply.poster += CODE
        session.reply.shown.append("the link")

    async with playing(settings=Settings(theme=theme)) as gm:
        teach(gm, post)
        await gm.type("probe\n")
        assert (gm.text.count(" ▄▄" * 11), "the link" in gm.text) == (17, True)
        style = gm.style_of("▄")
        assert (style.color.name, style.bgcolor.name) == ("#ffffff", "#000000")
        assert gm.style_of("▄ ").bgcolor.name == "#ffffff"
        await gm.type("7\n")
        assert (" ▄▄" in gm.text, len(gm.played)) == (False, 1)


async def test_play_goes_on_during_a_job_and_its_result_stays_in_the_log():
    finish = threading.Event()

    def job(report, is_cancelled):
        report("half way")
        finish.wait(60)
        return ["all done"]

    async with playing() as gm:
        teach(gm, lambda session: session.start_job(job))
        await gm.type("probe\nd t 1\n")
        await gm.until(lambda: "half way" in gm.text)
        assert gm.played == ["d t 1"]
        finish.set()
        await gm.until(lambda: "all done" in gm.text)
        await gm.press("escape")
        assert "Roster" in gm.text
        assert "all done" in gm.text


@pytest.mark.parametrize("how", ["escape", "ctrl+c", "typed"])
async def test_a_job_can_be_cancelled(how):
    def job(report, is_cancelled):
        while not is_cancelled():
            threading.Event().wait(0.01)
        return []

    async with playing() as gm:
        teach(gm, lambda session: session.start_job(job))
        await gm.type("probe\n")
        await (gm.type("cancel\n") if how == "typed" else gm.press(how))
        await gm.until(lambda: "Cancelled." in gm.text)


def fill_disk(patch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    patch.setattr(os, "replace", fail)
    patch.setattr("vaelora_tracker.storage.disk.files.sync", fail)
    patch.setattr("vaelora_tracker.storage.saves.journal_file.sync", fail)


async def test_a_failed_write_is_shown_and_tried_again(monkeypatch):
    async with playing() as gm:
        with monkeypatch.context() as patch:
            fill_disk(patch)
            await gm.type("d t 2\n")
            assert "NOT SAVED" in gm.rows[0]
            assert gm.session.save.problem in gm.prose
        await gm.until(lambda: "NOT SAVED" not in gm.text)
        assert Save.open(gm.session.save.path, read_only=True).fight == gm.session.fight


@pytest.mark.parametrize("typed", [True, False])
async def test_quitting_unsaved_warns_first_and_again_after_more_play(monkeypatch, typed):
    async with playing() as gm:
        fill_disk(monkeypatch)

        async def leave():
            await (gm.type("quit\n") if typed else gm.press("ctrl+q"))

        for _ in range(2):
            await gm.type("d t 1\n")
            await leave()
            assert "save as FILE" in gm.prose
            assert not gm.is_done
        await leave()
        assert gm.is_done


def take_log(home):
    log = home / "errors.log"
    text = log.read_text(encoding="utf-8")
    log.unlink()
    return text


async def test_a_bug_in_drawing_is_logged_once_and_spares_the_other_panels(home, monkeypatch):
    async with playing() as gm:
        row = gm.session.ruleset.row

        def broken(self, fight, who):
            return replace(row(fight, who), track=1 / 0) if who.note else row(fight, who)

        monkeypatch.setattr(type(gm.session.ruleset), "row", broken)
        await gm.type("note t cursed\n")
        assert "hit a bug" in gm.prose
        assert "cursed" in gm.row("▎")
        await gm.type("d o 1\nundo\nundo\n")
        assert "hit a bug" not in gm.prose
    assert take_log(home).count("drawing Roster") == 1


async def test_a_bug_in_a_handler_is_logged_and_play_goes_on(home, monkeypatch):
    async with playing() as gm:
        monkeypatch.setattr(gm.session, "complete", lambda line: 1 / 0)
        await gm.type("\t")
        assert "hit a bug" in gm.prose
        await gm.type("d t 1\n")
        assert gm.played == ["d t 1"]
    assert "ZeroDivisionError" in take_log(home)


async def test_a_faulty_content_file_is_named_on_opening(home):
    (home / "content" / "vaelora").mkdir(parents=True)
    (home / "content" / "vaelora" / "mine.toml").write_text("[[creature", encoding="utf-8")
    async with playing() as gm:
        assert "mine.toml" in gm.prose.replace(" ", "")


async def test_prep_at_the_prompt_says_so_in_the_header_and_leads_back_to_the_fight():
    async with playing("d t 1") as gm:
        path = gm.session.save.path
        await gm.type("prep Crypt\n+2 ashling\n")
        assert ("preparing" in gm.rows[0], catalog.last()) == (True, path)
        assert "takes 1 Injury" not in gm.text
        await gm.type("prep\n")
        assert ("preparing" in gm.rows[0], "takes 1 Injury" in gm.text) == (False, True)


async def test_export_and_import_work_at_the_prompt_on_dragged_paths(tmp_path):
    folder = tmp_path / "D&D games"
    folder.mkdir()
    (folder / "party (1).csv").write_text("name,side,hp\nAna,pc,12\n", encoding="utf-8")
    async with playing(ruleset="plain", demo=False) as gm:
        await gm.type("import ")
        await gm.paste(f"'{folder / 'party (1).csv'}' ")
        await gm.paste("\nadd ana\nstart = 12\njournal The ford is held\n")
        await gm.until(lambda: len(gm.played) == 3)
        assert [who["hp"] for who in gm.state["combatants"]] == [12]
        await gm.type(f'export story "{folder / "ford.md"}"\n')
        await gm.until(lambda: "Exported" in gm.text)
        assert "Roster" in gm.text
        assert "The ford is held" in (folder / "ford.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("is_idle_long", [True, False])
async def test_a_save_that_is_deleted_while_idle_is_written_again(is_idle_long):
    async with playing("d t 2") as gm:
        path, fight = gm.session.save.path, gm.session.fight
        path.unlink()
        await (gm.until(path.exists) if is_idle_long else gm.press("ctrl+q"))
        assert Save.open(path, read_only=True).fight == fight


@pytest.mark.skipif(os.name != "posix", reason="Windows does not delete an open file's folder")
async def test_a_folder_that_is_deleted_while_idle_is_noticed_and_quitting_loses_nothing():
    async with playing("d t 2") as gm:
        path, fight = gm.session.save.path, gm.session.fight
        shutil.rmtree(path.parent)
        await gm.until(lambda: "NOT SAVED" in gm.rows[0])
        await gm.press("ctrl+q", "ctrl+q")
        assert gm.is_done
    assert Save.open(path, read_only=True).fight == fight


async def test_input_does_not_wait_for_a_screen_that_has_stopped_with_messages_left():
    async with playing() as gm:
        screen = gm.app.screen
        screen.call_later = lambda *values: False
        with patch.object(type(screen), "message_queue_size", 1):
            await asyncio.wait_for(gm.app._settle(), 10)
        del screen.call_later
        await gm.type("start\n")
        assert gm.played[-1] == "start"
