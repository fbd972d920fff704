import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Malformed


def held(gm):
    return [name for name in gm.names if "grappled" in gm.statuses(name)]


@pytest.fixture
def grapple(duel):
    return duel("rage=2 bonus=2 type=lethal")("add Cy foe; grapple bo = win")


@pytest.fixture
def guard(duel):
    """Ana shields Cy from Bo, whose turn it is."""
    gm = duel("catfeet=2", "bonus=2 rage=1")("add Cy pc physical=10; protect cy from bo; next")
    assert not gm.warnings
    return gm


def test_a_grapple_binds_both_and_does_no_harm(grapple):
    assert held(grapple) == ["Ana", "Bo"]
    assert (grapple["Bo"]["physical"], grapple["Bo"]["bashing"], grapple["Bo"]["lethal"]) == (
        9,
        0,
        0,
    )


def test_a_grapple_is_a_brawl_that_dodge_or_parry_meets(duel):
    gm = duel("bonus=5 rage=2")("grapple bo parry = tie")
    assert (held(gm), gm.warnings) == ([], [])
    assert "dodge or parry" in gm("grapple bo block").warnings[0]


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("bo: escape = lose", ["Ana", "Bo"]),
        ("bo: escape = win", []),
        ("escape relent", []),
        ("clear bo grappled", []),
        ("remove bo", []),
        ("out ana", []),
        ("damage bo 9", []),
        ("end", []),
    ],
)
def test_what_ends_a_grapple_ends_it_for_both(grapple, line, left):
    assert held(grapple(line)) == left


def test_those_in_a_grapple_may_only_brawl_with_each_other(grapple):
    assert not grapple("attack = win").warnings
    assert grapple["Bo"]["bashing"] == 1
    for line in ("attack bo melee", "attack cy brawl"):
        assert "only brawl with Bo" in grapple(f"undo; {line}").warnings[0]


def test_someone_held_by_two_escapes_one_at_a_time(grapple):
    grapple("status cy grappled from=ana; escape bo = win")
    assert held(grapple) == ["Ana", "Cy"]
    grapple.refused("bo: escape", Illegal)


def test_a_protector_may_only_soak(guard):
    assert guard("attack ana = tie")["Ana"]["bashing"] == 1
    assert "only soak" in guard("attack ana dodge").warnings[0]
    assert not guard("add Di foe; di: attack ana dodge").warnings


def test_the_protected_have_cover_from_ranged_attacks_alone(guard):
    assert "12 against 13" in guard("attack cy ranged = tie").log
    assert "12 against 10" in guard("undo; attack cy melee = tie").log
    assert "in the way" in guard.warnings[0]


def test_passing_is_a_challenge_in_which_catfeet_counts(guard):
    assert "10 against 12" in guard("pass = tie").log
    assert guard.statuses("Ana") == ["protecting"]
    assert guard("pass ana = win").statuses("Ana") == []
    guard.refused("pass", Illegal)


@pytest.mark.parametrize(
    "line", ["remove cy", "out bo", "damage ana 8", "clear ana protecting", "end"]
)
def test_protection_ends_with_any_of_the_three(guard, line):
    assert guard(line).statuses("Ana") == []
    assert guard.session.fight[1].between is None


def test_protecting_takes_three_and_ones_own_action(guard):
    guard.refused("protect bo from ana", Malformed)
    assert "own action" in guard("cy: protect ana bo").warnings[0]


GUARDED = """
add Rook pc physical=10 init=30; add Ash pc physical=7 init=20; damage rook 2
add Fomor garou=no physical=8 bonus=2 damage=2 type=lethal init=10
start; next; protect rook from fomor; next
"""


def test_go_strikes_the_protected_only_after_winning_a_pass():
    gm = GM(GUARDED, ruleset="garou")("go = win")
    assert ("gets past" in gm.log, gm.warnings, gm["Rook"]["lethal"]) == (True, [], 0)
    gm("undo; set fomor rage=1; go = win / win")
    assert (gm.warnings, gm["Rook"]["lethal"]) == ([], 2)
    gm("undo; go = lose / lose")
    assert (gm.warnings, gm["Rook"]["lethal"], gm.statuses("Ash")) == ([], 0, ["protecting"])


def test_a_grapple_and_a_guard_end_when_the_two_are_in_different_zones():
    gm = GM(GUARDED, ruleset="garou")("set rook zone=roof")
    assert gm.statuses("Ash") == []
    gm.refused("ash: protect rook from fomor", Illegal)
    gm("grapple ash dodge = win; move @roof")
    assert (len(gm.warnings), gm.statuses("Ash"), gm.statuses("Fomor")) == (1, [], [])
