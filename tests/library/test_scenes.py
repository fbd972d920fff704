import pytest

from tests.gm import GM
from vaelora_tracker.storage.saves import catalog

DEN = """
add Drake might=4 health=8; add 2 Wolf dr=2 out; count drake legendary 3 per=turn
count scene flood 1/4
power drake Breath: cooldown 2; damage target 2
power scene Wolves: when round 2; back wolf1,wolf2
"""


def table(script="", name="Now"):
    return GM(f"add Ana pc init=9\n{script}", path=catalog.path_for(name))


def assert_is_the_den(gm):
    assert gm.warnings == [] and gm.session.library.faults == ()
    assert [power["name"] for power in gm["Drake"]["powers"]] == ["Breath"]
    assert (gm["Drake"]["counters"], gm.state["scene"]["counters"]) == (
        {"legendary": 3},
        {"flood": 1},
    )
    assert not gm("start; next round")["Wolf 2"]["out"]


@pytest.mark.parametrize("script", [f"{DEN}keep foes as Den", f"prep Den{DEN}prep\nprep den\nprep"])
def test_powers_counters_and_the_scene_travel_with_the_foes(script):
    table(script, "Before")
    assert_is_the_den(table("load den"))


def test_they_come_with_a_saves_file_too():
    path = table(f"{DEN}remove ana", "Before").session.save.path
    assert_is_the_den(table(f"load {path}"))


def test_they_survive_an_edit_of_the_kept_file(home):
    table(f"{DEN}keep foes as Den", "Before")
    with (home / "content" / "vaelora" / "kept" / "Den.toml").open("a", encoding="utf-8") as file:
        file.write("# Mine now\n")
    assert_is_the_den(table("load den"))


def test_the_party_and_a_lone_foe_leave_the_scene_behind():
    table(f"{DEN}keep party; keep drake", "Before")
    gm = table("load party; load drake")
    assert gm["Drake"]["powers"] and not gm.state["scene"]["powers"]


def test_those_whom_a_power_names_by_number_keep_their_numbers_or_are_followed():
    gm = table(f"{DEN}keep foes as Den; remove foes; load den")
    assert gm.names[-2:] == ["Wolf 1", "Wolf 2"]
    assert gm("load den").names[-2:] == ["Wolf 3", "Wolf 4"]


@pytest.mark.parametrize(
    ("foes", "word", "second"),
    [("2 Wolf dr=2", "wolf1", "Wolf 3"), ("Hag might=2", "hag", "Hag 2")],
)
def test_a_group_loaded_again_means_its_own_members(foes, word, second):
    gm = table(f"prep Den; add {foes}; add Drake might=4")
    gm(f"status drake marked until=end:{word} from={word}")(f"power drake Mend: heal {word} 1")
    *_, drake = gm("prep; load den; load den").session.fight
    (mark,) = drake.statuses
    assert [gm.session.fight[who].name for who in (mark.source, mark.owner)] == [second, second]
    assert drake.powers == {"Mend": f'heal "{second}" 1'}


def test_a_group_loaded_again_still_means_the_party_and_a_whole_kind():
    gm = table("prep Den; add 2 Wolf dr=2; add Adder might=4")
    gm("power adder Call: heal wolves 1; damage a 1")
    *_, adder = gm("prep; load den; load den").session.fight
    assert adder.powers == {"Call": "heal wolves 1; damage a 1"}


def test_a_group_does_not_take_an_ally_of_its_kind_for_its_own():
    gm = table("prep Den; add 2 Wolf dr=2; add Drake might=4; power drake Mend: heal wolf1 1")
    *_, drake = gm("prep; add 1 Wolf ally might=2; load den").session.fight
    assert drake.powers == {"Mend": 'heal "Wolf 2" 1'}


def test_loading_leaves_a_running_clock_alone():
    gm = table("add Rat dr=1; count scene flood 1/4; keep foes; count scene flood +2; load foes")
    assert gm.state["scene"]["counters"] == {"flood": 3} and "flood" in gm.reply.shown[0]


@pytest.mark.parametrize(
    ("line", "culprit"),
    [("scene.counter.flood = 2", ""), ("scene.might = 2", "might"), ('scene.power.X = "zz"', "zz")],
)
def test_a_scene_written_by_hand_is_checked(home, line, culprit):
    path = home / "content" / "vaelora" / "mine.toml"
    path.parent.mkdir(parents=True)
    path.write_text(f'[[group]]\nname = "Flood"\n{line}\n', encoding="utf-8")
    gm = table()
    if culprit:
        assert culprit in gm.session.library.faults[0]
    else:
        assert gm("load flood").state["scene"]["counters"] == {"flood": 2}
