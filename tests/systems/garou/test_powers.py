import pytest

from tests.gm import GM


@pytest.fixture
def gm():
    script = "add Ana pc physical=9 social=9 mental=9 rage=3; add Bo physical=9 social=3 mental=3"
    return GM(script, ruleset="garou")("start")


def test_a_power_is_one_action_and_its_lost_bids_still_fall(gm):
    gm("power ana Flurry: attack target; attack target")("use flurry bo = win / lose")
    assert (gm["Ana"]["rage"], gm["Ana"]["physical"], gm["Bo"]["bashing"]) == (3, 8, 1)
    assert gm("use flurry bo")["Ana"]["rage"] == 2


def test_a_gift_spends_rage_and_hangs_on_its_challenge(gm):
    gm("power ana Cowing Snarl")("use cowing bo = win")
    assert (gm["Ana"]["rage"], gm.statuses("Bo")) == (2, ["cowed"])


def test_modifiers_count_on_a_tie(gm):
    gm('status ana keen attack=+1 harm="+2 lethal" until=used; attack bo = tie')
    assert (gm["Bo"]["bashing"], gm.statuses("Ana")) == (1, [])
    gm('status ana fierce harm="+2 lethal"; status bo tough soak=+9; attack bo soak = tie')
    assert gm["Bo"]["bashing"] == 1
    assert gm("attack bo = win")["Bo"]["lethal"] == 4


def test_a_lost_challenge_can_be_thrown_again_or_won_by_a_power(gm):
    gm("power ana Stubborn Will")("attack bo using=stubborn = lose / win")
    assert (gm["Bo"]["bashing"], gm["Ana"]["physical"]) == (1, 9)
    gm("power bo Luck: when fails, 1/fight; succeed")("attack bo = win")
    assert (gm["Bo"]["bashing"], gm["Ana"]["physical"]) == (1, 8)


def test_a_static_challenge_is_a_check(gm):
    gm("power ana Howl: check enemies mental dr5; fail: status target shaken")
    assert gm("use howl = tie").statuses("Bo") == ["shaken"]


def test_bloodied_is_wounded(gm):
    gm("power bo Red Haze")
    assert (gm("damage bo 5").statuses("Bo"), gm("damage bo 1").statuses("Bo")) == (
        [],
        ["frenzied"],
    )


def test_a_form_changes_the_sheet_and_gives_it_back(gm):
    gm("power ana War Shape")("use war")
    assert (gm["Ana"]["physical"], gm["Ana"]["form"]) == (13, "crinos")
    assert (gm("end")["Ana"]["physical"], gm["Ana"]["form"]) == (9, "homid")


def test_the_scene_challenges_and_loses_no_bid(gm):
    gm("power scene Rockfall: attack party")(
        "scene: use rockfall = win; scene: use rockfall = lose"
    )
    assert (gm["Ana"]["bashing"], gm.warnings, gm.names) == (1, [], ["Ana", "Bo"])
