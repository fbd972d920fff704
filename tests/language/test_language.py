import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Unknown


@pytest.fixture
def gm():
    return GM("add Andersen pc init=9 attack=5; add Anders init=2; +2 bon; start; next")


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("add bonejakal", Unknown),
        ("atack anders", Unknown),
        ("damage ander 1", Ambiguous),
        ("damage anders,nobody 1", Unknown),
        ("damage anders -1", Malformed),
        ("damage anders 1 2", Malformed),
        ("damage anders 1 b1", Malformed),
        ("heal anders 1 fire", Malformed),
        ("damage anders", Malformed),
        ("attack anders soak = 1,2,7,3,4", Malformed),
        ("attack anders soak = 56", Malformed),
        ("attack anders =", Malformed),
        ("attack anders sideways", Malformed),
        ("attack anders dodeg", Malformed),
        ("attack anders dodge block", Malformed),
        ("attack andersen", Illegal),
        ("set anders mihgt=3", Unknown),
        ("set anders might=strong", Malformed),
        ("set anders might=1 might=2", Malformed),
        ("set b1 might=3", Unknown),
        ('add "Orc foe', Malformed),
        ("serve", Unknown),
        ("set anders hp=3", Unknown),
        ("next please", Malformed),
        ("start", Illegal),
        ("redo", Illegal),
        ("rule backlash=sometimes", Unknown),
        ("b1:", Malformed),
        ("help xyzzy", Unknown),
    ],
)
def test_nonsense_is_refused_as_its_kind_and_changes_nothing(gm, line, kind):
    gm.refused(line, kind)
    assert gm.session.preview(line).kind == (
        "ok" if line.startswith(("redo", "help")) else "refused"
    )


@pytest.mark.parametrize(
    ("line", "kind", "meant"),
    [
        ("add bonejakal", Unknown, "Bonejackal"),
        ("atack anders", Unknown, "attack"),
        ("attack anders dodeg", Malformed, "dodge"),
        ("set anders mihgt=3", Unknown, "might"),
        ("damage ander 1", Ambiguous, "Anders (an)"),
        ("attack anders soak = 56", Malformed, "5,6"),
        ("rule backlash=sometimes", Unknown, "margin"),
        ("serve", Unknown, "vaelora serve"),
    ],
)
def test_a_refusal_offers_what_was_probably_meant(gm, line, kind, meant):
    assert meant in gm.refused(line, kind)


def test_nobody_cannot_start_and_nobody_is_the_actor_outside_turns():
    gm = GM()
    gm.refused("start", Illegal)
    assert "`a: move`" in gm("add Ana pc").refused("move", Illegal)


def test_case_never_matters_and_comments_do_nothing(gm):
    assert gm("# attack anders").log == ""
    assert gm("ATTACK Anders DODGE = 3 / 1")["Anders"]["injuries"] == 2


@pytest.mark.parametrize("prefix", ["b1:", "b1: ", '"Bonejackal 1": ', "Bonejackal 1: "])
def test_a_prefix_acts_for_someone_else(gm, prefix):
    assert "Bonejackal 1 attacks Andersen" in gm(f"{prefix}attack andersen").log


def test_a_dash_leaves_a_roll_to_the_app_and_a_spare_result_warns(gm):
    gm("attack anders dodge = - / 1 / 4")
    assert [roll["faces"] is None for roll in gm.rolls] == [False, True]
    assert gm.warnings == ["No roll took the result `4`."]


def test_damage_dice_are_rolled_once_for_a_list(gm):
    gm("damage andersen,anders 1d4 + 1 = 2")
    assert (gm["Andersen"]["injuries"], gm["Anders"]["injuries"], gm.dice) == (3, 3, [1])


def test_free_text_keeps_its_equals_signs_and_quotes(gm):
    assert "Note: 5'6\" tall, HP = 3" in gm("note anders 5'6\" tall, HP = 3; look anders").log


def test_quick_rolls(gm):
    assert gm("7 = 1135646").rolls[0]["successes"] == 3
    assert gm("7 vs 5 = 2 / 1").dice == [7, 5] and "Wins by 1" in gm.log
    assert "Failure" in gm("7 dr4 = 3").log
    assert gm("roll 7d6cs>=5 = 5,5,5,5,1,1,1").rolls[0]["successes"] == 4
    assert gm("1d6 + -1 # luck = [4]").rolls[0]["total"] == 3 and "luck" in gm.log


@pytest.mark.parametrize("line", ["secret 7", "7 secret", "check anders might secret"])
def test_secret_marks_a_roll(gm, line):
    assert [event.secret for event in gm(line).reply.events] == [True]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("att", ["attack"]),
        ("a bone", ["b1", "b2"]),
        ("d b1,b", ["b1", "b2"]),
        ("a an do", ["dodge"]),
        ("a an wi", ["wit", "with="]),
        ("+3 bo", ["Bonejackal"]),
        ("add ashl", ['"Ashling Wretch"']),
        ("add Bo pc wea", ["weapon="]),
        ("add Bo pc weapon=shorts", ["Shortsword", "Shortspear"]),
        ("set b1 traits=burning,pack", ['"Pack Hunter"']),
        ("s b1 hau", ["haunted"]),
        ("s b1 slow until=e", ["end"]),
        ("rule pause=n", ["pause=needed"]),
        ("note b1 so", []),
    ],
)
def test_completion_offers_what_fits_and_is_then_accepted(gm, typed, offered):
    start, suggestions = gm.session.complete(typed)
    assert [suggestion.text for suggestion in suggestions] == offered
    if len(offered) == 1 and " " in typed and not typed.startswith("d "):
        assert gm.session.preview(typed[:start] + offered[0]).kind != "refused"


@pytest.mark.parametrize(
    ("word", "says"),
    [
        ("piercing", "1 die less"),
        ("bonejackal", "Pack Hunter: +1 DR"),
        ("maul", "Stunning: A marked die"),
        ("wounded", "half of Health"),
        ("a", "attack [WHO]"),
        ("backlash", "rule backlash=flat|margin|instead|none"),
        ("critical injury", "bleeding out"),
        ("secret", "from players"),
        ("weapons", "Zweihander"),
        ("", "Commands: add"),
    ],
)
def test_help_explains_anything(gm, word, says):
    assert says in gm(f"help {word}").log


def test_house_rules_are_listed_with_their_meaning(gm):
    assert "armor=also (or instead): Armour soaks" in gm("rule armor=also pause=needed; rule").log


def test_a_whole_name_needs_no_quotes(gm):
    assert gm("damage bonejackal 2 3; attack Bonejackal 2 = 1")["Bonejackal 2"]["successes"] == 4


@pytest.mark.parametrize("line", ["3#7", "6# 4d6kh3"])
def test_a_label_that_looks_like_a_repeat_is_refused(line):
    GM().refused(line, Ambiguous)
    assert len(GM("7 # 2 guards").rolls) == 1


def test_wisdom_is_no_slip_for_disadvantage():
    assert GM("d20+2 wis save", ruleset="vala").dice == [1]


@pytest.mark.parametrize("first", ["2d6>=5", "2d6cs>=5", "2d6t5"])
def test_two_pools_add_their_successes(first):
    assert GM(f"{first}+2d10>=8 = 5,1,8,9").rolls[0]["successes"] == 3
