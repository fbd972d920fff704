"""A power does what it says, or is refused: its words, its payment, its ending and its secrets."""

import pytest

from tests.gm import GM
from vaelora_tracker import limits
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, OverLimit, Unknown
from vaelora_tracker.powers.display import waiting_offers
from vaelora_tracker.powers.migration import upgraded, upgraded_line
from vaelora_tracker.storage import games

TABLE = """
add Ana pc hp=50 init=20 ac=12 hit=+4 damage=4
add Bo pc hp=50 init=15 ac=12
add Orc hp=50 init=10 ac=10 hit=+5 damage=6
"""


@pytest.fixture
def gm():
    return GM(TABLE, ruleset="vala")


def test_someone_whose_status_names_another_can_be_given_a_power(gm):
    gm("status ana frightened from=orc")("power ana Jab: attack target")
    assert gm["Ana"]["powers"][0]["ready"]


class TestWordsOnUse:
    @pytest.mark.parametrize(
        ("text", "words"),
        [
            ("attack target hit=+5 damage=3", "orc quickly"),
            ("attack target", "orc dc12"),
            ("if self prone: attack target; damage target 1", "orc quickly"),
            ("damage target 1", "orc adv"),
            ("damage target 1", "orc yes"),
            ("heal self 1", "orc"),
            ("damage target 1", "orc slot2"),
        ],
    )
    def test_one_that_no_step_takes_is_refused(self, gm, text, words):
        refusal = gm(f"power ana X: {text}").refused(f"ana: use x {words}", Malformed)
        assert f"`{words.split()[-1]}` is left over" in refusal

    def test_one_goes_to_the_step_that_takes_it(self, gm):
        gm("power ana X: check self str dc5; pass: attack target")
        assert gm("ana: use x orc damage=9 = 10 / 15")["Orc"]["hp"] == 41

    def test_a_power_played_by_hand_logs_its_target(self, gm):
        assert "uses Taunt on Orc" in gm("power ana Taunt: say Boo")("ana: use taunt orc").log

    def test_anothers_power_is_no_object(self, gm):
        gm("power bo Potion: heal target 1")("start")
        assert '`use "potion"`' in gm.refused("use potion", Ambiguous)
        assert gm('use "potion"')["Ana"]["action"] is False


class TestUsing:
    @pytest.mark.parametrize(
        ("terms", "line"),
        [
            ("when other turn ends, ask", "attack orc"),
            ("free", "attack orc"),
            ("when is attacked, ask", "damage orc 1"),
            ("when would be hit, ask", "save orc dex dc10"),
            ("when enemy uses, ask", "attack orc"),
            ("when fails, ask", "attack orc"),
            ("when healed, ask", "attack orc"),
            ("when would be hit, ask", "attack bo"),
        ],
    )
    def test_a_power_for_another_moment_is_refused(self, gm, terms, line):
        gm(f"power orc Trick: {terms}; heal self 1")("start").refused(
            f"{line} using=trick", Illegal
        )

    def test_a_save_that_an_attack_may_lead_to_is_an_occasion(self, gm):
        gm("power orc Fog: concentration; say Fog")("power orc Grit: when fails, ask; succeed")
        gm("orc: use fog; start; attack orc using=grit = 15 / 1")
        assert gm.statuses("Orc") == ["concentrating"]

    def test_one_that_proves_needless_spends_nothing(self, gm):
        gm("power orc Trick: when is missed, reaction; heal self 1")("start")
        assert gm("attack orc using=trick = 15")["Orc"]["reaction"] is True


class TestCastWithNoPower:
    @pytest.fixture
    def gm(self):
        return GM("add Ana pc init=9; add Orc init=1 health=5")("start; next")

    def test_is_logged_on_its_target(self, gm):
        gm("cast hold person orc")
        assert "Ana casts hold person on Orc" in gm.log
        assert (len(gm.warnings), gm["Ana"]["major"]) == (1, False)

    def test_but_a_slip_in_a_powers_name_is_refused(self, gm):
        assert "Fireball" in gm("power ana Fireball: say x").refused("cast fierball orc", Unknown)


