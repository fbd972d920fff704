import pytest

from tests.systems.vala.table import duel, slant, totals
from vaelora_tracker.errors import Illegal

HELPLESS = ("paralyzed", "petrified", "stunned", "unconscious")
ALL = (
    *("bleeding", "blinded", "burning", "charmed", "dazed", "deafened", "frightened", "grappled"),
    *("impaired", "incapacitated", "invisible", "marked", "nauseated", "panicked", "poisoned"),
    *("prone", "restrained", "sickened", "taunted", *HELPLESS),
)
SLANTS = {
    "a orc": {
        "adv": {"invisible", "taunted"},
        "dis": {"blinded", "frightened", "poisoned", "prone", "restrained", "unconscious"},
    },
    "orc: a ana": {
        "adv": {"blinded", "marked", "prone", "restrained", *HELPLESS},
        "dis": {"invisible"},
    },
    "orc: a ana ranged": {
        "adv": {"blinded", "marked", "restrained", "paralyzed", "petrified", "stunned"},
        "dis": {"invisible", "prone"},
    },
    "check ana str": {"dis": {"frightened", "poisoned"}},
    "check ana insight": {"dis": {"dazed", "frightened", "poisoned"}},
    "save ana dex": {"dis": {"restrained"}},
    "save ana wis": {},
}
SPEEDS = {"impaired": 15, "nauseated": 15, "prone": 5}
SPEEDS |= dict.fromkeys(("grappled", "restrained", *HELPLESS), 0)
BARRED = {
    "use": {"incapacitated", "nauseated", "panicked", *HELPLESS},
    "bonus": {"incapacitated", "dazed", "panicked", *HELPLESS},
    "react": {"incapacitated", *HELPLESS},
}


@pytest.mark.parametrize("name", ALL)
def test_each_condition_has_its_own_effects_and_no_others(name):
    gm = duel(f"s ana {name} from=orc; s ana {name} from=orc")
    for line, slants in SLANTS.items():
        expected = next((way for way, names in slants.items() if name in names), "plain")
        assert slant(gm, line) == expected, line
    assert gm["Ana"]["speed"] == SPEEDS.get(name, 30)
    assert gm["Ana"]["ac"] == 15 - 2 * (name == "impaired")
    for line, names in BARRED.items():
        assert bool(gm(line).warnings) == (name in names), line
    for ability in ("str", "dex", "con"):
        fails = name in HELPLESS and ability != "con"
        assert ("Ana fails" in gm(f"save ana {ability} dc5 = 19").log) == fails
    is_critical = name in ("paralyzed", "unconscious")
    assert gm("orc: a ana = 19").dice[1] == 1 + is_critical
    assert gm("orc: a ana ranged = 19").dice[1] == 1


def test_each_instance_has_its_own_duration():
    gm = duel("s orc marked 2; s orc marked 1; next round")
    assert slant(gm, "a orc") == "adv"
    assert slant(gm("next round"), "a orc") == "plain"


def test_bleeding_deals_1d6_once_a_turn_past_five_feet():
    gm = duel("s ana bleeding; s ana bleeding; move 5", ana="resist=slashing")
    assert gm["Ana"]["hp"] == 20
    assert gm("move 5 = 6")["Ana"]["hp"] == 17
    assert not gm("move 10").rolls
    assert gm("next round; move 10 = 2")["Ana"]["hp"] == 16


@pytest.mark.parametrize(
    ("name", "lost", "kept"), [("blinded", "sight", "hearing"), ("deafened", "hearing", "sight")]
)
def test_a_check_that_needs_a_lost_sense_fails(name, lost, kept):
    gm = duel(f"s ana {name}")
    assert "Ana fails" in gm(f"check ana wis dc5 {lost} = 20").log
    assert "Ana succeeds" in gm(f"check ana wis dc5 {kept} = 20").log
    assert f"fails if it needs {lost}" in gm.preview("check ana wis")


def test_burning_grows_and_comes_before_poison():
    gm = duel("s orc poisoned; s orc burning; next = 7 / 2", orc="resist=fire")
    assert gm["Orc"]["hp"] == 25
    assert gm("s orc burning; next; next; next = 4,9 / 1")["Orc"]["hp"] == 18


