"""Values, and the branches and steps that read them."""

import re

import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal, Malformed, Unknown
from vaelora_tracker.session.go_verb import proposal
from vaelora_tracker.session.power_draft import PowerDraft

PARTY = """
add Ana pc hp=90 init=15 ac=12 hit=+4 damage=4 level=5
add Bo pc hp=90 init=10 ac=14 hit=+4 damage=4
add Cy pc hp=90 init=5 ac=16 hit=+4 damage=4
add Orc hp=90 init=20 ac=10 hit=+5 damage=6
add Imp hp=8 init=1 ac=10 hit=+5 damage=6
"""


@pytest.fixture
def gm():
    return GM(PARTY, ruleset="vala")


def hp(gm, *names):
    return [gm[name]["hp"] for name in names]


@pytest.mark.parametrize(
    ("amount", "dealt"),
    [
        ("<level>", 5),
        ("<(level+2)/2>", 3),
        ("<min(level*2,7)>", 7),
        ("<max(level-9,1)>", 1),
        ("<target ac>", 10),
        ("<targets+level>", 6),
        ("10+<level-7>", 8),
    ],
)
def test_a_value_takes_arithmetic(gm, amount, dealt):
    assert gm(f"power ana X: damage target {amount}")("ana: use x orc")["Orc"]["hp"] == 90 - dealt


@pytest.mark.parametrize("value", ["<level**2>", "<level+>", "<level 2(3)>", "<min()+level>"])
def test_other_arithmetic_is_refused(gm, value):
    gm.refused(f"power ana X: damage target {value}", Malformed)


def test_a_name_that_no_sheet_has_is_refused(gm):
    assert "levl" in gm.refused("power ana X: damage target <levl>", Unknown)


def test_a_targets_value_is_each_ones_own(gm):
    gm("power orc X: damage target <target ac>")("orc: use x ana,cy")
    assert hp(gm, "Ana", "Cy") == [78, 74]


def test_so_is_the_margin(gm):
    gm("power orc X: save target con dc15; fail: damage target <margin>")
    assert hp(gm("orc: use x ana,bo,cy = 5 / 12 / 18"), "Ana", "Bo", "Cy") == [80, 87, 90]


def test_a_trigger_reads_the_margin_and_the_harm_of_its_moment(gm):
    gm("power ana A: when is missed; miss by 3: damage target <margin>")
    gm("power bo B: when harmed; heal self <harm>/2")("start; attack ana = 3; attack ana = 6")
    assert hp(gm("damage bo 9"), "Orc", "Bo") == [86, 85]


@pytest.mark.parametrize("moment", ["is hit", "harmed", "would be harmed"])
def test_the_harm_at_hand_is_the_blows(gm, moment):
    gm(f"power ana Thorns: when {moment}; damage target <harm>")("start; attack ana = 15")
    assert hp(gm, "Ana", "Orc") == [84, 84]


def test_a_waiting_offer_keeps_its_moments_values(tmp_path):
    gm = GM(PARTY, ruleset="vala", path=tmp_path / "a.toml")
    gm("power ana Grit: when is hit, reaction; heal self <taken>/2; hit by 5: heal self 1")
    assert gm("start; attack ana = 15").reopen()("ana: use grit")["Ana"]["hp"] == 88


def test_a_lent_power_keeps_its_own_values_and_takes_the_givers(gm):
    gm('power ana X: status target thorny power.T="when harmed; heal self <harm>-<level>"')
    assert gm("ana: use x bo; damage bo 8")["Bo"]["hp"] == 85


def test_a_comparison_picks_among_the_targets(gm):
    gm("power ana Kill: if <target hp> <= 10: damage target 8")("ana: use kill orc,imp")
    assert hp(gm, "Orc", "Imp") == [90, 0]


def test_times_deals_a_step_round_those_who_stand(gm):
    gm("power ana Darts: <level> times: damage target 4")("ana: use darts imp,orc")
    assert hp(gm, "Imp", "Orc") == [0, 78]


