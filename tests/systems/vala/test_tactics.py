import pytest

from tests.systems.vala.table import duel, slant, totals
from vaelora_tracker.errors import Illegal, Unknown


@pytest.mark.parametrize(
    "line",
    [
        *("attack orc", "cast spark 0", "dash", "disengage", "dodge", "assist bo", "sneak"),
        *("ready if it runs", "search", "use a lever", "improvise a swing on the rope"),
    ],
)
def test_it_takes_the_action(line):
    gm = duel(line)
    assert (gm["Ana"]["action"], gm["Ana"]["bonus"], gm.warnings) == (False, True, [])
    assert gm(line).warnings == ["Ana has no action left."]


def test_casting_spends_mana_and_warns_when_there_is_too_little():
    gm = duel("cast ember lance 3", ana="mana=5")
    assert (gm["Ana"]["mana"], gm.warnings) == (2, [])
    assert gm("cast ward 3 bonus").warnings == ["Ana has 2 mana, and ward needs 3."]
    assert gm["Ana"]["mana"] == 0


def test_two_weapons_cost_one_ac_and_woven_spells():
    gm = duel("cast ward 0", ana="offhand=1d6")
    assert (gm["Ana"]["ac"], len(gm.warnings)) == (14, 1)
    assert not gm("cast ward 0 bonus unwoven").warnings
    assert gm("set ana offhand=none")["Ana"]["ac"] == 15


@pytest.mark.parametrize("order", [("", "offhand"), ("offhand", "")])
def test_both_weapons_strike_in_one_action_and_the_second_for_half(order):
    gm = duel(ana="offhand=1d6+2")
    for word in order:
        assert not gm(f"a orc {word} = 15 / 5").warnings
    assert (gm["Orc"]["hp"], gm["Ana"]["bonus"]) == (18, True)
    assert gm("a orc offhand = 2").warnings


def test_dash_doubles_movement():
    gm = duel("dash; move 60")
    assert not gm.warnings
    assert gm("move 1").warnings


def test_an_opportunity_attack_takes_the_reaction():
    gm = duel("orc: a ana opportunity = 15 / 1")
    assert (gm["Orc"]["reaction"], gm["Orc"]["action"], gm.warnings) == (False, True, [])


def test_disengaging_provokes_nothing_for_that_turn():
    assert "disengaged" in duel("disengage; orc: a ana opportunity").warnings[0]
    assert not duel("disengage; next; orc: a ana opportunity").warnings


def test_dodge_lasts_until_one_s_next_turn():
    gm = duel("dodge; next; next")
    assert slant(gm, "orc: a ana") == "dis"
    assert slant(gm("next"), "orc: a ana") == "plain"


def test_help_gives_advantage_on_the_first_attack_or_check():
    for line in ("bo: a orc", "check bo int"):
        gm = duel("assist bo")
        assert (gm(line).dice[0], gm(line).dice[0]) == (2, 1)


def test_help_can_be_for_one_foe_and_lapses_at_the_helper_s_turn():
    gm = duel("add Imp init=0; assist bo orc")
    assert (slant(gm, "bo: a orc"), slant(gm, "bo: a imp")) == ("adv", "plain")
    assert slant(gm("next round"), "bo: a orc") == "plain"


def test_help_named_for_the_foe_goes_to_the_next_ally():
    gm = duel("assist orc")
    assert slant(gm, "a orc") == "plain"
    assert (gm("bo: a orc = 1,1").dice, slant(gm, "bo: a orc")) == ([2], "plain")


def test_hiding_is_a_contest_and_attacking_gives_one_away():
    assert duel("sneak orc = 10 / 10", ana="dex=14", orc="wis=14").statuses("Ana") == []
    gm = duel("sneak = 11 / 10", ana="dex=14", orc="wis=14")
    assert (slant(gm, "orc: a ana"), slant(gm, "a orc")) == ("dis", "adv")
    assert gm("a orc").statuses("Ana") == []


def test_a_readied_attack_takes_the_reaction_and_waits_for_one_s_next_turn():
    gm = duel("next; next; ready if it moves; next; trigger bo; a orc = 15 / 4")
    assert (gm["Bo"]["reaction"], gm["Orc"]["hp"], gm.warnings) == (False, 26, [])
    duel("ready if it moves; next round").refused("trigger ana", Illegal)


def test_search_rolls_perception_or_investigation():
    assert totals(duel("search the altar = 10", ana="wis=14 int=6")) == [12]
    assert "fails" in duel("search int dc9 = 10", ana="wis=14 int=6").log


@pytest.mark.parametrize(("face", "statuses"), [(8, ["disarmed"]), (9, []), (10, [])])
def test_disarm_is_a_contest_of_each_side_s_better_ability(face, statuses):
    gm = duel(f"a orc disarm = 15 / 1 / 10 / {face}", orc="dex=18")
    assert (totals(gm)[2:], gm.statuses("Orc")) == ([13, face + 4], statuses)
    assert gm["Orc"]["hp"] == 25


