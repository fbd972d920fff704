import pytest

from tests.gm import GM
from vaelora_tracker.autoplay.simulate.report import as_json, as_lines
from vaelora_tracker.autoplay.simulate.running import Cancelled
from vaelora_tracker.errors import Illegal

HELPLESS = "add Ana pc init=3 health=5 attack=0 dodge=0 soak=0"
"""She never hits, so a rat's backlash and attack give her 2 Injuries a round."""
HARMLESS = f"{HELPLESS}; add Statue dr=3 deals=0"


def test_a_certain_defeat_is_counted_exactly(forecast):
    result = forecast(GM(f"{HELPLESS}; add Rat dr=1"), 30)
    assert (result.tally.losses, result.tally.rounds, result.rating) == (30, {3: 30}, "hopeless")
    assert (result.fates[0].harm, result.fates[0].down_rate) == (6, 1)


def test_from_the_middle_only_what_is_to_come_counts(forecast):
    gm = GM(f"{HELPLESS}; add Rat dr=1; start; damage Ana 1; next round")
    assert (gm.state["round"], gm["Ana"]["injuries"]) == (2, 2)
    result = forecast(gm, 5)
    assert (result.tally.rounds, result.fates[0].harm) == ({2: 5}, 4)
    assert "from round 2" in as_lines(result)[0]


def test_the_last_fights_harm_is_not_carried_over(forecast):
    gm = GM(f"{HELPLESS}; start; damage Ana 2; end; heal Ana 2; add Rat dr=1")
    assert forecast(gm, 5).fates[0].harm == 6


def test_a_waiting_trigger_does_not_steal_the_first_attack(forecast):
    gm = GM(f"{HELPLESS}; add Bo foe init=1 attack=0; start; next; Bo: ready duck; trigger Bo")
    assert gm.active == "Ana"
    assert forecast(gm, 1).tally.draws == 1


def test_those_who_are_out_take_no_part_and_the_report_says_so(forecast):
    result = forecast(GM(f"{HELPLESS}; add Bo pc out attack=20; add Rat dr=1"), 5)
    assert (result.win_rate, [fate.who.name for fate in result.fates]) == (0, ["Ana"])
    assert "Out, and so not fighting: Bo." in as_lines(result)


def test_someone_who_is_down_already_does_not_make_a_fight_look_costly(forecast):
    gm = GM("add Ana pc init=3 attack=60; add Bo ally health=2 injuries=3; add Rat dr=1")
    result = forecast(gm, 5)
    assert ([fate.down_rate for fate in result.fates], result.rating) == ([0, 1], "trivial")


def test_both_sides_falling_at_once_is_a_draw(forecast):
    gm = GM(f"{HELPLESS}; add Statue dr=3 deals=0; status all poison damage=9")
    result = forecast(gm, 5)
    assert (result.tally.draws, result.tally.unfinished, result.tally.rounds) == (5, 0, {1: 5})


def test_a_fight_that_cannot_end_is_a_draw(forecast):
    data = as_json(forecast(GM(HARMLESS), 2))
    assert (data["draw_rate"], data["win_rate"], data["rating"]) == (1, 0, "stalemate")
    assert (data["round_limit"], data["mean_rounds"]) == (100, None)


def test_once_a_deadlock_is_plain_the_rest_are_cut_short(forecast):
    gm = GM(HARMLESS)
    one, many = forecast(gm, 1), forecast(gm, 100)
    assert (many.tally.draws, many.round_limit) == (100, 2)
    assert many.tally.commands < 25 * one.tally.commands
    assert "called a draw after 2 rounds" in " ".join(as_lines(many))


def test_a_long_fight_that_does_end_is_not_cut_short(forecast):
    result = forecast(GM(f"{HELPLESS}; set Ana health=23; add Rat dr=1"), 25)
    assert result.tally.rounds == {12: 25}


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("add Rat dr=1", "There is no party"),
        (HELPLESS, "There is no foe"),
        (f"{HELPLESS}; add Rat dr=1; out rat", "No foe is standing"),
        (f"{HELPLESS}; add Rat dr=1; damage Ana 9", "Nobody in the party is standing"),
    ],
)
def test_a_fight_needs_two_sides(forecast, script, message):
    with pytest.raises(Illegal, match=message):
        forecast(GM(script), 5)


def test_progress_counts_up_until_it_is_cancelled(forecast):
    seen, gm = [], GM(f"{HELPLESS}; add Rat dr=1")
    with pytest.raises(Cancelled):
        forecast(
            gm, 1000, progress=lambda *told: seen.append(told), is_cancelled=lambda: len(seen) == 8
        )
    assert seen[0] == ("Simulating, 3 of 1,000 fights", 0.003)
    assert seen[2] == ("Simulating, 9 of 1,000 fights: probably HOPELESS, ~0% wins", 0.009)
    assert seen[-1][0] == "Simulating, 45 of 1,000 fights: HOPELESS, ~0% wins"


def test_an_absent_player_is_neither_called_by_a_reminder_nor_named_as_not_played(forecast):
    gm = GM(f"{HELPLESS}; add Bo pc attack=20; add Rat dr=1; note bo Casts fireball; out bo absent")
    result = forecast(gm("remind 2 Ask Bo about the map"), 2)
    assert (result.win_rate, [one.name for one in result.unplayed]) == (0, ["The scene"])


TOWER = "map gate, tower; add Ana pc init=3 health=5 attack=4; add Orc attack=4 zone=tower"


def test_sides_that_cannot_reach_each_other_are_a_stalemate_at_once(forecast):
    result = forecast(GM(TOWER), 50)
    assert (result.rating, result.round_limit) == ("stalemate", 100)
    assert result.tally.commands <= 50 * 6
    assert "neither side can reach the other" in " ".join(as_lines(result))


@pytest.mark.parametrize(
    "line",
    [
        "set orc weapon=shortbow",
        "power orc Hex: cooldown 3; damage target 2",
        "power scene Flood: when round 4; damage party 9",
        "power scene Ladder: when round 3; set orc zone=gate attack=30",
    ],
)
def test_whatever_does_reach_decides_it(forecast, line):
    assert forecast(GM(f"{TOWER}\n{line}"), 5).tally.losses == 5


def test_foes_that_multiply_without_end_are_cut_off(forecast):
    gm = GM("add Ana pc init=3 hp=9999 damage=0; add Ooze hp=5 damage=0", ruleset="plain")
    result = forecast(gm("power scene Split: when round ends; add 10 Ooze hp=5 damage=0"), 1)
    assert result.tally.cut_off == {"overrun": 1}
    assert "multiply without end" in " ".join(as_lines(result))


def test_one_large_wave_is_no_multiplying(forecast):
    gm = GM("add Ana pc init=3 hp=9 ac=0", ruleset="plain")
    result = forecast(gm("power scene Horde: when round 2; add 60 Rat hp=5 damage=1"), 1)
    assert result.tally.losses == 1
