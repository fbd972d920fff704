"""Powers that fire at a moment, and offers."""

from tests.gm import GM
from vaelora_tracker.errors import Malformed, OverLimit, Unknown
from vaelora_tracker.limits import CHAIN
from vaelora_tracker.powers.display import waiting_offers


def said(gm):
    return [line for line in gm.reply.log if line.startswith("~")]


def offers(gm):
    return [one.line for one in waiting_offers(gm.session.ruleset, gm.session.fight)]


def listen(gm, who, *moments):
    for moment in moments:
        gm(f"power {who} {moment}: when {moment}; say ~{who} {moment}")


def test_a_blow_is_told_in_the_ruled_order(gm):
    listen(gm, "drake", "downs", "hits", "attacks", "misses")
    listen(gm, "ana", "falls", "bloodied", "harmed", "is hit", "is attacked", "is missed")
    gm("start; attack ana damage=10 = 20")
    assert said(gm) == [
        *("~drake attacks", "~ana is attacked", "~drake hits", "~ana is hit"),
        *("~ana harmed", "~ana bloodied"),
    ]
    assert said(gm("attack ana damage=10 = 20"))[2:] == [
        "~drake hits",
        "~ana falls",
        "~drake downs",
    ]
    assert said(gm("attack bo = 1")) == ["~drake attacks", "~drake misses"]


def test_the_scene_goes_first_and_the_fight_starts_once(gm):
    listen(gm, "drake", "round starts", "turn starts", "turn ends", "other turn ends", "round ends")
    listen(gm, "ana", "round starts", "fight starts")
    listen(gm, "scene", "round starts", "round 2")
    opening = ["~ana round starts", "~drake round starts", "~drake turn starts"]
    assert said(gm("start")) == ["~ana fight starts", "~scene round starts", *opening]
    assert said(gm("next round")) == [
        *("~drake turn ends", "~drake other turn ends", "~drake other turn ends"),
        *("~drake round ends", "~scene round starts", "~scene round 2", *opening),
    ]


def test_a_status_given_as_one_is_attacked_counts(gm):
    gm("power ana Ward: when is attacked; status self warded ac=+5 until=used")
    gm("start; attack ana = 10")
    assert (gm["Ana"]["hp"], gm["Ana"]["ac"], gm.statuses("Ana")) == (20, 12, [])


def test_typed_damage_has_nobody_to_answer(gm):
    gm("power ana Thorns: when harmed, 1/fight; damage target 3")("start; damage ana 1")
    assert (gm["Drake"]["hp"], gm.warnings, gm["Ana"]["powers"][0]["left"]) == (40, [], 1)
    assert gm("attack ana = 20")["Drake"]["hp"] == 37


def test_two_powers_do_not_answer_each_other_for_ever(gm):
    gm("power ana,drake Thorns: when harmed; damage target 1")("start; attack ana = 20")
    assert (gm["Ana"]["hp"], gm["Drake"]["hp"]) == (13, 39)


def test_a_chain_past_the_limit_is_refused_by_name():
    gm = GM(f"add {CHAIN + 2} Link hp=5 init=1", ruleset="plain")
    for number in range(1, CHAIN + 2):
        gm(f"power l{number} Pass: when harmed; damage l{number + 1} 1")
    assert gm("damage l2 1")[f"Link {CHAIN + 2}"]["hp"] == 4
    assert "Pass" in gm.refused("damage l1 1", OverLimit)


def test_a_chain_that_spreads_too_wide_is_refused():
    gm = GM("add 12 Spore hp=100000 init=1", ruleset="plain")
    gm("power foes Puff: when harmed; damage allies 1")
    gm.refused("damage s1 1", OverLimit)


def test_an_allys_moment_reaches_those_nearby(gm):
    gm("add Cy pc hp=9 init=1 zone=ridge")
    gm("power bo,cy Avenge: when ally is hit; damage target 2; heal ally 1")(
        "start; attack ana = 20"
    )
    assert (gm["Drake"]["hp"], gm["Ana"]["hp"]) == (38, 15)


