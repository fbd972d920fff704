import re

import pytest

from tests.tui.driver import playing

DUEL = "add Ana pc init=9 hp=4 ac=1 hit=+20 damage=1; add Orc init=1 hp=6 hit=+20 damage=1"
"""Nobody misses, so Ana loses until the orc has 4 hit points or fewer."""


@pytest.fixture(autouse=True)
def few_fights(monkeypatch):
    monkeypatch.setattr("vaelora_tracker.autoplay.simulate.tuning.UNTIL_SURE", (20,))
    monkeypatch.setattr("vaelora_tracker.autoplay.simulate.tuning._SEARCH", (5,))


def duel():
    return playing(DUEL, ruleset="plain", demo=False)


async def test_one_key_applies_a_change_that_tune_found():
    async with duel() as gm:
        await gm.type("tune trivial\n")
        await gm.until(lambda: "to apply one" in gm.text)
        assert "type on" not in gm.text
        await gm.type("1")
        assert (gm["Orc"]["max_hp"] <= 4, gm.prompt) == (True, "")


async def test_a_change_is_not_applied_to_a_fight_that_has_moved_on():
    async with duel() as gm:
        await gm.type("tune trivial\nset orc ac=2\n", blind=True)
        await gm.until(lambda: "to apply one" in gm.text)
        await gm.type("1")
        assert gm["Orc"]["max_hp"] == 6 and "has changed" in gm.text


async def test_while_preparing_the_header_rates_each_change():
    async with duel() as gm:
        assert "wins" not in gm.rows[0]
        await gm.type("prep Cellar\nadd Rat init=1 hp=1 hit=+20\n")
        await gm.until(lambda: "100% wins" in gm.rows[0])
        await gm.type("set rat hp=50\n")
        await gm.until(lambda: "HOPELESS, 0% wins" in gm.rows[0])
        await gm.type("prep\n")
        assert "wins" not in gm.rows[0]


async def test_a_chance_from_few_fights_is_shown_as_rough():
    async with duel() as gm:
        await gm.type("prep Cellar\nadd Rat init=20 hp=1 hit=+20 damage=1d6\n")
        await gm.until(lambda: re.search(r"DEADLY, ~\d\d% wins", gm.rows[0]))