class TestConcentration:
    @pytest.fixture
    def gm(self, gm):
        gm("power ana Ward: concentration; status target warded 2 ac=+2")
        gm("power ana Hold: concentration; save target wis dc12; fail: status target paralyzed")
        gm("power ana Call: concentration; add Wolf ally hp=5 init=1")
        return gm("power ana Fog: concentration; say Fog rises")("start")

    @pytest.mark.parametrize(
        "line", ["status ana stunned", "clear bo warded", "next round; next round", "remove bo"]
    )
    def test_ends_with_its_holder_or_its_last_status(self, gm, line):
        assert "concentrating" not in gm("use ward bo")(line).statuses("Ana")

    def test_lasts_while_any_of_it_does(self, gm):
        assert gm("use ward ana,bo; clear ana warded").statuses("Ana") == ["concentrating"]

    def test_does_not_outlast_a_spell_that_failed(self, gm):
        assert gm("use hold orc = 15").statuses("Ana") == []

    def test_on_what_is_played_by_hand_lasts(self, gm):
        assert gm("use fog; next round").statuses("Ana") == ["concentrating"]

    @pytest.mark.parametrize(
        "line", ["clear ana conc", "use fog", "next; next; next; damage ana 50"]
    )
    def test_takes_its_creature_with_it(self, gm, line):
        gm("use call")(line)
        assert (gm["Wolf"]["out"], gm.active != "Wolf") == (True, True)

    def test_ends_with_its_creature(self, gm):
        assert gm("use call; damage wolf 50").statuses("Ana") == []


class TestLateOffers:
    @pytest.fixture
    def gm(self, gm):
        gm("count orc legendary 3 per=turn")
        gm("power orc Tail: when other turn ends, 1 legendary; damage target 1")
        return gm("power orc Wing: when other turn ends, 2 legendary; damage target 2")("start")

    def test_are_paid_from_the_old_round(self, gm):
        gm("next; orc: use tail ana; next; orc: use wing ana")
        assert (gm.active, gm["Orc"]["counters"], gm.warnings) == ("Orc", {"legendary": 3}, [])

    def test_and_only_as_far_as_that_goes(self, gm):
        gm("next; orc: use tail ana; next; orc: use wing ana")
        assert waiting_offers(gm.session.ruleset, gm.session.fight) == []

    def test_lapse_all_the_same(self, gm):
        assert gm("next; next; next").session.fight.offers == ()

    def test_do_not_count_against_the_next_turns_limit(self, gm):
        gm("power orc Jab: when other turn ends, 1/turn, ask; damage target 1")
        gm("next; orc: use jab ana; next")
        assert "Jab" in [one.power for one in gm.session.fight.offers]


class TestUntilUsed:
    LENT = 'status ana keen until=used {} power.Sting="when hits{}; damage target 3"'

    @pytest.mark.parametrize("keys", ["attack=+1", "harm=+0", ""])
    def test_a_lent_trigger_hears_of_its_own_roll_and_no_other(self, gm, keys):
        gm.session.submit(self.LENT.format(keys, ""))
        assert (gm("ana: attack orc = 15")["Orc"]["hp"], gm.statuses("Ana")) == (43, [])

    def test_a_lent_offer_can_still_be_taken(self, gm):
        gm.session.submit(self.LENT.format("attack=+1", ", ask"))
        gm("ana: attack orc = 15; ana: use sting")
        assert (gm["Orc"]["hp"], gm.statuses("Ana")) == (43, [])

    def test_its_harm_is_dealt_though_its_bonus_came_first(self, gm):
        gm("status ana keen attack=+1 harm=+2 until=used; ana: attack orc = 15")
        assert (gm["Orc"]["hp"], gm.statuses("Ana")) == (44, [])


