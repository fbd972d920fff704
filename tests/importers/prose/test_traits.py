"""Traits, reactions, legendary actions and defences: what acts without being used."""

import pytest

from vaelora_tracker.powers.display import waiting_offers

FANG = "Fang. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 3 piercing damage."
MENDING = (
    "Regeneration. The grell regains 5 hit points at the start of its turn. If the grell takes "
    "acid or fire damage, this trait doesn't function at the start of the grell's next turn."
)
ROUND = "next; next; next"


def test_regeneration_stops_for_a_turn_after_fire(meet):
    gm = meet(traits=[MENDING])
    assert gm(f"damage g 20; {ROUND}")["Bog Grell"]["hp"] == 45
    assert gm("next; damage g 5 fire; next; next")["Bog Grell"]["hp"] == 40
    assert gm(ROUND)["Bog Grell"]["hp"] == 45


def test_magic_resistance_is_for_magic_alone(meet):
    gm = meet(
        traits=[
            "Magic Resistance. The grell has advantage on saving throws against spells and other "
            "magical effects."
        ]
    )
    gm("power ana Hex: magic; save target wis dc10")
    assert gm("ana: use hex g").dice[0] == 2
    assert gm("save g wis dc10").dice[0] == 1


@pytest.mark.parametrize(
    "able", ["isn't incapacitated", "doesn't have the Incapacitated condition"]
)
def test_pack_tactics_is_offered_without_zones_and_goes_by_engagements_with_them(meet, able):
    pack = (
        "Pack Tactics. The grell has advantage on an attack roll against a creature if at least "
        f"one of the grell's allies is within 5 feet of the creature and the ally {able}."
    )
    gm = meet(FANG, traits=[pack])("add Pup hp=9 init=1")
    assert gm("attack ana using=pack").dice[0] == 2
    assert gm("attack ana").dice[0] == 1
    gm("set all zone=ford")
    assert gm("attack ana").dice[0] == 1
    assert gm("engage pup ana; attack ana").dice[0] == 2


SNEAK = (
    "Sneak Attack (1/Turn). The grell deals an extra 7 (2d6) damage when it hits a target with a "
    "weapon attack and has advantage on the attack roll, or when the target is within 5 feet of an "
    "ally of the grell that isn't incapacitated and the grell doesn't have disadvantage on the "
    "attack roll."
)


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        ("attack ana = 15", 1),
        ("attack ana adv = 15", 3),
        ("attack ana adv = 20", 6),
        ("engage pup ana; attack ana = 15", 3),
        ("engage pup ana; attack ana dis = 15", 1),
    ],
)
def test_sneak_attack_joins_the_blow_and_a_critical_doubles_it(meet, line, dice):
    fang = FANG.replace("3 piercing", "3 (1d6) piercing")
    gm = meet(fang, traits=[SNEAK], game="5e")("add Pup hp=9 init=1; set all zone=ford")
    assert (gm(line).dice[1], gm.unread) == (dice, [])


def test_evasion_goes_on_the_sheet(meet):
    evasion = (
        "Evasion. If the grell is subjected to an effect that allows it to make a Dexterity saving "
        "throw to take only half damage, the grell instead takes no damage if it succeeds on the "
        "saving throw, and only half damage if it fails."
    )
    assert (
        meet(traits=[evasion], game="5e")("save g dex dc10 damage=20 = 5")["Bog Grell"]["hp"] == 50
    )


def test_legendary_resistance_turns_three_failures_a_day(meet):
    gm = meet(
        traits=[
            "Legendary Resistance (3/Day). If the grell fails a saving throw, it can choose to "
            "succeed instead."
        ]
    )
    gm("save g dex dc15 damage=10 using=legendary = 2")
    assert (gm["Bog Grell"]["hp"], gm["Bog Grell"]["powers"][0]["left"]) == (55, 2)


LASHES = [
    "Nip. The grell makes one fang attack.",
    "Snap (Costs 2 Actions). The grell uses its Fang.",
]


