"""Nobody misses and every blow deals 1, so a fight is either trivial or hopeless."""

import pytest

from tests.gm import GM
from vaelora_tracker.autoplay.simulate import tuning
from vaelora_tracker.autoplay.simulate.adjustments import Adjuster, Adjustment
from vaelora_tracker.autoplay.simulate.cues import cues_in
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.tuning_report import as_json, as_lines
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import folders

SURE = "ac=0 hit=+50 damage=1"
ANA = f"add Ana pc init=9 hp=3 {SURE}"
WOLVES = f"add 2 Wolf init=12 hp=1 {SURE}"


def plain(*lines):
    return GM("\n".join(lines), ruleset="plain")


def known(gm):
    return gm.session.ruleset, gm.session.library, gm.session.fight


def tune(gm, wanted, workers=0):
    return tuning.tune(*known(gm), wanted, seed=1, workers=workers)


def test_each_change_typed_as_printed_gives_the_rating_on_other_dice(forecast):
    script = "add Ana pc init=9 hp=2 ac=11 hit=+5 damage=1", "add Rat init=1 hp=1 hit=+0 damage=1"
    found = as_json(tune(plain(*script), "deadly"))
    assert found
    for one in found:
        result = forecast(plain(*script, *one["commands"]), 300, seed=99)
        assert (result.rating, one["rating"]) == ("deadly", "deadly")
        assert result.win_rate == pytest.approx(one["win_rate"], abs=0.15)


def test_a_seed_gives_the_same_changes_on_any_number_of_cores():
    gm = plain(
        "add Ana pc init=9 hp=1 ac=11 hit=+5 damage=1", "add Rat init=1 hp=1 hit=+0 damage=1"
    )
    assert as_json(tune(gm, "deadly")) == as_json(tune(gm, "deadly", workers=2)) != []


def test_a_fight_that_has_the_rating_needs_no_commands():
    found = tune(plain(ANA, f"add Orc init=1 hp=9 {SURE}"), "hopeless")
    assert [(one["commands"], one["win_rate"]) for one in as_json(found)] == [([], 0)]
    assert as_lines(found)[-1] == "It has that rating already."


def test_it_says_so_when_nothing_small_gets_there():
    found = tune(plain(ANA, f"add Orc init=1 hp=90 {SURE}"), "easy")
    assert as_json(found) == []
    assert as_lines(found)[1].startswith("No small change makes it EASY. The nearest is")


@pytest.mark.parametrize(
    ("lines", "commands", "cued"),
    [
        (
            ("power scene Pack: when round 3; back wolves",),
            ("power scene Pack: when round 4; back wolves",),
            [],
        ),
        (
            ("remind 3 Rain", "remind 3 The wolves come, in round 3"),
            ("remind 3 none", "remind 3 Rain", "remind 4 The wolves come, in round 4"),
            [4],
        ),
        (("back wolves; out wolves until round 3",), ("out wolf1,wolf2 until round 4",), [4]),
        (("note wolves come in r3",), ("note wolf1,wolf2 come in r4",), [4]),
    ],
)
def test_a_wave_is_moved_where_it_was_written(lines, commands, cued):
    adjuster = Adjuster(*known(plain(ANA, f"{WOLVES} out", *lines)))
    assert adjuster.timing(-1)[0][0].commands == commands
    assert adjuster.applied(commands)
    assert [cue.round for cue in cues_in(adjuster.applied(commands))] == cued


def test_a_change_of_health_names_only_those_whom_it_changes():
    adjuster = Adjuster(*known(plain(ANA, WOLVES, f"add Orc hp=10 {SURE}")))
    assert adjuster.health(-1)[0][0].text == "10% less hp for Orc"
    assert adjuster.health(1)[0][-1].text == "100% more hp for every foe"


def test_a_kind_typed_in_two_letter_cases_is_one_kind():
    adjuster = Adjuster(*known(plain(ANA, f"add 2 Wolf hp=10 {SURE}", f"add 2 WOLF hp=10 {SURE}")))
    assert adjuster.health(-1)[0][0].text == "10% less hp for Wolf"


