"""Powers, triggers and the keys of statuses, as Vaelora's rules meet them."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Malformed, Unknown

PEOPLE = """add Ana pc init=9 health=9 attack=4 dodge=3 block=3 soak=2 might=3
add Bo pc init=5 health=9 soak=3 fortitude=3
add Ogre init=1 health=9 attack=5 dodge=2 soak=2
add Rat dr=3"""


@pytest.fixture
def gm():
    return GM(f"{PEOPLE}; start; next")


def test_three_attacks_in_one_power_take_one_major_action(gm):
    gm("power ana Flurry: attack target soak; attack target soak; attack target soak")
    gm("use flurry ogre = 2 / 1 / 2 / 1 / 2 / 1")
    assert gm.warnings == []
    assert (gm["Ogre"]["injuries"], gm["Ana"]["major"], gm["Ana"]["minor"]) == (3, False, True)


def test_the_defender_still_pays_for_each_defence_against_a_power(gm):
    gm("power ana Twin: attack target dodge; attack target dodge")
    gm("use twin ogre = 1 / 1 / 1 / 0")
    assert (gm.dice, gm["Ogre"]["major"], gm["Ogre"]["minor"]) == ([4, 2, 4, 0], False, False)


def test_a_minor_power_takes_the_major_when_the_minor_is_gone(gm):
    gm("power ana Sip: minor; heal self 1")
    assert gm("use sip; use sip").warnings == []
    assert gm("use sip").warnings


def test_a_step_still_draws_backlash_which_is_harm_but_no_hit(gm):
    gm("power ana Jab: attack target\npower ana Ouch: when harmed; status target marked")
    gm("power rat Gloat: when hits; status self gloating")
    gm("use jab rat = 1")
    assert (gm["Ana"]["injuries"], gm.statuses("Rat 1")) == (1, ["marked"])


@pytest.mark.parametrize(("rolled", "gains"), [(0, ["missed"]), (1, []), (2, ["prone"])])
def test_the_margin_on_a_simple_enemy_is_the_successes(gm, rolled, gains):
    gm("power ana Trip: attack target; hit by 2: status target prone; miss: status target missed")
    assert gm(f"use trip rat = {rolled}").statuses("Rat 1") == gains


def test_a_won_counter_is_a_hit_and_the_attack_a_miss(gm):
    gm("power ogre Gore: when hits; status target gored")
    gm("power ana Sulk: when misses; status self sour")
    gm("status ogre fiery harm=+2; attack ogre counter = 1 / 2")
    assert (gm["Ana"]["injuries"], gm.statuses("Ana")) == (3, ["gored", "sour"])


def test_a_counter_takes_a_status_once_though_it_has_both_keys(gm):
    gm("status ogre blessed attack=+1 defence=+1; status ogre wary defence=+2")
    assert gm("attack ogre counter = 1 / 1").dice == [4, 8]


@pytest.mark.parametrize(("defence", "dice"), [("dodge", 4), ("block", 4), ("soak", 5)])
def test_defence_is_for_active_defences_and_soak_for_soak(gm, defence, dice):
    gm("status ana warded defence=+1 soak=+3")
    assert gm(f"ogre: attack ana {defence} = 1 / 1").dice == [5, dice]


def test_soak_adds_to_armour_as_to_a_pool_given_outright():
    gm = GM("add Ana pc armor=leather; add Ogre attack=3; status ana warded soak=+2")
    assert gm("ogre: attack ana soak = 1 / 1").dice == [3, 4]


def test_a_granted_trait_marks_a_die_even_of_a_spell(gm):
    gm("status ana savage trait=brutal; attack ogre soak pool=3 = 6,1,1 / 0")
    assert gm["Ogre"]["injuries"] == 2


def test_a_granted_trait_is_used_up_by_the_attack_and_not_by_a_dodge(gm):
    gm("status ana keen trait=piercing until=used; ogre: attack ana dodge = 1 / 1")
    assert gm("attack ogre soak = 1 / 1").dice == [4, 1]
    assert gm.statuses("Ana") == []


def test_a_simple_enemy_can_be_granted_a_trait(gm):
    gm("status rat cursed trait=hexed,sapping; rat: attack ana soak = 0")
    assert gm.statuses("Ana") == ["corrupted", "sapped"]


def test_an_unknown_trait_or_a_die_as_a_modifier_is_refused(gm):
    assert "frobbing" in gm.refused("status ana odd trait=frobbing", Unknown)
    gm.refused("status ana odd attack=+1d4", Malformed)
    gm.refused("status ana odd attack=adv", Malformed)


def test_harm_adds_to_a_hit_alone_and_its_dice_take_no_place(gm):
    gm("status ogre fiery harm=+1d1; ogre: attack ana,bo pool=4 soak = 2 / 1 / 2")
    assert (gm["Ana"]["injuries"], gm["Bo"]["injuries"], gm.warnings) == (2, 0, [])


def test_a_status_used_up_by_the_roll_still_adds_its_harm(gm):
    gm("status ana poised attack=+1 harm=+2 until=used; attack ogre soak = 2 / 1")
    assert (gm.dice[0], gm["Ogre"]["injuries"], gm.statuses("Ana")) == (5, 3, [])


def test_harm_counts_in_the_odds(gm):
    gm("status ana fiery harm=+2")
    assert "needs 1 · 80% to defeat" in gm.preview("attack rat")


def test_a_simple_enemys_attack_takes_attack_against_and_harm(gm):
    gm("status rat frenzied attack=+1 harm=+1; status ana exposed against=+1 until=used")
    gm("rat: attack ana dodge = 4")
    assert (gm["Ana"]["injuries"], gm.statuses("Ana")) == (2, [])


def test_a_status_given_on_being_attacked_counts_for_that_attack(gm):
    gm("power ogre Brace: when is attacked; status self dug-in soak=+2 until=used")
    gm("power ana Surge: when attacks; status self surging attack=+1 until=used")
    assert gm("attack ogre soak = 1 / 1").dice == [5, 4]


def test_an_attacker_who_is_felled_first_rolls_nothing(gm):
    gm("power ogre Spikes: when is attacked; damage target 10")
    assert (gm("attack ogre soak").rolls, gm["Ana"]["state"]) == ([], "subdued")


def test_a_repeated_check_ends_a_status_as_the_turn_ends(gm):
    gm("status ana held until=might:2; status ana steady save=+1")
    assert (gm("next = 1").dice, gm.statuses("Ana")) == ([4], ["held", "steady"])
    assert gm("next round; next; next = 2").statuses("Ana") == ["steady"]


def test_a_failed_check_can_be_made_again_before_a_trait_takes_effect():
    gm = GM(
        "add Ana pc spirit=3 attack=3; add bonejackal; power ana Grit: when fails, 1/fight; retest"
    )
    assert gm("ana: attack b1 = 1 / 0 / 2").statuses("Ana") == []


def test_a_check_on_a_list_has_a_simple_enemy_roll_its_dr(gm):
    gm("power ana Roar: check enemies spirit dr2; fail by 2: status target cowed")
    gm("use roar = 1 / 0")
    assert (gm.dice, gm.statuses("Ogre"), gm.statuses("Rat 1")) == ([2, 3], [], ["cowed"])
    assert gm("check enemies spirit dr1").dice == [2, 3]
    gm.refused("check rat spirit", Illegal)


def test_a_simple_enemys_power_takes_the_place_of_its_attack(gm):
    gm("power rat Spit: attack target pool=4 soak")
    gm("rat: use spit bo = 2 / 0")
    assert gm("next round").rolls == []
    assert (gm["Bo"]["injuries"], gm["Ana"]["injuries"]) == (2, 0)


def test_a_simple_enemys_triggered_attack_leaves_its_own(gm):
    gm("power rat Snap: when is hit; attack target soak")
    gm("attack rat safe = 1 / 0; next round = 0")
    assert gm["Ana"]["injuries"] == 2


def test_the_scene_takes_no_counter_and_no_backlash_and_is_nobodys_target(gm):
    gm("power scene Flood: attack all pool=7 counter")
    gm("scene: use flood = 2 / 4 / 0 / 2")
    assert [gm[name]["injuries"] for name in ("Ana", "Bo", "Ogre")] == [0, 2, 0]
    assert (gm["Rat 1"]["successes"], gm.session.fight[4].attacker) == (2, None)
    assert gm.names == ["Ana", "Bo", "Ogre", "Rat 1"]


def test_the_scenes_attack_needs_its_own_dice(gm):
    assert "pool=" in gm.refused("power scene Flood: attack party", Malformed)


def test_health_follows_a_changed_score_and_the_order_does_not():
    gm = GM("add Ana pc agility=2; add Bo pc agility=3; start")
    gm("status ana giant might=+2 agility=+4")
    assert (gm["Ana"]["health"], gm.state["order"]) == (6, ["Bo", "Ana"])
    assert gm("clear ana giant")["Ana"]["health"] == 4


def test_a_changed_score_is_used_up_by_a_roll_of_it(gm):
    gm("status ana strong might=+2 until=used; check ana wit")
    assert (gm("check ana might").dice, gm.statuses("Ana")) == ([5], [])


def test_a_status_changes_a_simple_enemys_dr(gm):
    assert gm("status rat big dr=+2")["Rat 1"]["dr"] == 5
    assert gm("damage rat 3; clear rat big")["Rat 1"]["state"] == "defeated"


@pytest.mark.parametrize("line", ["day", "rest ana 1"])
def test_a_new_day_brings_back_limits_and_counters(gm, line):
    gm("count ana essence 2 per=day\npower ana Bless: 1/day, 2 essence; heal self 1")
    gm(f"use bless; end; {line}")
    assert (gm["Ana"]["counters"], gm["Ana"]["powers"][0]["left"]) == ({"essence": 2}, 1)


def test_moving_to_a_zone_takes_the_minor_action_and_leaves_an_aura(gm):
    gm("power ogre Stench: when round starts; damage enemies 1")
    assert gm("move @ridge; skip rat")["Ana"]["minor"] is False
    gm("next round")
    assert (gm["Ana"]["injuries"], gm["Bo"]["injuries"]) == (0, 1)


def test_a_bare_attack_reaches_the_power_named_for_the_weapon():
    gm = GM("add Ana pc weapon=axe,dagger; add Ogre health=9 soak=0")
    gm("power ana Axe: attack target; hit: status target cleft")
    assert gm("ana: attack ogre soak with=dagger = 1").statuses("Ogre") == []
    assert gm("ana: use dagger ogre soak = 1").dice[0] == 3
    assert gm("ana: attack ogre soak = 1 plain").statuses("Ogre") == ["cleft"]


def test_a_power_does_not_spend_a_cleave():
    gm = GM("add Ana pc init=9 weapon=axe+cleaving; add 2 Rat dr=1; add Ogre init=1 soak=0")
    gm("start; next\npower ana Kick: minor; attack target soak with=none")
    assert gm("attack rat1 = 1; use kick ogre = 0; attack rat2 = 1").warnings == []


def test_a_magic_power_meets_a_mystic_ward(gm):
    gm("set ogre armor=leather+mysticward\npower ana Bolt: magic; attack target pool=3")
    assert gm("use bolt ogre soak = 1 / 1").dice == [3, 3]


def test_a_weapons_power_may_name_the_weapon_in_its_step():
    gm = GM("add Ana pc weapon=axe; add Ogre health=9 soak=0")
    gm("power ana Axe: attack target axe; hit: status target cut")
    assert gm("ana: attack ogre soak = 1").statuses("Ogre") == ["cut"]


def test_reinforcements_who_have_yet_to_come_are_not_counted_as_lost():
    gm = GM("add Ana pc; add Ogre health=9; add 2 Wolf out dr=2; start")
    assert "morale" not in gm("next round").log


def test_backlash_is_logged_after_the_rows_of_the_attack():
    gm = GM("add Ana pc health=9; add 2 Rat dr=3")
    gm("power ana Nova: attack enemies pool=6; hit: status target singed")("ana: use nova = 1")
    assert [line.split()[0] for line in gm.reply.log[2:]] == ["Rat", "Rat", "Ana", "Ana"]


@pytest.mark.parametrize(
    ("text", "dice", "left"),
    [
        ("minor; check self 4; check self 4", [3, 4], []),
        ("attack target pool=4 soak; attack target pool=4 soak", [3, 0, 4, 0], []),
        ("free; check self 4", [4], ["haunted"]),
        ("check target 4", [4], ["haunted"]),
    ],
)
def test_a_powers_first_test_is_its_action(text, dice, left):
    gm = GM("add Ana pc init=9; add Ogre init=1 health=30; start; next; status ana haunted")
    gm(f"power ana Trick: {text}")(f"use trick {'ogre' if 'target' in text else ''}")
    assert (gm.dice, gm.statuses("Ana")) == (dice, left)


def test_each_attack_of_a_power_that_leaves_an_enemy_standing_costs_its_backlash_at_the_end():
    gm = GM("add Ana pc init=9 health=9 attack=6; add Rat dr=3; add Bat dr=3\npower ana flurry")
    assert gm("ana: use flurry rat = 1 / 2")["Ana"]["injuries"] == 0
    assert gm("ana: use flurry bat = 1 / 1")["Ana"]["injuries"] == 2
