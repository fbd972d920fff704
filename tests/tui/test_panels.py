import pytest
from rich.cells import cell_len

from tests.tui.driver import playing, prepared
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.verbs import screen_verbs


async def test_the_header_gives_title_system_round_phase_and_safety():
    async with playing("start; next") as gm:
        assert " ".join(gm.rows[0].split()) == (
            "Ford ambush · Vaelora · Round 1 Start › TURNS › Simple enemies › End saved"
        )


async def test_the_order_marks_who_is_done_up_and_delaying():
    async with playing("start; next; delay; next; major") as gm:
        assert [" ".join(row.partition("│")[0].split()) for row in gm.rows[2:6]] == [
            "… i Ilse 4 M m",
            "✓ c Captain 3 M m",
            "▶ t Tamsin 3 · m",
            "o Oren 2 M m",
        ]
        assert "Bonejackal ×2" in gm.text


async def test_the_order_lists_the_attacks_that_next_will_make():
    async with playing("start; next; next; next; next; next; target b1 oren") as gm:
        assert "▶ b1 → Oren" in gm.text


async def test_the_roster_shows_track_state_and_statuses():
    async with playing("d o 4; s o prone 2") as gm:
        assert "■■■■□□ 4/6 Inj Wounded, prone 2" in " ".join(gm.row("│ o  Oren").split())


async def test_beaten_foes_and_the_absent_share_one_row():
    async with playing("d b1 9") as gm:
        assert "Defeated" in gm.row("b1 Bonejackal 1")
        await gm.type("out c fled\n")
        assert "1 down: b1 · 1 out: c" in gm.text
        assert "b1 Bonejackal 1" not in gm.text


async def test_a_long_roster_follows_the_name_being_typed_and_scrolls():
    async with playing("add 40 ashling") as gm:
        await gm.type("d a40")
        assert "a40 Ashl" in gm.text
        await gm.wheel("a40 Ashl", -30)
        assert "Tamsin" in gm.rows[2]


async def test_the_log_shows_faces_successes_marked_dice_and_the_working():
    async with playing("set t weapon=axe; t: attack b1 = 6,5,1,1,1,1,1 / 2") as gm:
        assert "[6]‹Brutal› [5] 1 1" in gm.text
        assert "Might 3 + Melee 2 + Axe 2 = 7 dice" in gm.prose
        assert gm.style_of("[6]‹").underline
        assert gm.style_of("[5]").bold


async def test_the_log_reads_only_the_tail_of_history_until_it_is_scrolled(monkeypatch):
    save = prepared(";".join(f"roll d6 # throw{n:03}" for n in range(100)))
    history, read = save.history, set()
    monkeypatch.setattr(save, "history", lambda: (read.add(s.id) or s for s in history()))
    async with playing(save=save) as gm:
        assert "throw099" in gm.text
        assert len(read) < 50
        await gm.press(*["pageup"] * 30)
        assert "throw000" in gm.text
        await gm.type("scroll down\n")
        assert "throw000" not in gm.text
        await gm.type("d t 1\n")
        assert "Tamsin takes 1 Injury" in gm.text


async def test_undo_takes_lines_out_of_the_log_and_redo_puts_them_back_once():
    async with playing("d t 1") as gm:
        await gm.press("ctrl+z")
        assert "takes 1 Injury" not in gm.text
        await gm.press("ctrl+y")
        assert gm.text.count("takes 1 Injury") == 1


async def test_a_wide_terminal_shows_the_sheet_of_the_active_the_named_or_the_clicked():
    async with playing("start; next", size=(120, 36)) as gm:
        assert "Ilse (i, pc)" in gm.rows[1]
        await gm.type("a b2")
        assert "Bonejackal 2 (b2, foe)" in gm.text
        await gm.press("escape")
        await gm.click("Oren")
        assert "Oren (o, pc)" in gm.text


async def test_a_second_click_shows_the_sheet_where_there_is_no_panel_for_it():
    async with playing() as gm:
        await gm.click("Oren")
        await gm.click("Oren")
        assert "Oren (o, pc)" in gm.text


async def test_a_name_that_is_cut_short_keeps_its_number():
    async with playing("add 2 cultist; s foes stunned", size=(56, 30)) as gm:
        assert "… 2 " in gm.row("v2 Veil")


async def test_a_click_on_a_name_types_its_tag_where_one_is_wanted():
    async with playing() as gm:
        await gm.type("d ")
        await gm.click("Bonejackal 2")
        assert gm.prompt == "d b2"


