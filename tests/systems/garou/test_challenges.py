from itertools import product

import pytest

from vaelora_tracker.dice.odds import percent
from vaelora_tracker.errors import Illegal, Malformed

WON, LOST, BOTH_LOST = (10, 9, 1), (9, 10, 0), (9, 9, 0)


def after(gm):
    """Ana's traits, Bo's traits, and the levels of damage on Bo."""
    bo = gm["Bo"]
    return gm["Ana"]["physical"], bo["physical"], bo["bashing"] + bo["lethal"] + bo["aggravated"]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("win", WON),
        ("lose", LOST),
        ("tie", BOTH_LOST),
        ("rock,scissors", WON),
        ("Paper Rock", WON),
        ("s,p", WON),
        ("rock,paper", LOST),
        ("paper,paper", BOTH_LOST),
        ("relent", (10, 10, 1)),
    ],
)
def test_the_result_is_the_attackers(duel, result, expected):
    gm = duel()(f"attack bo = {result}")
    assert (after(gm), gm["Ana"]["bashing"], gm.warnings) == (expected, 0, [])


@pytest.mark.parametrize("result", ["3", "rock", "rock,bomb", "win,lose", "r,p,s", ","])
def test_a_result_that_is_not_a_throw_is_refused(duel, result):
    duel().refused(f"attack bo = {result}", Malformed)


def test_relenting_has_no_throw_and_costs_no_trait(duel):
    gm = duel()("attack bo relent")
    assert (after(gm), gm.rolls) == ((10, 10, 1), [])


def test_the_mortally_wounded_cannot_defend(duel):
    gm = duel()("damage bo 9; attack bo")
    assert (gm.rolls, gm["Bo"]["permanent"]) == ([], 9)


def test_a_weapon_deals_its_damage_but_not_in_a_brawl(duel):
    gm = duel("damage=2 type=lethal rage=3")("attack bo = win; attack bo brawl = win")
    assert (gm["Bo"]["lethal"], gm["Bo"]["bashing"]) == (2, 1)
    assert gm("status ana disarmed; attack bo = win")["Bo"]["bashing"] == 2


def test_claws_are_aggravated_outside_homid_form(duel):
    gm = duel("claws=2 rage=1")("attack bo = win; form ana crinos; attack bo = win")
    assert (gm["Bo"]["bashing"], gm["Bo"]["aggravated"]) == (1, 2)


@pytest.mark.parametrize(
    ("ana", "bo", "words", "expected"),
    [
        ("bonus=1", "", "", WON),
        ("bonus=1", "", "ranged", WON),
        ("bonus=1", "", "brawl", BOTH_LOST),
        ("bonus=1", "", "thrown", BOTH_LOST),
        ("bonus=1", "", "ranged thrown", BOTH_LOST),
        ("", "", "+1", WON),
        ("", "lost.physical=1", "", (10, 8, 1)),
        ("", "bonus=1", "parry", LOST),
        ("", "bonus=1", "dodge", BOTH_LOST),
        ("", "shield=1", "dodge", LOST),
        ("", "shield=1", "soak", LOST),
        ("", "shield=1", "block", BOTH_LOST),
        ("", "shield=1", "parry", BOTH_LOST),
        ("", "catfeet=1", "", LOST),
        ("", "catfeet=1", "soak", BOTH_LOST),
        ("bashing=3", "", "", LOST),
        ("bashing=3 bonus=1", "", "", BOTH_LOST),
        ("bashing=6 bonus=9", "", "", (8, 10, 0)),
        ("", "bashing=6 shield=9", "", (10, 8, 7)),
        ("bashing=6", "bashing=6 shield=1", "", (8, 10, 6)),
    ],
)
def test_a_tie_compares_current_traits_and_bonuses(duel, ana, bo, words, expected):
    gm = duel(ana, bo)(f"attack bo {words} = tie")
    assert (after(gm), gm.warnings) == (expected, [])


def test_a_status_modifies_ties(duel):
    assert after(duel()("status bo cursed dice=-1; attack bo = tie")) == WON


@pytest.mark.parametrize(
    ("words", "is_met"),
    [
        ("ranged dodge", True),
        ("ranged soak", True),
        ("ranged parry", False),
        ("ranged block", False),
        ("melee parry", True),
        ("melee block", False),
        ("block", False),
        ("brawl parry", True),
        ("brawl block", True),
    ],
)
def test_each_defence_meets_its_own_attacks(duel, words, is_met):
    gm = duel("bonus=0")(f"attack bo {words} = lose")
    assert (after(gm), not gm.warnings) == (LOST, is_met)


