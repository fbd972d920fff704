"""An action is parsed once, and printed as it is typed."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Unknown
from vaelora_tracker.language.action import Action, Selector, read_action


@pytest.mark.parametrize(
    "line",
    ["next", 'secret status b1, b2 "on fire" 3 power.X="free; say ""hi"""', "say D'Arcy: x=1"],
)
def test_it_prints_as_it_was_read(line):
    assert str(read_action(line)) == line


def test_one_that_is_built_reads_back_the_same():
    action = Action.of("save", "target", "dex dc13", "", damage="1d6 fire + 2", type=None)
    assert action == read_action('save target dex dc13 damage="1d6 fire + 2"')
    assert (action.bare_words, action.keys) == (
        ("target", "dex", "dc13"),
        {"damage": "1d6 fire + 2"},
    )


def test_its_selectors_need_no_fight():
    assert read_action('damage Target,@ford,allies:2,"Wolf 1" 3').who == (
        Selector("target", "Target"),
        Selector("zone", "@ford"),
        Selector("allies", "allies:2", 2),
        Selector("name", "Wolf 1"),
    )


def test_show_suggests_look():
    assert "`look borin`" in GM("add Borin pc").refused("show borin", Unknown)
