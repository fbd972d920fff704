"""What the players are shown, and what they could otherwise work out."""

import pytest

from tests.gm import GM
from vaelora_tracker.engine.records import replace
from vaelora_tracker.players import plain
from vaelora_tracker.players.past import RecentSteps
from vaelora_tracker.players.view import view_of

TABLE = (
    "rule pause=needed;"
    "add Ana pc init=9 health=6; add Orc init=5 health=7; add Bo pc init=2 health=5"
)


def view(gm):
    return view_of(gm.session.save)


def text(gm):
    return "\n".join(plain.lines(view(gm)))


def names(gm):
    return [who.name for who in view(gm).combatants]


def figure(gm, name):
    return {who.name: who for who in view(gm).combatants}[name]


def turn(gm):
    seen = view(gm)
    return seen.round, seen.phase, seen.active, seen.next


def test_the_party_is_shown_in_numbers_and_a_foe_by_a_word():
    gm = GM(f"{TABLE}; start; d bo 4; s bo poison 3; d orc 1; s orc regenerating 4; n")
    assert text(gm).split("\n") == [
        "Round 1 · Turns",
        "Up: Orc",
        "Next: Bo",
        "Ana (pc): Injuries 0/6",
        "Orc (foe): hurt",
        "Bo (pc): Injuries 4/5, Wounded, poison 3",
    ]


def test_after_the_last_turn_comes_the_top_of_the_order():
    assert turn(GM(f"{TABLE}; start; n; n")) == (1, "turns", "Bo", "Ana")


def test_simple_enemies_are_next_together():
    gm = GM(f"{TABLE}; add Rat dr=2; start; n; n")
    assert turn(gm) == (1, "turns", "Bo", "Simple enemies")
    assert turn(gm("n")) == (1, "simple", None, "Ana")
    assert turn(gm("d rat 2")) == (1, "simple", None, "Ana")


def test_a_called_delayer_is_next():
    gm = GM(f"{TABLE}; start; delay")
    assert (view(gm).next, figure(gm, "Ana").statuses) == ("Bo", ("delaying",))
    assert view(gm("act ana")).next == "Ana"


@pytest.mark.parametrize("place", ["init=7", "dr=3"])
def test_on_a_hidden_turn_the_view_stays_as_it_was(place):
    gm = GM(f"{TABLE}; add Lurker hidden {place}; start")
    if place == "dr=3":
        gm("n; n")
    before = view(gm)
    gm("n")
    assert gm.active == "Lurker" or gm.state["phase"] == "simple"
    assert view(gm) == before


def test_a_hidden_turn_after_a_delay_does_not_show_the_delay():
    gm = GM(f"{TABLE}; add Lurker hidden init=7; start")
    before = view(gm)
    assert view(gm("delay")) == before


def test_someone_hidden_who_goes_first_is_covered_by_the_first_in_sight():
    gm = GM(f"{TABLE}; add Lurker hidden init=20; start")
    assert (gm.active, turn(gm)) == ("Lurker", (1, "turns", "Ana", "Orc"))


def test_vanishing_on_ones_own_turn_looks_like_leaving():
    assert view(GM(f"{TABLE}; start; n; hide orc")) == view(GM(f"{TABLE}; start; n; remove orc"))


def test_harm_from_the_dark_shows_at_once_but_not_its_rolls():
    gm = GM(f"{TABLE}; add Lurker hidden init=7; start; n; d bo 1d4 = 2")
    assert (figure(gm, "Bo").figures, view(gm).active, view(gm).rolls) == ("2/5", "Ana", ())


def test_a_timer_does_not_mark_a_hidden_place_in_the_order():
    gm = GM(f"{TABLE}; add Lurker hidden init=7; start; n; s bo dazed 2; next round")
    before = view(gm)
    assert view(gm("n")) == before
    assert figure(gm("n"), "Bo").statuses == ("dazed 1",)


def test_a_reminder_makes_no_phase_of_its_own():
    gm = GM(f"{TABLE}; remind end the bridge falls; start; n; n; n")
    assert (gm.state["phase"], turn(gm)) == ("end", (1, "turns", "Bo", "Ana"))


