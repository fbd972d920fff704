import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal
from vaelora_tracker.session.go_verb import caution, moves, proposals
from vaelora_tracker.storage import games

OGRE = "add Ana pc init=9 health=6 soak=2; add Ogre init=1 health=10 attack=4; start"
DEN = """
add Ana pc init=2 hp=40 ac=15 hit=+5 damage=1d8
add Bo pc init=1 hp=30 ac=15 hit=+5 damage=1d8
add Drake init=9 hp=60 ac=15 hit=+4 damage=1d6
"""


def proposal(session):
    return proposals(session)(None)[0]


def den(*powers):
    return GM("\n".join((DEN.strip(), *powers, "start")), ruleset="plain")


def test_go_passes_empty_stops_and_plays_a_foes_turn_as_one_step():
    gm = GM(OGRE)
    assert (gm("go").active, gm("go").active) == ("Ana", "Ogre")
    assert gm("go = 3 / 1")["Ana"]["injuries"] == 2
    assert (gm.state["round"], gm.active) == (2, "Ana")
    assert (gm("undo").active, gm["Ana"]["injuries"]) == ("Ogre", 0)


def test_go_stops_in_a_phase_that_has_something_to_show():
    gm = GM(OGRE)("status ogre burnt damage=1; go; go; go = 0")
    assert (gm.state["round"], gm.state["phase"]) == (1, "end")


def test_go_before_start_is_refused():
    GM("add Ana pc").refused("go", Illegal)


def test_a_player_chooses_and_rolls_their_defence_and_the_recalled_line_still_runs():
    gm = GM(OGRE, asks=True)("go; go; go = 3")
    assert "defence" in gm.question.text
    assert gm("soak 1")["Ana"]["injuries"] == 2
    line = gm.reply.recall[-1]
    assert (line, gm(f"undo; {line}; soak")["Ana"]["injuries"]) == ("go = 3 / 1", 2)


def test_go_plays_every_simple_enemy():
    gm = GM("add Ana pc init=9 health=9 soak=2; add 3 Rat dr=2 deals=1; start; go; go")
    assert len(proposal(gm.session).parts) == 3
    gm("go = 0 / 0 / 0")
    assert (gm.state["round"], gm.active, gm["Ana"]["injuries"]) == (2, "Ana", 3)


@pytest.mark.parametrize("ruleset", ["plain", "vala"])
def test_go_plays_each_of_a_mob(ruleset):
    gm = GM(ruleset=ruleset)("rule mobs=yes; add Ana pc init=1 hp=50 ac=15")
    gm("add 3 Cur init=9 hp=9 hit=+4 damage=1d6+2; start; go = 15 / 3 / 2 / 11 / 6")
    assert (gm["Ana"]["hp"], gm.active, gm.warnings) == (37, "Ana", [])


def test_the_proposal_names_the_weakest_target_with_the_odds():
    assert proposal(den().session).parts[0].startswith("Drake attacks Bo: 50% to reach 15")


def test_a_better_power_is_used_until_it_runs_out_and_a_worse_one_never():
    gm = den("power drake Maul: 1/fight; damage target 9", "power drake Nip: damage target 1")
    assert gm("go")["Bo"]["hp"] == 21
    assert proposal(gm("go; go").session).parts[0].startswith("Drake attacks Bo")


def test_a_rider_counts_towards_a_powers_worth():
    gm = den("power drake Rend: attack target; hit by 5: damage target 8")
    assert "Rend" in proposal(gm.session).parts[0]


def test_a_powers_name_does_not_make_it_an_area():
    gm = den("power drake Fire Breath: recharge 5; damage target 4")("go")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"]) == (40, 26)


def test_an_area_catches_several():
    gm = den("power drake Fire Breath: recharge 5, 3 targets; damage target 4")("go")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"]) == (36, 26)


def test_healing_waits_for_danger():
    gm = den("power drake Mend: 2 uses; heal self 10")
    assert "Mend" not in proposal(gm("damage drake 10").session).parts[0]
    assert gm("damage drake 40; go")["Drake"]["hp"] == 20


def test_a_bonus_that_helps_comes_before_the_attack_and_is_not_given_twice():
    gm = den("power drake Rage: bonus; status self enraged attack=+5")
    assert gm("go = 10 / 4")["Bo"]["hp"] == 26
    assert len(proposal(gm("go; go").session).parts) == 1


def test_a_foe_takes_the_offer_that_its_own_blow_brings():
    gm = den("power drake Gore: when hits, ask; damage target 5")
    assert gm("go = 15 / 1")["Bo"]["hp"] == 24


def test_a_power_that_names_someone_gone_does_not_hold_up_the_turn():
    gm = den("power drake Pact: damage target 20; heal imp 1")
    assert gm("go = 15 / 1")["Bo"]["hp"] == 29


def test_enter_is_cautious_until_a_player_has_acted_and_while_an_offer_waits():
    gm = den("power drake Spite: when is hit, ask; damage target 3")("go = 1")
    assert caution(gm("set bo ac=16").session) == "Ana has not acted"
    assert "offer" in caution(gm("attack drake = 15 / 1").session)
    assert caution(gm("undo; attack drake = 1").session) == ""
    assert proposal(gm.session).parts == ("end Ana's turn, and go on to Bo",)