def test_any_hit_of_a_repeated_attack_opens_the_branch(gm):
    gm("power ana X: 2 times: attack target; hit: status target dazed")
    assert gm("ana: use x orc = 15 / 2").statuses("Orc") == ["dazed"]


class TestSlots:
    @pytest.fixture
    def gm(self, gm):
        gm("count ana slot2 1; count ana slot3 1; count ana slot5 1")
        return gm("power ana Burn: 1 slot2; damage target <slot*10>")

    def test_the_lowest_that_is_left_pays(self, gm):
        assert hp(gm("ana: use burn orc; ana: use burn orc"), "Orc") == [40]

    def test_a_named_one_pays(self, gm):
        gm("ana: cast burn orc slot5")
        assert (gm["Orc"]["hp"], gm["Ana"]["counters"]) == (
            40,
            {"slot2": 1, "slot3": 1, "slot5": 0},
        )

    def test_one_too_low_is_refused(self, gm):
        gm.refused("ana: use burn orc slot1", Illegal)

    def test_a_borrowed_spell_keeps_its_level(self):
        gm = GM("add Imp hp=5", ruleset="5e")("power imp A: 1/day; like Fireball")
        gm("power imp B: like Fireball slot5")
        assert "damage=8d6" in gm["Imp"]["powers"][0]["text"]
        assert "damage=10d6" in gm["Imp"]["powers"][1]["text"]


class TestAnother:
    TEXT = "power ana Skip: attack target; hit by 2: damage another 1"

    def test_is_named_after_the_target(self, gm):
        assert hp(gm(self.TEXT)("ana: use skip orc bo = 15"), "Orc", "Bo") == [86, 89]

    def test_is_asked_for_only_when_its_step_runs(self):
        gm = GM(f"{PARTY}add Rat hp=5 init=1", ruleset="vala", asks=True)(self.TEXT)
        assert gm("ana: use skip orc = 2").question is None
        assert [tag for tag, _ in gm("ana: use skip orc = 15").question.options] == ["i", "r"]
        assert gm("r")["Rat"]["hp"] == 4

    def test_with_nobody_else_the_step_is_skipped(self, gm):
        assert hp(gm(self.TEXT)("remove imp; ana: use skip orc = 15"), "Orc", "Bo") == [86, 90]


class TestChoose:
    TEXT = (
        "power ana Hex: choose prone,blinded; status target <choice>; if chose blinded: heal self 1"
    )

    def test_the_first_is_the_default(self, gm):
        assert gm(self.TEXT)("ana: use hex orc").statuses("Orc") == ["prone"]

    def test_a_word_answers_it(self, gm):
        gm(self.TEXT)("damage ana 1; ana: use hex orc blind")
        assert (gm.statuses("Orc"), gm["Ana"]["hp"]) == (["blinded"], 90)

    @pytest.mark.parametrize("text", ["status target <choice>", "choose a,b; if chose c: say x"])
    def test_a_choice_that_nothing_offers_is_refused(self, gm, text):
        gm.refused(f"power ana X: {text}", (Malformed, Unknown))


def test_so_many_of_a_list_are_those_named_and_then_the_soonest(gm):
    gm("power ana X: status allies:1 keen")("start; ana: use x")
    assert (gm.statuses("Bo"), gm.statuses("Cy")) == (["keen"], [])
    assert gm("ana: use x cy").statuses("Cy") == ["keen"]


def test_a_cooldown_with_dice_is_rolled_last(gm):
    gm("power orc X: cooldown 1d4; attack target")("start; use x ana = 15 / 3")
    assert "ready in round 4" in gm.log
    assert gm("next round; next round")["Orc"]["powers"][0]["ready"] is False
    assert gm("next round")["Orc"]["powers"][0]["ready"] is True


