from tests.tui.driver import playing

CAPTAINS_TURN = "start; next; next"


async def test_a_question_shows_each_options_dice_cost_and_odds_in_a_mode_of_its_own():
    async with playing(CAPTAINS_TURN) as gm:
        await gm.type("a t\n")
        assert "5 dice, Minor, 61% to hit" in gm.row("┃   dodge")
        assert "2 dice, free" in gm.row("▸ soak")
        assert gm.rows[-2].startswith(" answer ")


async def test_enter_alone_takes_the_default_and_then_rolls_for_the_player():
    async with playing(CAPTAINS_TURN) as gm:
        await gm.type("a t = 3\n\n")
        assert "┊  Captain attacks Tamsin: 3 successes" in gm.text
        await gm.type("\n")
        assert gm.played[-1].startswith("a t soak = 3 / ")


async def test_escape_control_c_and_cancel_each_drop_the_command():
    async with playing(CAPTAINS_TURN) as gm:
        before = gm.session.fight
        for drop in (gm.press("escape"), gm.press("ctrl+c"), gm.type("cancel\n")):
            await gm.type("a t\n")
            assert gm.session.question
            await drop
            assert (gm.session.question, gm.session.fight) == (None, before)


async def test_the_next_key_neither_answers_nor_skips_a_question():
    async with playing(CAPTAINS_TURN) as gm:
        await gm.type("a t\n")
        asked = gm.session.question
        await gm.press("ctrl+n")
        assert (gm.session.question, gm.state["active"]) == (asked, "Captain")
        assert "Answer the question first" in gm.text


async def test_the_undo_key_takes_back_the_last_answer():
    async with playing(CAPTAINS_TURN) as gm:
        await gm.type("a t = 3\ndodge\n")
        assert "which defence?" not in gm.prose
        await gm.press("ctrl+z")
        assert "which defence?" in gm.prose


async def test_closing_help_does_not_answer_the_question_behind_it():
    async with playing(CAPTAINS_TURN) as gm:
        await gm.type("a t\n?\n\n")
        assert "which defence?" in gm.prose


async def test_a_half_typed_line_is_set_aside_while_the_next_key_asks():
    async with playing(f"{CAPTAINS_TURN}; next; next; next") as gm:
        await gm.type("d t")
        await gm.press("ctrl+n")
        assert gm.session.question
        assert gm.prompt == ""
        await gm.press("escape")
        assert gm.prompt == "d t"


async def test_a_click_on_an_option_leaves_room_for_its_result():
    async with playing(CAPTAINS_TURN) as gm:
        await gm.type("a t = 3\n")
        await gm.click("dodge    5")
        await gm.type("2\n")
        assert gm.played[-1] == "a t dodge = 3 / 2"


async def test_typing_after_a_refused_answer_starts_it_afresh(monkeypatch):
    monkeypatch.setattr("vaelora_tracker.tui.panels.prompt.REACTION_SECONDS", -60)
    async with playing(CAPTAINS_TURN) as gm:
        await gm.type("a t = 3\nn\n")
        assert gm.prompt == "n"
        await gm.type("dodge 2\n")
        assert gm.played[-1] == "a t dodge = 3 / 2"


async def test_the_log_stays_at_its_end_when_a_question_closes_and_gives_back_its_rows():
    async with playing(";".join([*["7"] * 30, CAPTAINS_TURN])) as gm:
        await gm.type("a t = 3\n")
        await gm.type("dodge 3\n")
        assert "Tamsin dodges against 3" in gm.text
        assert "newer" not in gm.text


TWO_RATS = "add Ana pc init=9 hp=9; add Bo pc init=8 hp=9; add 2 Rat init=1 hp=9; start"


async def test_a_command_that_waits_behind_anothers_question_is_named():
    async with playing(TWO_RATS, ruleset="plain", demo=False) as gm:
        await gm.type("d r1 1d6\nd r2 1d8\n")
        assert "d r1 1d6 waits" in gm.text
        await gm.type("3\n")
        assert ("waits" in gm.text, gm.is_asking) == (False, True)


MOB = "add Ana pc init=1 health=9; add 2 Rat dr=2; start; next; next"


async def test_the_roster_follows_the_answers_and_leaving_them_takes_a_second_quit():
    async with playing(MOB, demo=False) as gm:
        await gm.type("rats: attack ana dodge\n0\n")
        assert gm.is_asking and "1/9 Injuries" in gm.text
        await gm.press("ctrl+q")
        assert not gm.is_done
        await gm.press("ctrl+q")
        assert gm.is_done
