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


async def test_damage_to_a_named_target_takes_seven_keys():
    async with playing() as gm:
        await gm.type("d b1 2\n")
        assert (gm["Bonejackal 1"]["successes"], gm.keys) == (2, 7)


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


async def test_round_one_of_four_players_against_seven_foes_takes_at_most_26_enters():
    foes = "add 3 bonejackal; add 3 ashling; add Captain foe init=3 health=7 attack=6 dodge=3"
    async with playing(f"{PARTY}; {foes}", demo=False) as gm:
        targets = {"Tamsin": "b1", "Oren": "b1", "Captain": "t", "Ilse": "a1", "Pell": "c"}
        await gm.type("start\n")
        before = gm.enters
        # The costly way: nobody falls, and every question gets an answer of its own.
        while gm.state["phase"] != "end":
            if gm.session.question:
                await gm.type("2\n")
            elif target := targets.pop(gm.state["active"], None):
                await gm.type(f"a {target}\n")
            else:
                await gm.press("ctrl+n")
            assert gm.prompt == ""
        assert not targets
        assert gm.enters - before <= 26, gm.played