@pytest.mark.parametrize("reason", ["rule pause=always", "s bo poison damage=1"])
def test_a_pause_with_a_public_reason_is_shown(reason):
    gm = GM(f"{TABLE}; start; {reason}; n; n; n")
    assert turn(gm) == (1, "end", None, "Ana")


def test_those_who_are_out_may_be_lying_in_wait_unless_they_are_a_players():
    gm = GM(f"{TABLE}; add Yeti foe out; add Cavalry ally out; out bo bribed; start")
    assert names(gm) == ["Ana", "Orc", "Bo"]
    assert figure(gm, "Bo").statuses == ("away",)
    assert "Yeti" in names(gm("back yeti"))


@pytest.mark.parametrize("how", ["hidden", "out"])
def test_a_number_does_not_count_someone_never_seen(how):
    gm = GM(f"add Ana pc; add Rat dr=2 {how}; add Rat dr=2; start")
    assert names(gm) == ["Ana", "Rat"]
    assert names(gm("remove r1")) == ["Ana", "Rat"]


def test_numbers_below_the_hidden_one_stay():
    gm = GM("add Ana pc; add Rat dr=2; add Rat dr=2 hidden; add Rat dr=2; start")
    assert names(gm) == ["Ana", "Rat 1", "Rat"]
    assert names(gm("reveal r2")) == ["Ana", "Rat 1", "Rat 2", "Rat 3"]


@pytest.mark.parametrize(
    "how", ["start; hide r1", "reveal r1; hide r1; start", "start; out r1 fled", "remove r1; start"]
)
def test_numbers_stay_when_one_who_was_seen_slips_away(how):
    gm = GM(f"add Ana pc; add 2 Rat dr=2; {how}")
    assert names(gm) == ["Ana", "Rat 2"]
    assert names(gm("d ana 1; h ana 1;" * 110 + "2d6")) == ["Ana", "Rat 2"]


@pytest.mark.parametrize("status", ["marked by the stalker", "poisonstalkers-prey", "held by Ix"])
def test_a_status_that_names_someone_hidden_waits_for_the_reveal(status):
    gm = GM(f"{TABLE}; add Poison Stalker foe hidden; add Ix foe hidden")
    gm(f's ana "{status}"; s ana poison')
    assert figure(gm, "Ana").statuses == ("poison",)
    assert figure(gm("reveal foes"), "Ana").statuses == (status.lower(), "poison")


@pytest.mark.parametrize("then", ["note ana x", "remove hag", "start; end", "rename hag Crone"])
def test_a_status_that_names_someone_never_seen_stays_secret_when_they_go(then):
    gm = GM(f'{TABLE}; add Fog Hag foe hidden; s ana "marked by the hag"')
    assert "secret until they appear" in gm.log
    assert figure(gm(then), "Ana").statuses == ()


@pytest.mark.parametrize(
    "lines",
    [
        's ana "marked by the hag"; add Hag foe hidden',
        'add Hag foe; start; hide hag; s ana "marked by the hag"',
        'add Hag foe hidden; s ana "marked by the hag"; reveal hag; out hag fled',
        'add Hag foe hidden; s ana "marked by the hag" public=yes',
        "add Bleeding Horror foe hidden; s ana bleeding out",
    ],
)
def test_a_status_once_public_is_not_hidden_by_its_wording(lines):
    assert len(figure(GM(f"{TABLE}; {lines}"), "Ana").statuses) == 1


def test_a_renewed_secret_stays_one_until_the_gm_says_otherwise():
    gm = GM(f"{TABLE}; s ana cursed 2 secret; s ana cursed 5")
    assert "secret" in gm.log
    assert figure(gm, "Ana").statuses == ()
    assert figure(gm("s ana cursed 5 public=yes"), "Ana").statuses == ("cursed 5",)


@pytest.mark.parametrize("name", ["poisoned", "burning", "bleeding"])
@pytest.mark.parametrize(("word", "shown"), [("", 1), ("secret", 0)])
def test_a_condition_rolls_as_openly_as_it_was_given(name, word, shown):
    gm = GM(f"add Ana pc hp=50 init=9; s ana {name} {word}; start; move 20", ruleset="vala")
    assert gm["Ana"]["hp"] < 50
    assert len(view(gm).rolls) == shown


