"""Borders, and the window onto a list that is too long for its box."""

from collections.abc import Sequence
from dataclasses import dataclass

from vaelora_tracker.tui.lines import Line, Piece, cell, filled, width_of

SIDE = Piece("│", "border")
GAP = Piece(" ")


def rule(width: int, title: str = "", note: str = "", role: str = "border") -> Line:
    """A stretch of border, with a title at its left and a note at its right."""
    left = [Piece("─", role), Piece(f" {title} ", "title")] if title else []
    right = [Piece(f" {note} ", "muted"), Piece("─", role)] if note else []
    if width_of((*left, *right)) > width:
        right = []
    if width_of(left) > width:
        left = [Piece(cell(f" {title}", width), "title")]
    return (*left, Piece("─" * (width - width_of((*left, *right))), role), *right)


def edge(corners: str, *stretches: Line, role: str = "border") -> Line:
    """Stretches of border with a corner or a joint on each side of each."""
    pieces = [Piece(corners[0], role)]
    for stretch, corner in zip(stretches, corners[1:], strict=True):
        pieces += [*stretch, Piece(corner, role)]
    return tuple(pieces)


def box(
    lines: Sequence[Line], width: int, height: int, title: str = "", note: str = ""
) -> list[Line]:
    """The lines get `width - 4` cells and `height - 2` rows."""
    if height < 3 or width < 8:
        return filled(lines, width, height)
    return [
        edge("╭╮", rule(width - 2, title)),
        *((SIDE, GAP, *line, GAP, SIDE) for line in filled(lines, width - 4, height - 2)),
        edge("╰╯", rule(width - 2, note=note)),
    ]


@dataclass
class Window:
    """Which rows of a list are in view. It follows a row only when that row changes."""

    top: int = 0
    note: str = ""
    """How much is out of view."""
    _followed: object = None

    def show(self, count: int, height: int, follow: int | None = None, why: object = None) -> range:
        if follow is not None and (follow, why, height) != self._followed:
            margin = 1 if height > 3 else 0
            self.top = min(max(self.top, follow + margin - height + 1), follow - margin)
        self._followed = (follow, why, height)
        self.top = max(min(self.top, count - height), 0)
        end = min(self.top + max(height, 0), count)
        hidden = (("↑", self.top), ("↓", count - end))
        self.note = " ".join(f"{arrow}{rows}" for arrow, rows in hidden if rows)
        return range(self.top, end)
