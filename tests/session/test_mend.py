import pytest

from tests.disks import lines
from tests.gm import GM
from tests.test_docs import played
from vaelora_tracker.errors import Illegal, Malformed, OverLimit, Unknown
from vaelora_tracker.session.mend.listing import opening_for

PARTY = "add Ana pc init=9 health=6 attack=5; add Bo pc init=8 health=6 attack=5"
BLOWS = "start; next; attack ogre soak = 2 / 1; next; attack ogre soak = 4 / 1"
DUEL = """
add Orla pc init=20 hp=30 ac=15 hit=+5 damage=1d8+1
add 2 Cur init=9 hp=9 ac=15 hit=+4 damage=1d6
start
"""


@pytest.fixture
def gm():
    return GM(f"{PARTY}; add Ogre init=1 health=20 soak=2; {BLOWS}")


@pytest.fixture
def duel():
    return GM(DUEL, ruleset="vala")


def test_bare_it_lists_the_last_steps_numbered_back_from_1(gm):
    *_, third, second, first, _ = gm("mend").reply.log
    assert third.startswith(" 3  attack ogre soak = 2 / 1") and "Ana attacks Ogre" in third
    assert second.startswith(" 2  next") and first.startswith(" 1  attack")
    assert "Ana attacks Ogre: 2 successes" in gm("mend 3").log


def test_a_result_is_changed_where_it_stands_as_one_step(gm):
    assert "Ogre 4 → 7 Injuries" in gm.preview("mend 3 = 5 / -")
    assert (gm("mend 3 = 5 / -")["Ogre"]["injuries"], gm.active, gm.warnings) == (7, "Bo", [])
    assert lines(gm)[-3:] == ["attack ogre soak = 5 / 1", "next", "attack ogre soak = 4 / 1"]
    assert gm.preview("undo") == "Take back `mend 3 = 5 / -`"
    assert (gm("undo")["Ogre"]["injuries"], lines(gm)[-3]) == (4, "attack ogre soak = 2 / 1")
    assert gm("redo")["Ogre"]["injuries"] == 7 and gm.reply.rewound


@pytest.mark.parametrize("line", ["mend = 2", "mend 1=2", "MEND 1 =2 / -", "mend a o soak = 2"])
def test_the_last_step_is_meant_if_none_is_named(gm, line):
    assert gm(line)["Ogre"]["injuries"] == 2


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("mend 99 none", Unknown),
        ("mend 0 none", Malformed),
        ("mend 9999 none", OverLimit),
        ("mend 2 = 3", Illegal),
        ("mend 2 +1", Illegal),
        ("mend 1 = 1,7", Malformed),
        ("mend 1 none = 2", Malformed),
        ("mend 1 undo", Illegal),
        ("mend 1 mend 2 none", Illegal),
        ("mend 1 look ana", Illegal),
        ("mend 1 attack nobody", Unknown),
    ],
)
def test_a_mend_that_makes_no_sense_changes_nothing(gm, line, kind):
    history = lines(gm)
    assert gm.session.preview(line).kind == "refused"
    gm.refused(line, kind)
    assert lines(gm) == history


def test_a_mend_of_a_mend_counts_the_steps_as_mended(gm):
    gm("mend 3 = 5; damage ogre 1; mend 2 none; mend 3 = - / 0")
    assert gm["Ogre"]["injuries"] == 6
    assert lines(gm)[-3:] == ["attack ogre soak = 5 / 0", "next", "damage ogre 1"]
    assert [gm("undo")["Ogre"]["injuries"] for _ in range(4)] == [5, 8, 7, 4]


def test_a_forgotten_modifier_makes_a_miss_a_hit_and_only_its_damage_is_new(duel):
    duel("attack c1 = 9; mend +1")
    attack, damage = duel.rolls
    assert (attack["total"], duel["Cur 1"]["hp"]) == (15, 9 - damage["total"])


def test_a_forgotten_modifier_adds_to_a_typed_total(duel):
    assert duel("attack c1 = t14; mend +1 = - / 3")["Cur 1"]["hp"] == 5


def test_a_forgotten_die_joins_the_faces_that_the_app_rolled(gm):
    faces = gm("attack ogre soak").rolls[0]["faces"]
    soak = gm.rolls[1]["faces"]
    assert "something new" in gm.preview("mend +1")
    assert (gm("mend +1").rolls[0]["faces"][:5], gm.dice) == (faces, [6, 2])
    assert gm.rolls[1]["faces"] == soak
    assert gm("mend -2").rolls[0]["faces"] == faces[:4]


