import pytest

from tests.systems.vala.table import duel, slant, totals, vala
from vaelora_tracker.errors import Illegal


@pytest.mark.parametrize(("result", "hp"), [("10 / 3", 23), ("9", 30), ("t14 / 3", 23)])
def test_at_or_above_ac_hits(result, hp):
    assert duel(f"a orc = {result}")["Orc"]["hp"] == hp


def test_a_natural_1_misses():
    assert duel("a orc +20 = 1")["Orc"]["hp"] == 30


def test_a_natural_20_hits_and_doubles_the_dice_alone():
    gm = duel("a orc = 20 / 3,5", orc="ac=40")
    assert (gm.dice, gm["Orc"]["hp"], gm.warnings) == ([1, 2], 18, [])


def test_a_total_of_20_is_no_critical_when_the_sheet_lacks_the_bonus():
    gm = vala("add Ana pc damage=1d8; add Orc hp=30; ana: a orc = t20 / 3")
    assert gm.dice == [1, 1]


def test_without_a_weapon_the_damage_is_typed_or_a_fist_s():
    gm = vala("add Ana pc str=14; add Orc hp=30; ana: a orc = 8 / 11")
    assert gm["Orc"]["hp"] == 19
    assert gm("ana: a orc = 8")["Orc"]["hp"] == 16


def test_advantage_never_stacks_and_cancels():
    gm = duel("s orc marked; s orc blinded")
    assert gm("a orc adv = 3,9").dice == [2]
    assert slant(gm, "a orc dis") == "plain"
    assert totals(duel("a orc dis = 18,3")) == [7]


def test_reach_and_close_shots_can_be_said():
    gm = duel()
    assert slant(gm, "a orc ranged close") == "dis"
    assert slant(gm("s orc prone"), "a orc far") == "dis"


def test_a_spell_attack_can_be_typed_on_the_line():
    gm = duel("cast spark; a orc free hit=6 damage=2d4 type=fire = 8 / 5", orc="weak=fire")
    assert (gm["Orc"]["hp"], gm.warnings) == (20, [])


def test_status_dice_modify_attacks_checks_and_saves():
    gm = duel("s ana blessed dice=+2")
    assert totals(gm("a orc = 2")) == [8]
    assert totals(gm("check ana wis = 2")) == totals(gm("save ana wis = 2")) == [4]


@pytest.mark.parametrize("dc", ["dc15", "dc 15", "DC=15", "15", "+0 dc15"])
def test_a_save_meets_its_dc(dc):
    gm = duel(orc="dex=14")
    assert "Orc succeeds" in gm(f"save orc dex {dc} = 13").log
    assert "Orc fails" in gm(f"save orc dexterity {dc} = 12").log


def test_a_blast_is_rolled_once_and_halved_by_a_save():
    gm = duel("save orc,bo dex dc12 damage=4d6 type=fire = 15 / 3 / 13", orc="resist=fire")
    assert (gm["Orc"]["hp"], gm["Bo"]["hp"]) == (27, 7)
    assert gm("save bo con dc5 damage=3 negates = 9")["Bo"]["hp"] == 7


def test_a_check_can_be_a_contest():
    assert "Ana wins the contest by 1" in duel("check ana str vs=orc = 8 / 10").log


def test_the_preview_names_every_reason_and_the_odds():
    gm = duel("s orc prone; s orc impaired; s ana poisoned; s ana sickened; feint orc")
    shown = gm.preview("a orc power +1")
    for part in (
        "to hit 4 − Power Attack 2 − sickened 2 + GM 1",
        "advantage: Feint, target prone; disadvantage: poisoned; they cancel",
        "AC 14 − impaired 2 = 12",
        "50% to hit, 6.0 damage expected",
    ):
        assert part in shown


def test_a_player_is_asked_for_their_dice_and_history_replays_them():
    gm = duel("a", asks=True)
    assert "55% to hit" in gm.question.details[-1]
    gm("15; 6")
    assert (gm.reply.recall, gm["Orc"]["hp"]) == (["a o = 15 / 6"], 20)


def test_a_roll_that_cannot_change_anything_is_not_asked_for():
    gm = duel("set orc hp=5; a orc; 15", asks=True)
    assert (gm.question, gm["Orc"]["state"]) == (None, "dead")
    assert gm("s ana stunned; save ana dex dc10").question is None
    assert gm("check ana wis dc25").question is None


def test_parry_is_called_after_the_hit_and_undone_in_one_step():
    gm = duel("next; a ana = 15 / 4", ana="dex=16", asks=True)
    assert (gm.question, gm["Ana"]["hp"]) == (None, 14)
    assert (gm("ana: parry")["Ana"]["hp"], gm["Ana"]["reaction"]) == (17, False)
    assert (gm("undo")["Ana"]["hp"], gm["Ana"]["reaction"]) == (14, True)


def test_a_late_parry_takes_back_a_fall():
    gm = duel("next; a ana = 15 / 4", ana="dex=16 hp=5")
    assert gm["Ana"]["state"] == "dying"
    assert (gm("parry")["Ana"]["hp"], gm.statuses("Ana")) == (2, [])


def test_roll_with_a_punch_is_called_after_the_hit_with_its_own_die():
    gm = duel("next; a ana = 15 / 4; ana: rollwith = 5")
    assert (gm["Ana"]["hp"], gm.statuses("Ana")) == (17, ["reeling"])


@pytest.mark.parametrize("before", ["a ana = 2", "a ana ranged = 15 / 4", "a ana take = 15 / 4"])
def test_parry_needs_a_melee_hit_to_answer(before):
    duel(f"next; {before}", ana="dex=16").refused("ana: parry", Illegal)


def test_a_foe_never_parries_unasked():
    gm = duel("a orc = 15 / 4", orc="dex=16")
    assert (gm["Orc"]["hp"], gm["Orc"]["reaction"]) == (22, True)


def test_a_check_may_interrupt_a_question():
    gm = duel("a orc; check orc wis = 4", asks=True)
    assert (totals(gm), gm.question.text) == ([4], "Ana attacks Orc")
