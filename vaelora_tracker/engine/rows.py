"""What a system says of one combatant, for their row on a screen."""

from typing import Literal

from msgspec import Struct

RowTone = Literal["well", "hurt", "grave", "down"]


class Row(Struct, frozen=True, kw_only=True):
    """One combatant on the GM's screen."""

    track: str
    """Boxes or a bar, at most 14 cells."""
    figures: str
    """The track in numbers, such as `2/6`."""
    measure: str = "HP"
    """What `figures` counts."""
    supplies: tuple[tuple[str, str], ...] = ()
    """What else their player keeps count of, each with its label, such as `Mana` and `4/9`."""
    state: str = ""
    """A word when they are not well, such as `Wounded`."""
    tone: RowTone = "well"
    columns: tuple[str, ...] = ()
    """Short facts that line up from row to row, such as `AC 15`."""
    notes: tuple[str, ...] = ()
    """What else applies just now, apart from statuses."""
    resources: str = ""
    """What is left to spend this round, at most 7 cells, for the initiative panel."""


def bar(filled: int, size: int, full: str = "■", empty: str = "□", width: int = 10) -> str:
    """One box a point, scaled down if there are more than `width`; only 0 looks empty."""
    filled = min(max(filled, 0), size)
    if size > width:
        scaled = min(max(round(filled * width / size), filled > 0), width - (filled < size))
        filled, size = scaled, width
    return full * filled + empty * (size - filled)
