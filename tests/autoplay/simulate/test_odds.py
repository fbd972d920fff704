"""Fights whose odds can be worked out on paper. A d6 succeeds on a 5 or 6: one time in three."""

from pytest import approx

from tests.gm import GM

ANA = "add Ana pc init=3 health=1 attack=1 dodge=0 soak=0"


def test_one_swing_decides_it(forecast):
    # Two dice need one success, or the backlash fells her: 1 − (2/3)² = 5/9.
    result = forecast(GM(f"{ANA}; set Ana attack=2; add Rat dr=1 deals=2"), 1000)
    assert result.win_rate == approx(5 / 9, abs=0.05)
    assert result.tally.rounds == {1: 1000}
    (ana,) = result.fates
    assert ana.down_rate == approx(1 - result.win_rate)
    assert ana.harm == approx(2 * ana.down_rate)


def test_a_race_of_three_swings(forecast):
    # Each miss costs 2 Injuries, backlash and attack, so Health 5 lasts for three swings.
    # By the third she is Wounded, and has no die left.
    result = forecast(GM(f"{ANA}; set Ana health=5; add Rat dr=1 deals=1"), 1000)
    assert result.win_rate == approx(1 - (2 / 3) ** 2, abs=0.05)
    assert result.mean_rounds == approx(1 / 3 + 2 * 2 / 9 + 3 * 4 / 9, abs=0.09)
    assert result.fates[0].harm == approx(2 * 2 / 9 + 6 * 4 / 9, abs=0.25)


def test_whoever_goes_first_has_the_edge_in_an_even_duel(forecast):
    # Overwhelmed, each has one die, and any hit ends it: p = 1/3 + (2/3)² p, so p = 3/5.
    sheet = "health=1 injuries=1 attack=2 soak=0 defend=soak"
    result = forecast(GM(f"add Ana pc init=3 {sheet}; add Bo foe init=1 {sheet}"), 600)
    assert result.win_rate == approx(3 / 5, abs=0.06)


def test_the_margin_covers_the_true_odds_about_19_times_in_20(forecast):
    gm = GM(f"{ANA}; add Rat dr=1 deals=2")
    results = [forecast(gm, 25, seed=seed) for seed in range(60)]
    assert len({result.win_rate for result in results}) > 5
    assert sum(abs(result.win_rate - 1 / 3) <= result.margin for result in results) >= 54


def test_a_d20_duel_in_which_any_hit_kills(forecast):
    # She hits on 11 or more, and the orc on 16 or more: p = 1/2 + (1/2)(3/4) p, so p = 4/5.
    ana = "add Ana pc init=20 hp=1 ac=16 hit=+0 damage=5"
    result = forecast(GM(f"{ana}; add Orc init=1 hp=1 ac=11 hit=+0 damage=5", ruleset="vala"), 600)
    assert result.win_rate == approx(4 / 5, abs=0.05)
    assert result.mean_rounds == approx(1 / (1 - 3 / 8), abs=0.12)
