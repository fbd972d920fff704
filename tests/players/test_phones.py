"""Players answer and propose from their phones, and the GM stays in charge."""

import os

import pytest

from tests.gm import GM
from tests.players.phones import Evening, Phone, labels
from vaelora_tracker.errors import Unknown
from vaelora_tracker.players.view import view_of

FIGHT = (
    "rule pause=needed; add Ana pc init=9 health=6 attack=7 dodge=3 soak=2;"
    "add Bo pc init=2 health=6 attack=4 dodge=3 soak=2; add Orc init=5 health=9 attack=4 soak=1"
)


DUEL = "add Bo pc hp=20 ac=9; add Orc hp=9 hit=+1 damage=1"


def evening(script=f"{FIGHT}; start", **options):
    gm = GM(script, **options)
    gm.session.asks = True
    return Evening(gm)


@pytest.fixture
def table():
    return evening()


def test_a_phone_plays_nobody_until_the_gm_admits_it(table):
    phone = Phone(table, "one")
    assert phone.panel.characters == ("Ana", "Bo")
    phone.tap("join", name="Ana")
    assert table.waiting == [(f"Phone {phone.panel.code} asks to play Ana", "")]
    table.gm("check ana 3")
    assert phone.panel.question is None
    table.take()
    assert (phone.panel.name, phone.panel.question.text) == ("Ana", "Roll 3 dice")


@pytest.mark.parametrize("name", ["Orc", "Spy", "Nobody", "ana; end"])
def test_only_a_character_in_sight_can_be_asked_for(table, name):
    table.gm("add Spy pc hidden init=1")
    Phone(table, "one").tap("join", name=name)
    assert table.waiting == []


def test_a_refused_phone_is_told_and_a_second_phone_replaces_the_first(table):
    first, second = table.seat("Ana"), Phone(table, "second")
    second.tap("join", name="Ana")
    assert "in place of another" in table.waiting[0][0]
    table.wait()
    table.room.decline()
    assert (first.panel.name, second.panel.notice) == ("Ana", "The GM said no.")
    second.tap("join", name="Ana")
    table.take()
    assert (first.panel.name, second.panel.name) == ("", "Ana")


def test_a_phone_that_loses_its_seat_is_told_why_but_not_one_that_left(table):
    ana, bo = table.seat("Ana"), table.seat("Bo")
    table.room.seats.revoke(ana.id)
    assert (ana.panel.name, ana.panel.notice) == ("", "The GM has taken your seat back.")
    ana.tap("join", name="Bo")
    table.take()
    assert (ana.panel.notice, bo.panel.notice) == ("", "Another phone now plays Bo.")
    ana.tap("leave")
    assert ana.panel == table.room.lobby


def test_a_seat_outlasts_a_rename_and_a_restart_until_its_player_leaves(table, home):
    ana = table.seat("Ana")
    table.gm("rename ana Anneke")
    assert ana.panel.name == "Anneke"
    ana.evening = Evening(table.gm)
    assert ana.panel.name == "Anneke"
    assert os.name != "posix" or (home / "players-seats.json").stat().st_mode & 0o077 == 0
    ana.tap("leave")
    ana.evening = Evening(table.gm)
    assert ana.panel.name == ""


def test_a_proposed_attack_is_an_ordinary_line_and_its_player_rolls(table):
    ana, bo = table.seat("Ana"), table.seat("Bo")
    assert (bo.panel.moves, labels(ana.panel.moves[0].targets)) == ((), ["Orc"])
    ana.propose("Attack", "Orc")
    assert table.waiting == [("Ana proposes: Attack → Orc", "a: attack o")]
    table.gm("set orc defend=soak")
    table.take()
    asked = ana.panel.question
    assert (asked.about, asked.text, asked.high) == ("Attack against Orc", "Roll 7 dice", 7)
    assert (table.room.waited_for, bo.panel.question) == ("Ana", None)
    ana.tap("answer", number=5)
    assert table.gm.rolls[0]["successes"] == 5
    ana.propose("End turn")
    table.take()
    assert (table.gm.active, ana.panel.moves, ana.panel.proposed) == ("Orc", (), "")


