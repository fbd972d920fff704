"""How many keys the common tasks take, Enter included."""

from tests.tui.driver import playing

PARTY = (
    "add Tamsin pc init=5 health=6; add Oren pc init=4 health=6; "
    "add Ilse pc init=2 health=6; add Pell pc init=1 health=6"
)


async def test_three_creatures_from_the_library_take_seven_keys():
    async with playing(demo=False) as gm:
        await gm.type("+3 bon\n")
        assert (len(gm.state["combatants"]), gm.keys) == (3, 7)


async def test_damage_to_a_named_target_takes_five_keys_and_to_the_last_one_three():
    async with playing() as gm:
        await gm.type("b1-2\n")
        assert (gm["Bonejackal 1"]["successes"], gm.keys) == (2, 5)
        await gm.type(".1\n")
        assert (gm["Bonejackal 1"]["successes"], gm.keys) == (3, 5 + 3)


async def test_a_foes_turn_takes_one_key():
    script = "add Ana pc hp=90 ac=12 init=1; add Orc foe hp=9 hit=+4 damage=1d8 init=9; start"
    async with playing(script, ruleset="vala", demo=False) as gm:
        await gm.type("\n")
        assert "Orc attacks Ana" in gm.text
        assert (gm.state["active"], gm.keys) == ("Ana", 1)


async def test_a_timed_status_takes_eleven_keys():
    async with playing() as gm:
        await gm.type("s b1 stu 2\n")
        assert (gm["Bonejackal 1"]["statuses"], gm.keys) == ([{"name": "stunned", "rounds": 2}], 11)


async def test_the_next_turn_takes_one_key():
    async with playing("start; next") as gm:
        await gm.press("ctrl+n")
        assert (gm.state["active"], gm.keys) == ("Captain", 1)


async def test_seven_dice_take_two_keys():
    async with playing() as gm:
        await gm.type("7\n")
        [event] = next(gm.session.save.history()).events
        assert (len(event.roll.faces), gm.keys) == (7, 2)
        assert f"→ {event.roll.result}" in gm.text


async def test_a_players_attack_with_real_dice_takes_seven_keys():
    async with playing("start; next; next; next") as gm:
        await gm.type("a b1\n5\n")
        assert (gm["Bonejackal 1"]["state"], gm.session.question, gm.keys) == ("defeated", None, 7)


async def test_a_round_of_four_players_against_six_simple_enemies_takes_45_keys_then_35():
    async with playing(f"{PARTY}; add 6 ashling; start; next", demo=False) as gm:
        targets = {"Tamsin": "a1", "Oren": "a2", "Ilse": "a3", "Pell": "a4"}
        # The costly way: nobody falls, and the players roll all their own dice.
        while gm.state["round"] == 1:
            if gm.is_asking:
                await gm.type("2\n")
            elif target := targets.pop(gm.state["active"], None):
                await gm.type(f"a {target} 2\n")
            else:
                await gm.type("\n")
            assert gm.prompt == ""
        assert (targets, gm.state["active"]) == ({}, "Tamsin")
        assert gm.keys <= 45, gm.played
        gm.keys, waiting = 0, {"Tamsin", "Oren", "Ilse", "Pell"}
        while gm.state["round"] == 2:
            if gm.is_asking:
                await gm.type("2\n")
            elif gm.state["active"] in waiting:
                waiting.remove(gm.state["active"])
                await gm.type("a\n0\n")
            else:
                await gm.type("\n")
        assert (waiting, gm.prompt) == (set(), "")
        assert gm.keys <= 35, gm.played