def test_the_surprised_may_only_soak(duel):
    gm = duel("rage=1")("end; add Cy physical=10 catfeet=3; start surprised=cy; attack cy +1 = tie")
    assert gm["Cy"]["bashing"] == 1
    assert "surprised" in gm("attack cy dodge").warnings[0]


@pytest.mark.parametrize(
    ("ana", "bo", "words", "results", "expected"),
    [
        ("brawl=1", "", "retest", "lose / win", WON),
        ("brawl=1", "", "retest", "lose / lose", LOST),
        ("brawl=1", "", "soak retest", "lose / win", WON),
        ("bonus=0 melee=1", "", "retest", "lose / win", WON),
        ("bonus=0 gun=yes firearms=1", "", "retest", "lose / win", WON),
        ("", "dodge=1", "retest", "win / lose", LOST),
        ("", "melee=1", "parry retest", "win / lose", LOST),
        ("", "brawl=1", "block retest", "win / lose", LOST),
        ("", "dodge=1", "retest", "tie / lose", LOST),
        ("brawl=1", "dodge=1", "retest retest", "lose / win / lose", LOST),
    ],
)
def test_a_retest_burns_a_level_and_only_the_final_loser_pays(
    duel, ana, bo, words, results, expected
):
    gm = duel(ana, bo)(f"attack bo {words} = {results}")
    assert (after(gm), gm.warnings) == (expected, [])
    assert not any([*gm["Ana"]["abilities"].values(), *gm["Bo"]["abilities"].values()])


@pytest.mark.parametrize(
    ("ana", "bo", "line", "warning"),
    [
        ("", "", "retest = lose / win", "no level of Brawl"),
        ("brawl=2", "", "retest retest = lose / lose / win", "already"),
        ("", "dodge=2", "soak retest = win / win", "no retest on a soak"),
        ("physical=19", "", "overbid = lose / win", "twice the traits"),
        ("physical=20", "", "overbid overbid = lose / lose / win", "already"),
        ("lost.physical=10", "", "= win", "must bid 1"),
    ],
)
def test_a_bent_rule_warns_and_goes_ahead(duel, ana, bo, line, warning):
    gm = duel(ana, bo)(f"attack bo {line}")
    (said,) = gm.warnings
    assert warning in said
    assert gm["Bo"]["bashing"] == 1


def test_nobody_retests_unless_they_say_so(duel):
    gm = duel("brawl=2")("attack bo = lose")
    assert (after(gm), gm["Ana"]["abilities"]) == (LOST, {"brawl": 2})


@pytest.mark.parametrize(("last", "expected"), [("win", (20, 9, 1)), ("lose", (18, 10, 0))])
def test_an_overbid_stakes_another_bid(duel, last, expected):
    gm = duel("physical=20")(f"attack bo overbid = lose / {last}")
    assert (after(gm), gm.warnings) == (expected, [])


def test_a_blind_opponent_gives_a_free_retest_beside_the_ability(duel):
    gm = duel("brawl=1")("status bo blind; attack bo retest retest = lose / lose / win")
    assert (after(gm), gm["Ana"]["abilities"], gm.warnings) == (WON, {"brawl": 0}, [])


@pytest.mark.parametrize(
    ("line", "expected", "left"),
    [
        ("retest burn = lose", LOST, 0),
        ("retest allow = lose / win", WON, 1),
        ("retest = lose / win", WON, 1),
    ],
)
def test_blind_fighting_cancels_the_free_retest(duel, line, expected, left):
    gm = duel(bo="blindfighting=1")(f"status bo blind; attack bo {line}")
    assert (after(gm), gm["Bo"]["abilities"], gm.warnings) == (
        expected,
        {"blind fighting": left},
        [],
    )


def test_the_blind_are_warned_off_shooting_unless_they_burn_a_level(duel):
    gm = duel("blindfighting=1 rage=1")("status ana blinded")
    assert "blind" in gm("attack bo ranged").warnings[0]
    assert not gm("attack bo ranged burn").warnings
    assert gm["Ana"]["abilities"] == {"blind fighting": 0}


@pytest.mark.parametrize(
    ("bo", "defence", "is_right"),
    [
        ("negatives=slow", "block", True),
        ("armor=1 armornegatives=loud,slow", "block", True),
        ("bonus=1 weaponnegatives=slow", "parry", True),
        ("bonus=1 weaponnegatives=slow", "dodge", False),
        ("shield=1 shieldnegatives=slow", "soak", True),
        ("shield=1 shieldnegatives=slow dents=1", "dodge", True),
        ("shield=1 shieldnegatives=slow", "block", False),
        ("negatives=loud", "dodge", False),
    ],
)
def test_a_right_call_raises_their_bid_and_a_wrong_one_the_callers(duel, bo, defence, is_right):
    gm = duel(bo=bo)
    assert gm(f"attack bo {defence} call=slow = win")["Bo"]["physical"] == 9 - is_right
    assert gm(f"undo; attack bo {defence} call=slow = lose")["Ana"]["physical"] == 8 + is_right