@pytest.mark.parametrize("how", ["remove orc", "out orc fled", "hide orc"])
def test_a_public_roll_outlasts_the_foe(how):
    gm = GM(f"{TABLE}; start; a orc = 5,5 / 0")
    before = view(gm).rolls
    assert len(before) == 2
    assert view(gm(how)).rolls == before


@pytest.mark.parametrize("how", ["add Troll init=8", "add Troll init=8 hidden; reveal troll"])
def test_a_foe_whose_place_has_passed_is_not_next_on_a_hidden_turn(how):
    gm = GM(f"{TABLE}; add Lurker hidden init=7; start; n; {how}")
    assert turn(gm) == (1, "turns", "Ana", "Orc")


@pytest.mark.parametrize(
    ("ruleset", "sheet", "line"),
    [
        ("vala", "hp=9 mana=4", "HP 9/9, Mana 4/4"),
        ("five-actions", "hp=9 stamina=3", "HP 9/9, Stamina 3/3"),
        ("garou", "physical=5 rage=3", "Rage 3/3"),
    ],
)
def test_a_character_sees_their_own_supplies_and_not_a_foes(ruleset, sheet, line):
    *_, ana, orc = text(
        GM(f"add Ana pc {sheet}; add Orc foe {sheet}; reveal orc", ruleset=ruleset)
    ).split("\n")
    assert line in ana
    assert orc == "Orc (foe): unhurt"


def test_a_roll_says_against_whom_and_how_it_came_out():
    gm = GM("add Ana pc hit=+5 damage=1d8; add Orc foe hp=20 ac=12; start", ruleset="vala")
    gm("ana: a orc = 2; ana: a orc = 15 / 4; save ana dex dc10 = 12")
    assert [(r.kind, r.against, r.outcome) for r in view(gm).rolls] == [
        ("save", (), "passed"),
        ("damage", ("Orc",), ""),
        ("attack", ("Orc",), "hit"),
        ("attack", ("Orc",), "missed"),
    ]


def test_the_fight_is_over_until_the_next_foe_is_in_sight():
    gm = GM(f"{TABLE}; start; end; add Lurker foe hidden")
    assert text(gm).startswith("The fight is over")
    assert text(gm("reveal lurker")).startswith("Getting ready")


def test_a_secret_status_is_not_shown_nor_its_rolls():
    gm = GM(f"{TABLE}; s ana cursed damage=1d4 secret; start; next round = 1")
    assert (figure(gm, "Ana").statuses, figure(gm, "Ana").figures) == ((), "1/6")
    assert view(gm).rolls == ()


def test_a_foes_roll_is_its_result_without_the_dice():
    gm = GM(f"{TABLE}; start; n; a ana dodge = 5,6,1 / 6,2; orc: d20+7 = 4")
    assert text(gm).split("first:\n")[1].split("\n") == [
        "Orc roll: total 11",
        "Ana dodge against Orc: [6] 2 → 1 success, lost",
        "Orc attack against Ana: 2 successes, hit",
    ]


def test_the_other_side_of_an_opposed_roll_shows_no_pool():
    gm = GM("3 vs 4 # to spot the trap = 5,5,1 / 6,1,1,1")
    assert text(gm).endswith("first:\nroll: 1 success\nroll: [5] [5] 1 → 2 successes")


@pytest.mark.parametrize(
    "lines",
    [
        "secret 7",
        "7 secret",
        "secret check ana 4",
        "lurker: 7 vs 5",
        "lurker: heal ana 1d4",
        "lurker: a ana dodge",
        "a lurker",
        "a lurker; reveal lurker",
        "a lurker; remove lurker",
        "out orc; orc: 2d6; back orc",
        "n; 2d6",
        "lurker: ready a shot; trigger lurker; heal ana 1d4",
        "s bo poison damage=1d4 from=lurker; next round",
        "heal orc 2d6",
    ],
)
def test_these_rolls_are_not_public(lines):
    gm = GM(f"{TABLE}; add Lurker hidden init=7; start; {lines}")
    assert any(event.roll for step in gm.session.save.history() for event in step.events)
    assert view(gm).rolls == ()


def test_secret_rolls_do_not_push_public_ones_off():
    gm = GM(f"{TABLE}; 2d6 = 3,4")
    before = view(gm)
    assert view(gm("secret 7;" * 220 + "secret 7")) == before
    assert len(before.rolls) == 1


