"""Powers, and statuses with keys, in Vala."""

import pytest

from tests.gm import shipped_library
from tests.systems.vala.table import duel, slant, totals, vala
from vaelora_tracker.engine.library import Condition, PowerEntry
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.vala.migrations import from_format_1

WARD = ("power ana Ward: concentration; status target warded ac=+2", "use ward bo")


def play(*lines, **sheets):
    """A duel, and lines that may hold a `;`."""
    gm = duel(**sheets)
    for line in lines:
        gm.reply = gm.session.submit(line)
        assert gm.reply.error is None, gm.reply.error
    return gm


def test_a_power_takes_the_action_that_it_names_and_its_steps_take_none():
    gm = play(
        "power ana Jab: bonus, 2 mana; attack target; move 40", "use jab orc = 2", ana="mana=3"
    )
    assert [gm["Ana"][key] for key in ("action", "bonus", "mana", "movement")] == [
        True,
        False,
        1,
        30,
    ]


@pytest.mark.parametrize(("line", "ac"), [("4 = 10", 12), ("4 = 9", 10), ("24 = 11", 10)])
def test_concentration_is_saved_against_10_or_half_the_damage(line, ac):
    assert play(*WARD, f"damage ana {line}", ana="hp=50")["Bo"]["ac"] == ac


def test_concentrating_given_by_hand_is_a_label():
    assert not duel("status ana concentrating; damage ana 4").rolls


def test_burning_and_poison_each_test_concentration():
    gm = play(*WARD, "status ana burning, poisoned", "next", "next")
    assert totals(gm("next = 2 / 15 / 1 / 16")) == [2, 15, 1, 16]


def test_concentration_and_death_saves_are_saves():
    gm = play(*WARD, "power ana Grit: when fails; succeed", "damage ana 4 = 1")
    assert gm["Bo"]["ac"] == 12
    gm = duel("status bo blessed save=+2; damage bo 20; next; next = 8")
    assert (gm["Bo"]["successes"], gm["Bo"]["failures"]) == (1, 0)


def test_a_retest_comes_before_the_damage_and_without_what_was_used_up():
    gm = play("power orc Luck: when fails; retest", "status orc keen save=+3 until=used")
    gm("save orc dex dc15 damage=2d6 = 2 / 15 / 8")
    assert (totals(gm), gm["Orc"]["hp"]) == ([5, 15, 8], 26)


def test_whoever_loses_a_contest_has_failed_a_check():
    gm = play("power orc Luck: when fails; retest", "a orc disarm = 15 / 1 / 10 / 2 / 19")
    assert (totals(gm)[2:], list(gm.statuses("Orc"))) == ([13, 2, 19], [])


def test_a_change_to_the_sheet_is_used_up_by_the_roll_that_it_helps():
    gm = duel("status bo mighty str=+4 until=used; save bo dex = 5; check bo str = 5")
    assert (totals(gm), list(gm.statuses("Bo"))) == ([7], [])


def test_an_offer_taken_ahead_raises_ac_against_the_attack_at_hand():
    gm = play("power orc Sudden Ward", "a orc using=sudden = 12", orc="mana=2")
    assert [gm["Orc"][key] for key in ("hp", "ac", "reaction", "mana")] == [30, 14, False, 1]


def test_an_attacker_who_is_felled_first_rolls_nothing():
    gm = play("power orc Thorns: when is attacked; damage target 20")
    assert not gm("a orc").rolls


def test_a_status_s_dice_are_in_the_odds_and_in_a_typed_total():
    gm = duel("status ana blessed attack=+1d4")
    assert "68% to hit" in gm.preview("a orc")
    assert gm("a orc = t14 / 1")["Orc"]["hp"] == 25
    assert gm("a orc = 9 / 1")["Orc"]["hp"] == 20


def test_defence_is_armour_class():
    gm = duel("status orc braced defence=+2; a orc = 11")
    assert (gm["Orc"]["ac"], gm["Orc"]["hp"]) == (16, 30)


def test_harm_has_its_own_type_takes_no_result_and_is_doubled_on_a_critical():
    gm = duel('status ana lit harm="+3d1 fire"; a orc = 20 / 2', orc="weak=fire")
    assert (len(gm.rolls), gm["Orc"]["hp"]) == (2, 30 - 6 - 12)


def test_a_shipped_condition_can_last_until_it_is_used():
    gm = duel("status orc marked until=used")
    assert slant(gm, "a orc") == "adv"
    assert not gm("a orc = 2").statuses("Orc")


@pytest.mark.parametrize(("roll", "statuses"), [(14, []), (15, ["prone"])])
def test_an_attack_s_margin_is_over_ac(roll, statuses):
    trip = "power ana Trip: attack target; hit by 5: status target prone"
    assert list(play(trip, f"use trip orc = {roll} / 1").statuses("Orc")) == statuses


@pytest.mark.parametrize("line", ["a ana", "a ana bite", "a ana bite magic", "use bite ana"])
def test_a_power_named_for_an_attack_rides_on_it(line):
    gm = vala('add Wolf init=9 attacks=2 attack.Bite="+4 1d4 piercing"; add Ana pc init=1; start')
    gm.session.submit("power wolf Bite: attack target bite; hit: status target prone")
    assert "prone" in gm(f"{line} = 15 / 1").statuses("Ana")
    assert not gm("a ana = 1").warnings


