import pytest

from tests.gm import GM
from vaelora_tracker import limits
from vaelora_tracker.engine.records import replace
from vaelora_tracker.errors import OverLimit
from vaelora_tracker.storage.saves import snapshot


def opens_after_an_edit(path):
    return snapshot.parse(path.read_bytes() + b"# Mine\n", path).fight


@pytest.mark.parametrize(
    ("ruleset", "line"),
    [("vala", "ana: move 1000000"), ("vaelora", "damage ana 1000000")],
)
def test_a_sum_past_the_limit_of_a_typed_number_still_opens(path, ruleset, line):
    gm = GM(f"add Ana pc init=3; add Bo foe init=1; start; {line}", ruleset=ruleset, path=path)
    gm(line)
    assert opens_after_an_edit(path) == gm.session.fight


def test_a_step_past_what_a_save_can_hold_is_refused(path):
    gm = GM("add Ana pc init=3; add Rat dr=1; start", ruleset="vaelora")
    gm = GM(path=path, fight=replace(gm.session.fight, round=limits.NUMBER))
    assert "`round`" in gm.refused("next round", OverLimit)
    assert opens_after_an_edit(path).round == limits.NUMBER


def test_a_name_of_many_digits_opens_again(path):
    gm = GM(f"add 2 {'1' + 'a' * 150} foe", path=path)
    assert opens_after_an_edit(path) == gm.session.fight


def test_a_save_too_large_to_open_is_not_written(path, monkeypatch):
    monkeypatch.setattr(snapshot, "MOST_BYTES", 20_000)
    gm = GM("add 3 Rat dr=1", path=path)
    gm.refused(f"note all {'x' * 9000}", OverLimit)
    assert snapshot.read(path)[1] == gm.session.fight
    assert gm("undo").names == []
