from itertools import product

import pytest

from vaelora_tracker.dice.odds import percent
from vaelora_tracker.errors import Malformed


def totals(gm):
    return [roll["total"] for roll in gm.rolls]


def test_the_rolls_are_attack_defence_and_damage(duel):
    gm = duel("fight=2 damage=1d6+1", "dexterity=1")("attack orc = 7 / 5 / 4")
    assert totals(gm) == [9, 6, 5]
    assert (gm["Orc"]["hp"], gm["Orc"]["actions"]) == (5, 4)


def test_the_defender_wins_a_tie_and_damage_is_one_unless_given(duel):
    gm = duel()
    assert gm("attack orc = 6 / 6")["Orc"]["hp"] == 10
    assert gm("attack orc = 7 / 6")["Orc"]["hp"] == 9


@pytest.mark.parametrize(
    ("orc", "words", "expected"),
    [
        ("fight=3 dexterity=1", "", [7, 8]),
        ("fight=1 dexterity=3", "", [7, 8]),
        ("fight=3 dexterity=1", "dodge", [7, 6]),
        ("fight=1 dexterity=3", "parry", [7, 6]),
        ("fight=3 dexterity=1", "shoot", [9, 6]),
        ("", "+2 -1 defender=+3", [8, 8]),
    ],
)
def test_the_default_defence_is_the_better_of_those_allowed(duel, orc, words, expected):
    gm = duel("fight=2 shoot=4", orc)(f"attack orc {words} = 5 / 5")
    assert (totals(gm), gm.warnings) == (expected, [])


def test_parrying_a_shot_warns(duel):
    gm = duel(orc="fight=3")("attack orc shoot parry = 5 / 5")
    assert (totals(gm), gm.warnings) == ([5, 8], ["A parry only meets a melee attack."])


@pytest.mark.parametrize(
    ("before", "word", "left"), [("", "free", 5), ("set orc actions=0", "", 0)]
)
def test_a_defence_that_spends_no_reaction_is_at_disadvantage(duel, before, word, left):
    gm = duel()(f"{before}; attack orc {word} = 5 / 11,4")
    assert (totals(gm), gm["Orc"]["actions"], gm.warnings) == ([5, 4], left, [])


def test_the_surprised_defend_at_disadvantage(duel):
    gm = duel()("end; add Rat foe; start surprised=rat; attack rat = 5 / 11,4")
    assert (totals(gm), gm["Rat"]["actions"]) == ([5, 4], 5)
    assert "surprised" in gm("attack rat dodge").warnings[0]
    assert "surprised" in gm("rat: move").warnings[0]


@pytest.mark.parametrize(
    ("words", "faces", "total"),
    [("adv", "3,9", 9), ("dis", "3,9", 3), ("adv dis", "[4]", 4), ("invoke dis", "[4]", 4)],
)
def test_advantage_and_disadvantage_cancel(duel, words, faces, total):
    gm = duel("inspiration=1")(f"attack orc {words} = {faces} / 12")
    assert (totals(gm)[0], gm.warnings) == (total, [])


def test_invoking_spends_inspiration(duel):
    gm = duel("inspiration=1")("attack orc invoke = 3,9 / 12")
    assert (totals(gm)[0], gm["Ana"]["inspiration"], gm.warnings) == (9, 0, [])
    assert gm("attack orc invoke").warnings == ["Ana has no Inspiration left."]


def test_a_defender_may_invoke_in_the_line_or_ahead_of_it(duel):
    gm = duel(orc="inspiration=2")("attack orc defender=invoke = 5 / 3,9")
    assert totals(gm) == [5, 9]
    gm("orc: invoke stubborn; attack orc = 5 / 3,9")
    assert (totals(gm), gm["Orc"]["inspiration"], gm.statuses("Orc")) == ([5, 9], 0, [])


def test_wounded_stacks_and_statuses_modify_attack_and_defence_but_not_damage(duel):
    gm = duel("wounded=2 damage=1d6", "wounded=1")("status all shaken dice=-1")
    assert totals(gm("attack orc = 12 / 5 / 6")) == [9, 3, 6]


def test_the_second_weapon_costs_stamina_but_no_action(duel):
    gm = duel("stamina=5 cost=2 damage=1d8 size=2 offhand=1d4+1 offsize=1")
    gm("attack orc = 1 / 12; offhand = 9,12 / 2 / 3")
    assert (totals(gm), gm.warnings) == ([9, 2, 4], [])
    assert (gm["Ana"]["actions"], gm["Ana"]["stamina"], gm["Orc"]["actions"]) == (4, 1, 3)
    assert gm("attack orc unarmed = 12 / 1")["Ana"]["actions"] == 2
    assert (gm["Ana"]["stamina"], gm["Orc"]["hp"]) == (1, 5)


