"""Saving throws over an area, choices, Multiattack, and how often each can be used."""

import pytest

from vaelora_tracker.autoplay.simulate.unplayed import unplayed_in

HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit:"
FANG, TAIL = f"Fang. {HIT} 3 piercing damage.", f"Tail. {HIT} 10 bludgeoning damage."
HALF = "on a failed save, or half as much damage on a successful one."
SPRAY = (
    "The grell sprays slime in a 30-foot cone. Each creature in that area must make a DC 13 "
    f"Dexterity saving throw, taking 7 (2d6) cold damage {HALF}"
)
STINK = (
    "Each creature of the grell's choice within 60 feet of it must succeed on a DC 12 Wisdom "
    "saving throw or become frightened for 1 minute. A creature can repeat the saving throw at "
    "the end of each of its turns{}, ending the effect on itself on a success. If a creature's "
    "saving throw is successful or the effect ends for it, the creature is immune to the grell's "
    "Stink for the next 24 hours."
)


def power(gm, name):
    return next(one for one in gm["Bog Grell"]["powers"] if one["name"] == name)


@pytest.mark.parametrize(
    "text",
    [
        SPRAY,
        "Dexterity Saving Throw: DC 13, each creature in a 30-foot Cone. Failure: 7 (2d6) Cold "
        "damage. Success: Half damage.",
        "Each creature within 30 feet must make a DC 13 Dexterity saving throw. On a failed save, "
        "a creature takes 7 (2d6) cold damage. On a successful save, it takes half as much damage.",
    ],
)
def test_a_success_halves_damage_that_is_rolled_once(meet, text):
    gm = meet(f"Spray. {text}")("use spray ana,bo = 12 / 13 / 5 4")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"], gm.unread) == (91, 96, [])


def test_or_take_spares_whoever_succeeds(meet):
    gm = meet(
        "Stamp. Each creature within 10 ft. of the grell must succeed on a DC 13 Dexterity saving "
        "throw or take 7 (2d6) bludgeoning damage and be knocked prone."
    )
    gm("use stamp ana,bo = 12 / 13 / 5 4")
    assert [(gm[who]["hp"], gm.statuses(who)) for who in ("Ana", "Bo")] == [
        (91, ["prone"]),
        (100, []),
    ]


@pytest.mark.parametrize(
    ("whom", "term"),
    [
        ("One creature the grell can see within 60 feet", "1 target;"),
        ("Up to three creatures within 60 feet", "3 targets"),
        ("Each creature within 10 feet", "2 targets"),
        ("Each creature in a 60-foot cone", "4 targets"),
        ("Each creature in a 60-foot line", "2 targets"),
    ],
)
def test_a_power_says_how_many_it_is_for(meet, whom, term):
    gm = meet(f"Din. {whom} must succeed on a DC 9 Wisdom saving throw or be deafened.")
    assert term in power(gm, "Din")["text"]


def test_go_aims_an_area_at_the_whole_party(meet):
    gm = meet(FANG, f"Spray (Recharge 5–6). {SPRAY}")("go")
    assert max(gm["Ana"]["hp"], gm["Bo"]["hp"]) < 100


def test_choices_are_a_power_each_with_one_recharge(meet):
    gm = meet(
        "Glands (Recharge 5-6). The grell uses one of the following glands. "
        f"Cold Gland. {SPRAY} Slow Gland. Each creature within 10 feet must succeed on a DC 13 "
        "Constitution saving throw. On a failed save, its speed is halved for 1 minute."
    )
    gm("use slow gland ana = 2")
    assert (gm["Ana"]["speed"], power(gm, "Cold Gland")["ready"], gm.unread) == (15, False, [])
    assert not power(gm("next; next; next = 4"), "Cold Gland")["ready"]
    assert power(gm("next; next; next = 5"), "Cold Gland")["ready"]


def test_what_leads_into_the_choices_is_kept_if_it_says_more(meet):
    gm = meet(
        f"Eyes. The grell picks two of the following at random. Red Eye. {SPRAY} Pale Eye. {SPRAY}"
    )
    assert gm.unread == ["Eyes"]
    assert "at random" in gm("use eyes").log


def test_uses_a_day_come_back_with_a_rest(meet):
    gm = meet(f"Spray (2/Day). {SPRAY}")("use spray ana")
    assert power(gm, "Spray")["left"] == 1
    assert power(gm("rest g"), "Spray")["left"] == 2


