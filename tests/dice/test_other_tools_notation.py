"""What users of other dice tools type every day."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gm import GM
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.migration import upgraded_dice
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.dice.quick import parse_quick
from vaelora_tracker.dice.rolling import face_texts, throw
from vaelora_tracker.dice.typed import read_result, write_faces
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit, Refusal


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("4d6d1", "4d6kh3"),
        ("4d6dl", "4d6kh3"),
        ("4d6 dh1", "4d6kl3"),
        ("2d6x10", "2d6*10"),
        ("2 × (1d8 + 3)", "2*(1d8+3)"),
        ("8d6/2+1", "8d6/2+1"),
        ("2d6-(1d4+1)", "2d6-1d4-1"),
        ("1d6+7/2", "1d6+3"),
        ("2d6ro<=2+3", "2d6ro<=2+3"),
        ("4d6rr1rr2d1", "4d6rr<=2kh3"),
        ("4DF+2", "4dF+2"),
        ("{d8!, d6!}kh1", "{1d8!,1d6!}kh1"),
        ("{1d8,1d6}", "1d8+1d6"),
        ("2к6+1", "2d6+1"),
        ("Д20", "1d20"),
        ("3W6", "3d6"),
        ("/r 2d6", "2d6"),
        ("/roll d20 adv", "2d20kh1"),
        ("[[2d6+3]]", "2d6+3"),
        ("[[/r d20 dis]]", "2d20kl1"),
        ("[[1d6+1]]*2", "(1d6+1)*2"),
        ("d20ro1+5 adv", "2d20ro1kh1+5"),
        ("7d6<=2", "7d6cs<=2"),
        ("7d6t5+1", "7d6>=5+1"),
        ("d20>=15", "1d20>=15"),
        ("(1d20>=15)+5", "1d20>=15+5"),
        ("2d6 x 2", "2d6*2"),
        ("1d6x2d6", "1d6*2d6"),
        ("3d6!t5", "3d6!cs>=5"),
        ("4d6kh3mi2", "4d6mi2kh3"),
    ],
)
def test_it_is_read(typed, meant):
    quick = parse_quick(typed)
    assert (str(quick.expr), quick.difficulty, quick.label) == (meant, None, "")


@pytest.mark.parametrize(
    ("typed", "dice", "goal"),
    [
        ("1d100<=45", "1d100", "roll 45 or less"),
        ("3d6 ≤ 10", "3d6", "roll 10 or less"),
        ("(3d6)<=5", "3d6", "roll 5 or less"),
        ("d20+5>=15", "1d20+5", "reach 15"),
        ("d20+0>=15", "1d20", "reach 15"),
        ("d20+1d4>=15", "1d20+1d4", "reach 15"),
        ("2d6>=8", "2d6", "reach 8"),
        ("2d20kh1>=15", "2d20kh1", "reach 15"),
        ("d20>=15 adv", "2d20kh1", "reach 15"),
        ("d20+5 stealth dc 15 adv", "2d20kh1+5", "reach 15"),
        ("d100<=45 adv", "2d100kl1", "roll 45 or less"),
        ("d100<=45 dis", "2d100kh1", "roll 45 or less"),
        ("3d6!>=12", "3d6!", "reach 12"),
        ("4dF>=-1", "4dF", "reach -1"),
    ],
)
def test_a_sum_goes_against_a_number(typed, dice, goal):
    quick = parse_quick(typed)
    assert (str(quick.expr), quick.goal) == (dice, goal)


@pytest.mark.parametrize(
    ("typed", "dice", "label"),
    [
        ("2d6[fire]", "2d6", "fire"),
        ("2d6 [Fire] + 1d4[cold]+1", "2d6+1d4+1", "Fire, cold"),
        ("2d6 fire + 1d4 cold", "2d6+1d4", "fire, cold"),
        ("d20 Stealth +5", "1d20+5", "Stealth"),
        ("d20 Dex save", "1d20", "Dex save"),
        ("1d4 knife", "1d4", "knife"),
        ("d20 the half-orc's door", "1d20", "the half-orc's door"),
        ("2к6 огонь", "2d6", "огонь"),
        ("[[2d6[fire]]]", "2d6", "fire"),
        ("7 [climb]", "7d6>=5", "climb"),
        ("6 #4d6", "6d6>=5", "4d6"),
        ("6#door", "6d6>=5", "door"),
    ],
)
def test_labels_leave_the_dice_whole(typed, dice, label):
    quick = parse_quick(typed)
    assert (str(quick.expr), quick.label, quick.times) == (dice, label, 1)


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("2d6r1", "2d6ro1", "2d6rr1"),
        ("2d6ro<3", "2d6ro<=3", "2d6ro<=2"),
        ("1d100<45", "1d100<=45", "1d100<=44"),
        ("d20+5>15", "d20+5>=15", "d20+5>=16"),
        ("3d6<=5", "3d6cs<=5", "(3d6)<=5"),
        ("d20+5 avd", "d20+5 adv", "d20+5 # avd"),
        ("d20 disadvantage", "d20 dis", "d20 # disadvantage"),
        ("d20 secert", "d20 secret", "d20 # secert"),
        ("8d6 half", "(8d6)/2", "8d6 # half"),
        ("1d20 t15 +5", "1d20+5>=15", "(1d20>=15)+5"),
        ("5+d20>=15", "1d20+5>=15", "(1d20>=15)+5"),
        ("5d10x10", "5d10*10", "5d10!"),
        ("2d6x2", "2d6*2", "2d6!"),
        ("3d6!>=5", "3d6!cs>=5", "(3d6!)>=5"),
        ("1d20cs>=19+5", "1d20+5", "(1d20>=19)+5"),
    ],
)
def test_two_readings_are_both_offered_and_both_can_be_typed(typed, one, other):
    with pytest.raises(Ambiguous) as refusal:
        parse_quick(typed)
    assert f"`{one}`" in str(refusal.value) and f"`{other}`" in str(refusal.value)
    assert parse_quick(one) != parse_quick(other)


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        *[(text, Malformed) for text in ("3 bon", "4d6 d4", "2d6d2", "d20 + str", "2d6 fire d4")],
        *[(text, Malformed) for text in ("(2d6", "2d6)", "d6/0", "d6/(d2-1)", "3/1", "2d6x")],
        *[(text, Malformed) for text in ("d6rr<=6", "d2rr1!", "4dF!", "{4d6}kh1", "0#d6")],
        *[(text, Malformed) for text in ("(7d6>=5)*2", "7d6>=7", "d20+5>=15 dc10", "2d6 [5]")],
        *[(text, OverLimit) for text in ("101#d6", "100#11d6", "d10000*d10000", "(" * 9000)],
        *[(text, OverLimit) for text in ("d6" + "*1" * 51, "9d10000rr<=9999")],
        ("4d6 drop lowest", Ambiguous),
    ],
    ids=lambda value: str(value)[:20],
)
def test_nonsense_is_refused(typed, kind):
    with pytest.raises(kind):
        parse_quick(typed)


@pytest.mark.parametrize(
    ("dice", "typed", "value", "shown"),
    [
        ("4d6d1", "1456", 15, "(1) 4 5 6"),
        ("(2d6+3)*2", "9", 24, ""),
        ("(2d6+3)*2", "t24", 24, ""),
        ("3d6*10", "456", 150, "4 5 6"),
        ("(1d4-4)/2", "1", -2, ""),
        ("2d6ro1", "1,4,1", 5, "(1) 4 1"),
        ("2d6ro1", "1,4", 5, "1 4"),
        ("2d6rr1", "1,4,1,3", 7, "(1) 4 (1) 3"),
        ("2d6mi2", "1,4", 6, "1 4"),
        ("4dF+2", "+ - 0 +", 3, "1 -1 0 1"),
        ("4dF", "--0+", -1, "-1 -1 0 1"),
        ("4dF", "-1,0,1,1", 1, "-1 0 1 1"),
        ("4dF+2", "-3", -1, ""),
        ("3d6!kh2", "6,2,3,4", 10, "6 (2) (3) 4"),
        ("3d6!dl1", "6,2,3,4", 13, "6 (2) 3 4"),
        ("3d6!!kh2", "6,2,3,1", 10, "6 (2) 3 1"),
        ("{1d8!,1d6!}kh1", "7,6,2", 8, "(7) 6 2"),
        ("{1d8!,1d6!}kh1+1", "11", 12, ""),
    ],
)
def test_real_dice_are_read(dice, typed, value, shown):
    score, warning = read_result(typed, parse_expr(dice))
    faces = " ".join(face_texts(score.faces or (), score.counted, is_pool=False))
    assert (score.value, faces, warning) == (value, shown, "")


@pytest.mark.parametrize(
    ("dice", "typed", "kind"),
    [
        ("1d6*1d4", "7", Ambiguous),
        ("2d6*10", "70", Malformed),
        ("2d6rr1", "1,4", Malformed),
        ("2d6mi2", "3", Malformed),
        ("2d6*2", "1,2,3", Malformed),
        ("4dF", "1,2,0,0", Malformed),
        ("1d20+5", "10,10", Malformed),
        ("2d20kh1", "3,4,5", Malformed),
        ("3d6", "3,4", Malformed),
        ("2d6!", "6,2", Malformed),
    ],
)
def test_real_dice_that_do_not_settle_the_roll_are_refused(dice, typed, kind):
    with pytest.raises(kind):
        read_result(typed, parse_expr(dice))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5d10x10", "5d10*10"),
        ("1D4X4+1", "1D4*4+1"),
        ("3d6!>=5", "3d6!cs>=5"),
        ("2d6!>=5+3d6!>=6", "2d6!cs>=5+3d6!cs>=6"),
        ("1d20cs>=19+5", "(1d20>=19)+5"),
        ("1d100cs<=45", "(1d100<=45)"),
        ("4d6kh3ro1", "4d6ro1kh3"),
        ("4d6d1!", "4d6!d1"),
        ("3d6!rr1", "3d6rr1!"),
    ],
)
def test_stored_dice_that_are_now_refused_are_respelt(old, new):
    with pytest.raises(Ambiguous):
        parse_expr(old)
    assert upgraded_dice(f"damage target {old} fire") == f"damage target {new} fire"
    assert parse_quick(new).expr == parse_expr(new)


@pytest.mark.parametrize(
    "text", ["2d6x10", "7d6cs>=5", "3d6!>=12", "d20+1d6!>=5", "4d6kh3mi2", "2d6 fire", "sword6x2"]
)
def test_other_stored_dice_stay_as_they_are(text):
    assert upgraded_dice(text) == text


def test_a_critical_hit_doubles_dice_but_no_number_divisor_or_penalty():
    assert str(parse_expr("(2d6+3)*2+1d8/1d2-1d4").doubled()) == "(4d6+3)*2+2d8/1d2-1d4"


def test_a_repeat_is_one_step_of_several_rolls():
    gm = GM("6#4d6kh3 # stats")
    assert gm.dice == [4] * 6 and "stats (6 of 6)" in gm.log
    assert all(event.secret for event in gm("2#d20 secret").reply.events)


def test_rolling_under_succeeds_at_the_number():
    gm = GM()
    assert "45% to roll 45 or less" in gm.preview("1d100<=45")
    assert "Success" in gm("1d100<=45 = 45").log
    assert "Failure" in gm("1d100<=45 = 46").log


@pytest.mark.parametrize("line", ["/r 2d6", "/r2d6", "[[2d6]]", "(2d6)", "{d6,d6}kh1", "2w6"])
def test_the_prompt_needs_no_verb_for_it(line):
    assert GM(line).dice == [2]


def test_a_tag_is_never_a_german_die():
    gm = GM("w2")
    assert gm.dice == [1]
    gm("add 2 Wolf dr=3")
    for line in ("w2", "r w2", "7 vs w2", "damage w1 w2"):
        gm.refused(line, Ambiguous)
    assert gm("1w2").dice == gm("w20").dice == [1]


SUFFIX = st.sampled_from(["", "", "!", "!!", "kh2", "kl1", "d1", "dh", "ro1", "rr>=3", "mi2", "t3"])
DICE = st.tuples(st.sampled_from(["d4", "2d3", "3d4", "3dF"]), SUFFIX, SUFFIX).map("".join)
ROLLS = st.recursive(
    DICE | st.sampled_from(["2", "-3"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["{}+{}", "{}-({})", "({})*{}", "{}/({})", "{{{},{}}}kl1"]),
        inner,
        inner,
    ),
    max_leaves=3,
)


@given(ROLLS, st.integers(0, 99))
def test_any_roll_is_written_thrown_typed_and_foreseen_alike(text, seed):
    try:
        expr = parse_expr(text)
        possible = odds.distribution(expr)
    except Refusal:
        return
    assert parse_expr(str(expr)) == expr
    thrown = throw(expr, Random(seed))
    assert read_result(write_faces(thrown.faces), expr) == (thrown, "")
    assert possible[thrown.value] > 0 and sum(possible.values()) == pytest.approx(1)
    if not (expr.can_explode or expr.is_pool):
        assert (min(possible), max(possible)) == tuple(end + expr.modifier for end in expr.span)


@pytest.mark.parametrize(
    ("damage", "faces", "hp"),
    [("(1d8+3)*2", "4", 36), ("{1d8!,1d6!}kh1", "3,5", 45), ("2d6!kh1[fire]", "2,3", 47)],
)
def test_a_weapon_takes_any_notation(damage, faces, hp):
    gm = GM(f"add Ana pc hp=9 hit=+5 damage={damage}; add Ogre hp=50 ac=10", ruleset="vala")
    assert gm(f"ana: attack ogre = 15 / {faces}")["Ogre"]["hp"] == hp


@pytest.mark.parametrize(
    ("amount", "hp"),
    [
        ("2d6 * 2 = 7", 36),
        ("( 2d6 + 1 ) / 2 = 8", 46),
        ("{d8, d6}kh1 = 3,5", 45),
        ("17/2", 42),
        ("[[2w6]] = 7", 43),
        ("2d6[fire]+1d4[cold] = 8 / 3", 43),
        ("2d6 fire + (1d4+1) x 2 cold = 8 / 3", 38),
    ],
)
def test_an_amount_takes_any_notation_and_its_label_is_its_type(amount, hp):
    gm = GM("add Ogre hp=50 resist=fire", ruleset="vala")
    assert (gm(f"damage ogre {amount}")["Ogre"]["hp"], gm.warnings) == (hp, [])


@pytest.mark.parametrize("amount", ["8d6 fire / 2", "(2 3)"])
def test_an_amount_is_never_pieced_together_wrongly(amount):
    GM("add Ogre hp=50", ruleset="vala").refused(f"damage ogre {amount}", Malformed)