def test_a_modifier_goes_into_a_quick_roll_before_its_label(gm):
    total = gm("2d6 # the door").rolls[0]["total"]
    assert gm("mend +3").rolls[0]["total"] == total + 3


def test_a_hit_that_becomes_a_miss_leaves_its_damage_unused(duel):
    duel("attack c1 = 15 / 6; mend = 2")
    assert (duel["Cur 1"]["hp"], duel.warnings, lines(duel)[-1]) == (9, [], "attack c1 = 2")


def test_a_players_new_roll_is_asked_for_and_a_wrong_answer_drops_nothing():
    gm = GM(f"{DUEL} attack c1 = 9; next; damage c2 1", ruleset="vala", asks=True)
    assert "damage" in gm("mend 3 = 12").question.text
    gm.refused("9", Malformed)
    assert (gm("4")["Cur 1"]["hp"], gm["Cur 2"]["hp"], gm.question) == (4, 8, None)


def test_a_later_step_asks_only_for_the_roll_that_it_now_needs():
    gm = GM(f"{DUEL} set c1 ac=19; attack c1; 12", ruleset="vala", asks=True)
    gm("mend 2 none").refused("9", Malformed)
    assert (gm("4")["Cur 1"]["hp"], gm.question) == (4, None)


def test_a_typed_sum_for_other_dice_is_pointed_out(duel):
    assert "2d8" in duel("attack c1 = 15 / 6; mend = 20").warnings[0]
    assert "cannot be kept" in duel("mend = 20 / 14; mend = 15").warnings[0]


def test_the_right_target_gets_the_same_dice(duel):
    duel("attack c1 = 15 / 6; mend attack c2")
    assert (duel["Cur 1"]["hp"], duel["Cur 2"]["hp"]) == (9, 2)


def test_a_choice_is_not_asked_again():
    gm = GM(f"{PARTY} dodge=3; add Ogre init=1 health=9 attack=4; start; next", asks=True)
    gm("damage ana 1; ogre: attack = 3; bo; dodge 1; mend 2 none")
    assert (gm.question, gm["Bo"]["injuries"], gm["Bo"]["minor"]) == (None, 2, False)


def test_later_steps_keep_their_targets_through_renames_and_new_numbers():
    gm = GM("add Cur hp=5; add 2 Cur hp=9; damage c2 1; rename c3 Rex", ruleset="vala")
    gm("damage rex 2; mend 2 none")
    assert gm["Cur 3"]["hp"] == 7
    gm("mend 4 none")
    assert ([who["hp"] for who in gm.state["combatants"]], gm.warnings) == ([8, 7], [])


def test_a_name_typed_with_its_space_still_means_whom_it_meant():
    gm = GM("add 1 Cur hp=5; add 2 Cur hp=9; damage cur 3 2; status cur 3 prone", ruleset="vala")
    assert (gm("mend 4 none")["Cur 2"]["hp"], gm.statuses("Cur 2")) == (7, ["prone"])
    assert gm("mend 2 +1")["Cur 2"]["hp"] == 6


def test_the_short_forms_are_mended_too():
    gm = GM("add 2 Wolf hp=20; w2-7; w2-3; mend 2 w1-5", ruleset="vala")
    assert (gm["Wolf 1"]["hp"], gm["Wolf 2"]["hp"]) == (15, 17)
    assert gm("mend 2 +1")["Wolf 1"]["hp"] == 14


def test_a_new_command_may_use_a_name_that_was_given_later():
    gm = GM("add 2 Cur hp=9; damage c1 2; rename c2 Rex; mend 2 damage rex 2", ruleset="vala")
    assert (gm["Cur 1"]["hp"], gm["Rex"]["hp"]) == (9, 7)


def test_a_dropped_add_takes_its_steps_along_and_leaves_the_others_theirs():
    gm = GM("add Cur hp=9; add Cub hp=9; damage cur 2; damage foes 1; damage cub 3", ruleset="vala")
    assert "`damage cur 2` is dropped" in gm.preview("mend 5 none")
    assert (gm("mend 5 none").names, gm["Cub"]["hp"]) == (["Cub"], 5)
    assert "`damage cur 2` is dropped" in gm.warnings[0]


