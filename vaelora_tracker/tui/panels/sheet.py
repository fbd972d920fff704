"""A combatant's sheet, as labels and values."""

from functools import lru_cache
from typing import Any

from rich.cells import cell_len

from vaelora_tracker.core.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.core.report import sheet_rows
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.tui.lines import Line, Piece, pad, wrap
from vaelora_tracker.tui.panels.panel import Panel

_WIDEST_LABEL = 11


def sheet_lines(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, width: int) -> list[Line]:
    rows = ruleset.powers.sheet_rows(who) if who.id == SCENE else sheet_rows(ruleset, fight, who)
    labels = min(max([cell_len(label) for label, _ in rows], default=0), _WIDEST_LABEL)
    return [line for label, text in rows for line in _row(label, text, labels, width)]


@lru_cache(maxsize=256)
def _row(label: str, text: str, labels: int, width: int) -> list[Line]:
    """A command changes hardly any row of a sheet."""
    line = (Piece(f"{pad(label, labels)} ", "muted"), Piece(text))
    if text.endswith((".", "]")) and cell_len(text) > width - labels:
        # A sentence would take many rows in the narrow column.
        return wrap((Piece(f"{label} ", "muted"), Piece(text)), width, 2)
    return wrap(line, width, labels + 1)


class Sheet(Panel):
    BORDER_TITLE = "Sheet"

    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], who: Id | None) -> None:
        self._ruleset, self._fight, self._who = ruleset, fight, who
        self.redraw_for(fight, who)

    def draw(self, width: int, height: int) -> list[Line]:
        if self._given is None or self._who is None:
            self.set_title("Sheet")
            return self.windowed([], height)
        who = self._fight.holder(self._who)
        self.set_title(who.name if who.id == SCENE else f"{who.name} ({who.tag}, {who.side})")
        return self.windowed(sheet_lines(self._ruleset, self._fight, who, width), height, who.id)
