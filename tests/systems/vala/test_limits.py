"""Where each tactic and condition stops."""

import pytest

from tests.systems.vala.table import duel, slant, totals
from vaelora_tracker.errors import Illegal

SPELL = 'set ana attack.Bolt="+4 1d6 bludgeoning spell"'


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ("attack orc evasive reaction", "only with the Attack action"),
        ("attack orc = 1; orc: attack ana riposte ranged", "needs a melee weapon"),
        (f"{SPELL}; attack orc bolt power", "needs a melee weapon"),
        (f"{SPELL}; attack orc bolt rollwith = 1", "bludgeoning melee weapon"),
        ("attack orc offhand", "no second weapon"),
        ("damage orc 30; attack orc", "dead already"),
        ("attack orc = 1; orc: attack ana riposte = 1; orc: attack ana riposte", "not just missed"),
        ("status ana restrained; status ana prone; stand", "0 feet"),
        ("status orc restrained; allout orc; interact", "no interaction"),
        ("end; add Imp hp=3; start surprised=bo; bo: move 5", "surprised"),
        ("damage bo 20; bo: dodge", "is dying"),
        ("rest ana", "fight is still on"),
        ("check ana brewing", "no skill"),
        ("cast suggestion orc", "no power"),
        ("status orc petrified; status orc poisoned", "immune"),
    ],
)
def test_it_warns(script, warning):
    assert warning in " ".join(duel(script).warnings)


@pytest.mark.parametrize(
    "script",
    [
        f"{SPELL}; status ana disarmed; attack orc bolt",
        "disengage; next; attack ana",
        "attack orc = 1; attack orc free",
        "status orc petrified; status orc marked",
        "status orc poisoned",
        "move 30; ready run; next; trigger ana; move 30",
        "bo: attack orc rollwith",
    ],
)
def test_it_is_lawful(script):
    assert not duel(script).warnings


@pytest.mark.parametrize(
    ("script", "line", "expected"),
    [
        ("status ana poisoned; status ana petrified", "check ana str", "plain"),
        ("status ana restrained", "save ana con dc10", "plain"),
        ("assist orc; add Imp hp=3", "imp: attack orc", "plain"),
        ("add Imp hp=3; assist bo orc", "bo: attack orc", "adv"),
        ("add Imp hp=3; assist bo orc", "bo: attack imp", "plain"),
        ("status orc incapacitated", "attack orc ranged close", "plain"),
        ("dodge; damage ana 20; heal ana 1; clear ana prone", "orc: attack ana", "plain"),
        ("status ana blessed until=end; next round", "attack orc", "plain"),
    ],
)
def test_advantage_reaches_no_further(script, line, expected):
    assert slant(duel(script), line) == expected


def test_only_the_bleeding_bleed_and_only_once_a_turn():
    assert duel("move 30")["Ana"]["hp"] == 20
    assert duel("status ana bleeding; move 10 = 3; move 5; move 5")["Ana"]["hp"] == 17


def test_moving_reminds_of_opportunity_attacks_only_when_one_is_open():
    assert "provokes" in duel("move 5").log
    for script in ("disengage", "move 5", "status orc stunned"):
        assert "provokes" not in duel(f"{script}; move 5").log


def test_the_charmed_caster_and_the_charmer_are_reminded():
    assert "may not aim harm at Orc" in duel("status ana charmed from=orc; cast spark 0").log
    assert "advantage if" in duel("status ana charmed from=orc; check orc cha").log


def test_the_invisible_can_hide_anywhere():
    assert "can hide anywhere" in duel("status ana invisible; sneak").log


@pytest.mark.parametrize(("line", "total"), [("sneak", 15), ("sneak orc", 10)])
def test_hiding_is_against_the_keenest_watcher_unless_one_is_named(line, total):
    assert totals(duel(f"add Owl hp=1 wis=20; {line} = 10 / 10")) == [10, total]


def test_the_blinded_lose_a_contest_of_sight_whatever_they_roll():
    assert "Orc wins" in duel("status ana blinded; check ana wis sight vs=orc = 20 / 1").log


def test_only_the_blinded_are_reminded_that_a_check_may_need_sight():
    assert "needs sight" in duel("status ana blinded; check ana wis").log
    assert "needs sight" not in duel("status ana blinded; check ana wis hearing").log
    assert "needs sight" not in duel("check ana wis").log


def test_the_stunned_take_whole_damage_on_any_dexterity_save():
    assert duel("status orc stunned; save orc dex dc5 damage=8 type=fire = 20")["Orc"]["hp"] == 22


def test_a_miss_invites_a_players_riposte_while_they_can_react():
    assert "riposte" in duel("next; attack ana = 1").log
    assert "riposte" not in duel("status ana stunned; next; attack ana = 1").log