def test_a_defender_picks_a_defence_and_may_have_it_rolled(table):
    bo = table.seat("Bo")
    table.gm("n; a bo = 3")
    asked = bo.panel.question
    assert asked.about == "Against Orc"
    assert asked.text.startswith("Choose your defence. You face a melee attack")
    assert (asked.options[0].label, asked.options[0].detail) == ("Dodge", "3 dice, Minor")
    bo.choose("Dodge")
    bo.tap("answer")
    assert len(table.gm.rolls[1]["faces"]) == 3


@pytest.mark.parametrize(
    ("ruleset", "sheet", "line", "text"),
    [
        ("vaelora", "might=4 melee=2 weapon=greataxe", "a orc soak", "dice, the first Brutal"),
        ("vaelora", "", "a orc soak", "Roll your dice"),
        ("vala", "hit=+5 damage=1d8", "a orc", "Roll 1d20"),
        ("vala", "hit=+5 damage=1d8", "a orc adv", "Roll 2d20, and keep the higher"),
        ("five-actions", "fight=2", "a orc", "Roll 1d"),
        ("garou", "physical=5", "a orc dodge", "How did your throw come out?"),
    ],
)
def test_each_game_asks_in_the_players_terms_and_takes_any_answer_on_offer(
    ruleset, sheet, line, text
):
    def asking():
        table = evening(f"add Ana pc {sheet}; add Orc foe", ruleset=ruleset)
        table.gm(f"ana: {line}")
        return table

    ana = asking().seat("Ana")
    asked = ana.panel.question
    assert text in asked.text
    answers = [{"choice": place} for place in range(len(asked.options))]
    for answer in answers or [{"number": n} for n in range(asked.low, asked.high + 1)]:
        ana.evening = asking()
        token = ana.panel.token
        ana.tap("answer", **answer)
        assert ana.panel.token != token


@pytest.mark.parametrize(
    "tap", [{"number": 4}, {"number": -1}, {"choice": 0}, {"number": 1, "token": "other"}]
)
def test_an_answer_that_was_not_on_offer_changes_nothing(table, tap):
    ana = table.seat("Ana")
    asking = table.gm("check ana 3").session.asking
    ana.tap("answer", **tap)
    assert table.gm.session.asking == asking


def test_a_seat_cannot_answer_or_propose_for_another(table):
    ana, bo = table.seat("Ana"), table.seat("Bo")
    bo.tap("propose", choice=0, picks=(0,), token=ana.panel.token)
    bo.tap("propose", choice=0, picks=(0,))
    asking = table.gm("check ana 3").session.asking
    for phone in (bo, Phone(table, "stranger")):
        phone.tap("answer", number=1, token=ana.panel.token)
        phone.tap("answer", number=1)
    assert (table.gm.session.asking, table.waiting) == (asking, [])


@pytest.mark.parametrize("first", ["phone", "1", "undo"])
def test_a_late_or_doubled_answer_never_answers_the_next_question(table, first):
    ana = table.seat("Ana")
    table.gm("check ana 3")
    token = ana.panel.token
    ana.tap("answer", number=1) if first == "phone" else table.gm(first)
    asking = table.gm("check ana 3").session.asking
    ana.tap("answer", number=1, token=token)
    assert table.gm.session.asking == asking


def test_a_secret_roll_stays_with_the_gm(table):
    ana = table.seat("Ana")
    before = ana.panel
    assert table.gm("secret check ana 3").question
    assert (ana.panel, table.room.waited_for) == (before, "")


@pytest.mark.parametrize(
    "secret",
    [
        'status ana cursed secret power.Itch="when attacks; check self 3"',
        "power orc Gaze: when is attacked; secret check target 3",
    ],
)
def test_so_does_a_roll_that_a_secret_power_or_step_calls_for(table, secret):
    ana = table.seat("Ana")
    table.gm.session.submit(secret)
    assert "Ana checks" in table.gm("a orc soak").question.text
    assert ana.panel.question is None
    table.gm("1")
    assert ana.panel.question.about == "Attack against Orc"