def test_a_short_rest_brings_back_what_is_for_a_rest():
    gm = GM("add Ana pc hp=9", ruleset="5e")(
        "count ana ki 0/2 per=rest; count ana luck 0/2 per=day"
    )
    gm("power ana A: 1/rest; say a")("power ana B: 1/day; say b")("ana: use a; ana: use b")
    gm("rest ana short 0")
    assert [one["ready"] for one in gm["Ana"]["powers"]] == [True, False]
    assert gm["Ana"]["counters"] == {"ki": 2, "luck": 0}
    assert gm("ana: use a; rest")["Ana"]["powers"][0]["ready"] is True


class TestUses:
    @pytest.fixture
    def gm(self, gm):
        gm("power orc Bolt: magic, concentration, 1/day; status target dazed")
        gm("power orc Shout: damage target 1")
        return gm("power ana Undo: reaction, when enemy uses magic; negate")("start")

    def test_a_negated_power_does_nothing_and_stays_paid(self, gm):
        gm("use bolt bo using=undo")
        assert (gm.statuses("Bo"), gm.statuses("Orc"), gm["Orc"]["powers"][0]["left"]) == (
            [],
            [],
            0,
        )

    def test_it_is_asked_before_any_step(self, gm):
        gm.session.asks = True
        assert gm("use shout bo").question is None
        assert gm("use bolt bo").question.text == "Orc uses Bolt. Ana: use Undo?"

    def test_a_negation_can_be_negated(self, gm):
        gm("power imp Spite: reaction, when enemy uses; negate")
        assert gm("use bolt bo using=undo,spite").statuses("Bo") == ["dazed"]

    def test_an_attack_can_be_negated_too(self, gm):
        gm("power bo Blink: when is attacked, 1/fight; negate")("attack bo")
        assert (gm.rolls, gm["Orc"]["action"]) == ([], False)


class TestFlanked:
    TEXT = "power orc Pack: when attacks; if target flanked: status self keen attack=adv until=used"

    def test_with_zones_it_is_read_from_the_melee(self, gm):
        gm(self.TEXT)("set all zone=hall; start")
        assert gm("attack ana = 2").dice == [1]
        assert gm("engage imp ana; attack ana = 2").dice == [2]

    def test_without_them_it_is_an_offer(self, gm):
        gm(self.TEXT)("start")
        assert gm("attack ana = 2").dice == [1]
        assert gm("attack ana using=pack = 2").dice == [2]


def test_in_quotes_flanked_is_only_a_status(gm):
    gm('power orc X: if target "flanked": damage target 1').session.asks = True
    assert hp(gm("status bo flanked; orc: use x ana,bo"), "Ana", "Bo") == [90, 89]


def test_what_is_said_keeps_brackets_that_are_no_value(gm):
    gm("power ana X: say Level <level>, see <page 12, top> and <nothing>")
    assert "Level 5, see <page 12, top> and <nothing>" in gm("ana: use x").log


def test_a_limited_always_holds_for_so_many_rolls(gm):
    gm("power orc Keen: 1/round, always attack=adv")("start")
    assert [gm(line).dice for line in ("attack ana = 2", "attack ana = 2")] == [[2], [1]]
    assert gm("next round; attack ana = 2").dice == [2]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (
            "when is hit, reaction; heal self <taken>/2",
            "When Ana is hit, reaction, if taken: Ana heals half the damage taken.",
        ),
        (
            "attack target; hit by 2: harm none; hit by 2: status target prone",
            "Action: attack the target; on a hit by 2 or more, the blow does no harm, and the "
            "target gains prone.",
        ),
        (
            "attack target; hit: damage another <margin> fire",
            "Action: attack the target; on a hit, someone else takes fire damage equal to the "
            "margin.",
        ),
        (
            'free; status self alert power.Cry="when ally rolls; adjust +<level>"',
            "Free: Ana gains alert (with Cry: when an ally rolls: the roll goes up by 5).",
        ),
    ],
)
def test_a_power_is_read_back_in_words(gm, text, sentence):
    assert gm(f"power ana X: {text}").log == f"Ana gains X. {sentence}"