async def test_resuming_says_who_is_up_readied_delaying_and_dying():
    save = prepared('start; next; delay; ready shoot whoever runs; next; s o "bleeding out"')
    save.close()
    async with playing(save=Save.open(save.path)) as gm:
        assert ("Round 1: Tamsin is up. Captain has readied: shoot whoever runs") in gm.prose
        assert "Delaying: Ilse. Dying: Oren." in gm.prose


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
async def test_the_hints_alone_lead_from_the_empty_screen_to_a_fight(ruleset):
    async with playing(ruleset=ruleset, demo=False) as gm:
        for _ in range(3):
            first = next(
                line.plain[span.start : span.end]
                for line in gm.screen.guidance.draw(80, 3)
                for span in line.spans
                if span.style == "$typed"
            )
            await gm.type(f"{first}\n")
            while gm.session.question:
                await gm.type("\n")
        assert gm.state["round"] == 1


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
async def test_help_says_what_each_verb_does_and_the_next_key_is_not_lost(ruleset):
    async with playing(ruleset=ruleset) as gm:
        await gm.press("f1")
        assert "? WORD" in gm.text
        read = ""
        while gm.prose not in read:
            read += gm.prose
            await gm.press("pagedown")
        words = read.replace("`", "")
        for verb in gm.session.verbs:
            assert " ".join(f"{verb.name} {verb.help}".replace("`", "").split()[:4]) in words
        await gm.type("st")
        assert (gm.prompt, "Roster" in gm.text) == ("st", True)


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
async def test_no_verb_of_the_screen_hides_one_of_the_game(ruleset):
    async with playing(ruleset=ruleset) as gm:
        plain = Session(gm.session.save).verbs
        own = [
            verb
            for verb in screen_verbs(gm.controls)
            if verb.name not in ("help", "saves", "power")
        ]
        assert not [word for verb in own for word in (verb.name, *verb.aliases) if plain.get(word)]


@pytest.mark.parametrize("size", [(1, 1), (7, 3), (24, 6), (45, 11), (60, 14), (200, 60)])
async def test_every_view_fits_any_terminal_and_the_prompt_stays(size):
    name = "龍e\N{COMBINING ACUTE ACCENT} " * 30
    async with playing(f'add "{name}" foe; start; next', size=size) as gm:
        for typed in ("", "\t", "a c", "a c\n", "?\n", "edit\n", "browse\n", "saves\n"):
            await gm.type(typed)
            assert [cell_len(row) for row in gm.rows] == [size[0]] * size[1], typed
            await gm.press("escape", "escape")
        assert gm.screen.prompt.region.y >= size[1] - 2


async def test_a_resize_redraws_and_keeps_the_line():
    async with playing() as gm:
        await gm.type("d t")
        await gm.pilot.resize_terminal(20, 4)
        await gm.until(lambda: "d t" in gm.rows[-1])
        assert [len(row) for row in gm.rows] == [20] * 4
        assert gm.rows[-1].startswith(" > d t")


async def test_the_cursor_stays_in_view_when_the_terminal_narrows():
    async with playing(size=(120, 36)) as gm:
        await gm.type(f"note t {'x' * 90} END")
        await gm.pilot.resize_terminal(80, 24)
        await gm.until(lambda: len(gm.rows) == 24 and "END" in gm.rows[-2])
        assert "note t" not in gm.rows[-2]


async def test_a_posters_long_line_keeps_its_indent():
    async with playing() as gm:
        gm.controls.run(gm.controls.runner.post, [f"     set {'x' * 67} dr=2"])
        await gm.until(lambda: "type on" in gm.text and "dr=2" in gm.text)
        assert gm.find("dr=2")[0] == gm.find("set x")[0]


async def test_a_key_repaints_no_panel_but_the_preview(monkeypatch):
    async with playing() as gm:
        await gm.type("2d6+")
        repainted = set()
        monkeypatch.setattr(Panel, "refresh", lambda self, *_, **__: repainted.add(self))
        await gm.type("3")
        assert repainted == {gm.screen.guidance}


async def test_log_text_is_selected_with_the_mouse_and_copied_without_touching_the_line():
    async with playing("d t 1; d o 2") as gm:
        await gm.type("half")
        await gm.drag("takes 1", "takes 2")
        assert gm.style_of("takes 2").reverse
        await gm.press("ctrl+c")
        assert gm.app.clipboard.startswith("takes 1 Injury")
        assert gm.app.clipboard.endswith("Oren takes 2")
        assert gm.prompt == "half"


async def test_only_a_panel_that_overflows_has_a_scrollbar_and_it_follows_the_log():
    async with playing() as gm:
        log = gm.screen.board.dice_log
        assert not log.show_vertical_scrollbar
        await gm.type("7\n" * 12)
        bar = log.vertical_scrollbar
        assert log.show_vertical_scrollbar
        assert bar.position + bar.window_size == bar.window_virtual_size >= 12
        assert not gm.screen.board.order.show_vertical_scrollbar


async def test_a_note_that_ends_in_a_space_of_no_width_is_drawn_like_any_other():
    async with playing(size=(120, 36)) as gm:
        for length in range(18, 30):
            await gm.type(f"note t {'x' * length} \N{ZERO WIDTH SPACE}\n")
        assert "x" * 29 in gm.row("Note") + gm.row("▎")


async def test_only_the_last_commands_rows_are_marked_also_after_an_undo():
    async with playing() as gm:
        await gm.type("damage tamsin 1\nundo\n")
        assert gm.row("Undid").startswith("▎")
        await gm.type("damage oren 1\n")
        assert [row for row in gm.rows if row.startswith("▎")] == [gm.row("Oren takes")]
