"""The GM's screen with `share play`, and phones that reach it through the real server."""

import asyncio
import re
from contextlib import asynccontextmanager
from hashlib import md5

import pytest

from tests.players.loopback import post
from tests.players.phones import Clock
from tests.tui.driver import playing
from vaelora_tracker.players.phones.messages import phone_of

PARTY = ("Ana", "Bo", "Cy", "Di")
FIGHT = ";".join(
    f"add {name} pc init={9 - place} health=9 attack=5 dodge=3 soak=2"
    for place, name in enumerate(PARTY)
)


class Phone:
    def __init__(self, gm, name):
        self.gm, self.name, self.secret = gm, name, md5(name.encode()).hexdigest()

    @property
    def panel(self):
        return self.gm.controls.sharing.room.panels.get(phone_of(self.secret))

    async def tap(self, do, **more):
        before = self.panel
        tap = {"secret": self.secret, "do": do, "token": before.token if before else "", **more}
        # These phones share one address, and tap faster than any people.
        while (status := await asyncio.to_thread(post, self.gm.port, tap)) == 429:
            await asyncio.sleep(0.2)
        assert status == 204
        await self.gm.until(lambda: self.panel != before)
        await self.gm.send()


@asynccontextmanager
async def table(script, *names):
    """The GM, whose `pause()` lets a few seconds go by, and a seated phone for each name."""
    async with playing(f"{FIGHT}; {script}", demo=False) as gm:
        clock = gm.controls.sharing.clock = Clock()
        gm.pause = lambda: setattr(clock, "now", clock.now + 5)
        await gm.type("share play port=0\n")
        gm.port = int(re.search(r"127\.0\.0\.1:([0-9]+)", gm.text)[1])
        phones = [Phone(gm, name) for name in names]
        for phone in phones:
            await phone.tap("join", name=phone.name)
            assert f"Phone {phone.panel.code} asks to play {phone.name}" in gm.text
            gm.pause()
            await gm.press("ctrl+t")
        gm.pause()
        yield gm, *phones


async def test_a_proposal_is_taken_with_one_key_and_the_gms_line_stays():
    async with table("add Rat dr=9; start; next", "Ana") as (gm, ana):
        await gm.type("note rat sm")
        await ana.tap("propose", choice=0, picks=[0])
        assert "Ana proposes: Attack → Rat 1" in gm.text
        await gm.press("ctrl+t")
        assert "Waiting for Ana's phone" in gm.text
        await ana.tap("answer", number=2)
        assert (gm["Rat 1"]["successes"], gm.prompt) == (2, "note rat sm")
        await gm.type("ells\n")
        assert gm.played[-1] == "note rat smells"
        await ana.tap("propose", choice=1)
        gm.pause()
        await gm.press("ctrl+g")
        assert (gm.state["active"], "proposes" in gm.text) == ("Ana", False)
        await ana.tap("propose", choice=1)
        gm.pause()
        await gm.type("take\n")
        assert gm.state["active"] == "Bo"


async def test_a_proposal_shows_its_odds_and_then_its_warning():
    async with table("add Rat dr=2; set rat successes=0; add Ox dr=9; start; next", "Ana") as (
        gm,
        ana,
    ):
        await ana.tap("propose", choice=0, picks=[1])
        assert "%" in gm.prose.partition("Ana proposes")[2]
        await gm.type("a ox 0\n")
        assert gm.session.preview("a: attack ox").parts[0] in gm.prose.partition("Ana proposes")[2]


@pytest.mark.parametrize("is_answered", [False, True])
async def test_a_half_typed_roll_is_neither_the_answer_to_a_later_question_nor_lost(is_answered):
    async with table("add Rat dr=9; start; next", "Ana") as (gm, ana):
        await gm.type("3")
        await ana.tap("propose", choice=0, picks=[0])
        await gm.press("ctrl+t")
        if is_answered:
            await ana.tap("answer", number=0)
        assert gm.prompt == "3"
        await gm.type("\n")
        assert (gm.played[-1].split()[0], gm["Rat 1"]["successes"]) == ("3", 0)
        assert gm.is_asking != is_answered


@pytest.mark.parametrize(("word", "seat"), [("take", "Bo"), ("decline", "")])
async def test_take_and_decline_can_be_typed_while_a_question_waits(word, seat):
    async with table("add Orc health=9 attack=4; start") as (gm,):
        await gm.type("orc: a ana = 3\n")
        bo = Phone(gm, "Bo")
        await bo.tap("join", name="Bo")
        await gm.type(f"{word}\n")
        assert (bo.panel.name, bo.panel.code, gm.is_asking) == (seat, "", True)


async def test_the_gms_late_answer_falls_through_to_nothing():
    async with table("add Orc health=9 attack=4; start", "Ana") as (gm, ana):
        await gm.type("orc: a ana = 3\n")
        await gm.type("soak")
        await ana.tap("answer", choice=0)
        gm.pause()
        await gm.type("\n")
        assert "Ana's phone answered first" in gm.text
        assert "dodges" in gm.session.question.text
        await ana.tap("answer", number=3)
        played = gm.played
        await gm.type("\n")
        await gm.type("2\n")
        assert gm.played == played


async def test_a_round_of_four_phones_against_six_simple_enemies_takes_the_gm_fifteen_keys():
    async with table("add 6 Bonejackal; start", *PARTY) as (gm, *phones):
        gm.keys, attacked = 0, []
        while gm.state["round"] == 1:
            gm.pause()
            up = next((phone for phone in phones if phone.name == gm.state["active"]), None)
            if gm.session.question:
                [asked] = [phone for phone in phones if phone.panel.question]
                answer = {"choice": 0} if asked.panel.question.options else {"number": 1}
                await asked.tap("answer", **answer)
            elif up:
                move = {"choice": 1} if up in attacked else {"choice": 0, "picks": [0]}
                attacked.append(up)
                await up.tap("propose", **move)
                await gm.press("ctrl+t")
            else:
                await gm.type("\n")
        events = [event for step in gm.session.save.history() for event in step.events]
        assert sum("attack" in event.words for event in events) >= 4 + 5
        assert gm.keys <= 15


async def test_a_phones_end_of_turn_stops_at_the_foe_and_never_plays_its_turn():
    async with table("add Orc health=9 attack=4; set orc init=8; order orc after ana", "Ana") as (
        gm,
        ana,
    ):
        await gm.type("start\n\n")
        await ana.tap("propose", choice=1)
        gm.pause()
        await gm.press("ctrl+t", "ctrl+t")
        assert (gm.state["active"], gm.is_asking, gm.played[-1]) == ("Orc", False, "go")
        await gm.type("undo\n")
        await ana.tap("propose", choice=1)
        await gm.type("n\n")
        gm.pause()
        await gm.press("ctrl+t")
        assert (gm.state["active"], gm.is_asking, gm.played[-1]) == ("Orc", False, "n")