def test_a_foes_area_power_in_go_asks_each_phone_in_turn(table):
    table.gm("power orc Stomp: attack enemies pool=9")
    phones = [table.seat("Ana"), table.seat("Bo")]
    table.gm("n; go")
    asked = []
    while table.gm.question:
        [phone] = [one for one in phones if one.panel.question]
        asked.append((table.room.waited_for, phone.panel.question.about))
        phone.choose("Soak") if phone.panel.question.options else phone.tap("answer", number=2)
    assert asked == [
        ("Ana", "Against Orc"),
        ("Bo", "Against Orc"),
        ("Ana", "Soak against Orc"),
        ("Bo", "Soak against Orc"),
    ]
    assert table.gm.active == "Bo"


def test_a_defence_against_a_triggered_attack_names_its_maker(table):
    table.gm("power orc Lash: when is attacked; attack target pool=2")
    ana = table.seat("Ana")
    table.gm("a orc soak")
    assert ana.panel.question.about == "Against Orc"


@pytest.mark.parametrize(("label", "is_hit"), [("Win", False), ("Lose", True)])
def test_a_garou_defender_gives_the_throw_from_their_own_side(label, is_hit):
    table = evening("add Ana pc physical=5; add Orc foe physical=5; start", ruleset="garou")
    ana = table.seat("Ana")
    table.gm("orc: a ana dodge")
    assert ana.panel.question.about == "Your defence against Orc"
    ana.choose(label)
    assert view_of(table.gm.session.save).rolls[-1].outcome == ("hit" if is_hit else "missed")


@pytest.mark.parametrize(
    ("ruleset", "line", "about"),
    [
        ("vaelora", "check ana fortitude+melee dr2", "Fortitude + Melee check"),
        ("vala", "save ana dex dc13", "Dexterity save"),
        ("five-actions", "check ana fight", "Fight check"),
        ("plain", "check ana init", "Init check"),
    ],
)
def test_a_player_is_told_what_is_tested_and_not_how_hard_it_is(ruleset, line, about):
    table = evening("add Ana pc init=1", ruleset=ruleset)
    ana = table.seat("Ana")
    table.gm(line)
    assert ana.panel.question.about == about


def test_a_save_names_whoever_calls_for_it_but_not_whoever_is_only_up():
    table = evening("add Ana pc hp=9 init=1; add Orc hp=9 init=9; start", ruleset="vala")
    ana = table.seat("Ana")
    table.gm("power orc Roar: save target wis dc10\nuse roar ana")
    assert ana.panel.question.about == "Wisdom save against Orc"
    table.gm("9; save ana dex dc10")
    assert ana.panel.question.about == "Dexterity save"


def test_a_player_with_no_sheet_is_told_what_changes_their_dice():
    table = evening("add Ana pc; add Orc foe; status ana dazzled dice=-2")
    ana = table.seat("Ana")
    table.gm("ana: a orc soak")
    assert ana.panel.question.text == "Roll your dice, with 2 fewer"


def test_roll_for_me_shows_its_dice_at_once_until_it_is_undone():
    table = evening("add Ana pc hit=+30 damage=1d8; add Orc hp=99 ac=32; start", ruleset="plain")
    ana = table.seat("Ana")
    table.gm("ana: a orc")
    ana.tap("answer")
    attack = ana.panel.sent[-1].roll
    assert (attack.kind, ana.panel.question.about) == ("attack", "Damage")
    ana.tap("answer")
    shown = [(one.dice, one.result) for one in view_of(table.gm.session.save).rolls]
    assert shown == [(one.dice, one.result) for one in (ana.panel.sent[-1].roll, attack)]
    table.gm("undo")
    assert ana.panel.sent == ()


def test_a_player_is_told_when_the_app_refuses_what_they_chose(table):
    table.gm("power ana Call: back wolf")
    ana = table.seat("Ana")
    ana.propose("Call")
    table.wait()
    table.gm.refused(table.room.take().line, Unknown)
    assert "could not be done" in ana.panel.notice
    assert "wolf" not in repr(ana.panel)


