"""The preview's odds, against the real rules rolled many times."""

import re
from random import Random

import pytest

from tests.gm import GM
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import parse
from vaelora_tracker.language.step import step

TIMES = 3000


def played(gm, line):
    session, random = gm.session, Random(1)
    command = parse(session.verbs, line)
    for _ in range(TIMES):
        yield step(
            session.fight, command, Table(session.ruleset, session.library, lambda _: random)
        )


def figure(preview, words):
    return float(re.search(rf"([\d.]+)%? {words}", preview)[1])


@pytest.mark.parametrize("weapon", ["axe+balanced", "longbow", "zweihander+brutal"])
def test_the_chance_to_defeat(weapon):
    gm = GM(f"add Ana pc weapon={weapon}; add Crab dr=3 traits=armored; start; next")
    defeats = sum(fight[2].defeated for fight in played(gm, "a crab"))
    assert 100 * defeats / TIMES == pytest.approx(figure(gm.preview("a crab"), "to defeat"), abs=3)


@pytest.mark.parametrize("rule", ["instead", "also"])
def test_the_chance_to_hit_and_the_expected_injuries(rule):
    gm = GM(f"rule armor={rule}; add Ana pc might=4 weapon=greatsword+brutal health=99")
    gm("add Cy health=99 weapon=armingsword armor=leather; start; next")
    preview = gm.preview("ana: a cy counter")
    fights = list(played(gm, "ana: a cy counter"))
    taken = [fight[2].injuries for fight in fights]
    countered = sum(fight[1].injuries > 0 for fight in fights)
    assert 100 * sum(map(bool, taken)) / TIMES == pytest.approx(figure(preview, "to hit"), abs=3)
    assert sum(taken) / TIMES == pytest.approx(figure(preview, "Injuries"), abs=0.15)
    assert 100 * countered / TIMES == pytest.approx(figure(preview, "countered"), abs=3)


def test_a_pool_too_large_for_odds_is_still_previewed_and_rolled():
    gm = GM("add Ana pc attack=500; add Ogre dr=9; start; next")
    assert "500 dice" in gm.preview("a ogre") and "%" not in gm.preview("a ogre")
    assert gm("a ogre").dice == [500]


def test_the_expected_injuries_count_marks_and_rerolls():
    gm = GM("add Ana pc weapon=katar+balanced; add Cy health=99 soak=2; start")
    line = "ana: a cy soak mark=powerful,lucky"
    taken = sum(fight[2].injuries for fight in played(gm, line))
    assert taken / TIMES == pytest.approx(figure(gm.preview(line), "Injuries"), abs=0.2)