def test_the_word_magic_wins_over_the_start_of_a_power_s_name():
    gm = play("power ana Magic Dart: damage target 1", "a orc magic = 15 / 4")
    assert gm["Orc"]["hp"] == 22


def test_use_and_cast_without_such_a_power_only_spend():
    gm = duel("cast ember burst 1", ana="mana=5")
    assert (gm["Ana"]["mana"], gm["Ana"]["action"], gm.rolls) == (4, False, [])
    assert not duel("use rope on orc")["Ana"]["action"]


@pytest.mark.parametrize(
    "text", ["magic 1d4 slashing", "1d4 slashing, magic", "1d4 magic slashing"]
)
def test_a_named_attack_can_be_magical(text):
    gm = duel(f'set orc resist="nonmagical slashing"; set ana attack.Edge="+5 {text}"')
    assert gm("a orc edge = 15 / 4")["Orc"]["hp"] == 26


def test_each_type_of_a_save_s_damage_is_halved_and_resisted_alone():
    gm = duel('save orc dex dc5 damage="2d6 fire + 2d6 piercing" = 9 / 9 / 7', orc="resist=fire")
    assert gm["Orc"]["hp"] == 30 - 2 - 3


def test_rest_fills_hit_points_mana_and_the_day_s_powers_and_ends_a_drain():
    gm = play("power ana Zap: 1/day, 2 mana; damage self 3", "use zap", ana="mana=4")
    assert gm("drain ana 2; drain ana 3")["Ana"]["max_hp"] == 15
    ana = gm("rest ana")["Ana"]
    assert (ana["hp"], ana["mana"], ana["powers"][0]["left"]) == (20, 4, 1)
    assert gm("drain ana 20")["Ana"]["state"] == "dead"


def test_hp_in_a_status_is_the_maximum():
    gm = duel("status ana aided hp=+5; heal ana 9")
    assert gm["Ana"]["hp"] == 25
    assert (gm("clear ana aided")["Ana"]["hp"], gm["Ana"]["max_hp"]) == (20, 20)


def test_a_foe_can_rise_as_it_falls():
    gm = play("power orc Stubborn: when falls, 1/fight; set self state=up", "damage orc 99")
    assert (gm["Orc"]["state"], gm["Orc"]["hp"]) == ("up", 1)


def test_a_power_gives_no_condition_to_the_immune():
    gm = play("power ana Hex: status target poisoned", "use hex orc", orc="immune=poisoned")
    assert not gm.statuses("Orc")


def test_escape_is_the_check_that_a_status_names():
    assert not duel("status ana restrained escape=str:12; escape = 9").statuses("Ana")
    assert duel("status ana restrained escape=13; escape = 9").statuses("Ana")


def test_absorbed_damage_heals_unless_they_cannot_be_healed():
    gm = duel("damage orc 10; damage orc 4 fire", orc="absorb=fire")
    assert gm["Orc"]["hp"] == 24
    assert gm("status orc cursed immune=healing; heal orc 5")["Orc"]["hp"] == 24


def test_the_scene_attacks_and_leaves_no_trace():
    gm = play("power scene Dart: attack target hit=+5 damage=1d4", "scene: use dart ana = 2")
    assert not gm.session.fight[1].missed_by
    assert gm("scene: use dart ana = 10 / 3")["Ana"]["hp"] == 17


def test_a_condition_from_format_1_gains_the_keys_that_it_ships_with():
    for condition in shipped_library("vala").all(Condition):
        (status,) = from_format_1({"statuses": [{"name": condition.name}]})["statuses"]
        assert status.get("effects", {}) == condition.sheet


@pytest.mark.parametrize("power", shipped_library("vala").all(PowerEntry), ids=lambda p: p.name)
def test_an_example_power_can_be_given_without_a_warning(power):
    gm = duel(f"power ana {power.name}", ana="mana=9")
    assert (gm["Ana"]["powers"][0]["name"], gm.warnings) == (power.name, [])


def test_a_spell_that_is_a_step_costs_no_more_mana():
    gm = play("power ana Twin: 1 mana; cast spark 3", "use twin", ana="mana=5")
    assert gm["Ana"]["mana"] == 4


def test_use_of_anothers_power_says_whose_it_is_and_quotes_make_it_an_object():
    gm = play("power bo Draught: heal target 2")
    assert "b: use Draught" in gm.refused("use draught", Refusal)
    assert not gm('use "draught"')["Ana"]["action"]


def test_the_dying_fill_counters_and_recharge_before_their_death_save():
    gm = play("power bo Roar: recharge 5; say Roar", "bo: use roar", "count bo ki 0/2 per=turn")
    gm("damage bo 20; next; next = 5 / 12")
    assert (gm["Bo"]["powers"][0]["ready"], gm["Bo"]["counters"]) == (True, {"ki": 2})
    assert totals(gm) == [5, 12]
