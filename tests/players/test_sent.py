"""A phone shows what its player sent, and lets them take it back or ask for a mend."""

import pytest

from tests.players.test_phones import evening

DUEL = (
    "add Ana pc init=9 hp=30 ac=9 hit=+1 damage=1d8; add Bo pc init=1 hp=30;"
    "add Orc init=5 hp=30 ac=12; start"
)


@pytest.fixture
def table():
    return evening(DUEL, ruleset="vala")


@pytest.fixture
def ana(table):
    ana = table.seat("Ana")
    table.gm("a orc")
    return ana


def test_an_answer_is_shown_and_can_be_taken_back_until_the_step_ends(table, ana):
    ana.tap("answer", number=19)
    assert (ana.panel.sent[-1].text, ana.panel.sent[-1].change) == (
        "Attack against Orc: you sent 19.",
        "retract",
    )
    ana.tap("change", choice=0)
    assert (ana.panel.question.about, ana.panel.sent) == ("Attack against Orc", ())
    assert table.room.take_news() == ["Ana takes back 19."]
    ana.tap("answer", number=9)
    assert (table.gm.question, table.gm["Orc"]["hp"]) == (None, 30)


def test_taking_back_keeps_what_others_have_answered_since(table):
    ana, bo = table.seat("Ana"), table.seat("Bo")
    table.gm("add Cy pc init=0 hp=9; save ana,bo,cy dex dc10")
    ana.tap("answer", number=3)
    bo.tap("answer", number=14)
    ana.tap("change", choice=0)
    ana.tap("answer", number=13)
    table.gm("5")
    assert [roll["total"] for roll in table.gm.rolls] == [13, 14, 5]


def test_afterwards_the_player_asks_for_a_mend_which_the_gm_takes_with_one_key(table, ana):
    ana.tap("answer", number=15)
    ana.tap("answer", number=2)
    ana.tap("change", choice=1)
    assert ana.panel.question.is_mend
    ana.tap("answer", number=7)
    table.gm("note orc angry")
    assert table.waiting == [("Ana asks for a mend: 7, not 2", "mend 2 = - / 7")]
    table.take()
    assert (table.gm["Orc"]["hp"], table.waiting, ana.panel.sent) == (23, [], ())


def test_an_earlier_answer_of_the_step_can_be_mended_too(table, ana):
    ana.tap("answer", number=15)
    ana.tap("answer", number=2)
    ana.tap("change", choice=0)
    ana.tap("answer", number=5)
    table.take()
    assert table.gm["Orc"]["hp"] == 30


@pytest.mark.parametrize("answer", [{"do": "withdraw"}, {"do": "answer", "number": 2}])
def test_a_mend_that_is_left_or_changes_nothing_never_reaches_the_gm(table, ana, answer):
    ana.tap("answer", number=2)
    ana.tap("change", choice=0)
    ana.tap(**answer)
    assert (table.waiting, ana.panel.question, ana.panel.sent[-1].change) == ([], None, "mend")


def test_the_apps_roll_cannot_be_swapped_for_a_number(table, ana):
    ana.tap("answer")
    before = ana.panel
    ana.tap("change", choice=0)
    assert (before.sent[-1].change, ana.panel) == ("", before)


@pytest.mark.parametrize("answer", [{}, {"number": 5}])
@pytest.mark.parametrize("then", ["undo", "drop", "4; undo", "4; mend none", "4; end; end"])
def test_what_was_sent_goes_when_its_roll_does(table, answer, then):
    ana = table.seat("Ana")
    table.gm("save ana,bo dex dc10")
    ana.tap("answer", **answer)
    assert ana.panel.sent
    table.gm.session.drop() if then == "drop" else table.gm(then)
    assert ana.panel.sent == ()


def test_a_garou_defender_reads_their_own_sign_first():
    table = evening("add Ana pc physical=5; add Orc foe physical=5; start", ruleset="garou")
    ana = table.seat("Ana")
    table.gm("orc: a ana dodge")
    ana.tap("answer")
    events = table.gm.session.unfinished or table.gm.reply.events
    orcs, anas = next(event.roll for event in events if event.roll).outcome.split(",")
    assert orcs != anas
    assert ana.panel.sent[-1].roll.result == f"{anas}, {orcs}"