def test_a_parry_is_kept_when_the_hit_does_nothing():
    assert duel("attack orc parry = 15", ana="damage=0")["Orc"]["reaction"]


def test_rolling_with_a_punch_halves_only_its_bludgeoning():
    gm = duel('set ana attack.Maul="+4 4 bludgeoning + 4 fire"', orc="level=9")
    assert gm("attack orc maul rollwith = 15 / 1")["Orc"]["hp"] == 24


def test_rolling_with_a_punch_keeps_other_conditions():
    gm = duel("status ana marked; next; attack ana rollwith = 15,15 / 1 / 6")
    assert gm.statuses("Ana") == ["marked", "reeling"]


def test_nobody_contests_a_disarm_that_felled_them():
    assert len(duel("attack orc disarm = 15 / 1", orc="hp=1").rolls) == 2


def test_handling_something_else_leaves_the_weapon_on_the_ground():
    assert duel("status ana disarmed; interact the door").statuses("Ana") == ["disarmed"]


def test_a_bonus_attack_keeps_the_action_and_the_reaction():
    ana = duel("attack orc bonus")["Ana"]
    assert (ana["action"], ana["bonus"], ana["reaction"]) == (True, False, True)


def test_only_a_real_grappler_is_escaped():
    duel().refused("escape", Illegal)
    duel("status ana grappled").refused("escape", Illegal)
    duel("status ana grappled from=orc").refused("escape bo", Illegal)


@pytest.mark.parametrize(
    ("seismic", "roll", "rolls"), [("yes", 12, 3), ("yes", 11, 2), ("no", 12, 2)]
)
def test_a_contest_is_seismic_when_a_heavy_hitter_wins_by_ten(seismic, roll, rolls):
    gm = duel(f"set ana seismic={seismic}; check ana wis vs=orc = {roll} / 2")
    assert [one["dice"] for one in gm.rolls][:3] == [1] * rolls


def test_death_saves_start_afresh_after_waking():
    gm = duel("damage bo 20; save bo death = 15; heal bo 1; damage bo 1")
    assert (gm["Bo"]["state"], gm["Bo"]["successes"]) == ("dying", 0)


def test_a_second_fire_burns_as_the_first_and_outlasts_it():
    gm = duel("status orc burning 2; next = 1; next; status orc burning; next; next = 1,1")
    assert gm("next; next; next").dice == [3]


def test_attacks_left_over_do_not_outlast_the_turn():
    gm = duel("attack orc = 1; next", ana="attacks=2 offhand=1d4")
    assert "no action left" in gm("ana: attack orc = 1").warnings[0]
    gm = duel("attack orc = 1; next", ana="offhand=1d4")
    assert "no action left" in gm("ana: attack orc offhand = 1").warnings[0]


def test_a_taunt_outlasts_the_taunters_daze():
    assert duel("status ana taunted from=orc; status orc stunned").statuses("Ana") == ["taunted"]


def test_disengaging_ends_when_a_delayer_takes_the_turn():
    gm = duel("delay; disengage; act ana; next")
    assert (gm.active, gm.statuses("Orc")) == ("Ana", [])


def test_the_incapacitated_are_told_so_as_their_turn_starts():
    assert "no actions or reactions" in duel("status orc stunned; next").log


def test_only_some_conditions_empty_the_hands():
    assert "drops" in duel("status orc panicked").log
    assert "drops" not in duel("status orc stunned").log


def test_a_free_attack_spends_nothing():
    ana = duel("attack orc free")["Ana"]
    assert (ana["action"], ana["bonus"], ana["reaction"]) == (True, True, True)


def test_only_an_opportunity_attack_is_stopped_by_disengaging():
    assert not duel("disengage; orc: attack ana reaction").warnings


def test_a_readied_attack_is_one_attack():
    gm = duel("ready strike; next; trigger ana; attack orc = 1", ana="attacks=2")
    assert "no action left" in gm("ana: attack orc = 1").warnings[0]


def test_without_a_bonus_to_hit_a_shot_uses_dexterity():
    assert totals(duel("add Imp hp=3 str=6 dex=16; imp: attack ana ranged = 2")) == [5]


def test_a_melee_tactic_picks_the_melee_weapon():
    gm = duel('add Imp hp=3 attack.Bow="+9 1d6 piercing ranged" attack.Claw="+3 1d4 slashing"')
    assert (totals(gm("imp: attack ana opportunity = 2")), gm.warnings) == ([5], [])


def test_a_typed_damage_type_replaces_the_weapons():
    assert duel("attack orc type=fire = 15 / 4", orc="resist=fire")["Orc"]["hp"] == 26


def test_a_critical_counts_every_doubled_die():
    assert duel("attack orc = 20 / 3,5")["Orc"]["hp"] == 18
