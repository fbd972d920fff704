import pytest

from tests.gm import GM
from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.library.searching import Search
from vaelora_tracker.session.pasting import take_stat_block

WEREWOLF = """\
Werewolf, Hybrid Form
Medium humanoid, chaotic evil
Armor Class 12
Hit Points 58 (9d8 + 18)
Speed 30 ft.
Challenge 3 (700 XP)
Wolf's Nose. It smells a lie.
Actions
Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 6 (1d8 + 2) piercing damage.
"""


@pytest.fixture
def gm(tmp_path):
    return GM(ruleset="vala", path=tmp_path / "a.toml")


def test_a_pasted_stat_block_joins_the_fight_as_often_as_was_typed_before_it(gm):
    gm("\n".join(take_stat_block(gm.session, WEREWOLF, "+2 ").commands))
    assert [who["hp"] for who in gm.state["combatants"]] == [58, 58]


def test_a_second_paste_leaves_the_first_in_the_library(gm):
    take_stat_block(gm.session, WEREWOLF)
    take_stat_block(gm.session, WEREWOLF.replace("Hybrid", "Wolf").replace("58", "40"))
    gm("+werewolf hybrid; +werewolf wolf")
    assert [who["hp"] for who in gm.state["combatants"]] == [58, 40]


def test_pasted_commands_are_no_stat_block(gm):
    assert take_stat_block(gm.session, "add Orc hp=15 ac=13\nnote orc AC 15 and HP 9\n") is None


def test_a_stat_block_pasted_into_another_game_runs_no_line_and_says_why(tmp_path):
    pasted = take_stat_block(GM(path=tmp_path / "b.toml").session, WEREWOLF)
    assert not pasted.commands and "5e" in pasted.report[0]


def test_help_lays_a_stat_block_out_in_rows(gm):
    take_stat_block(gm.session, WEREWOLF)
    rows = gm.session.submit("help werewolf hybrid").shown
    assert {"Challenge: 3 (700 XP)", "Wolf's Nose: It smells a lie."} <= set(rows)
    assert any(row.startswith("Bite: Melee") for row in rows)


def beast(name, hp, challenge):
    about = f"Speed: 5 ft. Challenge: {challenge}. SCRATCH: It deals 5 damage."
    return "creature", Creature(name=name, sheet={"hp": str(hp)}, help=about)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("cr 5", "Troll"),
        ("CR=5", "Troll"),
        ("cr 1/4", "Rat Wolf"),
        ("cr 1-5", "Troll"),
        ("cr 5+", "Troll Worm"),
        ("hp>10 cr<5", "Wolf"),
        ("wo cr 15", "Worm"),
        ("deals 5", "Rat Wolf Troll Worm"),
    ],
)
def test_a_key_and_a_number_search_that_field_alone(typed, names):
    beasts = [("Rat", 5, "0.25"), ("Wolf", 11, "1/4"), ("Troll", 84, 5), ("Worm", 250, 15)]
    search = Search(Library(beast(*one) for one in beasts))
    assert [one.entry.name for one in search.find(typed)] == names.split()