def test_the_moves_begin_with_the_proposal_and_end_with_what_is_not_ready():
    gm = den("power drake Roar: 1/fight; damage target 3", "power drake Maul: damage target 9")
    found = moves(gm("use roar ana; next round").session)
    assert [move.line for move in found] == ["use Maul b", "attack b", "attack a", "use Roar b"]
    assert found[0].is_proposed and "50%" in found[1].odds and "used up" in found[3].why_not


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_go_alone_plays_each_demo_for_rounds_without_bending_a_rule(ruleset):
    gm = GM.demo(ruleset)
    if not gm.session.fight.running:
        gm("start")
    while gm.state["round"] < 4:
        assert proposal(gm.session).parts
        assert all(move.line for move in moves(gm.session))
        assert gm("go").warnings == []


def test_a_term_says_how_many_it_is_aimed_at():
    gm = den("power drake Twin Darts: 2 targets; damage target 4")("go")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"]) == (36, 26)
    gm = den("power drake Breath: 1 target; damage target 4")("go")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"]) == (40, 26)


def test_a_hindrance_is_given_once_if_it_spares_more_than_an_attack_would_deal():
    gm = den("power drake Hex: status target hexed attack=-10", "set ana hit=-20")("go")
    assert gm.statuses("Bo") == ["hexed"]
    assert "attacks" in proposal(gm("go; go").session).parts[0]


def test_a_target_who_is_immune_is_passed_over():
    gm = GM(DEN.replace("Bo pc", "Bo pc immune=fire"), ruleset="vala")
    gm("power drake Scorch: damage target 9 fire\nstart\ngo")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"]) == (31, 30)


def test_a_fallen_friend_is_healed_before_anything_else():
    gm = den("add Imp init=0 hp=12 hit=+4 damage=1d6", "power drake Mend: heal target 6")
    assert gm("damage imp 12; go")["Imp"]["hp"] == 6


def test_a_multiattack_is_made_as_written_and_not_as_the_best_attack_repeated():
    gm = GM(DEN, ruleset="vala")
    gm('set drake attacks=2 attack.Bite="+9 3d6" attack.Claw="+9 1d6"')
    gm("power drake Onslaught: attack target Bite; attack target Claw\nstart")
    assert moves(gm.session)[0].name == "Onslaught"


def test_a_mob_plays_on_without_the_leader_who_falls_in_its_turn():
    gm = GM(ruleset="plain")("rule mobs=yes; add Ana pc init=1 hp=50 ac=5")
    gm("add 3 Cur init=9 hp=2 hit=+4 damage=1\npower ana Thorns: when is hit, 1/fight; d target 5")
    gm("start; go = 15 / 15 / 15")
    assert (gm["Ana"]["hp"], gm["Cur 1"]["hp"], gm.active, gm.warnings) == (47, 0, "Ana", [])


def test_a_mobs_dead_leader_does_not_act():
    gm = GM(ruleset="plain")("rule mobs=yes; add Ana pc init=1 hp=50 ac=5")
    gm("add 3 Cur init=9 hp=2 hit=+4 damage=1; start; damage cur1 9; go = 15 / 15")
    assert (gm["Ana"]["hp"], gm.active, gm.warnings) == (48, "Ana", [])


def test_a_power_that_another_includes_is_not_used_alone():
    gm = den(
        "power drake Glare: 2 targets; status target cowed attack=-9",
        "power drake Onslaught: use Glare target; attack target",
    )
    assert moves(gm.session)[0].name == "Onslaught"


def test_a_power_that_gives_another_action_is_used_after_the_attack():
    gm = GM(DEN, ruleset="5e")("power drake Action Surge\ncount drake surge 1; start")
    assert gm("go = 15 / 1 / 15 / 2")["Bo"]["hp"] == 27


def test_the_proposal_counts_a_rider():
    gm = GM(DEN, ruleset="vala")("power drake Venom: when would hit, auto; harm +10\nstart")
    assert "6.9 damage" in proposal(gm.session).parts[0]


def test_a_move_has_no_chance_if_the_best_of_luck_does_nothing():
    gm = GM(DEN.replace("Ana pc", "Ana pc immune=fire"), ruleset="vala")
    gm('set drake attack.Ember="+9 1d4 fire" attack.Claw="-9 1d6"; out bo; start')
    chances = {move.name: move.has_chance for move in moves(gm.session)}
    assert (chances["Ember"], chances["Claw"]) == (False, True)


@pytest.mark.parametrize("ruleset", ["vala", "5e"])
def test_the_off_hand_is_among_the_moves(ruleset):
    gm = GM(DEN, ruleset=ruleset)("set drake offhand=1d4; start; attack bo = 1")
    ready = [move.line for move in moves(gm.session) if not move.why_not]
    assert ready[0] == "attack b offhand" and "attack b" not in ready


def test_a_bonus_action_spell_is_followed_only_by_a_cantrip():
    gm = GM(DEN, ruleset="5e")("set drake casts_with=wis; count drake slot2 4")
    gm("power drake Spiritual Weapon\npower drake Shatter\nstart; go")
    assert ("Spiritual Weapon" in gm.log, "Shatter" in gm.log, gm.warnings) == (True, False, [])


def test_a_players_moves_are_aimed_but_not_weighed():
    gm = den("power ana Maul: damage target 30", "power ana Mend: heal target 5", "damage bo 20")
    assert [move.line for move in moves(gm("next").session)] == [
        "attack d",
        "use Maul d",
        "use Mend b",
    ]