def test_a_newcomer_keeps_their_initiative_when_an_earlier_add_is_dropped():
    gm = GM("add Ana pc hp=9; add Imp hp=5; start; add 2 Cur hp=9 = 17 / 4", ruleset="vala")
    assert [gm("mend 3 none")["Cur 1"]["initiative"], gm["Cur 2"]["initiative"]] == [17, 4]


def test_a_changed_add_keeps_what_happened_to_them():
    gm = GM("add Cur hp=9; add Imp hp=9; damage imp 2; damage cur 1", ruleset="vala")
    gm("mend 4 add 2 Wolf hp=20")
    assert [who["hp"] for who in gm.state["combatants"]] == [19, 20, 7]


def test_later_steps_keep_their_actor_when_the_turn_differs(gm):
    gm("mend 2 none")
    assert (gm.active, gm["Ana"]["major"], gm["Bo"]["major"]) == ("Ana", False, False)
    assert lines(gm)[-1] == "b: attack ogre soak = 4 / 1"


@pytest.mark.parametrize("seed", range(6))
def test_ties_in_initiative_fall_as_they_fell(seed):
    tied = "; ".join(f"add {name} pc init=3 health=6" for name in ("Ana", "Bo", "Cy", "Di"))
    gm = GM(f"add Imp health=3 init=1; {tied}; start; next", seed=seed)
    order = gm.state["order"]
    assert gm("mend 7 none").state["order"] == order[:-1]


def test_initiative_is_mended_and_the_turns_follow_it():
    gm = GM("add Ana pc hp=9; add Cur hp=9; start = 15 / 3; next", ruleset="vala")
    assert (gm("mend 2 = 2").active, gm.state["order"], gm.warnings) == ("Ana", ["Cur", "Ana"], [])


def test_whoever_now_falls_loses_their_turn_and_the_others_keep_theirs(duel):
    duel("attack c1 = 15 / 2; next; attack orla = 15 / 4; next; attack orla = 15 / 1; next")
    assert "Cur 1's attack is dropped" in duel.preview("mend 6 = - / 8")
    duel("mend 6 = - / 8")
    assert (duel["Orla"]["hp"], duel.active, duel.state["round"]) == (29, "Orla", 2)


def test_an_attack_on_someone_who_has_now_fallen_is_dropped(duel):
    duel("attack c1 = 15 / 2; c2: attack orla = 2; orla: attack c1 = 15 / 2; mend 3 = - / 8")
    assert "Orla's attack is dropped" in duel.warnings[0]


def test_whoever_now_stands_is_up_or_has_their_turn_passed(duel):
    assert duel("attack c1 = 15 / 8; next; mend 2 = 2").active == "Cur 1"
    duel("undo; attack orla = 15 / 1; next; mend 4 = 2")
    assert (duel.active, duel.state["round"], duel["Orla"]["hp"]) == ("Orla", 2, 29)
    assert "Cur 1 now has a turn" in duel.warnings[0]


def test_a_mend_reaches_back_across_the_end_of_a_fight(duel):
    duel("c1: attack orla = 15 / 4; end; add Imp hp=5 init=1; start; damage imp 1; mend 5 = - / 6")
    assert (duel["Orla"]["hp"], duel["Imp"]["hp"]) == (24, 4)
    assert "Orla: dealt 0, took 6" in duel.log


def test_dropping_start_drops_the_turns(gm):
    assert (gm("mend 5 none").state["round"], gm["Ogre"]["injuries"]) == (0, 4)
    assert "`next` is dropped" in gm.warnings[0]


def test_the_manuals_example_plays_as_written():
    assert played("docs/mend.md")["Ogre"]["injuries"] == 7


def test_tab_offers_the_steps_and_then_a_command_in_ones_place(gm):
    assert gm.session.complete("mend ").suggestions[1] == ("2", "next")
    assert gm.session.complete("mend 2 no").suggestions[0].text == "none"
    start, (ogre,) = gm.session.complete("mend 2 damage og")
    assert (start, ogre.text) == (len("mend 2 damage "), "o")


def test_a_click_on_a_step_begins_its_mend(gm):
    save = gm("mend 3 = 5").session.save
    openings = [opening_for(save, step.id) for step in save.history()]
    assert openings[:4] == ["mend 1 ", "mend 2 ", "mend 3 ", "mend 4 "]
