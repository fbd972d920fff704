"""Using a power: its price, its limits, its targets and its branches."""

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Malformed, Unknown


def state_of(gm, name, place=0):
    power = gm[name]["powers"][place]
    return power["ready"], power["left"]


def test_a_branch_runs_for_those_whom_the_test_picked(gm):
    gm(
        "power drake Breath: save target dc12; fail: damage target 6; "
        "fail by 5: status target prone; pass: damage target 3"
    )
    gm("start; use breath ana,bo = 7 / 12")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"], gm.statuses("Ana"), gm.statuses("Bo")) == (
        14,
        17,
        ["prone"],
        [],
    )


def test_a_branch_of_a_test_that_never_ran_is_skipped(gm):
    gm(
        "power drake Rake: save target dc30; attack target; "
        "hit: save target dc12; fail: status target held"
    )
    assert gm("start; use rake ana = 1 / 1").statuses("Ana") == []


def test_a_test_of_oneself_leaves_the_target_as_named(gm):
    gm("power ana Bomb: check self dc10; pass: damage target 5; fail: damage self 2")
    gm("ana: use bomb drake = 10; ana: use bomb drake = 9")
    assert (gm["Drake"]["hp"], gm["Ana"]["hp"]) == (35, 18)


def test_a_step_on_a_list_runs_once(gm):
    gm("power drake Drain: attack target; hit: heal self 2")
    assert gm("damage drake 10; start; use drain ana,bo = 20 / 20")["Drake"]["hp"] == 32


def test_a_state_narrows_the_targets(gm):
    gm("power drake Stomp: if target prone: damage target 5; if not target prone: damage target 1")
    gm("status ana prone; start; use stomp party")
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"]) == (15, 19)


def test_a_question_is_no_unless_answered(gm):
    gm('power drake Bask: if "Is it sunny; or warm?": heal self 5')(
        "damage drake 20; start; use bask"
    )
    assert (gm["Drake"]["hp"], gm("use bask yes")["Drake"]["hp"]) == (20, 25)
    gm.session.asks = True
    assert "sunny" in gm("use bask").question.text
    assert (gm("y")["Drake"]["hp"], gm.reply.recall) == (30, ["use bask yes"])


def test_leftover_words_go_to_the_first_test_alone(gm):
    gm("power drake Flurry: attack target; attack target")("start; use flurry ana +3 = 1 / 1")
    assert [roll["total"] for roll in gm.rolls] == [9, 6]


def test_words_that_nothing_takes_are_refused(gm):
    gm("power drake Roar: status self enraged")("start")
    gm.refused("use roar ana", Malformed)
    gm.refused("use growl", Unknown)


def test_a_power_without_a_target_asks_for_a_foe_or_a_friend(gm):
    gm("power ana Jab: attack target")("power ana Salve: heal target 2")("add Imp hp=3 init=1")
    gm.session.asks = True
    assert [word for word, _ in gm("ana: use jab").question.options] == ["d", "i"]
    gm.session.drop()
    assert [word for word, _ in gm("ana: use salve").question.options] == ["a", "b"]


def test_a_later_attack_passes_over_one_who_has_gone(gm):
    gm("power drake Shove: attack target; hit: out target; attack target")(
        "start; use shove ana = 20"
    )
    assert (len(gm.rolls), gm["Ana"]["out"], gm.warnings) == (1, True, [])


def test_each_limit_comes_back_at_its_own_time(gm):
    for name, limit in zip(
        "ABCDE", ("1/turn", "1/round", "1/fight", "1/day", "1 use"), strict=True
    ):
        gm(f"power drake {name}: {limit}; say so")
    gm("start; use A; use B; use C; use D; use E")
    for count, line in enumerate(
        ("look", "next", "next round", "end; add Drake2 hp=1", "rest all")
    ):
        if line.startswith("end"):
            gm("set drake side=ally")
        gm(line)
        assert [p["ready"] for p in gm["Drake"]["powers"]] == [True] * count + [False] * (5 - count)


def test_a_cooldown_counts_the_round_of_its_use(gm):
    gm("power drake Breath: cooldown 2; damage target 1")("start; use breath ana; next round")
    assert state_of(gm, "Drake") == (False, None)
    assert "round 3" in gm("use breath ana").warnings[0]
    assert state_of(gm("undo; next round"), "Drake") == (True, None)


def test_the_end_of_a_fight_clears_a_recharge(gm):
    gm("power ana Flare: recharge 6; damage target 1")("start; ana: use flare drake")
    assert state_of(gm("next = 5"), "Ana") == (False, None)
    assert state_of(gm("end"), "Ana") == (True, None)


