from tests.gm import GM


def test_an_invisible_attacker_retests_for_free_but_not_an_invisible_defender():
    gm = GM("add Ana pc brawl=1; add Bo foe; status ana invisible", ruleset="garou")
    gm("ana: attack bo retest = lose / win")
    assert "free retest" in gm.log and "burns" not in gm.log and gm["Bo"]["bashing"] == 1
    assert "free retest" not in gm("bo: attack ana retest = win / win").log


def test_silver_on_a_garou_is_a_reminder_and_no_more_damage():
    gm = GM("add Ana pc damage=1 type=lethal silver=yes; add Bo foe", ruleset="garou")
    assert "vulnerable" in gm("ana: attack bo = win").log and gm["Bo"]["lethal"] == 1
    assert "vulnerable" not in gm("ana: attack bo brawl = win").log
    assert "vulnerable" not in gm("set bo garou=no; ana: attack bo = win").log
