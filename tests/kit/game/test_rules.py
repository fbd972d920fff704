"""What each part of a game file means in play."""

from itertools import product

import pytest

from tests.kit.game.conftest import GASLIGHT, PAIR
from vaelora_tracker.errors import Malformed, Refusal

HP = "track.hp = { max = 10, down = true }\n"
TWO = "add Ana pc init=9 skill=3; add Orc init=1 skill=2; start"


def test_tracks_follow_from_keys_and_take_harm_by_name(gaslight):
    assert gaslight["Ada"]["tracks"] == {"hp": 11, "sanity": 55}
    gaslight("damage ada 3; damage ada 5 sanity; damage ada 2 fire; heal ada 1 san")
    assert gaslight["Ada"]["tracks"] == {"hp": 6, "sanity": 51}
    assert gaslight("damage ada 99 sanity")["Ada"]["state"] == "up"
    assert gaslight("damage ada 99")["Ada"]["state"] == "down"
    gaslight.refused("damage ada 5 santy", Refusal)
    assert gaslight("rest ada")["Ada"]["tracks"] == {"hp": 11, "sanity": 0}


def test_a_maximum_follows_set_and_a_status_heals_nobody(gaslight):
    assert gaslight("set ada con=70")["Ada"]["tracks"]["hp"] == 13
    assert gaslight("status ada sick con=-40")["Ada"]["tracks"]["hp"] == 9
    assert (gaslight("clear ada sick")["Ada"]["hp"], gaslight["Ada"]["max_hp"]) == (9, 13)
    assert gaslight("add Rat hp=2 con=90")["Rat"]["max_hp"] == 2
    gaslight.refused("set ada con=high", Malformed)


def test_the_attack_power_is_an_attack_like_any_other(gaslight):
    gaslight("power ghoul Spines: when is hit in melee; damage target 1")("start")
    assert gaslight.state["order"] == ["Ada", "Ghoul"]
    assert "45% to roll 45 or less, 1.6 damage on average" in gaslight.preview("attack ghoul")
    assert gaslight("attack ghoul = 46")["Ghoul"]["hp"] == 13
    gaslight("attack ghoul = 45 / 4")
    assert (gaslight["Ghoul"]["hp"], gaslight["Ada"]["hp"]) == (9, 10)
    assert gaslight["Ada"]["engaged"] == ["Ghoul"]
    assert gaslight("use attack ghoul = 1 / 2")["Ghoul"]["hp"] == 7
    assert [power["name"] for power in gaslight["Ada"]["powers"]] == ["Attack"]


def test_keys_on_an_attack_hold_for_that_one_alone(gaslight):
    assert gaslight("ada: attack ghoul fight=90 damage=5 = 80")["Ghoul"]["hp"] == 8
    assert gaslight["Ada"]["keys"]["fight"] == "45"
    gaslight.refused("ada: attack ghoul pool=half", Malformed)


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ("fight = 45", True),
        ("fight = 46", False),
        ("fight +10 = 55", True),
        ("fight dc10 = 36", False),
        ("fight adv = 90,40", True),
        ("fight dis = 90,40", False),
        ("sanity = 55", True),
        ("80 = 70", True),
    ],
)
def test_rolling_under(gaslight, line, passes):
    assert ("Success" in gaslight(f"check ada {line}").log) == passes


def test_a_key_that_the_sheet_lacks_warns_unless_the_game_says_what_it_is(gaslight, play):
    assert "Did you mean fight" in gaslight("check ada figth").warnings[0]
    gm = play(f"untrained = -2\n{HP}", "add Ana pc; check ana swim = 10")
    assert (gm.warnings, gm.rolls[0]["total"]) == ([], 8)


GRADED = f"""{GASLIGHT}
grade.hard = "<roll> <= <key>/2"
grade.extreme = "<roll> <= <key>/5"
critical = "<natural> = 1"
fumble = "<natural> = 100 or <natural> >= 96 and <key> < 50"
power.Try = "check self fight; on hard: status self deft; on fumble: status self sprawling"
"""


@pytest.mark.parametrize(
    ("face", "verdict", "statuses"),
    [
        (1, "Success (critical)", ["deft"]),
        (9, "Success (extreme)", ["deft"]),
        (22, "Success (hard)", ["deft"]),
        (23, "Success:", []),
        (96, "Failure (fumble)", ["sprawling"]),
    ],
)
def test_grades_are_told_and_branched_on(play, face, verdict, statuses):
    gm = play(GRADED, PAIR)(f"ada: use try = {face}")
    assert (verdict in gm.log, gm.statuses("Ada")) == (True, statuses)


@pytest.mark.parametrize(
    ("faces", "wins"),
    [("40 / 31", True), ("40 / 15", False), ("20 / 20", True), ("50 / 90", False)],
)
def test_rolling_under_against_another_goes_by_grade(play, faces, wins):
    assert ("Success" in play(GRADED, PAIR)(f"check ada fight vs ghoul = {faces}").log) == wins


