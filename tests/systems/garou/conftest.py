import pytest

from tests.gm import GM


@pytest.fixture
def duel():
    """Ana's turn against Bo. Both have 10 Physical traits, until the test says otherwise."""

    def begin(ana="", bo="", **options):
        lines = ["add Ana pc physical=10 social=9 mental=9", "add Bo physical=10 social=3 mental=3"]
        lines += [f"set {who} {keys}" for who, keys in (("ana", ana), ("bo", bo)) if keys]
        return GM("; ".join((*lines, "start")), ruleset="garou", **options)

    return begin