def test_a_counter_stops_at_nothing_and_at_its_top(gm):
    gm("count ana slots 1/2")("power ana Zap: 2 slots; damage target 1")("ana: use zap drake")
    assert (len(gm.warnings), gm["Ana"]["counters"], gm["Drake"]["hp"]) == (1, {"slots": 0}, 39)
    assert gm("count ana slot +5")["Ana"]["counters"] == {"slots": 2}
    assert gm("count ana Arrows 20; count ana arr +5")["Ana"]["counters"]["arrows"] == 25
    gm.refused("count ana bolts -1", Unknown)


def test_lists_go_by_side_and_zone_at_the_prompt_too(gm):
    gm("add Imp hp=9 init=1; set drake,ana,imp zone=Ford; start; damage enemies 1; damage allies 2")
    gm("move @ridge; damage @ford 4; damage @ridge 8")
    assert [gm[name]["hp"] for name in gm.names] == [15, 20, 32, 3]


def test_a_name_beats_a_role_at_the_prompt_but_not_in_a_step(gm):
    gm("add Enemies pc hp=9 init=1; add Scene pc hp=9 init=1; start; damage enemies 1")
    gm("count scene x 1")("power drake Aura: damage enemies 2")("use aura")
    assert (gm["Enemies"]["hp"], gm["Ana"]["hp"], gm["Scene"]["counters"]) == (6, 18, {"x": 1})


def test_the_scene_uses_a_power_and_is_cleared_by_the_end(gm):
    gm("power scene Flood: 1 use; attack target hit=+0 damage=3")(
        "start; scene: use flood party = 12 / 11"
    )
    assert (gm["Ana"]["hp"], gm["Bo"]["hp"], gm.names) == (17, 20, ["Ana", "Bo", "Drake"])
    assert gm.state["scene"]["powers"][0]["left"] == 0
    gm.refused("scene: attack ana", Illegal)
    assert gm("end").state["scene"] == {"powers": [], "counters": {}}


def test_a_power_is_one_step_for_undo_and_survives_reopening(tmp_path):
    gm = GM("add Ana pc hp=20; add Imp hp=9", ruleset="plain", path=tmp_path / "a.toml")
    gm("power imp Hex: 2 uses, concentration; damage target 1; status target hexed ac=-2")
    before = gm.state
    after = gm("imp: use hex ana").state
    assert (gm.reopen().state, gm("undo").state) == (after, before)


def test_the_log_has_a_row_a_target_and_the_record_every_roll():
    gm = GM("add 6 Orc hp=20 init=1; add Ilse pc init=9", ruleset="plain")
    gm(
        "power ilse Blast: save target dc15; fail: damage target 2d6 fire; "
        "fail: status target singed"
    )
    gm("start; use blast foes = 1 / 2 / 3 / 4 / 5 / 20 / 7")
    assert (len(gm.reply.log), len(gm.rolls)) == (8, 7)
    assert all(part in gm.reply.log[2] for part in ("Orc 1", "against 15", "20 → 13", "singed"))


def test_the_preview_has_the_cost_and_each_targets_odds(gm):
    gm("count drake heat 2; status bo nimble save=+5; start")
    gm("power drake Breath: 1 heat; save target dc11; fail: damage target 2d6")
    preview = gm.preview("use breath ana,bo")
    assert all(part in preview for part in ("1 heat", "Ana 50%", "Bo 75%", "2d6"))


def test_the_sheet_has_a_sentence_for_each_power(gm):
    gm("power drake Trip: 2/fight; attack target; hit by 2: status target prone 1")("look drake")
    assert (
        "  Trip: Action, twice a fight: attack the target; on a hit by 2 or more, the target gains "
        "prone for 1 round. [2 left]"
    ) in gm.reply.shown


def test_rows_keep_their_place_before_a_later_step(gm):
    gm("power drake Feast: damage target 1; status target drained; heal self 1")
    lines = gm("damage drake 5; drake: use feast ana,bo").log.splitlines()
    assert [line.split()[0] for line in lines] == ["Drake", "Ana:", "Bo:", "Drake"]


def test_the_odds_count_what_an_earlier_step_gives(gm):
    gm("start")("power drake Aimed: status self aiming attack=+4 until=used; attack target")
    assert "90% to reach 12" in gm.preview("use aimed ana")


def test_a_sentence_agrees_with_several_names(gm):
    assert "ana and bo join the fight" in gm("power scene Aid: when round 2; back ana,bo").log
