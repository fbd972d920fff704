import pytest
from rich.cells import cell_len

from tests.tui.seat import prepared, seated
from vaelora_tracker import systems
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.session import Session
from vaelora_tracker.tui.verbs import screen_verbs


async def test_the_header_gives_title_system_round_phase_and_safety():
    async with seated("start; next") as gm:
        assert " ".join(gm.rows[0].split()) == (
            "Ford ambush · Vaelora · Round 1 Start › TURNS › Simple enemies › End saved"
        )


async def test_the_order_marks_who_is_done_up_and_delaying():
    async with seated("start; next; delay; next; major") as gm:
        assert [" ".join(row[2:25].split()) for row in gm.rows[2:6]] == [
            "… i Ilse 4 M m",
            "✓ c Captain 3 M m",
            "▶ t Tamsin 3 · m",
            "o Oren 2 M m",
        ]
        assert "Bonejackal ×2" in gm.text


async def test_the_order_lists_the_attacks_that_next_will_make():
    async with seated("start; next; next; next; next; next; target b1 oren") as gm:
        assert "▶ b1 → Oren" in gm.text


async def test_the_roster_shows_track_state_and_statuses():
    async with seated("d o 4; s o prone 2") as gm:
        assert "■■■■□□ 4/6 Wounded, prone 2" in " ".join(gm.row("│ o  Oren").split())


async def test_the_defeated_and_the_absent_fold_only_when_room_is_short():
    async with seated("d b1 9; out c fled") as gm:
        assert "Defeated" in gm.row("b1 Bonejackal 1")
        await gm.type("add 6 ashling\n")
        assert "1 down: b1 · 1 out: c" in gm.text
        assert "b1 Bonejackal 1" not in gm.text


async def test_a_long_roster_follows_the_name_being_typed_and_scrolls():
    async with seated("add 40 ashling") as gm:
        await gm.type("d a40")
        assert "a40 Ashling" in gm.text
        await gm.wheel("a40 Ashling", -30)
        assert "Tamsin" in gm.rows[2]


async def test_the_log_shows_faces_successes_marked_dice_and_the_working():
    async with seated("set t weapon=axe; t: attack b1 = 6,5,1,1,1,1,1 / 2") as gm:
        assert "[6]‹Brutal› [5] 1 1" in gm.text
        assert "Might 3 + Melee 2 + Axe 2 = 7 dice" in gm.prose
        assert gm.style_of("[6]‹").underline
        assert gm.style_of("[5]").bold


async def test_the_log_reads_only_the_tail_of_history_until_it_is_scrolled(monkeypatch):
    save = prepared(";".join(f"roll d6 # throw{n:03}" for n in range(100)))
    history, read = save.history, set()
    monkeypatch.setattr(save, "history", lambda: (read.add(s.id) or s for s in history()))
    async with seated(save=save) as gm:
        assert "throw099" in gm.text
        assert len(read) < 30
        await gm.press(*["pageup"] * 30)
        assert "throw000" in gm.text
        await gm.type("scroll down\n")
        assert "throw000" not in gm.text
        await gm.type("d t 1\n")
        assert "Tamsin takes 1 Injury" in gm.text


async def test_undo_takes_lines_out_of_the_log_and_redo_puts_them_back_once():
    async with seated("d t 1") as gm:
        await gm.press("ctrl+z")
        assert "takes 1 Injury" not in gm.text
        await gm.press("ctrl+y")
        assert gm.text.count("takes 1 Injury") == 1


async def test_a_wide_terminal_shows_the_sheet_of_the_active_the_named_or_the_clicked():
    async with seated("start; next", size=(120, 36)) as gm:
        assert "Ilse (i, pc)" in gm.rows[1]
        await gm.type("a b2")
        assert "Bonejackal 2 (b2, foe)" in gm.text
        await gm.press("escape")
        await gm.click("Oren")
        assert "Oren (o, pc)" in gm.text


