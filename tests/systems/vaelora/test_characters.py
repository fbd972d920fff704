import pytest

from tests.gm import GM
from vaelora_tracker.errors import Malformed, Unknown


@pytest.fixture
def gm():
    return GM(
        "rule defend=ask; add Ana pc init=5 health=6 attack=7;"
        " add Captain init=1 health=6 attack=6 dodge=5 soak=4;"
        "start; next"
    )


def test_the_chapters_example_survives_a_closed_laptop(tmp_path):
    gm = GM(path=tmp_path / "example.toml")
    gm("add Tamsin pc might=3 melee=2 fortitude=3 agility=3 wit=2 spirit=2 weapon=shortspear")
    assert (gm["Tamsin"]["health"], gm["Tamsin"]["initiative"]) == (6, 3)
    gm("add bonejackal; start; next; attack bonejackal1 = 1,1,3,5,6,4,6 / 1,2")
    assert (gm.dice, gm.rolls[0]["successes"]) == ([7, 2], 3)
    assert (gm["Bonejackal 1"]["successes"], gm["Bonejackal 1"]["dr"]) == (3, 4)
    assert (gm["Tamsin"]["injuries"], gm.statuses("Tamsin")) == (1, ["haunted"])
    assert gm("next; next")["Tamsin"]["injuries"] == 2
    gm.reopen()("next; add bonejackal")
    assert (gm["Bonejackal 1"]["dr"], gm["Bonejackal 2"]["dr"]) == (5, 5)
    assert "Shortspear 2 − Haunted 1 = 6 dice · needs 2 · 65%" in gm("next").preview("a b1")
    assert gm("attack bonejackal1 = 2").dice == [6]
    assert (gm["Bonejackal 1"]["state"], gm["Bonejackal 2"]["dr"]) == ("defeated", 4)
    assert (gm["Tamsin"]["injuries"], gm.statuses("Tamsin")) == (2, [])


def test_initiative_rounds_up_and_ties_go_to_agility():
    gm = GM("add Ana pc agility=2 wit=4; add Bo pc agility=3 wit=2; add Cy agility=4 wit=3")
    gm("add Rat dr=2; start")
    assert gm.state["order"] == ["Cy", "Bo", "Ana"]
    assert (gm["Bo"]["initiative"], gm["Rat 1"]["initiative"]) == (3, None)


def test_a_roll_off_is_random_and_then_stands():
    fights = [GM("add Ana pc; add Bo pc; start", seed=seed) for seed in range(12)]
    assert {gm.state["order"][0] for gm in fights} == {"Ana", "Bo"}
    for gm in fights:
        assert "Roll-off" in gm.log
        assert gm.state["order"] == gm("next round; next round").state["order"]


def test_rolled_initiative_adds_its_successes_for_one_fight():
    gm = GM("rule initiative=roll; add Ana pc agility=4 wit=4; add Bo pc init=5; start = 2")
    assert (gm.dice, gm["Ana"]["initiative"]) == ([4], 6)
    assert gm("end")["Ana"]["initiative"] == 4


def test_pause_needed_stops_only_where_there_is_something_to_show(gm):
    assert gm("rule pause=needed; next; next").active == "Ana"
    assert gm("remind end smoke; next; next").state["phase"] == "end"


def test_the_end_phase_reports_morale():
    gm = GM("add Ana pc init=1; add 2 Thug foe; start; damage t1 9")
    assert "lost half" in gm("next round").log
    assert "foes have been beaten" in gm("out t2; next round").log


@pytest.mark.parametrize(
    ("sheet", "words", "dice"),
    [
        ("weapon=shortsword", "", 4 + 3 + 2),
        ("weapon=shortsword", "agility", 2 + 3 + 2),
        ("weapon=shortsword", "+2 -1", 10),
        ("weapon=shortsword", "with=none", 4 + 5),
        ("weapon=shortsword shield=spiked", "with=shield", 4 + 3 + 2),
        ("weapon=shortsword,crossbow", "with=cross", 2 + 1 + 2),
        ("weapon=cestus", "", 4 + 5 + 1),
        ("weapon=maul", "pool=6", 6),
        ("skill.magic=3", "pool=spirit+magic+1", 6),
        ("", "-20", 0),
    ],
)
def test_the_attack_pool(sheet, words, dice):
    gm = GM(f"add Ana pc might=4 melee=3 ranged=1 unarmed=5 {sheet}; add Cy health=99")
    assert gm(f"ana: attack cy {words}").dice[0] == dice


def test_the_defender_takes_the_margin_and_each_further_defence_loses_two_dice(gm):
    gm("attack captain dodge = 5 / 3")
    captain = gm["Captain"]
    assert (captain["injuries"], captain["minor"], captain["major"]) == (2, False, True)
    gm("attack captain dodge = 3 / 3")
    assert (gm.dice[1], gm["Captain"]["injuries"], gm["Captain"]["major"]) == (3, 2, False)
    assert gm.warnings == ["Ana has no Major action left."]
    assert gm("attack captain dodge = 1 / 1").dice[1] == 1
    assert gm("next round; next; attack captain dodge").dice[1] == 5


def test_in_a_counter_whoever_rolls_fewer_takes_the_margin(gm):
    gm("attack captain counter = 1 / 4")
    assert (gm["Ana"]["injuries"], gm["Captain"]["injuries"]) == (3, 0)
    assert gm("attack captain counter = 3 / 1")["Captain"]["injuries"] == 2