def test_an_opposed_sum_must_be_beaten(play):
    gm = play(HP, TWO)
    assert "Failure" in gm("check ana skill vs orc = 9 / 10").log
    assert "Success" in gm("check ana skill vs orc skill = 10 / 10").log
    gm.refused("check ana skill orc", Malformed)


def test_a_pool_passes_on_one_success_and_modifiers_are_dice(play):
    gm = play(f'check = "<key>d6>=6"\n{HP}', TWO)
    assert "Success" in gm("check ana skill = 1").log
    assert "Failure" in gm("check ana skill dc2 = 1").log
    assert (gm("check ana skill +2").dice, gm("check ana skill -5").dice) == ([5], [0])


WOUNDS = """
check = "{1d<key>!,1d6!}kh1"
difficulty = 4
untrained = 4
key.vigor = "d6"
key.toughness = "2+<vigor>/2"
[track.wounds]
max = 4
up = true
down = true
harm = "(<harm>-<toughness>+4)/4"
penalty = "<lost>"
"""


def test_harm_past_a_threshold_is_wounds_that_count_up_and_hinder(play):
    gm = play(WOUNDS, "add Ana pc vigor=d8")
    taken = [gm(f"damage ana {harm}")["Ana"]["wounds"] for harm in (5, 6, 10)]
    assert (taken, gm["Ana"]["tracks"], gm["Ana"]["toughness"]) == ([0, 1, 3], {"wounds": 1}, 6)
    assert gm("check ana vigor = 7,2").rolls[0]["total"] == 4
    assert gm("damage ana 1 wounds")["Ana"]["state"] == "down"
    assert gm("set ana wounds=1")["Ana"]["tracks"] == {"wounds": 3}
    assert gm("add Mook max_wounds=1; damage mook 5")["Mook"]["state"] == "down"


def test_a_condition_with_a_value_ticks_down_and_its_keys_follow(play):
    fear = 'condition.frightened = { dice = "-<value>", ac = "-<value>", ticks = "turnend" }'
    gm = play(f"key.ac = 15\n{fear}\n{HP}", TWO)("status ana frightened 2")
    seen = []
    for _ in range(3):
        seen.append((gm("check ana skill = 10").rolls[0]["total"], gm["Ana"]["ac"]))
        gm("next round").reopen()
    assert (seen, gm.statuses("Ana")) == ([(11, 13), (12, 14), (13, 15)], [])


def test_one_of_the_party_who_is_down_has_a_turn_until_stable_or_dead(play):
    dying = 'dying = "check self skill dc12; pass: status self stable; fail by 5: status self dead"'
    gm = play(f"{dying}\n{HP}", f"{TWO}; next; damage ana 10")
    assert (gm("next = 8").active, gm["Ana"]["state"]) == ("Ana", "dying")
    assert gm("next; next = 9")["Ana"]["state"] == "stable"
    assert gm("next; next").active == "Orc"
    assert gm("damage ana 1; next = 1")["Ana"]["state"] == "dead"
    assert gm("heal ana 5")["Ana"]["hp"] == 0
    assert gm("damage orc 10")["Orc"]["state"] == "down"


def test_actions_are_counted_and_go_spends_them_all(play):
    gm = play(f"actions = 2\nkey.ac = 10\nkey.hit = 0\nkey.damage = 0\n{HP}", TWO)
    assert [len(gm("attack orc").warnings) for _ in range(3)] == [0, 0, 1]
    assert (len(gm("next; go").rolls), gm["Ana"]["actions"]) == (2, 2)


def test_a_fresh_roll_orders_each_round(play):
    gm = play(f'order = "rounds"\n{HP}', "add Ana pc; add Orc foe; start = 15 / 3; next")
    assert (gm("next = 2 / 9").state["order"], gm.active) == (["Orc", "Ana"], "Orc")


def test_sides_go_together(play):
    party = "add Orc dex=9; add Ana pc dex=1; add Imp dex=2; add Bo ally dex=5"
    fixed = play(f'order = "sides"\ninitiative = "<dex>"\n{HP}', party)
    assert fixed.state["order"] == ["Bo", "Ana", "Orc", "Imp"]
    rolled = play(f'order = "sides"\ninitiative = "1d6"\n{HP}', f"{party}; start = 5 / 2")
    assert rolled("add Elf pc").state["order"] == ["Orc", "Imp", "Ana", "Bo", "Elf"]
    assert rolled("end; add Orc foe; start = 3 / 3").state["order"][-1] == "Orc"


def test_cards_are_dealt_each_round_and_none_twice(play):
    gm = play(f'order = "cards"\n{HP}', "add Ana pc; add 2 Orc foe; start = KH / ks / joker")
    assert gm.state["order"] == ["Orc 2", "Orc 1", "Ana"]
    assert gm.session.ruleset.initiative_text(gm.session.fight, gm.session.fight[1]) == "K♥"
    gm("add 50 Imp foe; next round")
    assert len({who["initiative"] for who in gm.state["combatants"]}) == 53


