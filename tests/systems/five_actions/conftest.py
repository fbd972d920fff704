import pytest

from tests.gm import GM


@pytest.fixture
def duel():
    """Ana's turn against an orc, with whatever else the test puts on their sheets."""

    def begin(ana="", orc="", **options):
        script = f"add Ana pc init=9 hp=10 {ana}; add Orc init=1 hp=10 {orc}; start"
        return GM(script, ruleset="five-actions", **options)

    return begin