@pytest.mark.parametrize(("mode", "left"), [("melee", 8), ("brawl", 9)])
def test_the_defender_may_call_the_weapon_that_strikes(duel, mode, left):
    gm = duel("bonus=1 weaponnegatives=slow")(f"attack bo {mode} counter=slow = lose")
    assert gm["Ana"]["physical"] == left


@pytest.mark.parametrize(
    ("sheet", "words", "bid"),
    [
        ("bonus=1 shield=1", "parry", 2),
        ("bonus=1 shield=1", "dodge", 3),
        ("bonus=1 shield=1", "block", 1),
        ("bonus=1 offhand=1", "parry", 2),
        ("bonus=1 offhand=1", "offparry", 3),
        ("bonus=1 offhand=1", "parry offhand", 3),
        ("bonus=1 offhand=1", "dodge", 1),
    ],
)
def test_a_defender_with_full_hands_bids_more(duel, sheet, words, bid):
    assert duel(bo=sheet)(f"attack bo {words} = win")["Bo"]["physical"] == 10 - bid


@pytest.mark.parametrize(
    ("sheet", "words", "bid"),
    [("bonus=1 shield=1", "", 2), ("bonus=1 shield=1", "offhand", 3), ("bonus=1 offhand=1", "", 1)],
)
def test_an_attacker_with_sword_and_shield_bids_more(duel, sheet, words, bid):
    assert duel(sheet)(f"attack bo {words} = lose")["Ana"]["physical"] == 10 - bid


def test_a_shield_takes_the_blow_until_it_is_destroyed(duel):
    gm = duel("damage=3 destroying=yes rage=2", "shield=2 shieldhits=2")
    assert gm("attack bo shield = win")["Bo"]["shield"] == 2
    assert gm("attack bo shield = win")["Bo"]["shield"] == 0
    assert (after(gm), gm.warnings) == ((10, 8, 0), [])
    gm.refused("attack bo shield", Illegal)
    assert after(gm("refresh; attack bo = tie")) == BOTH_LOST


def test_only_some_weapons_destroy_shields(duel):
    assert "destroys shields" in duel("bonus=1", "shield=1")("attack bo shield").warnings[0]


def test_changing_a_shield_warns_only_in_a_fight(duel):
    gm = duel("shield=1")
    assert "shield" in gm("set ana shield=0").warnings[0]
    assert not gm("end; set ana shield=2").warnings


@pytest.mark.parametrize(
    ("ana", "words", "lands", "aggravated"),
    [
        ("physical=21", "parry", False, 0),
        ("physical=22", "parry", True, 0),
        ("physical=20 bonus=1", "parry", True, 0),
        ("physical=11", "parry endure", True, 1),
        ("physical=11 garou=no", "parry", True, 0),
        ("physical=11", "dodge", True, 0),
    ],
)
def test_a_silver_parry_halves_a_garous_traits(duel, ana, words, lands, aggravated):
    gm = duel(ana, "bonus=0 silver=yes")(f"attack bo {words} = tie")
    assert (gm["Bo"]["bashing"], gm["Ana"]["aggravated"]) == (lands, aggravated)


def test_any_other_challenge_bids_its_own_traits_and_does_no_harm(duel):
    gm = duel("rage=1 ability.haggle=1")("challenge bo social = tie")
    assert (gm["Bo"]["social"], after(gm)) == (2, (10, 10, 0))
    gm("challenge bo mental with=haggle retest = lose / lose")
    assert (gm["Ana"]["mental"], gm["Ana"]["abilities"], gm.warnings) == (8, {"haggle": 0}, [])


def test_a_check_is_a_static_challenge_or_a_simple_test(duel):
    gm = duel()
    assert "Ana succeeds" in gm("check ana mental dr8 = tie").log
    assert gm("check ana mental dr10 = tie")["Ana"]["mental"] == 8
    assert "Ana loses" in gm("check ana = rock,paper").log
    assert (gm["Ana"]["physical"], gm.warnings) == (10, [])


