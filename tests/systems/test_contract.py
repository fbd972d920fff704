"""What holds for every system."""

import pytest

from tests.gm import GM, SHIPPED_GAMES, shipped_library, usual_line
from vaelora_tracker.engine import roster
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.library import Creature, Topic
from vaelora_tracker.engine.order import standing

pytestmark = pytest.mark.parametrize("ruleset", SHIPPED_GAMES)


def test_the_demo_is_fought_to_an_end_by_the_usual_play(ruleset):
    gm = GM.demo(ruleset)("start")
    rules = gm.session.ruleset
    for _ in range(2000):
        if not all(standing(rules, gm.session.fight, party=side) for side in (True, False)):
            break
        assert gm(usual_line(gm.session)).warnings == []
    else:
        pytest.fail("Both sides still stand")
    assert any(who.taken for who in gm.session.fight)
    assert {who["side"] for who in gm("end").state["combatants"]} <= {"pc", "ally"}


def test_the_example_line_makes_a_player_who_can_fight(ruleset):
    gm = GM(ruleset=ruleset)
    gm(gm.session.ruleset.example)("start; next round")
    assert (gm.state["combatants"][0]["side"], gm.state["round"]) == ("pc", 2)


def test_a_sheet_read_out_makes_the_same_combatant_again(ruleset):
    session = GM.demo(ruleset).session
    fields = session.ruleset.fields
    for who in session.fight:
        creature = Creature(name=who.base_name, side=who.side, sheet=sheet_of(who, fields))
        again = roster.build(session.table(), creature, who.id)
        assert sheet_of(again, fields) == creature.sheet
        assert session.ruleset.sheet(session.fight, again) == session.ruleset.sheet(
            session.fight, who
        )


def test_init_sets_initiative(ruleset):
    gm = GM.demo(ruleset)("start")
    last = gm.state["order"][-1]
    gm(f'set "{last}" init=99')
    assert (gm.state["order"][0], gm[last]["initiative"]) == (last, 99)


def test_harm_healing_and_timed_statuses_are_shared(ruleset):
    gm = GM.demo(ruleset)("start; next")
    name = gm.state["order"][0]
    before = gm[name]
    harm = before.get("toughness", 1)
    assert gm(f'damage "{name}" {harm}')[name] != before
    assert gm(f'heal "{name}" 1')[name] == before
    assert "glowing" in gm("status all glowing 1").statuses(name)
    assert "glowing" not in gm("next round; next round").statuses(name)


def test_rows_fit_the_screen_and_a_glance_gives_no_number(ruleset):
    session = GM.demo(ruleset)("start; damage all 2").session
    for who in session.fight:
        row = session.ruleset.row(session.fight, who)
        assert 0 < len(row.track) <= 14 and len(row.resources) <= 7
        assert not any(map(str.isdigit, session.ruleset.glance(session.fight, who)))


def test_an_attack_is_previewed_with_its_odds_and_asks_a_player_for_real_dice(ruleset):
    gm = GM.demo(ruleset)("start")
    player = next(who["tag"] for who in gm.state["combatants"] if who["side"] == "pc")
    foe = next(who["tag"] for who in gm.state["combatants"] if who["side"] == "foe")
    gm.session.asks = True
    assert "%" in gm.preview(f"{player}: attack {foe}")
    assert gm(f"{player}: attack {foe}").question
    while gm.question:
        gm("")
    after, line = gm.state, gm.reply.recall[0]
    assert (gm("undo")(line).question, gm.state) == (None, after)


def test_everything_has_help(ruleset):
    gm, library = GM(ruleset=ruleset), shipped_library(ruleset)
    assert library.all(Topic) and library.faults == ()
    for verb in gm.session.verbs:
        assert verb.help in gm(f"help {verb.name}").log
    for _, entry in library:
        assert (entry.help or entry.facts()) in gm(f'help "{entry.name}"').log
        assert entry.help or entry.facts()


def test_every_house_rule_takes_each_of_its_values(ruleset):
    gm = GM(ruleset=ruleset)
    for rule in gm.session.ruleset.house_rules:
        for value in rule.values:
            assert f"{rule.key}={value} " in gm(f"rule {rule.key}={value}; rule").log
