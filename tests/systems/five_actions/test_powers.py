import pytest

from tests.gm import GM


@pytest.fixture
def gm():
    script = (
        "add Ana pc init=9 hp=10 stamina=6 fight=2 damage=3 cost=1; add Orc init=1 hp=20 fight=1"
    )
    return GM(script, ruleset="five-actions")("start")


def test_steps_cost_no_action_or_stamina_and_are_no_nth_attack(gm):
    gm("power ana Twin: 2 actions, 2 stamina; attack target; attack target")
    gm("feat twin orc = 9 / 2 / 9 / 2")
    assert (gm["Ana"]["actions"], gm["Ana"]["stamina"], gm["Orc"]["actions"]) == (3, 4, 3)
    assert gm("attack orc")["Ana"]["actions"] == 2


def test_a_feat_without_a_power_is_only_paid_for(gm):
    assert (gm("feat leap 2")["Ana"]["stamina"], gm["Ana"]["actions"]) == (4, 4)


def test_the_margin_is_over_the_defence(gm):
    gm("power ana Leg Sweep")
    assert gm("use leg orc = 5 / 4").statuses("Orc") == []
    assert gm("use leg orc = 6 / 4").statuses("Orc") == ["prone"]


def test_a_parry_offers_an_answer_and_a_dodge_does_not(gm):
    gm("set orc stamina=2")("power orc Answering Blow")("attack orc dodge = 1 / 12")
    assert gm.session.fight.offers == ()
    gm("attack orc parry = 1 / 12; use answering = 12 / 1")
    assert (gm["Ana"]["hp"], gm["Orc"]["actions"], gm["Orc"]["stamina"]) == (9, 2, 1)


def test_statuses_modify_attacks_defences_and_harm(gm):
    gm("status ana keen attack=adv harm=+2 until=used; status orc slow defence=-3")
    gm("attack orc parry = 3,6 / 9")
    assert ([roll["total"] for roll in gm.rolls], gm["Orc"]["hp"]) == ([8, 7], 15)
    gm("status ana fierce harm=+2; attack orc = 12 / 1")
    assert (gm.dice[0], gm["Orc"]["hp"]) == (1, 10)


def test_a_power_named_for_a_weapon_rides_on_its_attack_at_its_price(gm):
    gm("set ana attack.Flail=4")("power ana Flail: attack target flail; hit: status target dazed")
    gm("attack orc flail = 12 / 1; attack orc flail = 1 / 12")
    assert (gm.statuses("Orc"), gm["Orc"]["hp"], gm["Ana"]["actions"]) == (["dazed"], 16, 2)


def test_a_day_brings_back_what_is_daily(gm):
    assert gm("count ana luck 0/2 per=day; day")["Ana"]["counters"] == {"luck": 2}


def test_a_repeated_test_is_a_check_and_a_save(gm):
    gm("status ana held until=dexterity:8; status ana firm check=+1 save=+2; next = 5")
    assert gm.statuses("Ana") == ["firm"]


@pytest.mark.parametrize(
    ("power", "results", "hp"),
    [
        ("ana Edge: when rolls attack, ask; adjust +1", "6 / 6", 9),
        ("ana Edge: when rolls attack, ask; reroll all", "1 / 9 / 6", 9),
        ("ana Edge: when would hit, ask; harm +2", "7 / 6", 7),
        ("orc Edge: when would be harmed, ask; harm none", "7 / 6", 10),
        ("orc Edge: when would be hit, ask; status self wary defence=+2", "7 / 6", 10),
    ],
)
def test_powers_act_inside_a_blow(duel, power, results, hp):
    gm = duel()(f"power {power}")(f"attack orc using=edge = {results}")
    assert (gm["Orc"]["hp"], gm.warnings) == (hp, [])


def test_the_off_hand_is_among_the_named_attacks(duel):
    gm = duel("size=2 offhand=3 offsize=1")("attack orc = 1 / 9")
    assert (gm("use off hand orc = 9,9 / 1")["Orc"]["hp"], gm["Ana"]["actions"]) == (7, 4)