def test_a_roll_goes_under_todays_name():
    gm = GM("add Doppelganger foe; start; doppelganger: d20; rename doppelganger Innkeeper")
    assert [roll.who for roll in view(gm).rolls] == ["Innkeeper"]


def test_rolls_end_with_their_fight():
    assert view(GM(f"{TABLE}; start; 2d6; end")).rolls == ()


def test_undo_takes_back_what_it_showed():
    gm, past = GM(f"{TABLE}; add Lurker hidden init=7; start"), RecentSteps()
    views = [view_of(gm.session.save, past)]
    for line in ("a orc = 5,5 / 0", "reveal lurker", "n"):
        views.append(view_of(gm(line).session.save, past))
    assert len(set(views)) == 4
    for earlier in reversed(views[:-1]):
        assert view_of(gm("undo").session.save, past) == earlier


def test_history_that_no_longer_fits_the_fight_is_not_shown():
    gm = GM(f"{TABLE}; start; 2d6; d orc 1; 3d6")
    save = gm.session.save
    save.fight = save.fight.put(replace(save.fight[2], injuries=3))
    assert [len(roll.dice) for roll in view(gm).rolls] == [3]


def test_a_character_sees_their_own_counters_and_powers():
    gm = GM(f"{TABLE}; count ana arrows 12/20; count orc rage 3")
    gm("power ana Draught: free, 2 uses; heal self 2\npower ana Dash: free, cooldown 2; say far")
    gm("start; use draught; use dash")
    assert text(gm).split("\n")[3:5] == [
        "Ana (pc): Injuries 0/6, Arrows 12/20, Draught (1 left), Dash (ready in round 3)",
        "Orc (foe): unhurt",
    ]


@pytest.mark.parametrize("owner", ["orc", "scene"])
def test_of_a_foes_or_the_scenes_power_only_results_are_shown(owner):
    gm = GM(f"{TABLE}; start\npower {owner} Flood: attack target soak pool=7; damage target 2d2")
    gm(f"{owner}: use flood ana")
    assert "Flood" not in text(gm)
    assert [(roll.kind, roll.dice) for roll in view(gm).rolls if roll.who != "Ana"] == [
        ("damage", ()),
        ("attack", ()),
    ]


def test_a_hidden_trigger_neither_shows_nor_hides_the_rolls_around_it():
    gm = GM("add Ana pc hit=+5 damage=1d4; add Orc hp=20 ac=9; start", ruleset="plain")
    gm("add Lurker hp=9 hidden\npower lurker Dread: when ally is hit; damage target 1d4")
    gm("ana: a orc = 15")
    assert len(gm.rolls) == 3
    assert [roll.kind for roll in view(gm).rolls] == ["damage", "attack"]


def test_a_secret_status_does_not_show_in_the_figures():
    gm = GM(f"{TABLE}; s ana withered health=-2 secret; s ana blessed health=+1")
    assert figure(gm, "Ana").figures == "0/7"


def test_the_view_shows_the_fight_as_mended():
    gm, past = GM(f"{TABLE}; start; a orc = 1 / 0; n; d bo 1"), RecentSteps()
    before = view_of(gm.session.save, past)
    mended = view_of(gm("mend 3 = 0 / -").session.save, past)
    assert mended == view(GM(f"{TABLE}; start; a orc = 0 / 0; n; d bo 1"))
    assert view_of(gm("undo").session.save, past) == before != mended


def test_a_save_is_against_whoever_called_for_it():
    gm = GM("add Ana pc hp=20; add Orc hp=9; start", ruleset="vala")
    gm("power orc Roar: save enemies wis dc10\norc: use roar = 3")
    [roll] = view_of(gm.session.save).rolls
    assert (roll.who, roll.against, roll.outcome) == ("Ana", ("Orc",), "failed")


@pytest.mark.parametrize(("face", "outcome"), [(2, "failed"), (12, "passed")])
@pytest.mark.parametrize("ruleset", ["vala", "five-actions"])
def test_a_roll_against_death_says_how_it_came_out(ruleset, face, outcome):
    gm = GM("add Ana pc hp=5 init=1; add Orc hp=9 init=9; start; damage ana 5", ruleset=ruleset)
    gm.session.asks = True
    while not gm.question:
        gm("next")
    assert view_of(gm(f"{face}").session.save).rolls[0].outcome == outcome