def test_a_filter_picks_the_harm(gm):
    gm("power drake Burned: when harmed by fire or acid; status self burned")
    assert (
        gm("damage drake 1 cold").statuses("Drake"),
        gm("damage drake 1 acid").statuses("Drake"),
    ) == ([], ["burned"])


def test_a_step_that_cannot_be_made_is_skipped_with_a_warning(gm):
    gm("power scene Wave: when round 2; back wolf1; damage party 1")("start; next round")
    assert ("wolf1" in gm.warnings[0], gm.state["round"], gm["Ana"]["hp"]) == (True, 2, 19)


def test_a_slip_in_a_triggers_result_is_refused_and_not_skipped(gm):
    gm("power scene Gas: when round starts; save party dc10")
    assert "77" in gm.refused("start = 77", Malformed)


def test_one_who_flees_in_their_own_turn_passes_it_on(gm):
    gm("power drake Flee: when bloodied; out self fled")("start; damage drake 20")
    assert (gm["Drake"]["out"], gm.active) == (True, "Ana")


def test_one_who_is_removed_by_a_trigger_goes_when_the_command_is_over(gm):
    gm("power drake Burst: when falls; damage enemies 2; remove self")
    gm("start; next; attack drake damage=40 = 20")
    assert (gm.names, gm["Bo"]["hp"], gm.active) == (["Ana", "Bo"], 18, "Ana")


def test_an_offer_waits_for_use_and_the_next_command_lets_it_go(gm):
    gm("power ana Riposte: when is missed, reaction; attack target")("start; attack ana = 1")
    assert (offers(gm), gm["Drake"]["hp"]) == (["a: use Riposte"], 40)
    assert offers(gm("look ana; 2d6")) == ["a: use Riposte"]
    assert (gm("use riposte = 20")["Drake"]["hp"], offers(gm)) == (36, [])
    assert offers(gm("undo; next")) == []


def test_using_takes_an_offer_ahead_and_auto_always(gm):
    gm("power ana Riposte: when is missed, reaction; attack target")
    gm("power bo Riposte: when is missed, reaction, auto; attack target")("start")
    assert gm("attack ana using=rip = 1 / 20; attack bo = 1 / 20")["Drake"]["hp"] == 32
    gm.refused("attack ana using=nothing", Unknown)


def test_an_offer_before_the_dice_stops_play_and_enter_passes(gm):
    gm("count ana luck 1")("power ana Duck: when is attacked, 1 luck; status self low ac=+50")
    gm("start; rule rolls=app").session.asks = True
    assert gm("attack ana").question.default == "pass"
    assert gm("").statuses("Ana") == []
    gm("undo; attack ana; duck")
    assert (gm.statuses("Ana"), gm["Ana"]["counters"]) == (["low"], {"luck": 0})
    line = gm.reply.recall[0]
    assert (gm("undo")(line).question, gm.statuses("Ana")) == (None, ["low"])
    assert gm("attack ana").question is None


def test_a_free_retest_is_made_once(gm):
    gm("power ana Luck: when fails; retest")("check ana dc30")
    assert len(gm.rolls) == 2


def test_off_silences_a_trigger_and_the_fallen_fire_nothing(gm):
    gm("power ana Aura: when round starts, off; damage enemies 1")
    gm("power bo Aura: when round starts; damage enemies 1")("damage bo 20; start")
    assert gm["Drake"]["hp"] == 40


def test_the_incapacitated_pay_for_nothing_after_anothers_turn():
    gm = GM(
        "add Ana pc hp=20 init=15; add Bo pc hp=20 init=10; add Drake hp=40 init=20", ruleset="vala"
    )
    gm("count drake legendary 3; power drake Swat: when other turn ends, 1 legendary; say ~swat")
    gm("power drake Rally: when turn ends, 1 legendary; say ~rally")
    gm("power drake Glow: when other turn ends; say ~glow")
    gm("start; status drake stunned; next")
    assert offers(gm) == ["d: use Rally"]
    assert (said(gm("next")), offers(gm)) == (["~glow"], [])
    assert offers(gm("undo; clear drake stunned; next")) == ["d: use Swat"]