def test_extinguishing_takes_the_action_and_a_new_fire_starts_small():
    gm = duel("s ana burning; next round = 1,1; extinguish")
    assert (gm.statuses("Ana"), gm["Ana"]["action"]) == ([], False)
    gm.refused("extinguish", Illegal)
    assert gm("next; s ana burning; next round").dice == [1]


def test_the_dead_neither_burn_nor_sicken():
    gm = duel("s orc burning; s orc poisoned; next = 9", orc="hp=5")
    assert (gm.dice, gm["Orc"]["state"]) == ([1], "dead")
    assert not gm("next round; next").rolls


def test_the_charmed_may_not_attack_the_charmer_who_sways_them():
    gm = duel("add Imp init=0; s ana charmed from=orc")
    assert "charmed by Orc" in gm.preview("a orc")
    assert not gm("a imp").warnings
    assert slant(gm, "check orc cha on=ana") == "adv"
    assert slant(gm, "check orc cha on=bo") == "plain"


def test_fear_needs_its_source_in_sight_and_bars_going_closer():
    gm = duel("s ana frightened from=orc")
    assert "closer to Orc" in gm("move 5").log
    assert slant(gm, "a orc unafraid") == "plain"
    assert slant(gm("out orc"), "check ana str") == "plain"
    assert slant(gm("remove orc"), "check ana str") == "plain"
    assert slant(gm("s ana frightened"), "check ana str") == "dis"


@pytest.mark.parametrize(
    "line", ["s orc incapacitated", "s orc stunned", "d orc 30", "out orc", "remove orc"]
)
def test_a_grapple_ends_with_its_grappler(line):
    assert duel(f"s ana grappled from=orc; {line}").statuses("Ana") == []


def test_escaping_is_a_contest_of_strength():
    gm = duel("s ana grappled from=orc; escape = 7 / 10")
    assert (gm.statuses("Ana"), gm["Ana"]["action"]) == (["grappled"], False)
    assert gm("escape = 8 / 10").statuses("Ana") == []


def test_impaired_takes_two_from_dexterity_saves_alone():
    gm = duel("s ana impaired")
    assert [totals(gm(f"{line} = 10"))[0] for line in ("save ana dex", "check ana dex")] == [8, 10]


def test_sickened_takes_two_from_everything_once():
    gm = duel("s ana sickened; s ana sickened")
    lines = ("a orc", "check ana dex", "save ana wis")
    assert [totals(gm(f"{line} = 10"))[0] for line in lines] == [12, 8, 8]


def test_the_panicked_drop_what_they_hold_and_may_run():
    gm = duel("s ana panicked from=orc", ana="offhand=1d4")
    assert ("drops" in gm.log, gm["Ana"]["ac"]) == (True, 15)
    assert not gm("dash 60").warnings
    assert "flee from Orc" in gm.log


def test_stone_resists_everything_and_suspends_poison():
    gm = duel("s orc poisoned; s orc petrified; d orc 9; next")
    assert (gm["Orc"]["hp"], gm.rolls) == (26, [])
    assert gm("s orc poisoned").warnings
    assert gm("clear orc petrified; next round; next = 3")["Orc"]["hp"] == 23


def test_standing_up_takes_half_one_s_speed():
    gm = duel("s ana prone; stand")
    assert (gm.statuses("Ana"), gm["Ana"]["movement"]) == ([], 15)


def test_the_taunted_attack_anyone_else_at_disadvantage():
    assert slant(duel("add Imp init=0; s ana taunted from=orc"), "a imp") == "dis"


def test_the_unconscious_fall_prone_and_healing_does_not_end_a_sleep():
    assert duel("s bo unconscious; d bo 20; heal bo 1").statuses("Bo") == ["unconscious", "prone"]


def test_a_hit_on_the_paralyzed_is_critical_and_death_saves_follow():
    gm = duel("next; s bo paralyzed; a bo = 4,10 / 5,4; next = 1", orc="damage=1d6+12")
    assert (gm["Bo"]["state"], gm["Bo"]["failures"]) == ("dying", 2)


def test_an_immunity_warns_the_gm_and_stops_a_rule():
    gm = duel("seismic orc = 15", orc="immune=prone")
    assert gm.statuses("Orc") == []
    assert gm("s orc prone").warnings
