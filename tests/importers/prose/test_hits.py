"""What a hit does: every part of its damage, and whatever rides on it."""

import pytest

OLD = "Claw. Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) slashing damage"
NEW = "Claw. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Slashing damage"
REPEAT = (
    "The target can repeat the saving throw at the end of each of its turns, ending the effect on "
    "itself on a success."
)
NUMBING = [
    f"{OLD}. If the target is a creature other than an elf or undead, it must succeed on a DC 11 "
    f"Constitution saving throw or be paralyzed for 1 minute. {REPEAT}",
    f"{NEW}. If the target is a creature that isn't an Undead or elf, it is subjected to the "
    "following effect. Constitution Saving Throw: DC 11. Failure: The target has the Paralyzed "
    "condition and repeats the save at the end of each of its turns, ending the effect on itself "
    "on a success. After 1 minute, it succeeds automatically.",
]


@pytest.mark.parametrize("claw", NUMBING, ids=["2014", "2024"])
def test_a_claw_paralyzes_until_the_save_is_made(meet, claw):
    gm = meet(claw)("attack ana = 15 / 3 / 10")
    assert (gm["Ana"]["hp"], gm.unread) == (95, [])
    assert [(s["name"], s["rounds"]) for s in gm["Ana"]["statuses"]] == [("paralyzed", 6)]
    assert gm("next; next = 10").statuses("Ana") == ["paralyzed"]
    assert gm("next; next; next = 11").statuses("Ana") == []


@pytest.mark.parametrize("dice", ["2", "15 / 3 / 11"], ids=["miss", "saved"])
def test_a_miss_or_a_save_spares_the_rider(meet, dice):
    assert meet(NUMBING[0])(f"attack ana = {dice}").statuses("Ana") == []


@pytest.mark.parametrize(
    "more",
    [
        " plus 2 (1d4) fire damage.",
        ", plus an extra 2 (1d4) fire damage.",
        ", or 6 (1d8 + 2) slashing damage if used with two hands, plus 2 (1d4) fire damage.",
        ", and the target takes 2 (1d4) fire damage.",
        ". The target also takes 2 (1d4) fire damage.",
        "—or 3 (1d4 + 1) Slashing damage if the grell is Bloodied—plus 2 (1d4) Fire damage.",
        " plus 2 (1d4) fire or cold damage (grell's choice).",
    ],
)
def test_every_part_of_the_damage_is_dealt(meet, more):
    gm = meet(OLD + more)("attack ana = 15 / 6 / 4")
    assert (gm["Ana"]["hp"], gm.unread) == (88, [])


def test_two_hands_are_a_power_that_keeps_the_riders(meet):
    gm = meet(
        f"{OLD}, or 6 (1d8 + 2) slashing damage if used with two hands, and the target is knocked "
        "prone."
    )
    gm('use "Claw (two hands)" ana = 15 / 8')
    assert (gm["Ana"]["hp"], gm.statuses("Ana")) == (90, ["prone"])


@pytest.mark.parametrize(
    ("when", "who", "left"),
    [
        ("the grell has half of its hit points or fewer", "g 30", 88),
        ("the target is Bloodied", "ana 50", 38),
    ],
)
def test_damage_that_depends_on_wounds_follows_the_fight(meet, when, who, left):
    gm = meet(f"{OLD}, or 6 (1d12) slashing damage if {when}.")
    assert gm("attack bo = 15 / 1")["Bo"]["hp"] == 97
    assert gm(f"damage {who}; attack ana = 15 / 12")["Ana"]["hp"] == left


@pytest.mark.parametrize(
    "claw",
    [
        f"{OLD}, and the target is grappled (escape DC 13). Until this grapple ends, the target is "
        "restrained and takes 3 (1d6) piercing damage at the start of each of its turns.",
        f"{NEW}. If the target is a Large or smaller creature, it has the Grappled condition "
        "(escape DC 13). While Grappled, the target has the Restrained condition and takes 3 (1d6) "
        "Piercing damage at the start of each of its turns.",
    ],
    ids=["2014", "2024"],
)
def test_a_grapple_restrains_and_harms_until_the_escape(meet, claw):
    gm = meet(claw)("attack ana = 15 / 3; next = 4")
    assert (gm["Ana"]["hp"], gm.statuses("Ana")) == (91, ["grappled", "restrained"])
    assert gm("escape = 12").statuses("Ana") == ["grappled", "restrained"]
    assert gm("escape = 13").statuses("Ana") == []


