import pytest

from vaelora_tracker.core.frozen import replace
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