async def test_a_second_click_shows_the_sheet_where_there_is_no_panel_for_it():
    async with seated() as gm:
        await gm.click("Oren")
        await gm.click("Oren")
        assert "Oren (o, pc)" in gm.text


async def test_a_name_that_is_cut_short_keeps_its_number():
    async with seated("add 2 cultist") as gm:
        assert "…2 " in gm.row("v2 Veil")


async def test_a_click_on_a_name_types_its_tag_where_one_is_wanted():
    async with seated() as gm:
        await gm.type("d ")
        await gm.click("Bonejackal 2")
        assert gm.prompt == "d b2"


async def test_resuming_says_who_is_up_readied_delaying_and_dying():
    save = prepared('start; next; delay; ready shoot whoever runs; next; s o "bleeding out"')
    save.close()
    async with seated(save=Save.open(save.path)) as gm:
        assert ("Round 1: Tamsin is up. Captain has readied: shoot whoever runs") in gm.prose
        assert "Delaying: Ilse. Dying: Oren." in gm.prose


@pytest.mark.parametrize("ruleset", systems.NAMES)
async def test_the_hints_alone_lead_from_the_empty_screen_to_a_fight(ruleset):
    async with seated(ruleset=ruleset, demo=False) as gm:
        for _ in range(3):
            hint = [piece for line in gm.app.canvas.lines[-4:-2] for piece in line]
            first = next(piece.text for piece in hint if piece.role == "typed")
            await gm.type(f"{first}\n")
            while gm.session.question:
                await gm.type("\n")
        assert gm.state["round"] == 1


@pytest.mark.parametrize("ruleset", systems.NAMES)
async def test_help_fits_one_page_and_the_next_key_is_not_lost(ruleset):
    async with seated(ruleset=ruleset) as gm:
        await gm.press("f1")
        assert all(verb.name in gm.text for verb in gm.session.verbs)
        assert "? WORD" in gm.text
        await gm.type("st")
        assert (gm.prompt, "Roster" in gm.text) == ("st", True)


@pytest.mark.parametrize("ruleset", systems.NAMES)
async def test_no_verb_of_the_screen_hides_one_of_the_game(ruleset):
    async with seated(ruleset=ruleset) as gm:
        plain = Session(gm.session.save).verbs
        own = [verb for verb in screen_verbs(gm.shell.desk) if verb.name != "help"]
        assert not [word for verb in own for word in (verb.name, *verb.aliases) if plain.get(word)]


@pytest.mark.parametrize("ruleset", systems.NAMES)
async def test_every_view_fills_any_terminal_exactly(ruleset):
    sizes = [(w, h) for w in (1, 7, 24, 45, 60, 80, 110, 200) for h in (1, 3, 6, 11, 14, 24, 60)]
    name = "龍e\N{COMBINING ACUTE ACCENT} " * 30
    script = f'add "{name}" foe; start; next'
    async with seated(script, ruleset=ruleset) as gm:
        attack = f"a {next(c['tag'] for c in gm.state['combatants'] if c['side'] == 'foe')}"
        for typed in ("", "\t", attack, f"{attack}\n", "?\n", "edit\n", "browse\n", "saves\n"):
            await gm.type(typed)
            for width, height in sizes:
                lines = gm.shell.view.draw(width, height)
                cells = [sum(cell_len(piece.text) for piece in line) for line in lines]
                assert cells == [width] * height, (typed, width, height)
            await gm.press("escape", "escape")


async def test_a_resize_redraws_and_keeps_the_line():
    async with seated() as gm:
        await gm.type("d t")
        await gm.pilot.resize_terminal(20, 4)
        assert [len(row) for row in gm.rows] == [20] * 4
        assert gm.rows[-1].startswith(" > d t")


async def test_a_key_repaints_only_the_rows_that_changed(monkeypatch):
    async with seated() as gm:
        await gm.type("2d6+")
        regions = []
        monkeypatch.setattr(gm.app.canvas, "refresh", lambda *dirty: regions.extend(dirty))
        await gm.type("3")
        assert regions
        assert {region.y for region in regions} <= {20, 21, 22}