def test_a_drain_lowers_the_maximum_and_feeds(meet):
    gm = meet(
        f"{OLD} plus 3 (1d6) necrotic damage. The target's hit point maximum is reduced by an "
        "amount equal to the necrotic damage taken, and the grell regains hit points equal to that "
        "amount."
    )
    gm("damage g 20; attack ana = 15 / 1 / 5")
    assert (gm["Ana"]["hp"], gm["Ana"]["max_hp"], gm["Bog Grell"]["hp"]) == (92, 95, 45)


@pytest.mark.parametrize(
    "claw",
    [
        f"{OLD}, and the target must succeed on a DC 12 Constitution saving throw or be poisoned "
        "for 1 hour. If the saving throw fails by 5 or more, the target is also unconscious while "
        "poisoned in this way.",
        f"{NEW}. Constitution Saving Throw: DC 12. Failure: The target has the Poisoned condition "
        "for 1 hour. Failure by 5 or More: While Poisoned, the target also has the Unconscious "
        "condition.",
    ],
    ids=["2014", "2024"],
)
def test_only_a_bad_failure_does_the_worse(meet, claw):
    gm = meet(claw)("attack ana = 15 / 1 / 8; attack bo = 15 / 1 / 7")
    assert gm.statuses("Ana") == ["poisoned"]
    assert {"poisoned", "unconscious"} <= set(gm.statuses("Bo"))


def test_whom_the_poison_fells_is_stable_but_whom_the_blow_fells_is_dying(meet):
    gm = meet(
        f"{OLD}, and the target must make a DC 11 Constitution saving throw, taking 7 (2d6) poison "
        "damage on a failed save, or half as much damage on a successful one. If the poison damage "
        "reduces the target to 0 hit points, the target is stable but poisoned for 1 hour, even "
        "after regaining hit points, and is paralyzed while poisoned in this way."
    )
    gm("damage ana 95; attack ana = 15 / 1 / 20 / 3 3; damage bo 97; attack bo = 15 / 1")
    assert (gm["Ana"]["state"], gm["Bo"]["state"]) == ("stable", "dying")
    assert "paralyzed" in gm.statuses("Ana")


SWALLOW = (
    f"{OLD}. If the target is a Large or smaller creature, it must succeed on a DC 14 Dexterity "
    "saving throw or be swallowed by the grell. A swallowed creature is blinded and restrained, "
    "and it takes 3 (1d6) acid damage at the start of each of the grell's turns. If the grell "
    "takes 20 damage or more on a single turn from a creature inside it, the grell must succeed "
    "on a DC 15 Constitution saving throw at the end of that turn or regurgitate all swallowed "
    "creatures, which fall prone in a space within 10 feet of the grell. If the grell dies, a "
    "swallowed creature is no longer restrained by it and can escape from the corpse by using 10 "
    "feet of movement, exiting prone."
)


def test_the_swallowed_burn_on_its_turn_and_are_freed_by_its_death(meet):
    gm = meet(SWALLOW)("attack ana = 15 / 1 / 2; next; next; next = 6")
    assert (gm["Ana"]["hp"], gm.statuses("Ana")) == (91, ["swallowed", "blinded", "restrained"])
    assert gm("damage g 60").statuses("Ana") == []


def test_hurt_from_inside_it_may_spit_them_out(meet):
    gm = meet(SWALLOW)("attack ana = 15 / 1 / 2")
    assert "swallowed" in gm('use "Claw (regurgitate)" ana yes = 15').statuses("Ana")
    assert gm('use "Claw (regurgitate)" ana yes = 14').statuses("Ana") == ["prone"]


def test_damage_for_advantage_goes_by_the_roll(meet):
    gm = meet(f"{NEW}, plus 2 (1d4) Slashing damage if the attack roll had Advantage.")
    assert gm("use claw ana adv = 15 / 1,4")["Ana"]["hp"] == 93
    assert gm("use claw bo = 15 / 1")["Bo"]["hp"] == 97


def test_what_the_tracker_cannot_know_is_asked(meet):
    gm = meet(f"{NEW}, plus 2 (1d4) Slashing damage if the grell is underwater.")
    assert gm("use claw ana yes = 15 / 1,4")["Ana"]["hp"] == 93
    assert gm("use claw bo no = 15 / 1")["Bo"]["hp"] == 97


def test_a_sentence_that_is_not_understood_is_shown_on_a_hit_alone(meet):
    gm = meet(f"{OLD}. The target forgets its own name.")
    assert gm.unread == ["Claw"]
    assert "forgets its own name" not in gm("attack ana = 2").log
    assert "forgets its own name" in gm("attack ana = 15 / 1").log
