"""Fights with powers, against their exact odds.

The solver shares no code with the tracker. It carries the chance of every state through each turn,
and each fight is written out by hand, with choices so lopsided that no sensible player differs.
"""

from collections import Counter
from functools import partial
from math import comb, sqrt
from typing import NamedTuple

import pytest

from tests.gm import GM

FIGHTS = 500


def solve(start, turns, has_won, has_lost):
    """The chance to win, and the chance of ending in each round."""
    states, wins, rounds, number = {start: 1.0}, 0.0, Counter(), 0
    while sum(states.values()) > 1e-9:
        number += 1
        for turn in turns:
            before, states = states, Counter()
            for state, chance in before.items():
                for share, after in turn(state, number):
                    if has_won(after, number) or has_lost(after):
                        wins += chance * share * (not has_lost(after))
                        rounds[number] += chance * share
                    else:
                        states[after] += chance * share
    return wins, rounds


def assert_agree(result, wins, rounds):
    """Within four standard errors."""
    mean = sum(number * chance for number, chance in rounds.items())
    variance = sum((number - mean) ** 2 * chance for number, chance in rounds.items())
    assert result.win_rate == pytest.approx(wins, abs=4 * sqrt(wins * (1 - wins) / FIGHTS))
    assert result.mean_rounds == pytest.approx(mean, abs=4 * sqrt(variance / FIGHTS))


DEN = """
add Ana pc init=9 hp=8 ac=11 hit=+0 damage=3
add Bo pc init=8 hp=5 ac=11 hit=+0 damage=3
add Drake init=5 hp=15 ac=11 hit=+0 damage=3
"""
POWERS = {
    "breath": "power drake Breath: recharge 5, 2 targets; damage target 4",
    "fury": "power drake Fury: when bloodied, 1/fight; status self enraged attack=+10",
    "lash": "power drake Lash: when is hit, 1/fight, ask; damage target 5",
    "potion": "power ana Potion: free, 1 use; heal self 6",
    "hazard": "power scene Heat: when round ends; damage party 1",
    "wave": "power scene Brood: when round 3; add Imp init=1 hp=3 ac=11 hit=+10 damage=3",
}


class Den(NamedTuple):
    ana: int = 8
    bo: int = 5
    drake: int = 15
    imp: int = 0
    has_breath: bool = False
    has_lash: bool = False
    has_potion: bool = False

    def hurt(self, amount, *names):
        return self._replace(**{name: max(getattr(self, name) - amount, 0) for name in names})

    def weakest(self, *names):
        return min((name for name in names if getattr(self, name)), key=self._asdict().get)


def den_odds(powers):
    def hero(name, den, number):
        if not getattr(den, name) or not (den.drake or den.imp):
            return [(1, den)]
        target = den.weakest("drake", "imp")
        hit = den.hurt(3, target)
        if target == "drake" and hit.drake and hit.has_lash:
            hit = hit.hurt(5, name)._replace(has_lash=False)
        return [(1 / 2, hit), (1 / 2, den)]

    def drink(den, number):
        is_needed = den.has_potion and 0 < den.ana <= 4
        return [(1, den._replace(ana=min(den.ana + 6, 8), has_potion=False) if is_needed else den)]

    def bite(den, is_sure):
        hit = den.hurt(3, den.weakest("ana", "bo"))
        return [(1, hit)] if is_sure else [(1 / 2, hit), (1 / 2, den)]

    def recharge(den, number):
        is_drained = "breath" in powers and not den.has_breath
        return [(1 / 3, den._replace(has_breath=True)), (2 / 3, den)] if is_drained else [(1, den)]

    def drake(den, number):
        if den.drake and den.has_breath:
            return [(1, den.hurt(4, "ana", "bo")._replace(has_breath=False))]
        return bite(den, "fury" in powers and den.drake <= 7) if den.drake else [(1, den)]

    turns = [
        lambda den, number: [(1, den._replace(imp=3) if "wave" in powers and number == 3 else den)],
        drink,
        partial(hero, "ana"),
        drink,
        partial(hero, "bo"),
        recharge,
        drake,
        lambda den, number: bite(den, True) if den.imp else [(1, den)],
        lambda den, number: [(1, den.hurt("hazard" in powers, "ana", "bo"))],
    ]
    return solve(
        Den(**{f"has_{name}": name in powers for name in ("breath", "lash", "potion")}),
        turns,
        lambda den, number: not (den.drake or den.imp or ("wave" in powers and number < 3)),
        lambda den: not (den.ana or den.bo),
    )


@pytest.mark.parametrize(
    ("others", "power"),
    [
        ((), "breath"),
        ((), "hazard"),
        ((), "wave"),
        ((), "lash"),
        ((), "fury"),
        (("fury", "lash"), "potion"),
    ],
)
def test_a_den_with_each_kind_of_power(forecast, others, power):
    powers = (*others, power)
    result = forecast(GM("\n".join([DEN, *map(POWERS.get, powers)]), ruleset="plain"), FIGHTS)
    assert_agree(result, *den_odds(powers))
    with pytest.raises(AssertionError):
        assert_agree(result, *den_odds(others))


def test_a_spell_that_a_save_halves_is_cast_while_the_mana_lasts(forecast):
    # Ana saves half the time. Her own blow hits on 11 or more, and any hit ends it.
    gm = GM(
        """
        add Ana pc init=9 hp=12 ac=30 hit=+0 damage=9
        add Hag init=1 hp=1 ac=11 hit=+0 damage=1 mana=5
        power hag Blight: 2 mana; save target con dc11 damage=8
        power scene Mire: when round 5; damage party 40
        """,
        ruleset="vala",
    )

    def hag(state, number):
        if number <= 2:
            return [(1 / 2, state - 8), (1 / 2, state - 4)]
        return [(1 / 20, state - 1), (19 / 20, state)]

    turns = [
        lambda hp, number: [(1 / 2, "won"), (1 / 2, hp)],
        hag,
        lambda hp, number: [(1, 0 if number == 4 else hp)],
    ]
    odds = solve(12, turns, lambda hp, number: hp == "won", lambda hp: hp != "won" and hp <= 0)
    assert_agree(forecast(gm, FIGHTS), *odds)


def test_a_pool_on_a_cooldown_is_thrown_every_other_round(forecast):
    # A d6 succeeds one time in three, and her three throws need four successes between them.
    gm = GM("""
        add Ana pc init=3 health=40 attack=0 soak=0 dodge=0
        add Idol init=1 health=3 attack=0 soak=0 defend=soak
        power ana Smite: cooldown 2; attack target pool=3
        power scene Flood: when round 6; damage party 99
    """)

    def ana(harm, number):
        dice = 3 * (number % 2)
        return [(comb(dice, n) * 2 ** (dice - n) / 3**dice, harm + n) for n in range(dice + 1)]

    turns = [ana, lambda harm, number: [(1, -1 if number == 5 else harm)]]
    odds = solve(0, turns, lambda harm, number: harm > 3, lambda harm: harm < 0)
    assert_agree(forecast(gm, FIGHTS), *odds)
