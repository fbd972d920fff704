"""The rules that the d20 games have in common, played in each."""

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Refusal, Unknown


@pytest.fixture(params=["vala", "5e"])
def gm(request):
    gm = GM(ruleset=request.param)
    gm('add Ana pc init=20 hp=30 hit=+5 damage=1d8 attack.Bow="+5 1d6 ranged"')
    return gm("add Orc init=10 hp=30 hit=+5 damage=4; add Imp init=5 hp=30 hit=+5 damage=2")


@pytest.fixture
def field(gm):
    return gm("map hall yard gate; start")


def test_a_step_takes_the_whole_speed(field):
    assert (field("move @yard")["Ana"]["movement"], field.warnings) == (0, [])
    assert not field("dash; move @gate").warnings
    assert field("move @yard").warnings


def test_someone_held_fast_is_warned_of_a_step(field):
    assert field("status ana restrained; move @yard").warnings


def test_leaving_a_melee_offers_each_able_opponent_an_attack(field):
    field("engage ana orc,imp; status imp stunned; move @yard")
    assert [offer.owner for offer in field.session.fight.offers] == [2]
    field("use opportunity = 15")
    assert (field["Ana"]["hp"], field["Orc"]["reaction"], field["Orc"]["zone"]) == (
        26,
        False,
        "hall",
    )
    assert not field.warnings


def test_an_opportunity_attack_does_not_begin_the_melee_again(field):
    field("engage ana orc; move away; orc: attack ana opportunity = 15")
    assert (field["Ana"]["hp"], field["Ana"]["engaged"]) == (26, [])
    assert field("next")["Orc"]["powers"] == []


def test_whoever_has_disengaged_provokes_nothing(field):
    assert not field("engage ana orc; disengage; move @yard").session.fight.offers


def test_a_shot_while_engaged_has_disadvantage_only_with_zones(gm):
    gm("start; engage ana orc")
    assert gm("attack imp bow free").dice[0] == 1
    assert gm("map hall yard; attack imp bow free").dice[0] == 2
    assert gm("status orc stunned; attack imp bow free").dice[0] == 1


def test_a_shot_at_someone_engaged_is_close(field):
    assert field("status orc paralyzed; attack orc bow free = 15").dice == [2, 1]
    assert field("engage ana orc; attack orc bow free = 15").dice == [2, 2]


def test_a_thrown_weapon_is_thrown_at_another_zone(field):
    field('set ana attack.Spear="+5 1d6 thrown"; set imp zone=gate; attack imp spear')
    assert (field["Ana"]["zone"], field["Ana"]["engaged"]) == ("hall", [])
    assert field("attack orc spear free")["Ana"]["engaged"] == ["Orc"]


def test_temporary_hit_points_go_with_their_status_and_with_a_rest(gm):
    assert gm("status ana warded temp=8; damage ana 3")["Ana"]["temp"] == 5
    assert gm("clear ana warded")["Ana"]["temp"] == 0
    assert gm("heal ana 9 temp; status ana warded temp=8; clear ana warded")["Ana"]["temp"] == 9
    assert (gm("rest")["Ana"]["temp"], gm.warnings) == (0, [])


def test_a_misspelled_type_is_refused_and_a_foreign_one_warns(gm):
    assert "fire" in gm.refused("damage orc 6 fier", Refusal)
    gm.refused('save orc dex dc9 damage="6 fier"', Unknown)
    assert gm('damage orc 6 "fier"')["Orc"]["hp"] == 24
    gm.refused("set orc resist=slashng", Unknown)
    assert gm("damage orc 6 sonic").warnings


def test_untyped_dice_stay_apart_from_the_next_type(gm):
    gm('set ana attack.Cudgel="+5 7 untyped + 4 cold"; set orc immune=cold')
    assert gm("ana: attack orc cudgel = 15")["Orc"]["hp"] == 23


def test_a_skill_that_nobody_lists_warns_and_a_slip_is_refused(gm):
    assert gm("check ana brewing dc10").warnings
    assert not gm("check ana stealth dc10").warnings
    gm.refused("check ana stelth dc10", Unknown)


def test_the_dead_are_not_healed_or_rested(gm):
    gm("damage orc 30")
    gm.refused("rest orc", Illegal)
    assert gm("rest")["Orc"]["state"] == "dead"


@pytest.mark.parametrize("status", ["frightened", "charmed", "grappled"])
def test_a_power_can_be_given_to_someone_under_another_s_sway(gm, status):
    gm(f"status ana {status} from=orc")
    assert gm("power ana Jab: attack target; move 5; escape")["Ana"]["powers"]


def test_a_foe_shoots_from_afar_and_draws_a_blade_in_melee(field):
    field('set orc zone=gate attack.Sling="+5 1d4 ranged" damage=1d12; next; go = 15 / 1')
    assert (field["Orc"]["zone"], field["Ana"]["hp"], field.warnings) == ("gate", 29, [])
    field("next round; set orc zone=hall")
    field('set orc attack.Sling="9d6 ranged"; engage ana orc; next; go')
    assert "Sling" not in field.log


def test_a_foe_with_no_shot_walks_and_dashes_toward_the_party(field):
    field("set orc zone=gate; next; go")
    assert (field["Orc"]["zone"] != "gate", field.warnings) == (True, [])


def test_a_player_is_told_what_their_save_is_against(gm):
    gm.session.asks = True
    gm("power orc Reek: save target con dc12 damage=2d6 type=fire; fail: status target poisoned")
    gm("orc: use reek ana")
    assert gm.session.request.public == "You face fire damage and being poisoned"


def test_an_attack_called_spell_comes_before_the_word(gm):
    assert gm('set ana attack.Spell="+5 9"; ana: attack orc spell = 15')["Orc"]["hp"] == 21


def test_dice_that_a_reaction_adds_to_the_defence_are_counted(gm):
    gm("power ana Flourish: reaction, when would be hit; status self deft defence=+1d4 until=used")
    assert gm("start; next; attack ana = 5")["Ana"]["hp"] == 26
    assert gm("use flourish")["Ana"]["hp"] == 30