def test_a_power_that_helps_lists_the_party_first(table):
    table.gm("power ana Salve: heal target 1")
    assert labels(table.seat("Ana").panel.moves[-2].targets) == ["Ana", "Bo", "Orc"]


@pytest.mark.parametrize("then", ["n", "hide orc", "damage orc 99", "end; end"])
def test_a_proposal_goes_when_it_no_longer_makes_sense(table, then):
    table.seat("Ana").propose("Attack", "Orc")
    table.gm(then)
    assert table.waiting == []


def test_a_proposal_waits_behind_a_question(table):
    table.seat("Ana").propose("End turn")
    table.gm("check bo 3")
    assert table.waiting == []
    table.gm("1")
    assert len(table.waiting) == 1


def test_an_ended_turn_seems_to_wait_through_a_hidden_one_and_undo_gives_it_back():
    table = evening(f"{FIGHT}; add Lurker hidden init=7; start")
    ana = table.seat("Ana")
    ana.propose("End turn")
    before = ana.panel
    table.take()
    assert (table.gm.active, ana.panel, table.waiting) == ("Lurker", before, [])
    table.gm("undo")
    assert ana.panel.moves


def test_the_gms_key_does_not_take_what_has_just_replaced_what_they_saw(table):
    ana = table.seat("Ana")
    ana.propose("Attack", "Orc")
    table.wait()
    ana.tap("withdraw")
    ana.propose("End turn")
    assert table.room.take() is None
    table.take()
    assert table.gm.active == "Orc"


def test_a_power_is_proposed_at_several_and_is_no_move_once_used_up(table):
    table.gm("power ana War Cry: free, 1/fight, 2 targets; status target shaken")
    ana = table.seat("Ana")
    ana.propose("War Cry", "Orc", "Bo")
    assert table.waiting == [("Ana proposes: War Cry → Orc and Bo", 'a: use "War Cry" o,b')]
    table.take()
    assert table.gm.statuses("Bo") == ["shaken"]
    assert [move.label for move in ana.panel.moves] == ["Attack", "End turn"]


def test_a_power_for_one_target_takes_one(table):
    table.gm("power ana Potion: 1 uses; heal target 2")
    table.seat("Ana").propose("Potion", "Ana", "Bo")
    assert table.waiting == []


def test_targets_are_listed_by_reach_with_the_cost_of_getting_there():
    table = evening(
        "rule pause=needed; map gate yard tower, pit; add Ana pc init=9; add Imp foe zone=pit;"
        "add Archer foe zone=tower; add Yeti foe zone=yard; add Rat foe; add Orc foe;"
        "start; engage ana orc"
    )
    ana = table.seat("Ana")
    targets = ana.panel.moves[0].targets
    assert [(one.label, one.detail) for one in targets] == [
        ("Orc", "in melee with you"),
        ("Rat", "here"),
        ("Yeti", "yard, 1 step away (walking: Minor action)"),
        ("Archer", "tower, 2 steps away (walking: Minor action each)"),
        ("Imp", "pit, no way there"),
    ]
    assert labels(ana.panel.moves) == ["Attack", "Go to yard", "End turn"]
    ana.propose("Go to yard")
    table.take()
    assert table.gm["Ana"]["zone"] == "yard"


@pytest.mark.parametrize("targets", [(), (1,), (-1,), (0, 1)])
def test_an_attack_is_on_one_foe_in_sight(table, targets):
    table.gm("add Lurker hidden init=0")
    table.seat("Ana").tap("propose", choice=0, picks=targets)
    assert table.waiting == []


@pytest.mark.parametrize("moment", ["is attacked", "is hit"])
@pytest.mark.parametrize("takes", [True, False])
def test_an_offer_is_its_players_to_take_or_pass_and_the_gm_is_told_of_a_pass(moment, takes):
    table = evening(f"{DUEL}; start", ruleset="plain")
    table.gm(f"power bo Taunt: when {moment}, ask; status target goaded")
    bo = table.seat("Bo")
    table.gm("orc: a bo = 15")
    if moment == "is attacked":
        bo.choose("Taunt" if takes else "Pass")
    else:
        assert labels(bo.panel.offers) == ["Taunt"]
        bo.tap("react", choice=0) if takes else bo.tap("pass")
    assert (bo.panel.question, bo.panel.offers) == (None, ())
    assert table.gm.statuses("Orc") == (["goaded"] if takes else [])
    assert table.room.take_news() == ([] if takes else ["Bo passes on Taunt."])


