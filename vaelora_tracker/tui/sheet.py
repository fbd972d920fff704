"""A combatant's sheet, as labels and values."""

from typing import Any

from rich.cells import cell_len

from vaelora_tracker.core.fight import Combatant, Fight
from vaelora_tracker.core.report import sheet_rows
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.tui.lines import Line, Piece, pad, wrap

_WIDEST_LABEL = 11


def sheet_lines(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, width: int) -> list[Line]:
    rows = sheet_rows(ruleset, fight, who)
    labels = min(max([cell_len(label) for label, _ in rows], default=0), _WIDEST_LABEL)
    lines = []
    for label, text in rows:
        lines += wrap((Piece(f"{pad(label, labels)} ", "muted"), Piece(text)), width, labels + 1)
    return lines
