from collections import Counter

import pytest
from rich.cells import cell_len

from tests.gm import GM
from vaelora_tracker.autoplay.simulate.forecast import Forecast
from vaelora_tracker.autoplay.simulate.report import as_lines
from vaelora_tracker.autoplay.simulate.tally import Tally


def told(script="add Ana pc", **counts):
    session = GM(script).session
    return Forecast(session.ruleset, session.fight, 7, 100, Tally(**counts))


@pytest.mark.parametrize(
    ("wins", "costly", "rating"),
    [
        (1000, 9, "trivial"),
        (1000, 10, "easy"),
        (980, 20, "easy"),
        (1000, 150, "fair"),
        (900, 100, "fair"),
        (1000, 500, "hard"),
        (600, 400, "hard"),
        (599, 401, "deadly"),
        (100, 900, "deadly"),
        (99, 901, "hopeless"),
    ],
)
def test_the_rating_weighs_losing_and_going_down(wins, costly, rating):
    assert told(wins=wins, losses=1000 - wins, costly=costly).rating == rating


@pytest.mark.parametrize(("wins", "margin"), [(500, 0.0309), (1000, 0.0038), (0, 0.0038)])
def test_even_a_clean_sweep_has_a_margin(wins, margin):
    assert told(wins=wins, losses=1000 - wins).margin == pytest.approx(margin, abs=0.0001)


def test_the_bars_show_the_numbers_beside_them():
    counts = {"rounds": Counter({2: 2, 4: 1}), "harm": Counter({1: 10}), "downs": Counter({1: 1})}
    lines = as_lines(told(wins=2, losses=1, draws=1, cut_off=Counter(["too long"]), **counts))
    assert lines[:8] == [
        "DEADLY · 4 fights, seed 7",
        "Party wins ███████████████░░░░░░░░░░░░░░░  50.0% ± 35.0",
        "Foes win   ████████░░░░░░░░░░░░░░░░░░░░░░  25.0%",
        "Draws      ████████░░░░░░░░░░░░░░░░░░░░░░  25.0%",
        "Rounds     2 ███   ▄▄▄ 4                    2.7 on average, mostly 2 to 4",
        "",
        "           Average Injuries       Goes down",
        "Ana        ████████████   2.5     ███░░░░░░░░░  25%",
    ]


def test_long_names_and_long_fights_keep_to_the_width():
    script = f"add {'龍' * 60} pc; add Bo pc"
    lines = as_lines(told(script, wins=100, rounds=Counter(range(1, 101))))
    assert max(map(cell_len, lines)) <= 76
    assert len({cell_len(line) for line in lines if line.startswith(("龍", "Bo"))}) == 1


@pytest.mark.parametrize(
    ("counts", "shown"),
    [
        ((455, 545, 0), ["45.5%", "54.5%"]),
        ((1, 1, 1), ["33.3%", "33.4%", "33.3%"]),
        ((99_999, 1, 0), [">99.9%", "<0.1%"]),
    ],
)
def test_the_outcomes_add_up_and_a_rare_one_is_not_called_impossible(counts, shown):
    wins, losses, draws = counts
    words = " ".join(as_lines(told(wins=wins, losses=losses, draws=draws))[1:4]).split()
    assert [word for word in words if word.endswith("%")] == shown