def test_the_disarmed_pick_their_weapon_up():
    gm = duel("a orc disarm = 15 / 1 / 20 / 1; next", orc="offhand=1d4")
    assert gm["Orc"]["ac"] == 14
    assert "disarmed" in gm.preview("a ana")
    assert not gm("interact; a ana").warnings


def test_an_evasive_attack_guards_against_its_target_s_weapons_alone():
    gm = duel('add Imp init=0; set orc attack.Hex="+3 1d4 spell"; a orc evasive = 2')
    assert totals(gm) == [4]
    assert "Miss" in gm("orc: a ana = 13").log
    assert "Hit" in gm("orc: a ana hex = 13").log
    assert "Hit" in gm("imp: a ana = 15").log
    assert "Hit" in gm("next round; orc: a ana = 13").log


def test_a_feint_is_a_bonus_action_for_one_attack_on_one_target():
    gm = duel("add Imp init=0; feint orc")
    assert (gm["Ana"]["bonus"], gm["Ana"]["action"]) == (False, True)
    assert [gm(f"a {who}").dice[0] for who in ("imp", "orc", "orc")] == [1, 2, 1]


def test_stances_go_with_someone_who_is_removed():
    assert duel("a orc evasive = 2; feint orc; remove orc").statuses("Ana") == []


def test_a_lunge_costs_two_ac_until_one_s_next_turn():
    gm = duel("a orc lunge = 2; a orc lunge = 2; next; next")
    assert gm["Ana"]["ac"] == 13
    assert gm("next")["Ana"]["ac"] == 15


def test_power_attack_and_parry():
    gm = duel("a orc power parry = 12 / 5", orc="dex=14")
    assert (totals(gm)[0], gm["Orc"]["hp"], gm["Orc"]["reaction"]) == (14, 20, False)


def test_parry_costs_nothing_on_a_miss_and_never_adds_damage():
    gm = duel("a orc parry = 2", orc="dex=4")
    assert gm["Orc"]["reaction"]
    assert gm("a orc parry = 15 / 1")["Orc"]["hp"] == 25


def test_a_riposte_answers_a_miss_for_1d4():
    gm = duel("next; a ana = 2; ana: a orc riposte = 15 / 3")
    assert (gm["Orc"]["hp"], gm["Ana"]["reaction"], gm.warnings) == (27, False, [])
    assert duel("next; a ana = 2; next; ana: a orc riposte").warnings
    assert duel("next; a ana ranged = 2; ana: a orc riposte").warnings


@pytest.mark.parametrize("word", ["power", "lunge", "disarm", "opportunity", "parry", "rollwith"])
def test_a_melee_tactic_at_range_is_carried_out_with_a_warning(word):
    gm = duel(f"next; a ana ranged {word} = 19 / 6")
    assert gm.warnings
    assert gm["Ana"]["hp"] < 20


def test_an_all_out_attack_takes_the_whole_turn_and_opens_reactions():
    assert duel("allout orc").warnings
    assert duel("s orc restrained; move 5; allout orc").warnings
    gm = duel("s orc restrained; allout orc")
    assert not gm.warnings
    assert [gm["Ana"][key] for key in ("action", "bonus", "movement")] == [False, False, 0]
    assert not gm("a orc = 1,1").warnings
    gm("bo: a orc = 1,1")
    assert (gm["Bo"]["reaction"], gm["Bo"]["action"]) == (False, True)
    assert gm("next").statuses("Orc") == ["restrained"]


@pytest.mark.parametrize(("face", "hp"), [(4, 17), (3, 13)])
def test_rolling_with_a_punch_may_halve_it_and_always_spoils_the_next_turn(face, hp):
    gm = duel(f"next; a ana rollwith = 15 / 5 / {face}", ana="level=3")
    assert (gm["Ana"]["hp"], gm["Ana"]["reaction"], gm.warnings) == (hp, False, [])
    assert slant(gm, "ana: a orc") == "plain"
    assert slant(gm("next round"), "a orc") == "dis"
    assert slant(gm("next"), "ana: a orc") == "plain"


def test_rolling_with_a_blade_warns():
    assert duel("a orc rollwith = 15 / 1 / 1").warnings


@pytest.mark.parametrize("line", ["dodge", "ready if it runs"])
def test_delay_spends_the_reaction_and_bars_ready_and_dodge(line):
    gm = duel("delay; act ana; next")
    assert (gm.active, gm["Ana"]["reaction"], gm["Ana"]["action"]) == ("Ana", False, True)
    assert "has delayed" in gm(line).warnings[0]


def test_a_delayer_burns_once_at_their_usual_place():
    gm = duel("s orc burning; next = 4; delay; next")
    assert (gm.active, gm.rolls, gm["Orc"]["hp"]) == ("Orc", [], 26)
    assert gm("next; next").dice == [2]


@pytest.mark.parametrize("line", ["cast ember lance mana=3", "cast 3", 'cast "Ward 2" 3'])
def test_mana_is_never_mistaken_for_part_of_a_spell_s_name(line):
    assert duel(line, ana="mana=5")["Ana"]["mana"] == 2


def test_a_misspelled_tactic_is_refused_with_the_nearest():
    assert "power" in duel().refused("a orc powr", Unknown)
