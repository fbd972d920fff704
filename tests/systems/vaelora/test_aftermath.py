import pytest

from tests.gm import GM
from vaelora_tracker.errors import Illegal


@pytest.fixture
def gm():
    """Ana is Subdued, by one Injury."""
    return GM(
        "add Ana pc init=9 health=2; add Bo pc init=5 wit=3 medicine=2 spirit=4;"
        "set bo skill.spiritmagic=2; add Thug init=1; start; next; damage ana 3"
    )


def test_being_subdued_brings_nothing_but_an_offer(gm):
    assert "`critical a`" in gm.log and gm.statuses("Ana") == []


@pytest.mark.parametrize(
    ("rolled", "status"),
    [
        ("1 / 4", "unconscious"),
        ("2", "bleeding out"),
        ("3", "maimed"),
        ("4", "captured"),
        ("5", "spiritual trauma"),
        ("6 / 4", "unconscious"),
    ],
)
def test_the_critical_table(gm, rolled, status):
    assert (gm(f"critical ana = {rolled}").statuses("Ana"), gm.warnings) == ([status], [])


def test_a_six_without_a_vicious_weapon_asks_the_gm(gm):
    gm.session.asks = True
    assert gm("critical ana = 6").question.default == "unconscious"
    assert gm("dead")["Ana"]["state"] == "dead"


def test_the_gm_may_pick_a_critical_and_overrule_a_death(gm):
    assert gm("critical ana bleeding out").statuses("Ana") == ["bleeding out"]
    assert gm("critical ana death")["Ana"]["state"] == "dead"
    assert gm("clear ana dead")["Ana"]["state"] == "subdued"


@pytest.mark.parametrize(
    ("rolled", "state", "statuses"),
    [
        ("2", "subdued", []),
        ("3 / 3", "subdued", ["maimed"]),
        ("4 / 6", "dead", []),
        ("5", "dead", []),
    ],
)
def test_vicious_rolls_on_subduing_someone(gm, rolled, state, statuses):
    gm(f"set bo weapon=katar; bo: attack thug +3 = 5 / 0 / {rolled}")
    assert (gm["Thug"]["state"], gm.statuses("Thug"), gm.warnings) == (state, statuses, [])


@pytest.mark.parametrize(
    ("more", "face", "statuses"),
    [
        (0, 3, ["minor critical"]),
        (0, 4, ["unconscious"]),
        (1, 2, ["bleeding out"]),
        (2, 4, ["major critical"]),
        (2, 5, []),
        (3, 3, ["bleeding out"]),
        (9, 5, ["major critical"]),
        (3, 6, []),
    ],
)
def test_the_overflow_table(gm, more, face, statuses):
    assert gm(f"damage ana {more}; critical ana overflow = {face}").statuses("Ana") == statuses
    assert ("leaves that face out" in gm.log) == (not statuses)


def countdown(gm):
    return gm.session.ruleset.status_label(gm.session.fight[1].statuses[0])


def test_bleeding_out_takes_three_more_rounds_and_the_preview_says_so(gm):
    gm("critical ana = 2; heal ana 1")
    counts = [countdown(gm("next round")) for _ in range(3)]
    assert counts == ["bleeding out 3", "bleeding out 2", "bleeding out 1"]
    assert "will bleed out" not in gm.preview("next")
    assert "Ana will bleed out and die" in gm.preview("next round")
    assert gm("next round")["Ana"]["state"] == "dead"


def test_bleeding_out_waits_between_fights(gm):
    gm("critical ana = 2; next round; next round; end; day; rest bo 9; start")
    assert countdown(gm) == "bleeding out 2"
    assert countdown(gm("next round")) == "bleeding out 1"


def test_one_success_stabilises(gm):
    gm("critical ana = 2; bo: stabilize ana magic = 0")
    assert (gm.dice, gm.statuses("Ana"), gm["Bo"]["major"]) == ([6], ["bleeding out"], False)
    assert (gm("bo: stabilize ana = 1").dice, gm.statuses("Ana")) == ([5], [])


def test_untreated_wounds(gm):
    assert (gm("untreated ana = 0").dice, gm["Ana"]["injuries"]) == ([2], 4)
    assert gm("untreated ana = 1").statuses("Ana") == ["stable"]
    assert gm("untreated ana = 2").statuses("Ana") == ["recovering"]


def test_a_recovery_check_heals_one_a_day_and_the_wounded_lose_a_die_for_each_injury():
    gm = GM("add Ana pc might=3 fortitude=3 spirit=2; add Bo pc wit=3 medicine=1; damage ana 4")
    assert (gm("recover ana safe = 2").dice, gm["Ana"]["injuries"]) == ([2], 3)
    assert (gm("day; recover ana = 0").dice, gm["Ana"]["injuries"], gm.warnings) == ([5], 3, [])
    assert gm("recover ana salve +2 aid=bo = 1 / 1").dice == [4, 9]
    assert "today" in gm.warnings[0]


def test_the_subdued_need_an_aide_or_care(gm):
    assert "needs an aide" in gm("end; recover ana = 0").warnings[0]
    assert gm("day; rest ana 2")["Ana"]["injuries"] == 3
    assert gm("day; rest ana 2 care")["Ana"]["injuries"] == 1


def test_three_days_of_care_heal_one_more_and_a_sacred_week_one_minor_critical():
    gm = GM("add Ana pc health=20; damage ana 20; status ana minor critical; s a minor critical")
    assert gm("rest ana 3 care")["Ana"]["injuries"] == 16
    assert gm("day; rest ana 6 sacred; day; rest ana 7 sacred").statuses("Ana") == [
        "minor critical"
    ]
    assert (gm("day; rest ana 7 sacred").statuses("Ana"), gm["Ana"]["injuries"]) == ([], 0)


def test_a_state_given_as_a_status_is_refused_with_the_line_that_works(gm):
    assert "`critical a dead`" in gm.refused("status ana dead", Illegal)
    assert gm["Ana"]["state"] == "subdued"