def test_legendary_actions_spend_a_counter_that_fills_on_its_turn(meet):
    gm = meet(FANG, legendary_actions=LASHES)("next; next; use snap = 15")
    assert (gm["Ana"]["hp"], gm["Bog Grell"]["counters"]) == (97, {"legendary": 1})
    assert gm("next")["Bog Grell"]["counters"] == {"legendary": 3}


def test_after_a_friends_turn_a_legendary_action_is_not_aimed_at_the_friend(meet):
    gm = meet(FANG, legendary_actions=LASHES)("add Rat init=15; next; next")
    assert len(waiting_offers(gm.session.ruleset, gm.session.fight)) == 2
    assert [offer.targets for offer in gm.session.fight.offers] == [(), ()]


@pytest.mark.parametrize(
    "text",
    [
        "The grell adds 3 to its AC against one melee attack that would hit it.",
        "Trigger: The grell is hit by a melee attack roll while holding a weapon. Response: The "
        "grell adds 3 to its AC against that attack, possibly causing it to miss.",
    ],
    ids=["2014", "2024"],
)
def test_a_parry_takes_the_reaction(meet, text):
    gm = meet(reactions=[f"Ward Off. {text}"])("next; attack g using=ward = 7")
    assert (gm["Bog Grell"]["hp"], gm["Bog Grell"]["reaction"]) == (60, False)


def test_a_hot_hide_burns_only_in_melee(meet):
    hide = (
        "Hot Hide. A creature that touches the grell or hits it with a melee attack while within "
        "5 feet of it takes 3 (1d6) fire damage."
    )
    gm = meet(traits=[hide])("next")
    assert gm("attack g ranged = 15")["Ana"]["hp"] == 100
    assert gm("attack g = 15 / 6")["Ana"]["hp"] == 94


def test_it_may_refuse_to_fall_unless_to_radiance(meet):
    stubborn = (
        "Stubborn. If damage reduces the grell to 0 hit points, it must make a Constitution saving "
        "throw with a DC of 5 + the damage taken, unless the damage is radiant or from a critical "
        "hit. On a success, the grell drops to 1 hit point instead."
    )
    gm = meet(traits=[stubborn])("damage g 50; damage g 10 = 15")
    assert gm["Bog Grell"]["hp"] == 1
    assert gm("damage g 1 radiant")["Bog Grell"]["state"] == "dead"


def test_a_charge_is_offered_after_a_hit_with_that_attack(meet):
    charge = (
        "Charge. If the grell moves at least 20 feet straight toward a target and then hits it "
        "with a fang attack on the same turn, the target takes an extra 3 (1d6) piercing damage."
    )
    gm = meet(FANG, traits=[charge])("attack ana = 15")
    assert gm["Ana"]["hp"] == 97
    assert 91 <= gm("use charge")["Ana"]["hp"] <= 96


def test_a_trait_left_as_text_comes_up_at_its_moment(meet):
    gm = meet(traits=["Last Word. When the grell dies, it names its killer's worst secret."])
    assert gm.unread == ["Last Word"]
    assert "worst secret" not in gm("damage g 59").log
    assert "worst secret" in gm("damage g 1").log


@pytest.mark.parametrize(
    ("defence", "blow", "hp"),
    [
        ("slashing from nonmagical attacks", "slashing", 60),
        ("slashing from nonmagical attacks", "magic slashing", 50),
        ("slashing from nonmagical attacks that aren't silvered", "silver slashing", 50),
        ("slashing from nonmagical attacks (from stoneskin)", "slashing", 60),
        ("cold; piercing and slashing from nonmagical weapons", "magic cold", 60),
    ],
)
def test_a_defence_keeps_its_proviso(meet, defence, blow, hp):
    gm = meet(stats={"damage_immunities": [defence]})
    assert gm(f"damage g 10 {blow}")["Bog Grell"]["hp"] == hp


def test_a_proviso_that_the_sheet_cannot_hold_is_said_and_not_applied(meet):
    gm = meet(stats={"damage_vulnerabilities": ["piercing from weapons of the good"]})
    assert gm.unread == ["Vulnerability"]
    assert "weapons of the good" in gm("damage g 10 piercing").log
    assert gm["Bog Grell"]["hp"] == 50
