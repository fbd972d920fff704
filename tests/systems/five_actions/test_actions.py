import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Malformed

MISS = "attack orc = 1 / 12"


def test_the_order_is_by_init_and_then_as_added():
    gm = GM("add A foe; add B init=3; add C pc init=3; add D init=5; start", ruleset="five-actions")
    assert gm.state["order"] == ["D", "B", "C", "A"]


def test_moves_and_attacks_each_cost_more_and_are_counted_apart(duel):
    gm = duel()
    assert [gm(line)["Ana"]["actions"] for line in ("move", MISS, MISS)] == [4, 3, 1]
    assert not gm.warnings
    gm("next; next")
    assert [gm(line)["Ana"]["actions"] for line in ("move", "move to the door", MISS)] == [4, 2, 1]


def test_overspending_warns_and_stops_at_nothing(duel):
    gm = duel()(f"{MISS}; {MISS}; {MISS}")
    assert gm.warnings == ["That takes 3 actions, and Ana has 2."]
    assert gm["Ana"]["actions"] == 0


def test_feats_items_and_standing_cost_one_each_time(duel):
    gm = duel("stamina=5")("status ana prone")
    lines = ("feat shield bash 2", "feat lunge 1", "item", "item a potion", "stand")
    assert [gm(line)["Ana"]["actions"] for line in lines] == [4, 3, 2, 1, 0]
    assert (gm["Ana"]["stamina"], gm.statuses("Ana"), gm.warnings) == (2, [], [])


def test_a_feat_beyond_ones_stamina_warns(duel):
    gm = duel("stamina=1")("feat cleave 3")
    assert gm.warnings == ["That takes 3 Stamina, and Ana has 1."]
    assert gm["Ana"]["stamina"] == 0
    assert "STAMINA is missing" in gm.refused("feat cleave", Malformed)


def test_moving_while_prone_warns_and_standing_while_upright_is_refused(duel):
    gm = duel()
    gm.refused("stand", Illegal)
    assert "prone" in gm("status ana prone; move").warnings[0]


def test_what_is_left_defends_until_the_next_turn_refills_it(duel):
    gm = duel()("move; move; next; attack ana = 1 / 12")
    assert gm["Ana"]["actions"] == 1
    assert gm("next")["Ana"]["actions"] == 5


@pytest.mark.parametrize("detour", ["delay; next", "out ana; back ana"])
def test_a_detour_refills_nothing(duel, detour):
    gm = duel()(f"move; {detour}; ana: move")
    assert gm["Ana"]["actions"] == 2


def test_a_readied_attack_is_paid_for_when_it_fires(duel):
    gm = duel()(f"ready if he moves; next; trigger ana; {MISS}")
    assert gm["Ana"]["actions"] == 4


def test_outside_a_fight_only_stamina_is_spent(duel):
    gm = duel("stamina=3 cost=1")("move; end; add Rat foe; ana: attack rat = 1 / 12; ana: move")
    assert (gm["Ana"]["actions"], gm["Ana"]["stamina"], gm["Rat"]["actions"]) == (5, 2, 5)


def test_everyone_has_five_actions_when_the_fight_begins():
    gm = GM("add Ana pc init=2; add Orc actions=1; start", ruleset="five-actions")
    assert gm["Orc"]["actions"] == 5


@pytest.mark.parametrize("state", ["status ana unconscious", "damage ana 10"])
def test_the_unconscious_have_no_actions(duel, state):
    gm = duel()(state)
    assert gm["Ana"]["actions"] == 0
    assert gm("item").warnings == ["Ana is unconscious."]


def test_a_sleeper_has_no_turn(duel):
    assert duel()("status orc unconscious; next").active == "Ana"


def test_go_spends_an_action_on_picking_a_weapon_up(duel):
    gm = duel()("status orc disarmed; next; go")
    assert (gm.statuses("Orc"), gm["Orc"]["actions"], gm.warnings) == ([], 3, [])
    gm.refused("pickup", Illegal)


def test_each_step_between_zones_is_the_turns_next_move(duel):
    gm = duel("zone=gate", "zone=tower")("map gate yard tower")
    assert (gm("move @tower")["Ana"]["actions"], gm.warnings) == (2, [])


def test_a_day_in_mid_fight_warns(duel):
    gm = duel()
    assert (len(gm("day").warnings), gm("end; day").warnings) == (1, [])


def test_a_foe_who_arrives_with_an_action_attacks(duel):
    gm = duel("zone=a", "zone=c")("map a b c; next; go")
    assert (gm["Orc"]["engaged"], gm["Orc"]["actions"], gm.warnings) == (["Ana"], 1, [])
