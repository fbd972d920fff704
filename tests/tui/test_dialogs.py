import pytest

from tests.tui.driver import playing, prepared
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.save import Save


async def test_the_form_derives_values_live_and_adds_by_an_ordinary_line():
    async with playing(demo=False) as gm:
        await gm.type("edit\nAna Reed\t\t4\t\t3")
        assert "Injuries 0 of 7" in gm.prose
        assert "Might 4 = 4 dice" in gm.prose
        await gm.type("\n")
        assert gm.played == ['add "Ana Reed" pc might=4 fortitude=3']


async def test_the_form_sets_only_what_changed():
    async with playing() as gm:
        await gm.type("edit t\nTam\tally\t5\n")
        assert gm.played == ['rename t "Tam"', "set t side=ally might=5"]


async def test_the_form_takes_new_members_of_a_family_of_keys():
    async with playing() as gm:
        await gm.type("edit t\n" + "\t" * 24)
        await gm.click("skill.NAME")
        await gm.type("lore=2\tsleight of hand = 1\n")
        assert gm.played == ['set t skill.lore=2 "skill.sleight of hand"=1']


async def test_a_bad_value_keeps_the_form_open_and_escape_asks_before_losing_it():
    async with playing() as gm:
        await gm.type("edit\nAna\t\tlots\n")
        assert "might must be a whole number" in gm.prose
        await gm.press("escape")
        assert "lots" in gm.text
        await gm.press("escape")
        assert ("Roster" in gm.text, gm.played) == (True, [])


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
async def test_every_kind_of_sheet_of_every_demo_opens_in_the_form_and_closes_unchanged(ruleset):
    async with playing(ruleset=ruleset) as gm:
        for who in {type(who): who for who in gm.session.fight}.values():
            await gm.type(f"edit {who.tag}\n")
            assert f"({who.tag}, {who.side})" in gm.rows[0]
            await gm.type("\n")
        assert gm.played == []
        await gm.type("edit\nNewcomer\n")
        assert gm["Newcomer"]["side"] == "pc"


async def test_the_browser_finds_a_creature_by_its_trait_and_adds_several():
    async with playing(demo=False) as gm:
        await gm.type("browse\ncreature haunting bone")
        assert "Pack Hunter:" in gm.text
        await gm.type("\n3\n")
        assert gm.played == ["add 3 Bonejackal"]


async def test_the_browser_hands_gear_to_someone():
    async with playing() as gm:
        await gm.type("browse chain shirt\n\nt\n")
        assert gm.played == ['set t armor="Chain Shirt"']


async def test_the_first_run_offers_the_demo():
    async with playing(save=False) as gm:
        assert gm.text.count("Demo: ") > len(games.BUILT_IN)
        await gm.type("\n")
        assert gm["Tamsin"]["side"] == "pc"
        assert catalog.last() == gm.session.save.path


async def test_a_new_save_of_any_game_needs_a_name_that_is_free():
    catalog.new("Taken", "vaelora").close()
    async with playing(save=False) as gm:
        await gm.type("new five\nTaken\n")
        assert "exists already" in gm.prose
        await gm.type(" too\n")
        assert (gm.session.fight.title, gm.state["ruleset"]) == ("Taken too", "five-actions")


async def test_changing_saves_lets_go_of_the_one_before():
    catalog.new("Other", "vaelora").close()
    async with playing() as gm:
        first = gm.session.save.path
        await gm.type("saves\nother\n")
        assert gm.rows[0].startswith(" Other")
        Save.open(first).close()


async def test_a_save_in_use_is_offered_read_only_and_followed():
    theirs = Session(prepared())
    async with playing(save=False) as gm:
        await gm.type("\n")
        assert "Watch it, read-only" in gm.text
        await gm.type("\nd t 1\n")
        assert "READ-ONLY" in gm.rows[0]
        assert gm["Tamsin"]["injuries"] == 0
        theirs.submit("d o 2")
        await gm.until(lambda: "Oren takes 2 Injuries" in gm.text)
    theirs.save.close()


async def test_an_unreadable_save_offers_its_backups():
    save = prepared("d t 2")
    save.close()
    Save.open(save.path).close()
    save.path.write_text("format = [", encoding="utf-8")
    async with playing(save=False) as gm:
        await gm.type("\n")
        assert "Restore a backup" in gm.text
        await gm.type("\n")
        assert gm["Tamsin"]["injuries"] == 2


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
async def test_the_form_opens_on_the_games_own_sheet_and_the_rest_follow_the_last(ruleset):
    async with playing(ruleset=ruleset, size=(80, 36)) as gm:
        await gm.type("edit\n")
        first = {row.split()[0] for row in gm.rows[1 : gm.find("more keys")[1]]}
        assert set(gm.session.ruleset.form_keys) <= first
        assert not first & {"dr", "major", "successes"}
        await gm.press(*["pagedown"] * 9)
        assert "more keys" not in gm.text


async def test_the_arrows_choose_a_value_until_its_text_is_being_edited():
    async with playing() as gm:
        await gm.type("edit\nAna\t")
        await gm.press("right")
        await gm.type("\t12")
        await gm.press("left")
        await gm.type("0\n")
        assert gm.played == ['add "Ana" ally might=102']


async def test_the_library_is_searched_by_a_creatures_numbers():
    async with playing() as gm:
        await gm.type("browse dr<4\n")
        assert ("Ashling Wretch" in gm.text, "Bonejackal" in gm.text) == (True, False)
