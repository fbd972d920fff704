import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Malformed


@pytest.fixture
def gm():
    return GM("add Orla pc hp=20 init=20; add Brute hp=20 init=2; start", ruleset="vala")


@pytest.mark.parametrize(
    ("said", "keys"),
    [
        ("stunned for 3 rounds", "stunned 3"),
        ("stun 3 rounds", "stunned 3"),
        ("stunned (3 rounds)", "stunned 3"),
        ("stunned for three turns", "stunned 3"),
        ("stunned for a round", "stunned 1"),
        ("stunned 1d4+1 rounds = 2", "stunned 3"),
        ("hexed dice=-1 for 3 rounds", "hexed 3 dice=-1"),
        ("stunned until end of next turn", "stunned until=end"),
        ("stunned until the end of its next turn", "stunned until=end"),
        ("stunned until end", "stunned until=end"),
        ("stunned till next turn", "stunned until=start"),
        ("hexed until the start of Orla's next turn", "hexed until=start:orla"),
        ("stunned until the end of my next turn", "stunned until=end:orla"),
        ("marked 1d4 fire damage for 2 rounds", "marked 2 damage=1d4 type=fire"),
        ("marked 2 damage a round", "marked damage=2"),
        ("prone and stunned 2", "prone 2; s brute stunned 2"),
        ("prone, stunned", "prone; s brute stunned"),
    ],
)
def test_words_mean_what_the_keys_do(gm, said, keys):
    expected = gm(f"s brute {keys}").session.fight[2].statuses
    gm("undo; " * (keys.count(";") + 1) + f"s brute {said}")
    assert gm.session.fight[2].statuses == expected
    assert not gm.warnings


def test_the_end_of_this_turn_is_not_the_end_of_the_next(gm):
    assert gm("s brute stunned until the end of this turn; next").statuses("Brute") == []


def test_bare_dice_are_rounds_as_a_bare_number_is(gm):
    assert gm("s brute stunned 1d4 = 3")["Brute"]["statuses"][0]["rounds"] == 3
    assert gm.statuses("Brute") == ["stunned"] and not gm.warnings


@pytest.mark.parametrize("name", ["burning", "poisoned", "bleeding"])
def test_bare_dice_put_no_timer_on_what_harms(gm, name):
    gm.refused(f"s brute {name} 1d4", Ambiguous)


@pytest.mark.parametrize("name", ["prone and angry", "marked for death", "bless 1d4"])
def test_a_label_that_looks_like_more_is_refused_unless_it_is_quoted(gm, name):
    gm.refused(f"s brute {name}", Ambiguous)
    assert gm(f's brute "{name}"').statuses("Brute") == [name]


@pytest.mark.parametrize("said", ["stunned 2 days", "stunned 2 3", "stunned until end until=end"])
def test_a_duration_that_cannot_be_kept_is_refused(gm, said):
    gm.refused(f"s brute {said}", Malformed)


def test_several_are_cleared_at_once(gm):
    assert gm("s brute prone and dazed; clear brute prone and dazed").statuses("Brute") == []


def test_a_secret_status_is_called_secret_once(gm):
    (event,) = gm("s brute hexed 2 secret").reply.events
    assert event.secret and str(event).endswith("(2 rounds)")


@pytest.mark.parametrize(("said", "rounds"), [("for 1 minute", 6), ("an hour", 360), ("30 sec", 3)])
def test_time_becomes_rounds_where_a_round_has_a_length(gm, said, rounds):
    assert gm(f"s brute stunned {said}")["Brute"]["statuses"][0]["rounds"] == rounds
