import pytest

from tests.gm import GM
from vaelora_tracker.engine.answers import topic_of
from vaelora_tracker.engine.requests import Choice
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Unknown
from vaelora_tracker.storage import games

PARTY = "add Ana pc init=9 health=9 might=3 melee=2 dodge=5 weapon=axe; add Captain init=1 health=9"


@pytest.fixture
def gm():
    return GM(f"{PARTY} attack=6 dodge=4; rule defend=ask; start; next", asks=True)


def words(gm):
    return [word for word, _ in gm.question.options]


def test_the_app_says_what_to_call_for_and_waits(gm):
    gm("a c soak")
    assert "Might 3 + Melee 2 + Axe 2 = 7 dice" in gm.question.details
    assert any("the first Brutal" in detail for detail in gm.question.details)
    assert gm["Ana"]["major"]
    assert gm("1,1,1,1,1,5,5")["Captain"]["injuries"] == 2
    assert gm.question is None


def test_enter_alone_takes_the_default_and_then_rolls(gm):
    gm("a c")
    assert (words(gm), gm.question.default) == (["dodge", "counter", "soak"], "soak")
    gm("")("")
    assert len(gm.rolls[0]["faces"]) == 7 and gm["Captain"]["minor"]


def test_each_defence_shows_its_dice_cost_and_odds(gm):
    assert dict(gm("a c").question.options)["dodge"] == "4 dice, Minor, 62% to hit, 1.5 Injuries"


def test_a_choice_and_its_result_go_in_one_answer(gm):
    gm("c: a ana = 4; dodge 1")
    assert (gm.question, gm["Ana"]["injuries"]) == (None, 3)
    assert gm.reply.recall == ["c: a ana dodge = 4 / 1"]


def test_a_bare_result_takes_the_default_choice(gm):
    assert gm("c: a ana = 4; 1").reply.recall == ["c: a ana soak = 4 / 1"]


def test_a_wrong_answer_leaves_the_question_standing(gm):
    gm("c: a ana = 4")
    gm.refused("sideways", Unknown)
    gm.refused("dodge 1,7,1,1,1", Malformed)
    assert gm("do 2")["Ana"]["injuries"] == 2


def test_asides_come_back_to_the_question(gm):
    asked = gm("a c soak").question
    assert gm("r 3").dice == [3]
    assert "Attack" in gm("look c").log and "marked die" in gm("? brutal").log
    gm("check ana might; 1")
    assert gm.question == asked


def test_undo_takes_back_an_answer_and_keeps_the_apps_dice(gm):
    first = gm("c: a ana; dodge").session.unfinished[0].roll.faces
    assert words(gm("undo")) == ["dodge", "counter", "soak"]
    assert gm("soak").session.unfinished[0].roll.faces == first
    assert gm("undo; undo").question is None


def test_dropping_a_command_changes_nothing(gm):
    before = gm.state
    gm("a c dodge").session.drop()
    assert (gm.question, gm.state) == (None, before)


def test_a_recalled_line_replays_without_new_dice_or_questions(gm):
    gm("a; dodge 5; brutal")
    after, line = gm.state, gm.reply.recall[0]
    assert line.startswith("a c dodge = 5 brutal / ")
    gm("undo")(line)
    assert (gm.question, gm.state) == (None, after)


def test_undo_and_redo_bring_back_the_same_dice_but_a_new_command_does_not(gm):
    faces = gm("20").rolls[0]["faces"]
    assert gm("undo; redo").rolls[0]["faces"] == faces
    assert gm("undo; 20").rolls[0]["faces"] != faces


def test_help_and_look_are_no_steps(gm):
    assert gm("damage c 1; look c; help; rule; undo")["Captain"]["injuries"] == 0


@pytest.mark.parametrize(("rule", "asked"), [("app", 0), ("players", 1), ("table", 2)])
def test_the_rolls_rule_moves_the_line(gm, rule, asked):
    gm("set ana weapon=")
    gm(f"rule rolls={rule}; a c counter")
    answers = 0
    while gm.question:
        answers += 1
        gm("1")
    assert answers == asked


def test_a_roll_that_cannot_change_anything_is_not_asked_for(gm):
    gm("c: a ana dodge = 0")
    assert gm.question is None
    assert "cannot change anything" in gm.log


def test_a_player_without_a_sheet_is_always_asked_and_shown_no_count():
    gm = GM("rule rolls=app; add Bo pc init=3 health=6; add Ogre dr=9; damage bo 4", asks=True)
    gm("start; next; a ogre")
    assert gm.question.details == ("Wounded −1", "needs 9 to defeat, else 1 Injury")
    assert gm("8").warnings == []


def test_each_simple_attack_is_a_step_of_its_own():
    gm = GM("add Ana pc init=9 health=9 soak=3; add 3 Rat dr=2; start; next; next", asks=True)
    gm("next; 0; 0").session.drop()
    assert (gm.state["phase"], gm["Ana"]["injuries"]) == ("simple", 2)
    assert gm("undo")["Ana"]["injuries"] == 1
    gm("next; 2; 2")
    assert (gm.state["phase"], gm["Ana"]["injuries"]) == ("end", 1)