def test_soak_is_free_and_never_penalised(gm):
    assert gm("damage captain 4; attack captain dodge = 0 / 0").dice[1] == 4
    assert gm("attack captain = 2 / 1").dice[1] == 4
    assert (gm["Captain"]["injuries"], gm["Captain"]["major"]) == (5, True)


def test_a_standing_defence_is_taken_while_an_action_is_left(gm):
    gm("set captain defend=dodge")
    assert [gm("attack captain = 0").dice[1] for _ in range(3)] == [5, 3, 4]


def test_an_ally_steps_in(gm):
    gm("add Guard init=0 block=3; attack captain block by=guard = 3 / 1")
    assert (gm["Guard"]["injuries"], gm["Guard"]["minor"]) == (2, False)
    assert (gm["Captain"]["injuries"], gm["Captain"]["minor"]) == (0, True)


def test_armor_also_soaks_what_gets_past(gm):
    gm("rule armor=also; attack captain dodge = 5 / 2 / 2")
    assert (gm.dice, gm["Captain"]["injuries"]) == ([7, 5, 4], 1)


def test_a_spell_meets_any_number_of_targets_with_one_roll(gm):
    gm("add 2 Rat dr=2; attack foes pool=5 = 2 / 1")
    assert (gm.dice, gm.warnings, gm["Rat 2"]["state"]) == ([5, 4], [], "defeated")


def test_a_grapple_holds_and_does_no_harm(gm):
    gm("grapple captain dodge = 3 / 1")
    assert (gm.statuses("Captain"), gm["Captain"]["injuries"]) == (["grappled"], 0)
    assert gm("next; attack ana").dice[0] == 4
    assert "cannot move" in gm("move").warnings[0]


def test_the_injury_states():
    gm = GM("add Ana pc might=3 fortitude=3")
    states = [gm(f"damage ana {n}")["Ana"]["state"] for n in (3, 1, 2, 3)]
    assert (states, gm["Ana"]["injuries"]) == (["healthy", "wounded", "overwhelmed", "subdued"], 9)
    assert gm("heal ana 20")["Ana"]["injuries"] == 0


def test_wounded_costs_a_die_on_attacks_and_physical_checks_only(gm):
    gm("set ana might=3 wit=3; damage ana 4")
    lines = ("attack captain", "check ana might", "check ana wit")
    assert [gm(line).dice[0] for line in lines] == [6, 2, 3]


def test_the_overwhelmed_have_one_action(gm):
    assert gm("damage ana 6; move").warnings == []
    assert "Overwhelmed" in gm("attack captain").warnings[0]


@pytest.mark.parametrize("script", ["damage captain 7", "end; add Captain foe; start surprised=c"])
def test_the_subdued_and_the_surprised_make_no_active_defence(gm, script):
    gm(f"{script}; set captain defend=dodge soak=4; ana: attack captain = 0")
    assert gm.dice[1] == 4
    assert "cannot act" in gm("ana: attack captain dodge = 0").log


def test_a_minor_falls_back_on_the_major_and_free_costs_nothing(gm):
    assert gm("free shouts; check ana might; move")["Ana"]["major"]
    assert (gm("minor opens the door").warnings, gm["Ana"]["major"]) == ([], False)
    assert gm("set ana major=yes; major pulls the lever").warnings == []


def test_a_next_action_penalty_waits_for_an_action_and_each_source_counts_once(gm):
    gm("set ana might=5 dodge=5; status ana haunted; status ana sapped; status ana sapped")
    assert gm("captain: attack ana dodge = 0").dice[1] == 5
    assert gm("check ana might").dice == [5]
    assert gm("check ana might major").dice == [3]
    assert gm.statuses("Ana") == []


def test_a_check_refuses_a_slip_but_takes_an_unknown_skill_as_zero(gm):
    assert "might" in gm.refused("check ana mihgt", Unknown)
    assert "counts as 0" in gm("check ana wit+heraldry dr1 = 1").warnings[0]
    assert "Success" in gm.log


@pytest.mark.parametrize(
    ("keys", "line", "dice"),
    [
        ("archery=3 weapon=shortbow", "ana: attack ogre soak", 7),
        ("skill.Archery=3 weapon=shortbow", "ana: attack ogre soak", 7),
        ("brawl=3", "ana: attack ogre soak", 5),
        ("skill.dodge=3", "check ana agility+evasion", 5),
        ("evasion=3", "check ana agility+dodge", 5),
    ],
)
def test_the_current_editions_skill_names_count(keys, line, dice):
    gm = GM(f"add Ana pc {keys}; add Ogre health=9; {line}")
    assert (gm.dice[0], gm.warnings) == (dice, [])


@pytest.mark.parametrize("line", ["attack captain pool=half", "check ana half"])
def test_half_is_no_pool(gm, line):
    assert "no pool" in gm.refused(line, Malformed)


@pytest.mark.parametrize("line", ["end", "rest ana 1", "day"])
def test_what_lasts_moments_outlives_no_fight_and_no_rest(gm, line):
    gm("status ana haunted; status ana sapped; status ana winded dice=-1 until=used")
    assert gm(f"status ana maimed; {line}").statuses("Ana") == ["maimed"]
    assert bool(gm.warnings) == (line != "end")


def test_a_misspelt_trait_is_refused_and_a_made_up_one_is_a_reminder(gm):
    assert "Swarming?" in gm.refused("add Rat dr=2 traits=swarmnig", Unknown)
    assert "Piercing?" in gm.refused("set ana weapon=axe+peircing", Unknown)
    assert gm("add Rat dr=2 traits=smelly")["Rat 1"]["traits"] == ["smelly"]