def test_reactions_work_on_a_roll_under(gaslight):
    gaslight("power ada Nudge: when rolls, 5 sanity; adjust +10")("start; attack ghoul = 50")
    gaslight("use nudge = 3")
    assert (gaslight["Ghoul"]["hp"], gaslight["Ada"]["tracks"]["sanity"]) == (10, 50)
    gaslight("power ada Again: when rolls, 1/fight, ask; reroll all")
    gaslight("power ghoul Hide: when would be harmed; harm -1")
    assert gaslight("attack ghoul using=again = 99 / 10 / 4")["Ghoul"]["hp"] == 7


def test_a_shot_reaches_another_zone_and_a_blow_walks_there(play):
    shoot = 'power.Shoot = "check self fight ranged; pass: damage target 1"'
    gm = play(GASLIGHT + shoot, f"{PAIR}set ada zone=pier; set ghoul zone=boat; start")
    assert gm("attack ghoul shoot = 5")["Ada"]["zone"] == "pier"
    assert gm("attack ghoul = 99")["Ada"]["zone"] == "boat"


def test_an_attack_is_only_theirs_who_have_its_weapon(play):
    gm = play(f'{GASLIGHT}power.Shoot = "check self fight; pass: damage target <gun>"', PAIR)
    assert "needs a `gun`" in gm.refused("ada: attack ghoul shoot", Refusal)
    assert gm("set ada gun=5; ada: attack ghoul shoot = 1")["Ghoul"]["hp"] == 8
    assert [len(gm[name]["powers"]) for name in ("Ada", "Ghoul")] == [2, 1]


def test_a_key_may_be_several_words(gaslight):
    assert "Success" in gaslight("set ada spot_hidden=70; check ada spot hidden = 70").log


SKIRMISH = """
title = "Skirmish"
initiative = "2d6+<wits>"
order = "rounds"
actions = "2+<haste>"
check = "4dF+<key>"
difficulty = 1
grade.style = "<margin> >= 3"
key.guard = { default = "<agility>+1", roster = true }
track.stress = { max = "3+{<grit>,<will>}kh1", up = true, down = true, per = "fight" }
track.fate = { max = 2, per = "day" }
condition.bleeding = { damage = "<value>", at = "turn", ticks = "turnend" }
power.Attack = '''check self brawn vs target agility; pass: damage target <margin>;
  on style: status target bleeding 2'''
power.Hurl = '''2 actions; check self wits dc<target guard> ranged; pass: damage target 2;
  fail: status self exposed 1'''
power.Invoke = "when rolls, 1 fate; adjust +2"
"""


def test_a_game_that_is_none_of_the_examples(play):
    gm = play(SKIRMISH, "add Ana pc brawn=3 wits=2 will=2; add Orc agility=1 grit=4; start = 9 / 3")
    assert gm("attack orc = +1 / 0")["Orc"]["stress"] == 3
    assert gm("next")["Orc"]["stress"] == 5
    assert gm("next = 9 / 3; use hurl orc = -1").statuses("Ana") == ["exposed"]
    assert (gm("use invoke")["Orc"]["state"], gm.statuses("Ana")) == ("down", [])
    assert (gm["Ana"]["actions"], gm["Ana"]["tracks"]["fate"]) == (0, 1)
    assert gm("damage ana 2; end")["Ana"]["stress"] == 0


@pytest.mark.parametrize(
    ("check", "skills", "faces"), [("1d20<=<key>", (12, 9), 20), ("1d6+<key>", (2, 1), 6)]
)
def test_the_odds_of_an_opposed_check_are_those_of_all_its_rolls(play, check, skills, faces):
    text = f'check = "{check}"\ngrade.fine = "<margin> >= 3"\nfumble = "<natural> = 6"\n{HP}'
    gm = play(text, "add Ana pc skill={}; add Orc skill={}".format(*skills))
    pairs = list(product(range(1, faces + 1), repeat=2))
    wins = sum("Success" in gm.preview(f"check ana skill vs orc = {a} / {b}") for a, b in pairs)
    assert f"{wins / len(pairs):.0%} to win" in gm.preview("check ana skill vs orc")


def test_a_game_without_an_example_gets_one_from_its_keys(play):
    gm = play(GASLIGHT)
    line = gm.session.ruleset.example
    assert line == "add Ana pc dex=50 con=50 siz=50 pow=50 fight=50 damage=1d6"
    assert gm(line)["Ana"]["tracks"] == {"hp": 10, "sanity": 50}


def test_harm_from_a_grade_is_logged_under_its_name(play):
    gm = play(GRADED.replace('<damage>"', '<damage>; on hard: harm +2"'), PAIR)
    assert "with hard +2" in gm("ada: attack ghoul = 20 / 3").log
