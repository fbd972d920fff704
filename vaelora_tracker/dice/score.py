"""How a roll came out."""

from typing import NamedTuple


class Score(NamedTuple):
    value: int
    """Successes for a pool, else the total; the modifier is included."""
    faces: tuple[int, ...] | None = None
    """None when only a count or a total is known. Dice added by explosions and rerolls come
    last."""
    counted: tuple[bool, ...] = ()
    """For each face: it is a success, or it was kept."""
    expected: int = 0
    """How many faces there should be, given those that exploded."""
    rerolled: int = 0
    """The failed face that was rolled again, if one was."""
