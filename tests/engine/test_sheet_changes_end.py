"""What the end of a status gives back, and what it does not."""

import pytest

from tests.gm import GM


@pytest.mark.parametrize("ruleset", ["vala", "five-actions", "plain"])
def test_the_end_of_a_curse_heals_nobody(ruleset):
    gm = GM("add Ana pc hp=14; damage ana 3; status ana weak maxhp=-4", ruleset=ruleset)
    assert (gm("clear ana weak")["Ana"]["hp"], gm["Ana"]["max_hp"]) == (10, 14)


@pytest.mark.parametrize("ruleset", ["vala", "five-actions", "plain"])
def test_one_of_two_blessings_ends(ruleset):
    gm = GM("add Ana pc hp=10; s ana aided maxhp=+5; s ana fed maxhp=+5", ruleset=ruleset)
    assert (gm("heal ana 10; clear ana aided")["Ana"]["hp"], gm["Ana"]["max_hp"]) == (15, 15)


@pytest.mark.parametrize("change", ["+10", "-10", "80"])
def test_what_is_spent_under_a_status_stays_spent(change):
    gm = GM("add Ana pc sanity=50; power ana Scream: 5 sanity; say aah", ruleset="plain")
    gm(f"status ana calm key.sanity={change}; ana: use scream; clear ana calm")
    assert gm["Ana"]["keys"] == {"sanity": "45"}


@pytest.mark.parametrize("lasts", ["until=start", "until=end:ana", "1"])
def test_someone_put_down_as_a_status_ends_is_announced_and_has_no_turn(lasts):
    gm = GM("add Ana pc init=9; add Bo pc init=5 health=4; add Cy pc init=1; start; next")
    gm(f"status bo tough health=+3 {lasts}; damage bo 5")
    log, turns = "", []
    while gm.statuses("Bo")[:1] == ["tough"]:
        log += gm("next").log
        turns.append(gm.active)
    assert "Bo is Subdued" in log
    assert turns[-1] != "Bo"
