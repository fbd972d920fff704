"""A crowded screen: many powers, many offers, several zones, long lines and slow work."""

import threading

import pytest

from tests.tui.driver import playing
from vaelora_tracker.session.reply import Preview

PARTY = ("Ana", "Bo", "Cy", "Di")
HEROES = ";".join(
    f"add {name} pc init={4 - place} health=9 attack=5 dodge=3 soak=2"
    for place, name in enumerate(PARTY)
)


def roster(gm):
    region = gm.screen.board.roster.content_region
    return [row[region.x :].rstrip(" ▁▂▃▄▅▆▇") for row in gm.rows[region.y : region.bottom]]


def has_party(gm):
    return all(any(f" {name} " in row for row in roster(gm)) for name in PARTY)


async def test_the_sheet_opens_with_health_and_a_power_takes_a_line_until_it_is_clicked():
    async with playing(f"{HEROES}; set ana zone=gate", demo=False, size=(120, 36)) as gm:
        for letter in "ABCDEF":
            await gm.type(f"power ana Blow {letter}: attack target; hit: status target dazzled 2\n")
        sheet = [row[gm.screen.board.sheet.content_region.x :] for row in gm.rows[2:30]]
        assert [row.split()[0] for row in sheet[:2]] == ["Injuries", "Place"]
        powers = [place for place, row in enumerate(sheet) if row.startswith("Blow")]
        assert powers == list(range(powers[0], powers[0] + 6))
        assert "dazzled" not in "".join(sheet)
        await gm.click(sheet[powers[0]][:20])
        assert any("dazzled" in row[-36:] for row in gm.rows)


async def test_offers_share_a_row_and_the_party_stays_on_the_roster():
    script = f"{HEROES}; add 12 Cur init=0 health=3; add Drake init=0 health=30; start"
    async with playing(f"{script}; count drake legendary 3/3", demo=False) as gm:
        for name in ("Tail", "Wing", "Roar"):
            await gm.type(f"power drake {name}: when harmed, 1 legendary; damage target 1\n")
        await gm.type("d drake 1\nlook dr")
        assert "Drake may use Tail · Wing · Roar" in gm.text
        assert has_party(gm)
        assert any("Drake" in row for row in roster(gm))
        await gm.click("Wing · Roar")
        assert gm.prompt.endswith("use Wing")


async def test_the_party_stays_on_the_roster_beside_a_question():
    async with playing(f"{HEROES}; add 12 Cur init=0 attack=3; start", demo=False) as gm:
        await gm.type("cur12: a di = 3\n")
        assert gm.is_asking
        assert has_party(gm)


async def test_a_counters_name_gives_way_before_its_number():
    script = f"{HEROES}; add 14 Cur init=0; count party {'legendary' * 6} 2/3"
    async with playing(script, demo=False) as gm:
        assert roster(gm)[0].endswith("… 2/3")


async def test_the_roster_is_by_zone_with_each_ones_melee():
    script = (
        f"{HEROES}; add 9 Cur init=0; map gate yard watchtower-of-the-north;"
        "set bo,cur1,cur2 zone=yard; set di zone=watchtower; start; engage bo cur1; engage bo cur2"
    )
    async with playing(script, demo=False) as gm:
        firsts = [row.split()[0] for row in roster(gm) if row]
        zones = [firsts.index(zone) for zone in ("gate", "yard", "watchtower-of-the-north")]
        assert [firsts[place + 1] for place in zones] == ["a", "b", "d"]
        assert "vs c1,c2" in roster(gm)[zones[1] + 1]
        assert has_party(gm)


@pytest.mark.parametrize(("keys", "ends"), [((), ("…", " ")), (("home",), (" ", "…"))])
async def test_a_long_line_marks_the_end_that_is_out_of_view(keys, ends):
    async with playing() as gm:
        await gm.paste("note t " + "long " * 30)
        await gm.press(*keys)
        await gm.until(lambda: (gm.rows[-2][2], gm.rows[-2][-1]) == ends)


async def test_keys_are_painted_while_a_slow_preview_is_worked_out(monkeypatch):
    async with playing() as gm:
        ready = threading.Event()
        slow = lambda line, **_: ready.wait(60) and Preview("ok", (f"all of {line}",))  # noqa: E731
        monkeypatch.setattr(gm.session, "preview", slow)
        gm.waits_for_preview = False
        await gm.type("roll")
        assert ("> roll" in gm.text, "Working it out" in gm.text) == (True, True)
        ready.set()
        gm.waits_for_preview = True
        await gm.send()
        assert "all of roll" in gm.text


async def test_long_work_shows_a_bar_beside_the_preview_until_it_is_cancelled():
    def job(report, is_cancelled):
        report("Sorting: half", 0.5)
        while not is_cancelled():
            threading.Event().wait(0.01)
        return []

    async with playing() as gm:
        gm.session.start_job(job)
        await gm.type("7")
        await gm.until(lambda: "████████░░░░░░░░ Sorting: half" in gm.text)
        await gm.type("\ncancel\n")
        assert ("Cancelled." in gm.text, "Sorting" in gm.text) == (True, False)


async def test_the_simple_enemies_attacks_are_a_table_with_a_row_for_each():
    script = f"rule pause=needed; {HEROES}; add 6 Bonejackal; start; n; n; n; n"
    async with playing(script, demo=False) as gm:
        rows = [row for row in gm.rows[-10:] if row.startswith("   Bonejackal")]
        assert (len(rows), len({row.index("%") for row in rows})) == (6, 1)
        assert has_party(gm)


async def test_a_reaction_waits_beside_a_question_and_can_be_taken_there():
    script = "add Bo pc hp=20 ac=12 init=1; add Orc hp=9 hit=+1 damage=1d6 init=9; start"
    async with playing(script, ruleset="vala", demo=False) as gm:
        await gm.type("power bo Ward: concentration; status self warded\nbo: use ward\n")
        await gm.type("power bo Shield: reaction, when would be hit; s self shielded ac=+5\n")
        await gm.type("a bo = 13 / 4\n")
        assert gm.is_asking
        assert "Bo may use Shield" in "".join(gm.rows[-6:])
        await gm.type("use shield\n")
        assert (gm.is_asking, gm["Bo"]["hp"]) == (False, 20)


async def test_tab_leaves_out_a_move_with_no_chance():
    script = "rule pause=needed; add Ana pc attack=2; add Rat dr=1; add Ox dr=9; map a b, c; start"
    async with playing(f"{script}; set ox zone=c", demo=False) as gm:
        await gm.type("\t")
        lines = [one.text for one in gm.screen.prompt.menu.suggestions]
        assert ("attack r1" in lines, "attack o1" in lines) == (True, False)


async def test_the_target_of_a_question_stays_on_the_roster_before_the_beaten_do():
    script = f"rule pause=needed; {HEROES}; add 9 Bonejackal; start; d b2 9"
    async with playing(script, demo=False) as gm:
        await gm.type("a b8\n")
        assert gm.is_asking
        assert any("Bonejackal 8" in row for row in roster(gm))
        assert has_party(gm)


async def test_a_series_of_counters_is_one_remark():
    script = "add Ana pc hp=9; count ana slot1 4/4; count ana slot2 1/3; count ana ki 2/2"
    async with playing(script, ruleset="plain", demo=False) as gm:
        assert roster(gm)[0].endswith("slots 4·1, ki 2/2")


async def test_a_party_of_thirty_leaves_the_log_its_third():
    async with playing("add 30 Hero pc; add 30 Orc foe", demo=False, size=(120, 36)) as gm:
        assert gm.screen.board.dice_log.outer_size.height >= 12