def test_the_short_form_is_one_line(gm):
    gm("power ana X: bonus, 2/day; save target dex dc12 damage=2d6; fail: status target prone")
    rows = gm.session.ruleset.powers.brief_rows(gm.session.fight[1])
    assert rows == [("X", "[2 left] bonus action, twice a day: dex save 2d6, prone")]


class TestPreview:
    def test_counts_a_rider(self, gm):
        gm("power orc X: attack target; hit: save target con dc15 damage=7d6 type=poison")
        said = gm.preview("orc: use x ana").split(" · ")[1]
        exact = 0.7 * (6 + 0.7 * 24.5 + 0.3 * 12)
        assert float(said.split()[1]) == pytest.approx(exact, rel=0.1)

    def test_counts_a_trigger_that_adds_harm(self, gm):
        gm("power orc Sly: when would hit, auto; harm +10")
        assert "about 11 damage in all" in gm.preview("orc: attack ana")

    def test_leaves_a_plain_attack_alone(self, gm):
        assert "in all" not in gm("power orc X: attack target").preview("orc: use x ana")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("power ana X: when would b", "would be hit"),
        ("power ana X: when enemy us", "enemy uses"),
        ("power ana X: 1/res", "1/rest"),
        ("power ana X: attack target; hit: damage target <mar", "margin>"),
        ("power ana X: attack target; hit: damage target <1+suc", "successes>"),
        ("power ana X: attack target; hit: damage anot", "another"),
        ("power ana X: attack target; hit: on eff", "effectful:"),
        ("power ana X: attack target; on effectful: har", "harm"),
        ("power ana X: attack target; harm no", "none"),
        ("power ana X: when uses; neg", "negate"),
        ("power ana X: when rolls; rer", "reroll"),
        ("power ana X: when hits; if target fla", "flanked:"),
        ("power ana X: status allies x until=ap", "apart"),
        ("power ana X: cho", "choose"),
    ],
)
def test_tab_offers_each_word(typed, offered):
    suggestions = GM("add Ana pc").session.complete(typed).suggestions
    assert offered in [one.text for one in suggestions]


def test_the_form_gives_an_area_its_targets(gm):
    draft = PowerDraft(gm.session, 1)
    for blank in draft.blanks:
        blank.text = {"name": "Gust", "damage": "2", "targets": "3"}.get(blank.key, blank.text)
    assert draft.lines() == ["power a Gust: 3 targets; damage target 2"]


def test_the_recalled_line_holds_the_dice_that_a_power_added():
    gm = GM("add Ana pc hit=+30 damage=1d8; add Orc hp=90", ruleset="plain", asks=True)
    gm("power ana Smite: attack target; harm +2d6")("ana: use smite orc; 10; ")
    line, left = gm.reply.recall[0], gm["Orc"]["hp"]
    assert (gm("undo")(line).question, gm["Orc"]["hp"]) == (None, left)


class TestOneFigure:
    def test_the_harm_in_all_replaces_each_rolls_own(self, gm):
        gm("power orc X: attack target; hit: damage target 5")(
            "power orc Y: when hits; damage target 1"
        )
        for line in ("orc: use x ana", "orc: attack ana"):
            assert "in all" in gm.preview(line) and "expected" not in gm.preview(line)

    def test_a_rider_behind_a_question_leaves_the_exact_one(self, gm):
        gm('power orc X: attack target; hit: if "Charging?": damage target 5')
        assert "in all" not in gm.preview("orc: use x ana")

    def test_a_proposal_has_no_read_back(self, gm):
        gm("power orc X: 1/day; attack target; hit: damage target 20")("start")
        (said,) = proposal(gm.session.ruleset, gm.session.library, gm.session.fight).parts
        assert re.fullmatch(r"Orc uses X on Ana: 70% to hit; about \d+ damage in all", said)