def test_answers_come_back_as_a_line_that_replays_without_questions(duel):
    gm = duel("brawl=1 bonus=1 melee=1", "bonus=0 silver=yes melee=1", asks=True)
    gm("rule defend=ask; attack bo")
    assert dict(gm.question.options)["parry"] == (
        "Physical 10, bids 1, Melee retests, 33% to be hit"
    )
    gm("parry tie; endure; retest; rock,paper; none")
    (line,), fight = gm.reply.recall, gm.session.fight
    assert line == "attack bo parry endure retest none = tie / rock,paper"
    assert (gm(f"undo; {line}").question, gm.session.fight) == (None, fight)


def test_a_foe_with_no_better_defence_is_not_asked_and_a_player_answers_in_one_word(duel):
    gm = duel(asks=True)("attack bo; win")
    assert (gm.question, after(gm)) == (None, WON)
    assert gm("next; attack ana; win").reply.recall == ["attack ana dodge = win"]


@pytest.mark.parametrize("ana", ["bonus=1", "", "bashing=6"])
def test_the_previewed_odds_are_those_of_all_nine_throws(duel, ana):
    gm = duel(ana)
    preview, wins = gm.preview("attack bo"), 0
    for pair in product(("rock", "paper", "scissors"), repeat=2):
        wins += gm(f"attack bo = {','.join(pair)}")["Bo"]["bashing"]
        gm("undo")
    assert f"{percent(wins / 9)} to win" in preview


def test_the_app_throws_every_pair_of_signs(duel):
    gm = duel()
    assert len({gm("check ana").rolls[0]["outcome"] for _ in range(80)}) == 9


@pytest.mark.parametrize(
    ("before", "words", "warning"),
    [
        ("status ana disarmed", "melee", "is disarmed"),
        ("status ana grappled", "melee", "may only brawl"),
        ("", "relent retest", "nothing to retest"),
        ("damage bo 99", "", "already dead"),
    ],
)
def test_an_attack_that_does_not_fit_the_sheets_warns(duel, before, words, warning):
    (said,) = duel("bonus=1")(f"{before}; attack bo {words}").warnings
    assert warning in said


def test_the_off_hand_strikes_with_its_own_bonus(duel):
    gm = duel("bonus=0 damage=2 type=lethal offhand=1")("attack bo offhand = tie")
    assert gm["Bo"]["lethal"] == 2
    gm = duel("damage=2 type=lethal shield=1")("attack bo offhand = win")
    assert (gm["Bo"]["lethal"], gm["Bo"]["bashing"]) == (0, 1)
    duel(asks=True).refused("attack offhand", Illegal)


def test_a_player_may_relent_when_asked(duel):
    gm = duel(asks=True)("next; attack ana; relent")
    assert (gm.reply.recall, gm["Ana"]["bashing"]) == (["attack ana relent"], 1)


@pytest.mark.parametrize("words", ["offparry", "dodge endure"])
def test_a_word_that_no_sheet_gives_a_meaning_is_refused(duel, words):
    duel("bonus=1").refused(f"attack bo {words}", Illegal)


def test_an_ability_that_no_sheet_has_is_taken_with_a_warning(duel):
    assert "no ability `juggling`" in duel()("challenge bo social with=juggling = win").warnings[0]


def test_a_foes_retest_is_called_after_the_challenge_and_a_player_is_then_asked(duel):
    gm = duel("brawl=1", "dodge=1", asks=True)("attack bo = win")
    assert (gm.question, gm["Bo"]["bashing"]) == (None, 1)
    assert "throw again" in gm("retest = lose").question.text
    gm("none")
    assert (gm["Bo"]["bashing"], gm["Bo"]["abilities"]) == (0, {"dodge": 0})
    assert (gm["Bo"]["physical"], gm["Ana"]["physical"]) == (10, 9)
    assert gm("undo")["Bo"]["bashing"] == 1


@pytest.mark.parametrize(
    ("power", "results", "harm"),
    [
        ("ana Edge: when rolls, ask; adjust +1", "tie", 1),
        ("ana Edge: when rolls, ask; reroll all", "lose / win", 1),
        ("ana Edge: when would hit, ask; harm +2", "win", 3),
        ("bo Edge: when would be hit, ask; harm none", "win", 0),
        ("bo Edge: when rolls, ask; adjust +2", "tie +1", 0),
        ("bo Edge: when would be hit, ask; status self wary defence=+2", "tie +1", 0),
    ],
)
def test_powers_act_inside_a_challenge(duel, power, results, harm):
    results, _, modifier = results.partition(" +")
    gm = duel()(f"power {power}")(f"attack bo dodge +{modifier or 0} using=edge = {results}")
    assert (gm["Bo"]["bashing"], gm.warnings) == (harm, [])
