import pytest

from tests.gm import GM
from vaelora_tracker.autoplay.simulate.report import as_json, as_lines
from vaelora_tracker.autoplay.simulate.unplayed import Unplayed, bounded, unplayed_in
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.storage import games

HARMLESS = {
    "5e": "hp=6 damage=0 str=10",
    "five-actions": "maxhp=6 damage=0",
    "garou": "physical=0 rage=0",
    "plain": "hp=6 damage=0",
    "vaelora": "health=5 attack=0 soak=0",
    "vala": "hp=6 damage=0 str=10",
}
"""Sheets that can bear 4 points of harm, and deal next to none."""
DUEL = (
    "add Ana pc init=9 hp=20 ac=10 hit=+5 damage=1d6; add Hag init=1 hp=20 ac=10 hit=+5 damage=1d6"
)


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_areas_limits_healing_hazards_and_waves_are_played_in_every_system(forecast, ruleset):
    sheet = HARMLESS[ruleset]
    gm = GM(
        f"""
        add Ana pc {sheet}; add Bo pc {sheet}; add Hag out {sheet}
        power hag Burst: 1 use, 2 targets; damage target 4
        power ana Salve: 1 use; heal target 4
        remind 2 The hag comes
        power scene Rockfall: when round 5; damage hag 99
        """,
        ruleset=ruleset,
    )
    result = forecast(gm, 2)
    assert result.tally.uses == {("Hag", "Burst"): 2, ("Ana", "Salve"): 2}
    assert (result.win_rate, result.threats[0].powers) == (1, [("Burst", 8)])


@pytest.mark.parametrize("attack", ["", "power ana Lunge: major; attack target pool=3"])
def test_foes_counter_in_the_forecast_just_when_they_would_at_the_table(forecast, attack):
    gm = GM(f"""
        add Ana pc init=3 health=3 attack=2 dodge=0 soak=90
        add Drake init=1 health=2 attack=12 dodge=0 soak=0
        {attack}
    """)
    assert forecast(gm("rule defend=ask"), 10).win_rate == 1
    assert forecast(gm("rule defend=best"), 10).win_rate == 0


def test_a_reaction_is_not_held_back_for_fear_of_a_counter_that_nobody_makes(forecast):
    gm = GM("""
        add Ana pc init=3 health=5 attack=9 dodge=0 soak=0
        add Drake init=1 health=12 attack=0 dodge=0 soak=0
        power drake Lash: when is hit, minor; attack target pool=4
    """)
    assert forecast(gm, 5).threats[0].powers[0][0] == "Lash"


@pytest.mark.parametrize(
    ("line", "first", "bound"),
    [
        ("power hag Wish: say anything", "Hag: Wish (text only).", "at least"),
        ("power hag Hex: like Hex", "Hag: Hex (not in the library).", "at least"),
        ("power hag Jab: attack target; say it may flee", "Hag: Jab (in part).", "at least"),
        ("power hag Mark: status target doomed", "Hag: Mark (doomed is only a label).", "at least"),
        ("note ana Casts fireball", "Ana: “Casts fireball” (a note).", "at most"),
        ("note ana Flies; note hag Swims", "Ana: “Flies” (a note). Hag: “Swims”", "roughly"),
    ],
)
def test_what_cannot_be_played_comes_first_and_makes_the_rating_a_bound(
    forecast, line, first, bound
):
    result = forecast(GM(f"{DUEL}\n{line}", ruleset="plain"), 2)
    lines = as_lines(result)
    assert lines[0].startswith(f"Not played. {first}")
    assert lines[1].startswith(bounded(result.rating, result.unplayed))
    assert as_json(result)["bound"] == bound


def test_a_trait_that_the_tracker_does_not_know_is_named(forecast):
    gm = GM("add Ana pc attack=4; add Bat dr=1 traits=Flying,Swarming")
    assert [one.power for one in forecast(gm, 1).unplayed] == ["Flying"]


def test_a_power_that_never_beats_an_attack_is_named_without_making_a_bound(forecast):
    data = as_json(forecast(GM(f"{DUEL}\npower hag Pinch: damage target 0", ruleset="plain"), 2))
    assert (data["unused"], data["bound"]) == ([{"name": "Hag", "power": "Pinch"}], None)


def test_the_range_runs_from_a_party_that_spreads_to_foes_that_do(forecast):
    # Nobody misses, and the party goes first. Whoever scatters their blows alone loses.
    sheet = "hp=3 ac=0 hit=+50 damage=1"
    gm = GM(f"add 3 Hero pc init=9 {sheet}; add 4 Orc init=1 {sheet}", ruleset="plain")
    data = as_json(forecast(gm, 2, with_range=True))
    assert (data["win_rate"], data["win_range"], data["fights_played"]) == (0, [0, 1], 8)


def test_it_stops_once_the_rating_is_sure_but_never_short_of_a_number_asked_for(forecast):
    gm = GM("add Ana pc init=1 hp=1 ac=0; add Orc init=9 hit=+50 damage=1", ruleset="plain")
    assert [forecast(gm, fights).tally.fights for fights in (None, 450)] == [200, 450]
    # She wins three in five, on the edge between two ratings.
    gm("set ana init=20 hit=+0 damage=1; set orc hp=1 ac=9")
    assert forecast(gm, None).tally.fights == 1000


@pytest.mark.parametrize(
    ("rating", "sides", "words"),
    [
        ("fair", [True], "FAIR or easier"),
        ("fair", [False], "FAIR or harder"),
        ("fair", [True, False], "roughly FAIR"),
        ("trivial", [True], "TRIVIAL"),
        ("hopeless", [False], "HOPELESS"),
    ],
)
def test_a_bound_is_said_in_plain_words(rating, sides, words):
    assert bounded(rating, [Unplayed("Ana", side, "Wish", "text only") for side in sides]) == words


@pytest.mark.parametrize(
    ("ruleset", "sheet", "left"),
    [("vaelora", "", set()), ("5e", "casts_with=int", {"Wild Shape", "Sleep"})],
)
def test_the_librarys_powers_are_all_played(ruleset, sheet, left):
    gm = GM(f"add Ana pc {sheet}; add Orc foe", ruleset=ruleset)
    session = gm.session
    for name in session.library.names(PowerEntry):
        gm(f"power ana {name}")
    unplayed = unplayed_in(session.ruleset, session.library, session.fight)
    assert {one.power for one in unplayed if not one.why.endswith("to spend")} <= left


def test_everyone_takes_a_reaction_that_helps(forecast):
    sure = "ac=10 hit=+50 damage=1"
    gm = GM(f"add Ana pc init=1 hp=1 {sure}; add Orc init=9 hp=1 {sure}", ruleset="plain")
    assert forecast(gm, 3).win_rate == 0
    assert forecast(gm("power ana Ward: reaction, when would be hit; harm none"), 3).win_rate == 1


def test_the_party_parries_in_vala(forecast):
    gm = GM("add Ana pc init=1 hp=2 hit=+50; add Orc init=9 hp=2 hit=+50 damage=3", ruleset="vala")
    assert (forecast(gm, 3).win_rate, forecast(gm("set ana dex=16"), 3).win_rate) == (0, 1)


def test_a_marked_die_is_chosen_and_counted(forecast):
    gm = GM("add Ana pc init=3 health=40 attack=4; add Ogre health=30 attack=0 soak=0 dodge=0")
    plain, marked = forecast(gm, 10), forecast(gm("power ana Power Strike"), 10)
    assert marked.tally.uses and marked.mean_rounds < plain.mean_rounds * 0.7
