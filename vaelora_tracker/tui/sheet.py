"""A combatant's sheet, as labels and values."""

from functools import lru_cache
from typing import Any

from rich.cells import cell_len

from vaelora_tracker.core.fight import Combatant, Fight, Id
from vaelora_tracker.core.report import sheet_rows
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.session.session import Session
from vaelora_tracker.tui.boxes import Window, box
from vaelora_tracker.tui.lines import Line, Piece, at_most, pad, wrap

_WIDEST_LABEL = 11
_LEAST_ROWS = 8


def sheet_title(who: Combatant) -> str:
    return f"{who.name} ({who.tag}, {who.side})"


def sheet_lines(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, width: int) -> list[Line]:
    rows = sheet_rows(ruleset, fight, who)
    labels = min(max([cell_len(label) for label, _ in rows], default=0), _WIDEST_LABEL)
    return [line for label, text in rows for line in _row(pad(label, labels), text, labels, width)]


@lru_cache(maxsize=256)
def _row(label: str, text: str, labels: int, width: int) -> list[Line]:
    """A command changes hardly any row of a sheet."""
    return wrap((Piece(f"{label} ", "muted"), Piece(text)), width, labels + 1)


def sheets(
    session: Session, window: Window, named: Id | None, width: int, height: int
) -> list[Line]:
    """The sheet of whoever is named or up. With room for both, the one who is up stays on top."""
    ruleset, fight = session.ruleset, session.fight
    chores = [chore.who for chore in ruleset.chores(fight)[:1]]
    ids = [who for who in dict.fromkeys((fight.active, *chores, named)) if who is not None]
    people = [fight[who] for who in ids or list(fight.combatants)[:1]]
    if not people:
        return box([], width, height, "Sheet")
    contents = [sheet_lines(ruleset, fight, who, width - 4) for who in people]
    above: list[Line] = []
    spare = height - len(contents[-1]) - 4
    if len(people) > 1 and spare >= min(len(contents[0]), _LEAST_ROWS):
        upper = at_most(contents[0], spare, width - 4)
        above = box(upper, width, len(upper) + 2, sheet_title(people[0]))
    who, lines, height = people[-1], contents[-1], height - len(above)
    shown = window.show(len(lines), height - 2, 0, who.id)
    return [
        *above,
        *box(lines[shown.start : shown.stop], width, height, sheet_title(who), window.note),
    ]
