from tests.gm import usual_line
from tests.systems.vala.table import duel, totals, vala


def test_initiative_is_rolled_in_the_order_added_unless_given():
    gm = vala("add Ana pc dex=14; add Bo pc init=9; add Orc dex=8 init_bonus=3; start = 5 / 12")
    assert (totals(gm), gm.state["order"]) == ([7, 14], ["Orc", "Bo", "Ana"])


def test_ties_go_to_dexterity_and_then_stay_as_added():
    gm = vala("add Ana init=5; add Bo init=5 dex=11; add Cy init=5; start")
    assert gm.state["order"] == ["Bo", "Ana", "Cy"]


def test_a_latecomer_rolls_on_joining_and_not_again_on_coming_back():
    gm = duel("add Imp dex=14 = 13")
    assert gm["Imp"]["initiative"] == 15
    assert not gm("out imp; back imp").rolls


def test_each_fight_rolls_afresh_even_after_a_correction():
    gm = vala("add Ana pc; start = 5; set ana init=17")
    assert gm["Ana"]["initiative"] == 17
    assert gm("end")["Ana"]["initiative"] is None
    assert gm("start = 3")["Ana"]["initiative"] == 3


def test_unsetting_initiative_in_a_fight_rolls_it():
    assert duel("set orc init= = 4")["Orc"]["initiative"] == 4


def test_a_turn_has_one_of_each_and_they_come_back_at_its_start():
    gm = duel()
    for line in ("use", "bonus", "interact", "react"):
        assert not gm(line).warnings
        assert gm(line).warnings
    spent = ("action", "bonus", "interaction", "reaction")
    gm("next; next")
    assert not any(gm["Ana"][key] for key in spent)
    gm("next")
    assert all(gm["Ana"][key] for key in spent)


def test_movement_adds_up_to_the_speed():
    gm = duel("move 20ft; a orc = 2; move 10 feet to the door")
    assert not gm.warnings
    assert gm("move 5").warnings == ["Ana has 0 feet of movement left."]


def test_a_round_is_ten_seconds():
    gm = duel("next round; next round")
    assert gm.session.ruleset.clock_text(gm.session.fight) == "0:20"


def test_outside_a_fight_only_mana_is_spent():
    gm = vala("add Ana pc mana=5; add Orc hp=9; ana: cast spark 2; ana: dash 60; ana: a orc = 2")
    assert (gm["Ana"]["action"], gm["Ana"]["mana"], gm["Ana"]["movement"]) == (True, 3, 30)
    assert not gm.warnings


def test_the_surprised_have_no_reaction_but_still_burn():
    gm = vala("add Ana pc init=2 damage=4; add Orc init=9 hp=30 dex=14; s orc burning")
    gm("start surprised=orc = 6")
    assert (gm.active, gm["Orc"]["hp"]) == ("Ana", 24)
    assert "surprised" in gm("a orc parry = 15").warnings[0]


def test_the_end_of_a_fight_keeps_wounds_and_drops_stances():
    gm = duel("d ana 3; feint orc; dodge; s ana grappled from=orc; s ana marked; end")
    assert (gm["Ana"]["hp"], gm["Ana"]["action"], gm.statuses("Ana")) == (17, True, ["marked"])


def test_a_bare_number_is_a_d20_plus_that():
    assert totals(vala("5 = 12")) == [17]


def test_the_initiative_panel_shows_what_is_left():
    gm = duel("feint orc; move 10")
    assert gm.session.ruleset.row(gm.session.fight, gm.session.fight[1]).resources == "A·R 20"


def test_the_simulator_s_fighter_uses_both_hands_and_then_stops():
    gm = duel("s ana prone; set ana attack.Lunge=2d12", ana="offhand=1d4", orc="hp=500 dex=14")
    lines = []
    while gm.active == "Ana":
        lines.append(usual_line(gm.session).removesuffix("parry").strip())
        assert not gm(lines[-1]).warnings
    assert lines == ["stand", 'attack o "Lunge"', "attack o offhand", "next"]