def test_whoever_has_faced_it_once_is_not_tested_again(meet):
    gm = meet(f"Stink. {STINK.format('')}")("use stink ana,bo = 2 / 19")
    assert ["frightened" in gm.statuses(who) for who in ("Ana", "Bo")] == [True, False]
    assert gm("use stink ana,bo").rolls == []


def test_a_save_in_its_sight_is_repeated_with_disadvantage(meet):
    gm = meet(f"Stink. {STINK.format(', with disadvantage if the grell is within line of sight')}")
    assert "frightened" in gm("use stink ana = 2; next; next = 20 3").statuses("Ana")


@pytest.mark.parametrize(
    "text",
    [
        "Each creature within 10 feet must succeed on a DC 12 Constitution saving throw. On a "
        "failed save, a target begins to turn to stone and is restrained. It must repeat the "
        "saving throw at the end of its next turn. On a success, the effect ends. On a failure, "
        "the target is petrified for 24 hours.",
        "Constitution Saving Throw: DC 12, each creature in a 10-foot Cone. First Failure: The "
        "target has the Restrained condition and repeats the save at the end of its next turn if "
        "it is still Restrained, ending the effect on itself on a success. Second Failure: The "
        "target has the Petrified condition instead of the Restrained condition.",
    ],
    ids=["2014", "2024"],
)
def test_a_second_failure_turns_to_stone(meet, text):
    gm = meet(f"Stare. {text}")("use stare ana,bo = 2 / 2; next; next = 11; next = 12")
    assert (gm.statuses("Ana"), gm.statuses("Bo"), gm.unread) == (["petrified"], [], [])


def test_weakness_takes_dice_off_their_blows(meet):
    gm = meet(
        "Sap. Strength Saving Throw: DC 12, each creature in a 15-foot Cone. Failure: The target "
        "has Disadvantage on Strength-based D20 Tests and subtracts 2 from its damage rolls."
    )
    assert gm("use sap ana = 2; next; attack g = 18 17")["Bog Grell"]["hp"] == 58


@pytest.mark.parametrize(
    ("text", "harm"),
    [
        ("The grell makes three attacks: one with its tail and two with its fangs.", 16),
        ("The grell makes two Fang attacks and one Tail attack.", 16),
        ("The grell makes two fang attacks.", 6),
        ("The grell makes two melee attacks.", 6),
        ("The grell makes two attacks, using Tail or Fang in any combination.", 20),
        ("The grell makes two attacks, only one of which can be with its tail.", 13),
    ],
)
def test_multiattack_is_the_attacks_that_it_names(meet, text, harm):
    gm = meet(f"Multiattack. {text}", FANG, TAIL)("set ana ac=0")
    made = power(gm, "Multiattack")["text"].count("attack target")
    gm(f"use multiattack ana = {' / '.join(['10'] * made)}")
    assert (100 - gm["Ana"]["hp"], gm.warnings, gm.unread) == (harm, [], [])


@pytest.mark.parametrize(
    "text",
    [
        "The grell makes two fang attacks. It can use its Spray in place of one fang attack.",
        "The grell makes two Fang attacks. It can replace one attack with a use of Spray.",
        "The grell makes two fang attacks, each of which it can replace with one use of Spray.",
    ],
)
def test_a_multiattack_that_swaps_an_attack_is_a_second_power(meet, text):
    gm = meet(f"Multiattack. {text}", FANG, f"Spray (Recharge 6). {SPRAY}")
    gm('use "Multiattack (Spray)" ana = 15 / 1 / 5 4')
    assert (gm["Ana"]["hp"], power(gm, "Spray")["ready"]) == (88, False)


def test_what_may_open_a_multiattack_is_asked_and_is_for_all_enemies(meet):
    gm = meet(
        "Multiattack. The grell can use its Stink. It then makes two fang attacks.",
        FANG,
        f"Stink. {STINK.format('')}",
    )
    assert len(gm("use multiattack ana").rolls) == 2
    assert "frightened" in gm("use multiattack ana yes = 19 / 2").statuses("Bo")


def test_a_multiattack_that_does_not_add_up_is_left_as_text(meet):
    gm = meet("Multiattack. The grell makes four attacks: one with its tail.", TAIL)
    assert (gm.unread, gm("use multiattack").rolls) == (["Multiattack"], [])


STING = (
    "Sting. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 3 piercing damage, and "
    "the target must succeed on a DC 30 Constitution saving throw or be paralyzed for 1 minute."
)
SLAP = "Slap. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 2 bludgeoning damage."


def test_a_rider_in_a_multiattack_buys_no_further_attacks(meet):
    both = "Multiattack. The grell makes two attacks: one with its slap and one with its sting."
    gm = meet(both, SLAP, STING)("go")
    assert (gm.log.count("Bog Grell attacks"), gm.warnings) == (2, [])