@pytest.mark.parametrize(("how", "offers"), [("", ["Shield"]), ("secret ", [])])
def test_a_reaction_is_taken_on_its_owners_phone_and_the_page_shows_what_then_happened(how, offers):
    table = evening("add Bo pc hp=20 ac=12; add Orc hp=9 hit=+1 damage=1d6; start", ruleset="vala")
    table.gm("power bo Shield: reaction, when would be hit; status self shielded ac=+5 until=start")
    bo = table.seat("Bo")
    table.gm(f"{how}orc: a bo = 13 / 4")
    assert (table.gm["Bo"]["hp"], labels(bo.panel.offers)[:1]) == (16, offers)
    if offers:
        bo.tap("react", choice=0)
        rolls = view_of(table.gm.session.save).rolls
        assert [(roll.kind, roll.outcome) for roll in rolls] == [("attack", "missed")]
        assert (table.gm["Bo"]["hp"], bo.panel.offers) == (20, ())


def test_a_reaction_is_on_the_phone_beside_the_question_that_the_blow_raised():
    table = evening("add Bo pc hp=20 ac=12; add Orc hp=9 hit=+1 damage=1d6; start", ruleset="vala")
    table.gm("power bo Ward: concentration; status self warded\nbo: use ward")
    table.gm("power bo Shield: reaction, when would be hit; status self shielded ac=+5")
    bo = table.seat("Bo")
    table.gm("orc: a bo = 13 / 4")
    assert (labels(bo.panel.offers)[0], bo.panel.question.text) == ("Shield", "Roll 1d20")
    bo.tap("react", choice=0)
    assert (bo.panel.question, table.gm["Bo"]["hp"]) == (None, 20)


def test_an_offer_does_not_tell_of_a_hidden_turn():
    table = evening(
        f"{FIGHT}; add Lurker hidden init=20\npower bo Watch: when other turn ends, ask; roll 2d6"
    )
    bo = table.seat("Bo")
    assert table.gm("start; n").session.fight.offers
    assert bo.panel.offers == ()
    table.gm("n")
    assert labels(bo.panel.offers) == ["Watch"]


class TestWhenAPhoneAnswersFirst:
    @pytest.fixture(autouse=True)
    def asked(self, table):
        self.table, self.ana = table, table.seat("Ana")
        table.wait()

    def type(self, text):
        self.table.room.typing.changed(self.table.gm.session, text)

    def objection(self, line):
        return self.table.room.typing.objection(self.table.gm.session, line)

    def test_what_the_gm_had_typed_is_not_used_however_long_they_wait(self):
        self.table.gm("check ana 3")
        self.type("2")
        self.ana.tap("answer", number=1)
        self.table.wait()
        assert "Ana" in self.objection("2")
        self.type("")
        self.type("2")
        assert not self.objection("2")

    @pytest.mark.parametrize("line", ["", "2"])
    def test_a_key_just_after_it_was_still_meant_for_that_question(self, line):
        self.table.gm("check ana 3")
        self.ana.tap("answer", number=1)
        self.table.clock.now += 0.3
        self.type(line)
        assert self.objection(line)

    def test_a_bare_enter_counts_again_after_a_moment(self):
        self.table.gm("check ana 3")
        self.ana.tap("answer", number=1)
        self.table.wait()
        assert not self.objection("")

    def test_a_whole_command_is_left_alone(self):
        self.type("d orc")
        self.table.wait()
        self.table.gm("check ana 3")
        self.ana.tap("answer", number=1)
        assert not self.objection("d orc 2")

    def test_an_offer_is_not_used_twice(self):
        self.table.gm("power ana Taunt: when other turn ends, ask; damage target 1")
        self.table.gm("n; n")
        self.type("use taunt")
        self.ana.tap("react", choice=0)
        assert self.objection("use taunt")
