import pytest

from tests.gm import GM

TABLE = """
add Ana pc hp=20 init=15 ac=12 hit=+4 damage=4
add Bo pc hp=20 init=10 ac=12 hit=+4 damage=4
add Drake hp=40 init=20 ac=12 hit=+5 damage=6
"""


@pytest.fixture
def gm():
    """Two players and a drake who goes first, in the system with the fewest rules."""
    return GM(TABLE, ruleset="plain")
