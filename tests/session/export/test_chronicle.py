import pytest

from tests.gm import GM
from vaelora_tracker.errors import Unknown
from vaelora_tracker.session.export.chronicle import chronicles
from vaelora_tracker.storage.saves.save import Save

FORD = """
add Ana pc init=3 health=6 attack=4; add Rat dr=3; start; next
attack rat = 1; skip rat; next round; next; attack rat = 2
"""
"""She scores 1 and takes 1 Injury of backlash, then finishes it in round 2."""
CAVE = "add Bat dr=2; start; damage Ana 2"


def table(chronicle):
    return {row.who.name: (row.dealt, row.taken) for row in chronicle.standings}


def lines(chronicle, when=None):
    return "\n".join(str(event) for at, event in chronicle.log if when in (None, at))


def test_an_ended_fight_has_its_rounds_its_harm_and_the_wounds_that_last():
    (ford,) = chronicles(GM(FORD)("status Ana stunned; status Ana limping; end").session.save)
    assert (ford.number, ford.state, ford.rounds, ford.is_whole) == (1, "ended", 2, True)
    assert table(ford) == {"Ana": (3, 1), "Rat 1": (1, 3)}
    assert ford.standings[0].condition == "1/6, limping"


def test_each_line_falls_in_its_round_even_when_one_step_spans_two():
    gm = GM("add Ana pc init=3; start; remind end dusk; remind start dawn; next round; end")
    (fight,) = chronicles(gm("heal Ana 0").session.save)
    assert list(dict.fromkeys(entry.when for entry in fight.log)) == ["before", 1, 2, "after"]
    assert "Reminder: dusk" in lines(fight, 1)
    assert "Reminder: dawn" in lines(fight, 2)
    assert "The fight ends" in lines(fight, 2)


def test_the_latest_fight_is_the_default_and_any_other_can_be_had():
    save = GM(FORD)("end")(CAVE).session.save
    ford, cave = chronicles(save, "all")
    assert (chronicles(save), chronicles(save, 1)) == ([cave], [ford])
    assert (cave.state, cave.rounds) == ("running", 1)
    assert table(cave) == {"Ana": (0, 2), "Bat 1": (0, 0)}
    assert table(ford)["Ana"] == (3, 1)
    assert "Bat" in lines(cave, "before")
    assert "Bat" not in lines(ford)
    assert "Rat" not in lines(cave)


def test_a_fight_that_never_was_is_refused():
    with pytest.raises(Unknown, match="fight 3"):
        chronicles(GM(FORD)("end")(CAVE).session.save, 3)


def test_what_was_undone_never_happened():
    (fight,) = chronicles(GM(FORD)("damage Ana 4; end; undo; undo").session.save)
    assert (fight.state, table(fight)["Ana"]) == ("running", (3, 1))
    assert "4 Injuries" not in lines(fight)


def test_the_removed_stay_in_the_summary_and_the_renamed_have_one_row():
    (fight,) = chronicles(GM(FORD)("remove rat; rename Ana Anneke; end").session.save)
    assert table(fight) == {"Anneke": (3, 1), "Rat 1": (1, 3)}


def test_harm_outside_the_fight_is_logged_but_not_counted():
    gm = GM("add Ana pc health=6; damage Ana 1; start; end; damage Ana 2")
    (fight,) = chronicles(gm.session.save)
    assert table(fight) == {"Ana": (0, 0)}
    assert "2 Injuries" in lines(fight, "after")
    assert not any(event.harm for _, event in fight.log)


@pytest.mark.parametrize("wanted", [None, "all"])
def test_before_any_fight_there_is_the_roster(wanted):
    (fight,) = chronicles(GM("add Ana pc").session.save, wanted)
    assert (fight.state, table(fight)) == ("not started", {"Ana": (0, 0)})
    assert "Ana" in lines(fight, "before")


def without_journal(gm):
    gm.session.save = Save.create(None, "vaelora", fight=gm.session.fight)
    return gm


def test_without_its_journal_a_running_fight_keeps_its_summary():
    (fight,) = chronicles(without_journal(GM(FORD)).session.save)
    assert (fight.rounds, fight.is_whole, fight.log) == (2, False, [])
    assert table(fight) == {"Ana": (3, 1), "Rat 1": (1, 3)}


def test_without_its_journal_an_ended_fight_keeps_the_partys_totals():
    (fight,) = chronicles(without_journal(GM(FORD)("end")).session.save)
    assert (fight.state, fight.rounds, table(fight)) == ("ended", None, {"Ana": (3, 1)})


def test_totals_are_whole_when_the_journal_begins_in_mid_fight():
    (fight,) = chronicles(without_journal(GM(FORD))("damage Ana 1; end").session.save)
    assert (fight.is_whole, table(fight)["Ana"]) == (False, (3, 2))
