import pytest

from tests.gm import usual_line
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.roster import build

FULL = (
    "stamina=4 inspiration=2 fight=-1 shoot=2 dexterity=3 skill.lore=1 damage=2d4+1 size=2 cost=1 "
    "offhand=1d4 offsize=1"
)


def test_a_sheet_makes_the_same_unit_again_and_a_kept_one_is_fresh(duel):
    gm = duel(FULL)
    fresh = gm.session.fight[1]
    hurt = gm("move; feat leap 2; damage ana 12; clear ana dying").session.fight[1]

    def rebuilt(fleeting):
        sheet = sheet_of(hurt, gm.session.ruleset.fields, fleeting=fleeting)
        return build(gm.session.table(), Creature(name="Ana", side="pc", sheet=sheet), 1)

    assert replace(rebuilt(False), tag="a") == fresh
    again = rebuilt(True)
    assert set(again.statuses) == set(hurt.statuses)
    assert replace(again, statuses=hurt.statuses, taken=12) == hurt


def test_a_fight_reopens_as_it_stood(duel, tmp_path):
    gm = duel(FULL, path=tmp_path / "bridge.toml")("attack orc; damage orc 20")
    before = gm.session.fight
    assert gm.reopen().session.fight == before
    gm.session.save.close()


def test_the_roster_shows_hit_points_actions_and_the_next_cost(duel):
    gm = duel(FULL)("damage ana 6; attack orc = 1 / 12")
    fight, ruleset = gm.session.fight, gm.session.ruleset
    row = ruleset.row(fight, fight[1])
    assert (row.track, row.figures, row.resources) == ("■■■■□□□□□□", "4/10", "●●●●·")
    assert (row.columns, row.notes) == (
        ("Sta 3/4", "Insp 2"),
        ("next attack costs 2", "off hand ready"),
    )
    assert ruleset.glance(fight, fight[1]) == "badly hurt"
    assert ruleset.hint(fight).startswith("`o` follows")
    assert "Dexterity: 3, rolls 1d12+3" in gm("look ana").log


@pytest.mark.parametrize(
    ("sheet", "before", "turn"),
    [
        ("", "", ["attack o", "attack o"]),
        ("shoot=1", "status ana prone", ["stand", "attack o shoot"]),
        ("size=1 offhand=1", "", ["attack o", "offhand o", "attack o", "offhand o"]),
        ("cost=1 stamina=1", "", ["attack o", "attack o unarmed"]),
        ("", "status ana disarmed; move; move", ["pickup", "attack o"]),
        ("", "add Rat hp=9", ["attack r", "attack r"]),
        ("", "damage orc 10", []),
    ],
)
def test_the_simulator_plays_a_plain_turn(duel, sheet, before, turn):
    gm, lines = duel(sheet)(before), []
    while (line := usual_line(gm.session).strip()) != "next":
        assert not gm(line).warnings
        lines.append(line)
    assert lines == turn


@pytest.mark.parametrize(
    ("before", "hint"),
    [
        ("", "`a o` attacks Orc for 1 action, `n` keeps 5 reactions"),
        ("set ana shoot=2", "`a o shoot`"),
        ("status ana prone", "`stand`"),
        ("set ana attacks=2 actions=2", "cannot afford"),
        ("damage ana 10", "cannot act"),
        ("damage orc 10", "`end`"),
    ],
)
def test_the_hint_names_the_likely_next_command(duel, before, hint):
    gm = duel()(before)
    assert hint in gm.session.ruleset.hint(gm.session.fight)