class TestNobodyToReach:
    @pytest.mark.parametrize(
        "text",
        [
            "damage enemies 1",
            "save enemies dex dc10; fail: damage target 1; say Boom",
            "damage @pit 1",
        ],
    )
    def test_a_used_power_is_refused(self, gm, text):
        gm(f"power ana X: 1/day; {text}")("set orc zone=far").refused("ana: use x", Unknown)

    def test_one_step_with_someone_is_enough(self, gm):
        gm("power ana X: damage enemies 1; damage allies 1")("set orc zone=far; ana: use x")
        assert gm["Bo"]["hp"] == 49

    def test_a_trigger_stays_silent(self, gm):
        gm("power ana X: when round starts, 1/day; damage enemies 1")("set orc zone=far; start")
        assert ("X" in gm.log, gm["Ana"]["powers"][0]["left"]) == (False, 1)

    def test_a_riposte_is_not_offered_against_an_archer(self, gm):
        gm("power orc X: when is missed, reaction; attack target")("map a b c; set orc zone=c")
        assert gm("start; attack orc ranged = 2").session.fight.offers == ()


@pytest.mark.parametrize(
    ("step", "rename", "after"),
    [
        ("back wolf1,wolf2", "wolf1 Fang", "back Fang,wolf2"),
        ("back wolf1-2", "wolf2 Old Fang", 'back "Wolf 1","Old Fang"'),
        ("back w1", "wolf1 Fang", "back w1"),
        ("back wolves", "wolf1 Fang", "back wolves"),
        ('damage "wolf 1" 2', "wolf1 Fang", "damage Fang 2"),
        ("status orc x from=ana until=end:ana", "ana Una", "status orc x from=Una until=end:Una"),
        ('status bo x power.Y="heal orc 1"', "orc Grok", 'status bo x power.Y="heal Grok 1"'),
        ("damage or 1", "bo Oren", "damage Orc 1"),
        ("say orc", "orc Grok", "say orc"),
    ],
)
def test_a_power_follows_a_rename(gm, step, rename, after):
    gm("add 2 Wolf hp=5 out")(f"power scene X: {step}")(f"rename {rename}")
    assert gm.state["scene"]["powers"][0]["text"] == after


def test_a_rename_leaves_an_amount_that_looks_like_part_of_the_name(gm):
    gm("add 1 Wolf hp=5")("power scene X: heal wolf 1")("rename wolf1 Fang")
    assert gm.state["scene"]["powers"][0]["text"] == "heal Fang 1"


@pytest.mark.parametrize(
    "lines",
    [
        ("secret count ana doom 3", "secret power ana Curse: say x"),
        ('secret set ana counter.doom=3 power.Curse="say x"',),
    ],
)
def test_what_a_secret_command_gives_is_secret(gm, lines):
    for line in (*lines, "count ana doom -1", "count ana luck 1"):
        assert gm.session.submit(line).warnings == []
    ana = gm.session.fight[1]
    assert (ana.secret_powers, [one.secret for one in ana.counters.values()]) == (
        ("Curse",),
        [True, False],
    )


def test_a_preview_does_not_follow_a_long_chain(gm):
    gm("set ana hp=90000; add 9 Imp hp=5")("power foes Echo: when anyone harmed; damage ana 1")
    assert gm.session.preview("damage ana 1").kind == "ok"
    gm.refused("damage ana 1", OverLimit)


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_a_chain_reaches_its_limit_within_pythons_own(game):
    gm = GM(f"add Ana pc; add {limits.CHAIN + 2} Imp foe", ruleset=game)
    gm("power foes Echo: when anyone is attacked; attack ana")
    assert "over the limit" in gm.refused("ana: attack i1", OverLimit)