def test_taking_away_the_boss_is_the_largest_change():
    gm = plain(ANA, f"add 3 Wolf hp=9 {SURE}", f"add Hag hp=1 {SURE}", "power hag Hex: d target 1")
    changes = [one for ladder in Adjuster(*known(gm)).numbers(-1) for one in ladder]
    assert max(changes, key=lambda one: one.size).text == "1 fewer Hag"


def test_a_change_on_the_edge_of_its_rating_is_marked():
    def said(wins):
        tally = Tally(wins=wins, losses=1000 - wins)
        found = [tuning.Advice(Adjustment("1 more Rat", ("add rat",), 1), tally)]
        return "\n".join(as_lines(tuning.Tuning("hard", 1, tally, found, None, (), [])))

    assert "edge" in said(890) and "edge" not in said(750)


def test_changes_on_the_edge_do_not_end_the_search(monkeypatch):
    def sharpening(runs, encounter, *_):
        foes = [int(who.value("hp")) for who in encounter.fight if not who.in_party]
        wins = 100 if len(foes) > 1 else 895 if foes == [10] else 750
        yield Tally(wins=wins, losses=1000 - wins)

    monkeypatch.setattr(tuning.Runs, "sharpening", sharpening)
    best = as_json(tune(plain(ANA, f"add 2 Wolf hp=10 {SURE}"), "hard"))[0]
    assert (best["change"].startswith("1 fewer Wolf, and"), best["win_rate"]) == (True, 0.75)


def test_a_wave_grows_and_shrinks_with_the_power_that_calls_it():
    adjuster = Adjuster(
        *known(plain(ANA, f"{WOLVES} out", "power scene P: when round 3; back w1-2"))
    )
    (fewer,) = adjuster.numbers(-1)[0]
    assert fewer.commands == ("remove wolf2", "power scene P: when round 3; back wolf1")
    add, call = adjuster.numbers(1)[0][0].commands
    assert (add.split()[-1], call.split()[-1]) == ("out", "wolf1,wolf2,wolf3")


def test_one_more_of_a_hidden_wave_comes_with_it():
    adjuster = Adjuster(*known(plain(ANA, f"{WOLVES} hidden", "remind 3 Wolves")))
    (cue,) = cues_in(adjuster.applied(adjuster.numbers(1)[0][0].commands))
    assert (len(cue.who), cue.round) == (3, 3)


@pytest.mark.parametrize("name", games.BUILT_IN)
@pytest.mark.parametrize("way", [1, -1])
def test_every_system_has_more_and_less_of_foes_and_of_health(name, way):
    save = Save.open(folders.shipped("saves") / f"{name}.toml", read_only=True)
    ruleset = save.system.ruleset
    adjuster = Adjuster(ruleset, load_library(ruleset), save.fight)

    def health(fight):
        return sum(ruleset.health(who)[0] for who in fight if not who.in_party)

    for ladders in (adjuster.numbers(way), adjuster.health(way)):
        steps = [health(adjuster.applied(one.commands)) - health(save.fight) for one in ladders[0]]
        assert steps == sorted(set(steps), key=abs) and all(step * way > 0 for step in steps)


def test_a_simple_enemys_health_is_called_dr():
    adjuster = Adjuster(*known(GM("add Ana pc; add 2 Rat dr=5")))
    assert adjuster.health(1)[0][0][:2] == ("20% more DR for Rat", ("set rat1,rat2 dr=6",))


def test_one_more_foe_stands_with_its_kind():
    gm = plain("map gate tower", ANA, f"add Archer hp=5 zone=tower {SURE}")
    adjuster = Adjuster(*known(gm))
    after = adjuster.applied(adjuster.numbers(1)[0][0].commands)
    assert [who.zone for who in after] == ["gate", "tower", "tower"]


def test_a_wave_that_is_added_grows_and_shrinks_in_its_power():
    adjuster = Adjuster(*known(plain(ANA, "power scene P: when round 3; add 2 Imp hp=1")))
    assert [adjuster.numbers(way)[0][0].commands for way in (1, -1)] == [
        ("power scene P: when round 3; add 3 Imp hp=1",),
        ("power scene P: when round 3; add 1 Imp hp=1",),
    ]