def test_end_asks_first_while_a_foe_stands(gm):
    assert "1 foe still stands" in gm("end").question.text
    assert gm("fight").state["round"] == 1
    assert gm("end")("").state["round"] == 0


def test_the_preview_rolls_nothing_and_warns_ahead(gm):
    before = gm.state
    assert "Might 3 + Melee 2 + Axe 2 = 7 dice" in gm.preview("a c dodge")
    assert gm.state == before
    assert gm("major").session.preview("a c").kind == "warning"


def test_a_bug_leaves_the_fight_as_it_was_and_the_details_in_a_log(gm, home, monkeypatch):
    def broken(*_):
        raise ZeroDivisionError

    monkeypatch.setattr(gm.session.ruleset, "settle", broken)
    assert "errors.log" in gm.session.submit("damage c 1").error
    monkeypatch.delattr(gm.session.ruleset, "settle")
    log = home / "errors.log"
    assert "ZeroDivisionError" in log.read_text(encoding="utf-8")
    log.unlink()
    assert gm("damage c 2")["Captain"]["injuries"] == 2


def test_one_answer_may_hold_the_results_of_several_rolls():
    gm = GM("add Ana pc init=3 health=6; +1 bon; start; next; a b1; 3 / 1", asks=True)
    assert (gm.question, gm.statuses("Ana")) == (None, ["haunted"])
    assert gm.reply.recall == ["a b1 = 3 / 1"]


def test_a_result_given_with_a_defence_is_the_defenders_unless_only_the_attacker_rolls(gm):
    assert "Ana's result" in gm("set ana weapon=; a c").question.hint
    assert gm("dodge 2").rolls[0]["successes"] == 2
    assert "Captain's result" in gm("undo; rule rolls=table; a c").question.hint
    assert [roll["successes"] for roll in gm("dodge 2; 3").rolls] == [3, 2]


def test_a_marked_die_is_not_asked_about_when_the_count_settles_it(gm):
    assert gm("a c soak = 7 / 0")["Captain"]["injuries"] == 8
    assert gm.reply.recall == ["a c soak = 7 / 0"]
    assert gm("undo; set ana weapon=maul; a c soak = 1 / 0; brutal").question is None


def test_the_gms_choice_of_critical_is_in_the_recalled_line(gm):
    line = gm("damage c 10; critical c = 6; dead").reply.recall[0]
    assert (gm("undo")(line).question, gm["Captain"]["state"]) == (None, "dead")


def test_the_unhurt_are_not_asked_for_a_recovery_check(gm):
    assert gm("recover ana aid=ana").question is None


def test_a_whole_command_at_a_question_runs_and_comes_back_to_it(gm):
    asked = gm("c: a ana = 4").question
    assert (gm("d captain 2")["Captain"]["injuries"], gm.question) == (2, asked)
    assert (gm("s c enraged").statuses("Captain"), gm.question.text) == (["enraged"], asked.text)
    assert (gm("2d6").dice, gm.question.text) == ([2], asked.text)
    assert (gm("d 1")["Ana"]["injuries"], gm.question) == (3, None)


@pytest.mark.parametrize("line", ["d nobody 2", "dodge ana", "d 2 / c", "d t1 2", "s c", "+2"])
def test_half_an_answer_is_no_answer(gm, line):
    asked = gm("c: a ana = 4").question
    gm.refused(line, (Malformed, Unknown))
    assert gm.question == asked


@pytest.mark.parametrize("line", ["n", "end", "redo", "remove ana", "delay", "load bon"])
def test_what_would_move_the_turn_waits_for_the_answer(gm, line):
    asked = gm("c: a ana = 4").question
    gm.refused(line, Illegal)
    assert gm.question == asked


def test_a_wrong_number_is_never_taken_for_a_command():
    gm = GM("add Ana pc init=9 health=9 dodge=2; add 2 Bat init=1 health=9; start; next", asks=True)
    gm("b1: a ana = 4").refused("d 1 7", Ambiguous)
    gm("dodge").refused("25", Malformed)
    assert gm.question


def test_a_target_is_answered_by_tag_or_name_but_not_by_the_letters_of_a_command(gm):
    gm("add Ache init=2 health=9; a")
    assert "Captain" in gm("a c").question.text
    assert "Ache" in gm("undo; ach").question.text


def test_an_answer_is_not_passed_on_to_a_question_that_has_changed(gm):
    gm("add Bo pc init=2 health=9 soak=2; c: a; bo; out bo")
    assert "Ana" in gm.question.text and words(gm) == ["dodge", "counter", "soak"]


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_no_question_of_any_system_takes_a_command_for_its_answer(ruleset):
    gm = GM.demo(ruleset, asks=True)("rule rolls=table")
    foe = next(who for who in gm.session.fight if who.side == "foe")
    met = 0
    for line in ["start"] * (not gm.session.fight.running) + ["next", "attack"] * 4:
        gm.session.submit(line)
        while request := gm.session.request:
            met += 1
            gm(f"s {foe.tag} sign{'x' * met}")
            assert f"sign{'x' * met}" in gm.statuses(foe.name)
            assert topic_of(gm.session.request) == topic_of(request)
            assert isinstance(request, Choice) or f"{request.who.name}'s" in gm.question.hint
            gm("")
    assert met