@pytest.mark.parametrize(
    ("game", "name", "old", "new"),
    [
        ("vala", "Blade", "DAMAGE  target 3", "DAMAGE  target 3"),
        ("vala", "Stormblade", "damage target 3", "3 targets; damage target 3"),
        (
            "vala",
            "X",
            "1/day; save target dex dc9 damage=3",
            "1/day, 3 targets; save target dex dc9 damage=3",
        ),
        ("vala", "X", "set target ac=+2 hit=+2 ac+=1", "set target ac==+2 hit=+2 ac+=1"),
        ("vala", "X", "s target stuned 2", 'status target "stuned" 2'),
        ("vala", "X", "status target stun 2", "status target stun 2"),
        ("vala", "X", "status target burning 1d4", "status target burning"),
        ("vala", "X", "damage target 7 slashing + 6 fier", 'damage target 7 "slashing + 6 fier"'),
        ("vala", "X", "damage target 7 slashing + 6 sonic", "damage target 7 slashing + 6 sonic"),
        ("vala", "X", "say 5d10x10; heal self 5d10x10", "say 5d10x10; heal self 5d10*10"),
        (
            "vala",
            "X",
            'status self x power.Y="set self ac=-1"',
            'status self x power.Y="set self ac==-1"',
        ),
        ("vala", "X", "if self flanked: heal self 1", 'if self "flanked": heal self 1'),
        ("vala", "X", "when it rains; what", "when it rains; what"),
        ("vaelora", "X", "attack target pool=half", "attack target pool=0"),
        ("vaelora", "X", "damage target 6 half", 'damage target 6 "half"'),
    ],
)
def test_a_stored_text_is_respelt(game, name, old, new):
    assert upgraded(games.load(game).ruleset, name, old) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("secret b: s orc -prone", "secret b: s orc prone"),
        ("orc-5d10x10 = 1 2 3 4 5", "orc-5d10*10 = 1 2 3 4 5"),
        ("note orc a; 5d10x10", "note orc a; 5d10x10"),
    ],
)
def test_a_recorded_command_is_respelt(old, new):
    assert upgraded_line(games.load("vala").ruleset, old) == new


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("save target dex dc30 damage=8d6 type=fire", 3),
        ("save target wis dc30; fail: status target frightened; fail: damage target 9 fire", 3),
        ("save target dex dc30 damage=8d6 type=cold", 2),
        ('save target dex dc30 damage="1d6 fire + 1d6 cold"', 2),
        ("save target dex dc30 damage=8d6 type=fire; fail: status target prone", 2),
        ("save target dex dc30 damage=8d6; fail: status target frightened", 2),
        ("save target dex dc30 damage=8d6 type=fire; fail: say It is pushed", 2),
        ("save target wis dc30", 2),
    ],
)
def test_a_foe_turns_only_a_failure_that_would_cost_it(text, left):
    gm = GM("add Ana pc; add Wyrm hp=200 immune=fire,frightened", ruleset="5e")
    gm("power wyrm Resist: when fails save, ask, 3/day; succeed")(f"power ana X: {text}")
    assert gm("ana: use x wyrm = 5")["Wyrm"]["powers"][0]["left"] == left


class TestAReactionsName:
    @pytest.fixture
    def gm(self):
        gm = GM(ruleset="5e")
        gm("add Pia pc class=paladin level=5 str=18 weapon=longsword init=20")
        gm('add Wil pc class=wizard level=5 spells="shield" init=5')
        return gm("add Ogre hp=200 ac=10 hit=+4 damage=3 init=10; start")

    @pytest.mark.parametrize(
        "line", ["use smtie slot2", "cast smtie slot2", "wil: use smite slot2"]
    )
    def test_a_slip_in_it_is_refused_with_the_line_that_works(self, gm, line):
        refusal = gm("attack ogre = 15 / 3").refused(line, (Ambiguous, Unknown))
        assert '`p: use "Divine Smite" slot2`' in refusal

    @pytest.mark.parametrize(("face", "why"), [("20", "would change nothing"), ("8", "reaction")])
    def test_one_that_is_not_on_offer_says_why(self, gm, face, why):
        gm("next; wil: react" if why == "reaction" else "next")(f"attack wil = {face}")
        refusal = gm.refused("use shield", Ambiguous)
        assert why in refusal and "w: use" not in refusal
        assert why in gm("wil: use shield").warnings[0]

    def test_anothers_spell_can_be_cast_by_hand(self, gm):
        assert "casts shield" in gm("cast shield").log

    def test_an_object_is_still_an_object(self, gm):
        assert "uses an object: rope" in gm("use rope").log

    def test_an_offer_that_is_being_taken_is_not_shown(self, gm):
        gm("attack ogre = 15 / 3").session.asks = True
        assert gm("use smite slot2").question and gm.session.offers == []


def test_a_total_is_suggested_only_where_it_could_be_one(gm):
    gm("set ana damage=2d6+9")
    assert "`t15`" in gm.refused("ana: attack orc = 15 / 15", Malformed)
    assert "`t" not in gm.refused("ana: attack orc = 15 / 1", Malformed)
