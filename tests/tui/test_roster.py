"""What a row shows when it cannot show everything."""

import pytest

from tests.tui.driver import playing

CROWD = "add 9 Guard"


def words(row):
    return " ".join(row.split())


async def test_statuses_that_change_rolls_push_out_trivia_and_the_gms_own_labels():
    script = "add 4 ashling; s b1 reeking of the bog; s b1 enraged dice=+1; s b1 stunned"
    async with playing(script) as gm:
        row = gm.row("b1 Bonejackal 1")
        assert "enraged, stunned, …" in row
        assert not [word for word in ("reeking", "Pack") if word in row]


@pytest.mark.parametrize(
    ("ruleset", "fact"), [("vala", "AC 1"), ("plain", "AC 1"), ("garou", "Rage ")]
)
async def test_defence_and_resources_are_shown_at_80_columns(ruleset, fact):
    async with playing(ruleset=ruleset) as gm:
        assert fact in gm.rows[2]


async def test_defence_gives_way_to_danger_on_that_row_alone():
    script = "add 4 Guard hp=9; s i poisoned; s i frightened; s f poisoned"
    async with playing(script, ruleset="vala") as gm:
        assert "poisoned, frightened" in gm.row("│ i  Isolde")
        assert "AC 14" in gm.row("│ f  Fenn")


async def test_figures_that_look_alike_say_what_they_count():
    async with playing() as gm:
        assert "0/6 Inj" in gm.row("│ t  Tamsin")
        assert "0/5 Suc" in gm.row("│ b1 Bonejackal")


async def test_names_are_whole_at_120_columns():
    script = "add 2 cultist; add Warden of the Ford foe init=9 health=5"
    async with playing(script, size=(120, 36)) as gm:
        assert "v2 Veil-Touched Cultist 2" in gm.text
        assert gm.text.count("Warden of the Ford") >= 2


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_log_keeps_a_third_of_the_height_in_a_crowd_and_under_a_question(size):
    async with playing("add 30 ashling; start; next; next", size=size) as gm:
        await gm.type("a t\n")
        assert gm.is_asking
        assert gm.screen.board.dice_log.region.height >= size[1] // 3


async def test_death_saves_stay_in_view_when_the_bars_have_given_way():
    async with playing("d f 21; set f failures=2", ruleset="vala") as gm:
        fenn = next(who for who in gm.session.fight if who.tag == "f")
        saves = gm.session.ruleset.row(gm.session.fight, fenn).track
        assert "■" not in gm.row("│ i  Isolde")
        assert f"Dying, {saves}" in gm.row("│ f  Fenn")
