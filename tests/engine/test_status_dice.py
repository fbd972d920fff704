from random import Random

import pytest

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.sources import Script
from vaelora_tracker.engine.table import Table


def roll(dice, *results):
    table = Table(None, None, Random, Script(results))
    extra = [("blessed", parse_expr(dice))]
    request = Roll(who=None, kind="attack", says=["Ana"], expr=parse_expr("d20+5"), extra=extra)
    return table.roll(request), table


@pytest.mark.parametrize(("dice", "value"), [("+2d1", 19), ("-2d1", 15)])
def test_the_app_adds_a_status_die_to_a_bare_number(dice, value):
    rolled, table = roll(dice, "12", "3")
    assert (rolled.value, rolled.natural) == (value, 12)
    assert f"total {value}" in str(table.events[0])
    assert f"blessed {dice}" in str(table.events[0])
    assert len(table.results) == 1


def test_a_total_includes_a_status_die_and_is_no_natural_20_unless_it_must_be():
    assert roll("+1d4", "t25")[0][:2] == (25, 16)
    assert roll("+1d4", "t29")[0][:2] == (29, 20)
