import pytest


def health(gm, name="Ana"):
    return gm[name]["hp"], gm[name]["wounded"], gm[name]["state"]


@pytest.fixture
def fallen(duel):
    """Ana is down, and it is the orc's turn."""
    return duel()("next; damage ana 25")


def test_at_no_hit_points_a_unit_falls_with_one_stack(fallen):
    assert health(fallen) == (0, 1, "dying")
    assert "unconscious" in fallen.statuses("Ana")


@pytest.mark.parametrize(("face", "after"), [(6, (0, 2, "dying")), (7, (0, 1, "stable"))])
def test_stabilising_takes_a_bare_d12_above_five_and_the_stacks(fallen, face, after):
    fallen(f"rule die=d4; status ana cursed dice=-3; next = {face}")
    assert (fallen.active, health(fallen)) == ("Ana", after)


def test_the_odds_of_stabilising_follow_the_stacks(fallen):
    assert "50% to stabilise, or else gains a stack" in fallen.preview("next")
    assert "25% to stabilise, or else dies" in fallen("set ana wounded=4").preview("next")


def test_the_stable_are_skipped_until_a_hit_unsettles_them(fallen):
    assert fallen("next = 12; next; next").active == "Orc"
    assert health(fallen("damage ana 0")) == (0, 1, "stable")
    assert health(fallen("damage ana 9")) == (0, 2, "dying")


@pytest.mark.parametrize("last", ["damage ana 1", "next = 9", "heal ana 1; damage ana 1"])
def test_the_fifth_stack_kills(fallen, last):
    assert health(fallen("damage ana 1; damage ana 1; damage ana 1")) == (0, 4, "dying")
    assert health(fallen(last)) == (0, 5, "dead")


def test_healing_wakes_and_the_stacks_stay(fallen):
    assert health(fallen("heal ana 0")) == (0, 1, "dying")
    assert health(fallen("heal ana 99")) == (10, 1, "up")
    assert fallen.statuses("Ana") == ["wounded"]


def test_only_the_gm_brings_back_the_dead(fallen):
    assert "dead" in fallen("set ana wounded=5; heal ana 5").warnings[0]
    assert health(fallen("damage ana 3; day")) == (0, 5, "dead")
    assert health(fallen("clear ana dead")) == (0, 4, "stable")


def test_the_gm_may_stabilise_or_wake_by_decree(fallen):
    assert health(fallen("clear ana dying")) == (0, 1, "stable")
    assert "comes round" in fallen("clear ana unconscious").log
    assert health(fallen) == (1, 1, "up")


def test_a_sleep_that_runs_out_does_not_wake_the_dying(fallen):
    fallen("status ana unconscious 1; next = 12; next; next")
    assert health(fallen) == (0, 1, "stable")


def test_wounded_as_a_status_is_one_more_stack(duel):
    gm = duel()("status ana wounded; status ana wou")
    assert health(gm) == (10, 2, "up")
    assert health(gm("clear ana wounded")) == (10, 0, "up")


def test_setting_hit_points_fells_and_wakes_and_keeps_the_maximum(duel):
    gm = duel()
    assert health(gm("set ana hp=0")) == (0, 1, "dying")
    assert health(gm("set ana hp=3")) == (3, 1, "up")
    assert health(gm("heal ana 20; set ana maxhp=12")) == (12, 1, "up")


def test_a_day_takes_one_stack_and_refills_all_but_hit_points(duel):
    gm = duel("stamina=4 inspiration=2 wounded=3")("feat leap 3; invoke; damage ana 2; end; day")
    assert (health(gm), gm["Ana"]["stamina"], gm["Ana"]["inspiration"]) == ((8, 2, "up"), 4, 2)
    assert health(gm("day 10000")) == (8, 0, "up")


def test_a_hit_on_someone_unconscious_with_a_stack_is_a_stack_in_place_of_damage(duel):
    assert health(duel()("status ana unconscious; damage ana 3")) == (7, 0, "up")
    assert health(duel("wounded=1")("status ana unconscious; damage ana 3")) == (10, 2, "up")