def test_a_bonus_attack_with_a_rider_leaves_the_action(meet):
    gm = meet(STING, bonus_actions=["Jab. The grell makes one sting attack."])("use jab ana = 15")
    assert (gm["Bog Grell"]["action"], gm.statuses("Ana")) == (True, ["paralyzed"])


def test_a_made_up_attack_has_no_rider(meet):
    gm = meet(STING)("attack ana hit=+9 damage=4 type=cold = 15")
    assert (gm["Ana"]["hp"], gm.statuses("Ana")) == (96, [])
    assert gm("undo; attack ana damage=4 = 15").statuses("Ana") == ["paralyzed"]


def test_go_leaves_a_multiattack_whose_breath_is_spent(meet):
    gm = meet(
        "Multiattack. The grell makes one slap attack and uses its Belch.",
        SLAP,
        "Belch (1/Day). Each creature in a 15-foot cone must succeed on a DC 30 Dexterity saving "
        "throw or take 9 fire damage.",
    )
    assert "Belch" in gm("go").log
    assert "Belch" not in gm("next; next; go").log


def test_an_incapacitated_monster_is_offered_no_legendary_action(meet):
    gm = meet(SLAP, legendary_actions=["Swat. The grell makes one slap attack."])
    assert gm("next; next").session.fight.offers
    assert not gm("undo; status g stunned; next").session.fight.offers


def test_harm_past_the_last_hit_point_counts_as_taken(meet):
    gm = meet(
        traits=[
            "Grit. If damage reduces the grell to 0 hit points, it must make a Constitution saving "
            "throw with a DC of 5 + the damage taken, unless the damage is radiant or from a "
            "critical hit. On a success, the grell drops to 1 hit point instead."
        ]
    )
    assert "DC 35" in gm("damage g 59; damage g 30 = 19").log
    assert gm["Bog Grell"]["state"] == "dead"


def test_a_miss_has_its_own_effect(meet):
    gm = meet(f"{SLAP} Miss: 1 Cold damage.")
    assert (gm("use slap ana = 15")["Ana"]["hp"], gm("use slap bo = 2")["Bo"]["hp"]) == (98, 99)
    assert gm.unread == []


def test_magic_weapons_hold_for_an_attacks_other_damage(meet):
    gm = meet(
        SLAP.replace("damage.", "damage, or 4 bludgeoning damage if used with two hands."),
        traits=["Magic Weapons. The grell's weapon attacks are magical."],
    )
    gm('set ana resist="nonmagical bludgeoning"; use "slap (two hands)" ana = 15')
    assert gm["Ana"]["hp"] == 96


@pytest.mark.parametrize(
    ("trait", "unplayed"),
    [
        ("Magic Weapons. The grell's weapon attacks are magical.", []),
        ("Runed Beak. The grell's weapon attacks are magical.", []),
        ("Magic Weapons. The grell's weapons sing of old wars.", ["Magic Weapons"]),
    ],
)
def test_a_forecast_misses_no_entry_that_is_worked_into_the_attacks(meet, trait, unplayed):
    session = meet(SLAP, traits=[trait]).session
    found = unplayed_in(session.ruleset, session.library, session.fight)
    assert [one.power for one in found] == unplayed


def test_extra_damage_is_of_the_weapons_type(meet):
    gm = meet(
        SLAP,
        traits=[
            "Ambush. If the grell surprises a creature and hits it with an attack during the first "
            "round of combat, the target takes an extra 8 damage from the attack."
        ],
    )
    gm("undo; set ana resist=bludgeoning; start surprised=ana; attack ana = 15")
    assert gm["Ana"]["hp"] == 95


def test_a_duration_in_dice_is_rolled(meet):
    gm = meet(STING.replace("1 minute", "1d4 rounds"))("use sting ana = 15 / 2 / 3")
    assert "paralyzed (3 rounds" in gm.log


def test_failing_badly_and_healing_an_ally_are_read(meet):
    gm = meet(
        "Gust. Each creature within 10 feet must succeed on a DC 15 Strength saving throw or take "
        "4 cold damage. A creature that fails the save by 5 or more is also knocked prone.",
        "Mend. One ally the grell can see within 30 feet regains 3 Hit Points.",
    )
    gm("use gust ana,bo = 14 / 10; use mend ana")
    assert (gm.statuses("Ana"), gm.statuses("Bo"), gm["Ana"]["hp"]) == ([], ["prone"], 99)
    assert gm.unread == []
