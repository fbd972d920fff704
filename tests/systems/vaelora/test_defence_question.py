"""What the GM is shown before a defence is chosen."""

from tests.gm import GM


def facing_rats():
    """The turns are over, and two Rats are about to attack Ana, who has both her actions."""
    return GM(
        "add Ana pc init=9 health=9 dodge=5 soak=0 weapon=dagger; add 2 Rat dr=2 deals=2;"
        "start; next; next",
        asks=True,
    )


def test_the_table_counts_the_defence_that_the_player_could_make():
    session = facing_rats().session
    assert session.ruleset.queued_table(session.fight)[1:] == [
        ("Rat 1", "→ Ana", "2", "dodge 5", "54%", "2 Injuries"),
        ("Rat 2", "→ Ana", "2", "dodge 3", "26%", "2 Injuries"),
    ]


def test_the_question_says_the_harm_and_which_defence_costs_nothing():
    question = facing_rats()("r1: attack ana").question
    assert "for 2 Injuries" in question.text
    assert "costs nothing" in dict(question.options)["dodge"]


def test_an_action_that_the_turn_still_needs_is_not_called_free():
    gm = GM("add Ana pc init=1 dodge=5; add Ogre init=9; start; next; attack ana", asks=True)
    assert "nothing" not in dict(gm.question.options)["dodge"]


def test_one_more_key_makes_the_answer_a_standing_choice():
    gm = facing_rats()("r1: attack ana; d! 2; r2: attack ana")
    assert "dodges" in gm.question.text
    assert gm("2")["Ana"]["injuries"] == 0


def test_add_reads_the_pools_back():
    log = GM("add Ana pc might=3 melee=2 agility=3 dodge=4 weapon=axe armor=leather").log
    assert "Attack 7 dice" in log and "Dodge 4 dice" in log and "Soak 2 dice" in log


def test_a_foe_with_a_blank_sheet_makes_up_no_counter():
    gm = GM("add Ana pc attack=4; add Post health=9; add Thug health=9 might=2; start")
    assert "soaks" in gm("ana: attack post").log
    assert "counters" in gm("ana: attack thug").log
