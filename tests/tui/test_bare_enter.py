"""Enter and Tab on an empty prompt."""

import asyncio
import threading

from tests.tui.driver import playing
from vaelora_tracker.autoplay.policy import proposing

OGRES = (
    "rule rolls=app; add Ana pc hp=900 init=1 ac=10 hit=+2 damage=1; "
    "add 4 Ogre foe hp=30 init=9 ac=10 hit=+4 damage=2; start"
)


def against_ogres(more=""):
    return playing(f"{OGRES}; {more}", ruleset="plain", demo=False)


def goes(gm):
    return sum(line.startswith("go") for line in gm.played)


async def test_the_line_above_the_prompt_says_what_enter_will_do_with_its_odds():
    async with against_ogres() as gm:
        assert "Enter: Ogre 1 attacks Ana: 75%" in gm.rows[-3]
        await gm.type("\n")
        assert "Enter: Ogre 2 attacks Ana" in gm.rows[-3]


async def test_before_the_fight_enter_does_nothing():
    async with playing() as gm:
        await gm.type("\n")
        assert (gm.played, "Enter" in gm.text) == ([], False)


async def test_a_doubled_enter_is_ignored_and_says_so():
    async with against_ogres() as gm:
        await gm.type("d ana 1\n")
        await gm.press("enter", gap=0.1)
        assert (goes(gm), "was ignored" in gm.text) == (0, True)
        await gm.press("enter")
        await gm.press("enter", gap=0.1)
        assert goes(gm) == 1


async def test_a_held_enter_goes_once_though_its_first_repeat_comes_late():
    async with against_ogres() as gm:
        await gm.send(*(gm.key("enter", gap) for gap in (2, 0.5, 0.03, 0.03, 0.03)))
        assert goes(gm) == 1


async def test_brisk_presses_each_count():
    async with against_ogres() as gm:
        for _ in range(3):
            await gm.press("enter", gap=0.4)
        assert goes(gm) == 3


async def test_an_enter_hard_on_an_answer_is_ignored():
    async with against_ogres("rule rolls=table") as gm:
        await gm.type("a ana\n1\n")
        assert not gm.is_asking
        await gm.press("enter", gap=0.4)
        assert (goes(gm), gm.is_asking) == (0, False)


async def test_a_doubled_go_does_not_answer_the_question_that_it_raised():
    async with playing("start; next; next") as gm:
        await gm.press("enter")
        asked = gm.session.question
        await gm.press("enter", gap=0.05)
        assert gm.session.question is asked is not None


async def test_a_player_who_has_not_acted_costs_a_second_enter_but_typed_go_does_not_ask():
    async with playing("start; next") as gm:
        assert "Enter twice: end Ilse's turn" in gm.rows[-3]
        await gm.type("\n")
        assert (gm.state["active"], "Ilse has not acted" in gm.text) == ("Ilse", True)
        await gm.type("\n")
        assert gm.state["active"] == "Captain"
        await gm.type("n\ngo\n")
        assert gm.state["active"] == "Oren"


async def test_a_waiting_offer_costs_a_second_enter():
    async with against_ogres("power ana Spite: when harmed, ask; damage foes 1") as gm:
        await gm.type("d ana 1\n\n")
        assert (goes(gm), "Enter again" in gm.text) == (0, True)
        await gm.type("\n")
        assert goes(gm) == 1


async def test_tab_lists_the_proposal_first_and_what_is_not_ready_with_its_reason():
    async with against_ogres() as gm:
        await gm.type("power o1 Smash: damage target 9\npower o1 Roar: free, cooldown 2; say Hah\n")
        await gm.type("use roar\n\t")
        assert gm.prompt.lower().startswith("use smash")
        assert "75%" in gm.row("   attack a")
        assert "not now: ready in round 3" in gm.row("   use Roar")
        await gm.type("\t")
        assert gm.prompt == "attack a"


async def test_typing_does_not_wait_while_a_foes_turn_is_being_weighed(monkeypatch):
    started, weighed, timed_out = threading.Event(), threading.Event(), []

    def weigh(*_):
        started.set()
        timed_out.extend([] if weighed.wait(20) else [True])

    async with against_ogres() as gm:
        monkeypatch.setattr(proposing, "turn_in_words", weigh)
        for text in ("n\n", "d ana"):
            for key in text:
                gm.app.post_message(gm.key("enter" if key == "\n" else key, 2, key))
            while not started.is_set() or gm.prompt != text.removeprefix("n\n"):
                assert not timed_out
                await asyncio.sleep(0.01)
        weighed.set()
        assert (gm.prompt, timed_out) == ("d ana", [])