def test_foes_are_shown_from_start_or_from_reveal():
    gm = GM("add Ana pc init=9; add Guide ally; add Orc foe; add Yeti foe; orc: 2d6")
    assert (names(gm), view(gm).rolls) == (["Ana", "Guide"], ())
    assert names(gm("reveal yeti")) == ["Ana", "Guide", "Yeti"]
    assert "Orc" in names(gm("start"))


def test_an_allys_powers_and_counters_are_the_gms():
    gm = GM("add Guide ally health=5; count guide betrayal 2\npower guide Stab: damage target 1")
    guide = figure(gm, "Guide")
    assert (guide.figures, guide.supplies, guide.powers) == ("0/5", (), ())


MELEE = (
    "add Ana pc init=9 hp=50 ac=5 hit=+5 damage=1d8; add Orc hp=50 ac=5 init=3 hit=+9 damage=1d4;"
    "add Imp hp=50 ac=5 init=2 hit=+9 damage=1d4; add Lurker hp=50 init=1 hit=+9 damage=1d4; start"
)


@pytest.mark.parametrize(
    "line",
    [
        "save foes dex dc10",
        "damage foes 2d6",
        "foes: attack ana",
        "power ana Blast: save enemies dex dc30 damage=8d6\nuse blast",
        "power ana Sweep: attack enemies\nuse sweep",
    ],
)
def test_one_hidden_foe_in_a_group_takes_only_its_own_rolls_off_the_page(line):
    def rolls(verb):
        gm = GM(f"{MELEE}; {verb} lurker\n{line}", ruleset="vala")
        return [(roll.who, roll.deed, roll.against) for roll in view(gm).rolls]

    assert rolls("hide") == rolls("remove") != []


def test_an_area_names_all_of_its_targets():
    gm = GM(
        f"{MELEE}\npower ana Blast: save enemies dex dc30 damage=8d6\nuse blast", ruleset="vala"
    )
    [damage] = [roll for roll in view(gm).rolls if roll.kind == "damage"]
    assert damage.against == ("Orc", "Imp", "Lurker")


def test_harm_from_a_status_reads_as_taken_and_only_the_partys_status_is_named():
    gm = GM(f"{MELEE}; s ana,orc scorched damage=1d4; next round", ruleset="vala")
    assert [(roll.who, roll.deed, roll.against) for roll in view(gm).rolls] == [
        ("Orc", "takes damage", ()),
        ("Ana", "takes damage from scorched", ()),
    ]


def test_a_check_says_what_it_tests_and_why():
    gm = GM(f"{MELEE}\npower ana Ward: concentration; s self warded\nuse ward", ruleset="vala")
    assert view(gm("damage ana 3")).rolls[0].deed == "Constitution save for concentration"


def test_a_character_keeps_their_own_latest_roll_when_others_push_it_off():
    gm = GM(f"{TABLE}; start; ana: 2d6 = 3,4;" + "bo: 2d6;" * 8 + "secret ana: 2d6")
    assert {roll.who for roll in view(gm).rolls} == {"Bo"}
    assert [roll.result for roll in figure(gm, "Ana").rolls] == ["total 7"]


def test_the_field_has_its_zones_links_and_melees_without_the_hidden():
    gm = GM(f"{TABLE}; add 3 Rat dr=2; add Lurker foe hidden; map gate yard tower")
    assert view(gm("set bo,rats zone=yard")).zones == ()
    gm("start; engage ana orc; engage ana lurker; engage bo r2")
    assert text(gm).split("Field:\n")[1].split("\n") == [
        "gate (next to yard): Ana vs Orc",
        "yard (next to gate and tower): Bo vs Rat 2; Rat #1 #3",
        "tower (next to yard): nobody",
    ]
    assert figure(gm, "Ana").engaged == ("Orc",)


def test_without_a_map_a_zone_that_holds_only_the_hidden_is_not_drawn():
    gm = GM(f"{TABLE}; add Lurker foe hidden zone=rafters; start")
    assert view(gm).zones == ()
    assert [zone.name for zone in view(gm("reveal lurker")).zones] == ["", "rafters"]
