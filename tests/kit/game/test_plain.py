from tests.gm import GM
from vaelora_tracker.errors import Malformed


def plain(script):
    return GM(script, ruleset="plain")


def test_initiative_is_a_number_own_dice_or_the_usual_roll():
    gm = plain("add A hp=1 init=7; add B hp=1 init=2d6+1; add C hp=1; rule initiative=1d10")
    gm("start = 12 / 3")
    assert [(c["name"], c["initiative"]) for c in gm.state["combatants"]] == [
        ("A", 7),
        ("B", 13),
        ("C", 3),
    ]
    gm.refused("rule initiative=fast", Malformed)


def test_any_other_key_is_kept_and_shown_after_reopening(tmp_path):
    gm = GM(
        'add Ana pc hp=9 h=2 Sanity=60 motto="no fear"', ruleset="plain", path=tmp_path / "a.toml"
    )
    gm("rule initiative=3d6; set ana sanity-=5").reopen()
    assert gm["Ana"]["keys"] == {"h": "2", "Sanity": "55", "motto": "no fear"}
    assert "Sanity: 55" in gm("look ana").log


def test_an_attack_that_reaches_the_ac_deals_its_damage():
    gm = plain("add Ana pc hp=9 hit=+3 damage=1d6+1; add Orc hp=8 ac=13")
    assert gm("ana: attack orc = 9")["Orc"]["hp"] == 8
    assert gm("ana: attack orc = 10 / 4")["Orc"]["hp"] == 3
    assert gm("set ana hit=2d6+1; ana: attack orc = 12 / 6")["Orc"]["state"] == "down"


def test_hit_points_stay_between_nothing_and_full():
    gm = plain("add Ana pc hp=9; damage ana 20")
    assert (gm["Ana"]["hp"], gm("heal ana 20")["Ana"]["hp"]) == (0, 9)
    assert (gm("set ana hp=4")["Ana"]["hp"], gm["Ana"]["max_hp"]) == (4, 9)


def test_a_status_has_a_timer_and_no_effect():
    gm = plain("add Ana pc hp=9 init=5; add Orc hp=8 init=1; start; status ana stunned 1")
    assert (gm("attack orc").warnings, gm.dice[0], gm("next round").statuses("Ana")) == ([], 1, [])


def test_a_power_spends_a_key_of_the_gms_own():
    gm = GM("add Ana pc mana=8", ruleset="plain")("power ana Glow: 5 mana; status self lit")
    assert (gm("ana: use glow")["Ana"]["keys"], gm.warnings) == ({"mana": "3"}, [])
    assert (gm("ana: use glow")["Ana"]["keys"], len(gm.warnings)) == ({"mana": "0"}, 1)


def test_a_key_that_rolls_under_takes_the_real_roll_and_advantage_keeps_the_lower():
    gm = plain("add Ana pc spot=1d100<=45")
    assert "Success" in gm("check ana spot = 45").log
    assert "Failure" in gm("check ana spot = 46").log
    assert gm("check ana spot adv = 80,30").rolls[0]["total"] == 30


def test_a_key_that_the_sheet_lacks_and_a_rest_in_mid_fight_warn():
    gm = plain("add Ana pc init=3; start")
    assert (len(gm("check ana dex").warnings), len(gm("rest ana").warnings)) == (1, 1)
