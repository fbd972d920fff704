"""A combatant's sheet, as labels and values."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rich.cells import cell_len

from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.report import sheet_rows, sheet_title
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.tui.lines import Line, Piece, at_most, pad, width_of, wrap
from vaelora_tracker.tui.panels.panel import Panel

_WIDEST_LABEL = 11


def sheet_lines(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, width: int) -> list[Line]:
    rows = sheet_rows(ruleset, fight, who)
    labels = min(max([cell_len(label) for label, _ in rows], default=0), _WIDEST_LABEL)
    return [line for label, text in rows for line in _row(label, text, labels, width)]


@lru_cache(maxsize=256)
def _row(label: str, text: str, labels: int, width: int) -> list[Line]:
    """A command changes hardly any row of a sheet."""
    line = (Piece(f"{pad(label, labels)} ", "muted"), Piece(text))
    if text.endswith((".", "]")) and cell_len(text) > width - labels:
        # A sentence would take many rows in the narrow column.
        return wrap((Piece(f"{label} ", "bold"), Piece(text)), width, 2)
    return wrap(line, width, labels + 1)


class Sheet(Panel):
    _shown: Sequence[Id] = ()
    _is_due = False

    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], *shown: Id) -> None:
        """With two, the first keeps the top, and is cut short to make room for the second."""
        self._ruleset, self._fight, self._shown = ruleset, fight, shown
        self.redraw_for(fight, shown)

    def redraw(self) -> None:
        """It is for looking things up, so it follows the first frame, and that of a result."""
        self.call_after_refresh(self._catch_up)

    def on_mount(self) -> None:
        self.redraw()

    def _catch_up(self) -> None:
        self._is_due = True
        super().redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        people = [self._fight.holder(who) for who in self._shown if self._is_due]
        self.set_title(sheet_title(people[0]) if people else "Sheet")
        sheets = [sheet_lines(self._ruleset, self._fight, who, width) for who in people]
        lines = sheets[0] if sheets else []
        if len(sheets) > 1:
            upper = at_most(lines, max(height - len(sheets[1]) - 1, height // 3), width)
            title = (Piece(f"{sheet_title(people[1])} ", "title"),)
            rule = Piece("─" * (width - width_of(title)), "border")
            lines = [*upper, (*title, rule), *sheets[1]]
        return self.windowed(lines, height, self._shown)