@pytest.mark.parametrize(
    ("sheet", "before", "warning"),
    [
        ("size=1 offhand=2 offsize=1", "attack orc", "must be smaller"),
        ("size=2", "attack orc", "no second weapon"),
        ("size=2 offhand=2", "move", "only follows an attack"),
        ("size=2 offhand=2", "attack orc; offhand orc", "only follows an attack"),
        ("size=2 offhand=2", "attack orc; next", "only follows an attack"),
    ],
)
def test_the_second_weapon_warns(duel, sheet, before, warning):
    (said,) = duel(sheet)(f"{before}; ana: offhand orc").warnings
    assert warning in said


def test_the_second_weapon_finds_another_target_when_the_first_is_gone(duel):
    gm = duel("size=2 offhand=2")("add Rat foe; attack orc; remove orc; offhand = 12,12 / 1")
    assert gm["Rat"]["hp"] == 8


def test_the_disarmed_neither_attack_nor_parry(duel):
    gm = duel(orc="fight=5")("status orc disarmed; attack orc = 5 / 5")
    assert (totals(gm), gm.warnings) == ([5, 5], [])
    for line in ("attack orc parry", "orc: attack ana", "orc: attack ana shoot", "check orc fight"):
        assert gm(line).warnings == ["Orc is disarmed, and cannot roll Fight or Shoot."]


def test_the_unconscious_have_no_defence(duel):
    gm = duel("damage=1d6")("status orc unconscious; attack orc = 1 / 4")
    assert (totals(gm), gm["Orc"]["hp"], gm.warnings) == ([1, 4], 6, [])


def test_the_house_die_rolls_skills_and_bare_numbers(duel):
    gm = duel("fight=1")
    assert "1 to 12" in gm.refused("attack orc = 19", Malformed)
    assert totals(gm("rule die=d20; attack orc = 19 / 20")) == [20, 20]
    assert totals(gm("3 = 18")) == [21]


def test_a_check_rolls_from_the_sheet_for_no_action(duel):
    gm = duel("dexterity=3 skill.lore=2 wounded=1")("check ana dex+lore+1 adv dr12 = 2,7")
    assert "Success: 12 against 12" in gm.log
    assert "Failure: 6 against 7" in gm("check ana dr7 = 7").log
    assert gm["Ana"]["actions"] == 5
    assert "Did you mean lore" in gm("check ana lorr").warnings[0]


def test_a_player_is_shown_each_defence_and_answers_with_the_roll(duel):
    gm = duel("fight=1 dexterity=2", asks=True)("next; attack ana = 7")
    assert gm.question.options == (
        ("dodge", "1d12+2, 1 reaction, 31% to be hit"),
        ("parry", "1d12+1, 1 reaction, 38% to be hit"),
        ("free", "2d12kl1+2, no reaction, 46% to be hit"),
    )
    assert gm("free 11,4").reply.recall == ["attack ana free = 7 / 11,4"]
    assert (gm["Ana"]["hp"], gm["Ana"]["actions"]) == (9, 5)


def test_nothing_is_asked_that_cannot_matter(duel):
    gm = duel("damage=1d6", "fight=2", asks=True)("attack orc")
    assert not gm.question.options
    assert gm("1").question is None
    assert gm("damage orc 10; attack orc").question is None
    assert gm["Orc"]["wounded"] == 2


@pytest.mark.parametrize(("words", "own", "theirs"), [("", 1, 1), ("adv free", 2, 2)])
def test_the_previewed_odds_are_those_of_every_roll_played_out(duel, words, own, theirs):
    gm = duel("fight=1 damage=1d4", "dexterity=1 wounded=1")("rule die=d4; set orc hp=3")
    preview = gm.preview(f"attack orc {words}")
    left = []
    for faces in product("1234", repeat=own + theirs + 1):
        rolls = (faces[:own], faces[own:-1], faces[-1:])
        gm(f"attack orc {words} = " + " / ".join(f"[{','.join(roll)}]" for roll in rolls))
        left.append((gm["Orc"]["hp"], int(faces[-1])))
        gm("undo")
    hits = [damage for hp, damage in left if hp < 3]
    drops = sum(hp == 0 for hp, _ in left)
    assert (
        f"{percent(len(hits) / len(left))} to hit, {sum(hits) / len(left):.1f} damage on average, "
        f"{percent(drops / len(left))} to drop"
    ) in preview


def test_the_odds_of_a_check_and_of_a_defence_are_shown_before_the_roll(duel):
    gm = duel("dexterity=3", "fight=1")
    assert "67% to reach 8" in gm.preview("check ana dexterity dr8")
    assert "9.5 on average" in gm.preview("check ana dexterity")
    assert "needs 11: 25% to parry" in gm.preview("attack orc = 11")
    assert "no defence: 100% to hit" in gm("damage orc 10").preview("attack orc")


def test_a_result_given_with_the_defence_is_the_defenders_when_both_roll_real_dice(duel):
    gm = duel("dexterity=2", asks=True)("rule rolls=table; next; attack ana; dodge 7; 9")
    assert [(roll["who"], roll["total"]) for roll in gm.rolls] == [("Orc", 9), ("Ana", 9)]
