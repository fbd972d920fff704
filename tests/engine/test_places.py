import re
from pathlib import Path

import pytest

from tests.gm import GM
from vaelora_tracker.engine.places import OutOfReach
from vaelora_tracker.errors import Illegal, Malformed, OverLimit, Unknown
from vaelora_tracker.storage.games import BUILT_IN
from vaelora_tracker.storage.saves import catalog

FIELD = """
map gate yard tower, yard well, island
add Ana pc init=9; add Bo pc init=8
add Orc init=2 zone=yard; add Imp init=1 zone=tower
"""


def begun(script=FIELD, ruleset="plain", **options):
    gm = GM(script, ruleset=ruleset, **options)("rule rolls=app; start")
    while not gm.active:
        gm("next")
    return gm


def sturdy(script=FIELD, **options):
    return begun(f"{script.strip()}; set all hp=99", **options)


def test_a_map_links_neighbours_and_puts_the_unplaced_in_its_first_zone():
    gm = GM("add Ana pc; map Gate - Yard -> tower, yard well; add Orc foe zone=TOW")
    assert gm.state["map"] == [["Gate", "Yard"], ["Yard", "tower"], ["Yard", "well"]]
    assert [gm[name]["zone"] for name in gm.names] == ["Gate", "tower"]
    assert gm("set orc zone=")["Orc"]["zone"] == "Gate"
    assert gm("map none").state["map"] == []
    assert gm["Orc"]["zone"] == "Gate"


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("add Rat foe zone=cellar", Unknown),
        ("set ana zone=cellar", Unknown),
        ("move @cellar", Unknown),
        ("move @island", OutOfReach),
        ("move @gate", Illegal),
        ("move @yard @tower", Malformed),
        ("map gate yard", Illegal),
        ("map gate gate", Malformed),
        ("map " + " ".join(f"z{n}" for n in range(101)), OverLimit),
        ("engage ana orc", OutOfReach),
        ("engage ana ana", Illegal),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_makes_no_sense_on_the_map_is_refused(line, kind):
    begun().refused(line, kind)


@pytest.mark.parametrize("words", ["@tower", "@tow", "to @tower", "to the tower", "tower"])
def test_a_move_takes_as_many_steps_as_it_needs(words):
    gm = begun()(f"move {words}")
    assert gm.reply.log == ["Ana goes to yard", "Ana goes to tower"]
    assert gm("set ana zone=island")["Ana"]["zone"] == "island"


@pytest.mark.parametrize("ruleset", BUILT_IN)
def test_a_melee_attack_takes_one_step_and_engages(ruleset):
    gm = begun(ruleset=ruleset)
    refusal = gm.refused("attack imp", OutOfReach)
    assert "2 steps" in refusal
    assert "move @tower" in refusal
    assert "Ana goes to yard" in gm.preview("attack orc")
    gm("attack orc")
    assert (gm["Ana"]["zone"], gm["Ana"]["engaged"]) == ("yard", ["Orc"])
    assert gm["Orc"]["engaged"] == ["Ana"]


def test_someone_with_no_zone_reaches_their_first_target_for_free():
    gm = begun("add Ana pc init=9 attack=1; add Orc init=1 health=9 zone=ford", "vaelora")
    gm("attack orc soak")
    assert (gm["Ana"]["zone"], gm["Ana"]["minor"]) == ("ford", True)


@pytest.mark.parametrize(
    "line",
    [
        *("move away", "move @gate", "set ana zone=well", "set ana,orc zone=well"),
        *("damage ana 999", "damage orc 999", "out ana", "engage ana none", "remove orc", "end"),
        "status ana banished zone=island",
    ],
)
def test_what_ends_a_melee(line):
    gm = sturdy()(f"attack orc; {line}")
    assert [who["engaged"] for who in gm.state["combatants"]] == [[]] * len(gm.names)


def test_the_preview_of_a_move_says_what_it_ends():
    assert "Ana leaves the melee with Orc" in sturdy()("attack orc").preview("move @gate")


def test_a_bare_attack_is_for_the_last_one_attacked_in_melee():
    gm = sturdy("add Ana pc init=9; add 3 Rat init=1", asks=True)
    assert "Rat 2" in gm("r2: a ana; a").log
    assert "Rat 3" in gm("a 3; r1: a ana; a").log
    assert "Rat 2" in gm("remove r3; a").log
    assert gm.question is None


def test_an_unengaged_attacker_is_asked_with_the_nearest_first():
    gm = begun(FIELD + "set ana zone=tower", asks=True)("a")
    assert [tag for tag, _ in gm.question.options] == ["i", "o"]


def test_engaged_and_around_are_lists():
    gm = sturdy(FIELD + "add 2 Rat init=0 zone=yard; set ana zone=yard")
    gm("engage ana orc,r1; status engaged shaken")
    assert [name for name in gm.names if gm.statuses(name)] == ["Orc", "Rat 1"]
    gm("power ana Splash: damage around 2")("use splash orc")
    assert [gm[name]["hp"] for name in gm.names] == [99, 99, 99, 99, 97, 97]


@pytest.mark.parametrize("line", ["move @yard", "set bo zone=well", "out bo", "remove bo"])
def test_an_aura_ends_when_its_bearer_and_giver_part(line):
    gm = begun()("status ana guarded ac=+2 until=apart from=bo")
    assert gm["Ana"]["ac"] == 12
    assert (gm(line).statuses("Ana"), gm["Ana"]["ac"]) == ([], 10)


def test_the_scene_s_aura_stays_in_its_zone():
    gm = begun()("power scene Smoke: status @gate choking until=apart")("scene: use smoke")
    gm("move @yard")
    assert (gm.statuses("Ana"), gm.statuses("Bo")) == ([], ["choking"])


def test_whoever_a_power_adds_appears_beside_its_owner():
    gm = begun()("power imp Call: add Rat foe")("imp: use call")
    assert gm["Rat"]["zone"] == "tower"


def test_map_draws_the_field():
    assert sturdy()("attack orc; map").reply.shown == [
        *("gate ── yard ── tower", "yard ── well", "gate (to yard):", "  Bo"),
        *("yard (to gate, tower, well):", "  Ana × Orc (engaged)", "tower (to yard):", "  Imp"),
        *("well (to yard): empty", "island (no way in): empty"),
    ]


def test_tab_offers_the_nearest_zones_first():
    offered = begun().session.complete("move ").suggestions
    assert [one.text for one in offered] == ["@yard", "@tower", "@well"]


def test_the_next_fight_starts_with_no_places():
    gm = begun()("end")
    assert (gm.state["map"], gm["Ana"]["zone"]) == ([], "")


def test_the_ambush_demo_is_what_its_page_builds():
    page = (Path(__file__).parents[2] / "docs/places.md").read_text(encoding="utf-8")
    lines = re.findall(r"^> (.*?)(?:  +#.*)?$", page, re.MULTILINE)
    gm = GM("\n".join(lines[: lines.index("start")]), asks=True)
    assert GM(fight=catalog.demo("vaelora", "ambush").fight).state == gm.state
    for line in lines[lines.index("start") :]:
        assert (gm(line).warnings, gm.question) == ([], None), line
    assert (gm["Tamsin"]["engaged"], gm["Ysolde"]["injuries"]) == (["Axeman"], 0)


def test_a_trigger_does_not_charge_out_of_turn():
    gm = sturdy()("power orc Spikes: when is attacked; attack target")("attack orc ranged")
    assert (gm["Orc"]["zone"], gm.warnings) == ("yard", [])
    assert "Spikes" not in gm.log
