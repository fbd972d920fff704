from tests.tui.driver import playing


async def test_the_preview_shows_pool_and_odds_before_enter_without_moving_the_panels():
    async with playing("start; next; next; next") as gm:
        panels = gm.rows[:19]
        await gm.type("a b1")
        assert "Might 3 + Melee 2 + Shortspear 2 = 7 dice" in gm.prose
        assert "5% to defeat" in gm.prose
        assert gm.rows[:19] == panels


async def test_a_refused_line_stays_for_mending_and_changes_nothing():
    async with playing() as gm:
        await gm.type("d tamsn\n")
        assert (gm.prompt, gm.played) == ("d tamsn", [])
        await gm.press("backspace")
        await gm.type("in\n")
        assert "AMOUNT is missing" in gm.prose
        await gm.type(" 2\n")
        assert (gm.prompt, gm["Tamsin"]["injuries"]) == ("", 2)


async def test_lines_typed_ahead_of_a_refusal_are_not_glued_to_it():
    async with playing() as gm:
        await gm.type("d t 1\nd zed 1\nd o 1\n", blind=True)
        assert (gm.played, gm.prompt) == (["d t 1", "d o 1"], "")
        assert "Refused d zed 1: Nobody is called zed" in gm.prose
        await gm.press("up", "up")
        assert gm.prompt == "d zed 1"


async def test_a_pasted_block_runs_line_by_line():
    async with playing() as gm:
        await gm.paste("# the ambush\r\nd t 1\r\n\r\nd\to 2")
        assert (gm.played, gm.prompt) == (["d t 1", "d o 2"], "")


async def test_one_pasted_line_waits_for_enter():
    async with playing() as gm:
        await gm.type("d ")
        await gm.paste("tamsin 1")
        assert (gm.played, gm.prompt) == ([], "d tamsin 1")


async def test_a_paste_stops_at_a_refused_line_and_goes_on_once_it_is_mended():
    async with playing() as gm:
        await gm.paste("d t 1\nd o\nd i 1\nd c 1\n")
        assert (gm.played, gm.prompt) == (["d t 1"], "d o")
        assert "2 pasted lines waiting" in gm.prose
        await gm.type(" 2\n")
        assert gm.played == ["d t 1", "d o 2", "d i 1", "d c 1"]


async def test_the_dropped_rest_of_a_paste_is_in_the_history():
    async with playing() as gm:
        await gm.paste("d o\nd i 1\n")
        await gm.press("escape", "up")
        assert (gm.played, gm.prompt) == ([], "d i 1")


async def test_a_paste_waits_for_the_answer_to_its_question():
    async with playing("start; next; next") as gm:
        await gm.paste("a t\nn\n")
        assert "which defence?" in gm.prose
        await gm.type("dodge 2\n")
        assert gm.state["active"] == "Tamsin"


async def test_tab_lists_the_candidates_and_steps_through_them():
    async with playing() as gm:
        await gm.type("dam\tb\t")
        assert gm.prompt == "damage b1"
        assert "b2 Bonejackal 2" in " ".join(" ".join(gm.rows[-7:]).split())
        await gm.type("\t 1\n")
        assert gm["Bonejackal 2"]["successes"] == 1


async def test_history_holds_results_and_outlives_the_run():
    async with playing("start; next; next") as gm:
        await gm.type("a t = 3\ndodge 2\nquit\n")
    async with playing() as gm:
        await gm.type("half")
        await gm.press("up")
        assert gm.prompt == "a t dodge = 3 / 2"
        await gm.press("down")
        assert gm.prompt == "half"


async def test_editing_keys_work_by_letter_and_by_word():
    async with playing() as gm:
        await gm.type("s t prone 2")
        await gm.press("ctrl+left", "left", "ctrl+w")
        await gm.type("dazed")
        await gm.press("home", "delete")
        await gm.type("status")
        assert gm.prompt == "status t dazed 2"


async def test_the_cursor_stays_in_view_on_a_long_line():
    async with playing() as gm:
        await gm.paste(f"note t {'龍' * 100} the end")
        assert gm.rows[-2].rstrip().endswith("龍 the end")


async def test_a_line_over_the_limit_is_refused_and_not_run_cut_short():
    async with playing() as gm:
        await gm.paste(f"note t {'x' * 50_000}\n")
        assert gm.played == []
        assert "limit of 10,000" in gm.prose


async def test_keys_leave_a_half_typed_line_alone():
    async with playing("start") as gm:
        await gm.type("d t")
        await gm.press("ctrl+n", "ctrl+n", "ctrl+z")
        assert gm.state["active"] == "Ilse"
        await gm.press("ctrl+y")
        assert (gm.state["active"], gm.prompt) == ("Captain", "d t")


async def test_markup_and_escapes_are_only_text():
    async with playing() as gm:
        await gm.type('add "Orc [/] [b]" foe\n')
        await gm.paste("note t \x1b[31mred\x07")
        assert "Orc [/] [b]" in gm.text
        assert not {"\x1b", "\x07"} & set(gm.text)


async def test_text_copied_from_a_coloured_terminal_loses_its_colour_codes():
    async with playing() as gm:
        await gm.paste("\x1b[1;31md t 1\x1b[0m\n")
        await gm.paste("note t \x1b[38:5:9mred\x1b[m\x1b[K")
        assert (gm.played, gm.prompt) == (["d t 1"], "note t red")


async def test_keys_typed_while_dialogs_open_and_close_all_land_where_they_were_meant():
    async with playing(demo=False) as gm:
        await gm.type("edit\nAna\t\t7\nbrowse\nbonej\n2\npalette\ndama\nana 1\n7\n", blind=True)
        assert gm.played[:3] == ['add "Ana" pc might=7', "add 2 Bonejackal", "damage ana 1"]
        assert len(gm.played) == 4


async def test_the_palette_finds_a_command_by_what_it_does():
    async with playing() as gm:
        await gm.press("ctrl+p")
        await gm.type("take back\n")
        assert gm.prompt == "undo "


async def test_a_click_on_a_step_in_the_log_begins_to_mend_it():
    async with playing("d t 1") as gm:
        await gm.type("d o 2\nd i 3\n")
        await gm.click("takes 2")
        assert gm.prompt == "mend 2 "
        await gm.click("takes 1")
        await gm.type("d t 4\n")
        assert (gm["Tamsin"]["injuries"], gm["Ilse"]["injuries"]) == (4, 3)
        assert ("takes 1 " in gm.text, gm.text.count("Ilse takes 3")) == (False, 1)


async def test_a_click_on_a_step_leaves_a_half_typed_line_alone():
    async with playing("d t 1") as gm:
        await gm.type("d o")
        await gm.click("takes 1")
        assert gm.prompt == "d o"


async def test_a_pasted_stat_block_joins_the_fight_as_many_times_as_was_typed():
    async with playing(ruleset="vala", demo=False) as gm:
        await gm.type("+2")
        await gm.paste(
            "Mire Hound\r\nMedium beast\r\nArmor Class 13\r\nHit Points 11 (2d8 + 2)\r\n"
        )
        assert (gm["Mire Hound 2"]["hp"], gm.prompt) == (11, "")


async def test_odds_that_would_hold_up_a_key_are_left_out_and_the_roll_is_still_made():
    async with playing() as gm:
        await gm.type("2d20kh1")
        assert "average" in gm.row("→ ")
        await gm.press("ctrl+u")
        await gm.type("200d20kh35")
        assert "average" not in gm.text
        await gm.type("\n")
        assert gm.played[0].startswith("200d20kh35 = ")
