import dataclasses

import pytest

from tests.gm import GM
from vaelora_tracker.engine.frozen import compile_one_ahead, derive_all, record, replace
from vaelora_tracker.systems.vaelora.sheet import Character


def test_a_changed_copy_forgets_what_was_cached_and_leaves_the_original():
    well = Character(kind="character", id=1, name="Ana")
    assert not well.down
    hurt = replace(well, injuries=9)
    assert (hurt.down, well.injuries) == (True, 0)
    assert hurt == Character(kind="character", id=1, name="Ana", injuries=9)


def test_an_unknown_field_is_an_error():
    with pytest.raises(TypeError, match="injures"):
        replace(Character(kind="character", id=1, name="Ana"), injures=1)


def test_what_a_changed_copy_keeps_is_what_it_would_work_out_afresh():
    for who in GM.demo()("start; next; damage tamsin 2").session.fight:
        derive_all(who)
        changes = {"injuries": 9, "major": False} if isinstance(who, Character) else {"done": True}
        changed = replace(who, **changes)
        afresh = dataclasses.replace(changed)
        for name in vars(changed).keys() - {"edition"}:
            assert getattr(changed, name) == getattr(afresh, name), name


def test_a_record_compares_hashes_and_prints_by_its_fields():
    @record
    class Die:
        sides: int = 6

    @record
    class Marked(Die):
        mark: str

    assert Die() == Die(sides=6) != Marked(mark="")
    assert len({Marked(mark="a"), Marked(mark="a"), Marked(mark="b")}) == 2
    assert repr(Marked(mark="a")).endswith("Marked(sides=6, mark='a')")


def test_a_record_that_is_compiled_ahead_compiles_nothing_at_its_first_use(monkeypatch):
    @record
    class Torch:
        hours: int = 1

    assert compile_one_ahead() and compile_one_ahead()
    monkeypatch.setattr(dataclasses, "dataclass", None)
    assert Torch() == Torch(hours=1) != Torch(hours=2)
