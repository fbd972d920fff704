"""The order, the roster, the log and the sheets, and how they share the room."""

from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.tui.panels.dice_log import DiceLog
from vaelora_tracker.tui.panels.initiative import InitiativePanel
from vaelora_tracker.tui.panels.roster import Roster
from vaelora_tracker.tui.panels.sheet import SheetPanel

_SHEETS_FROM, _ORDER_FROM, _ROSTER_FROM = 110, 56, 24
_LEAST_TOP_ROWS = 4
_MOST_ROWS_FROM_LOG = 11
"""A roster that needs more than these, as for a party of thirty, scrolls like any other."""


class Board(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self.order, self.roster, self.dice_log = InitiativePanel(), Roster(), DiceLog()
        self.sheet = SheetPanel()
        self.upper = Horizontal(self.order, self.roster, id="upper")
        self._fight: object = None
        self._arranged: object = None
        self._order_width = 21

    def compose(self) -> ComposeResult:
        yield Vertical(self.upper, self.dice_log)
        yield self.sheet

    def show(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        fight: Fight[Any],
        named: Id | None,
        asked_about: Sequence[Id],
    ) -> None:
        """Show the fight. `named` is whoever the GM is typing about, or has clicked."""
        if fight is not self._fight:
            self._fight, self._row_of = fight, cache(lambda who: ruleset.row(fight, fight[who]))
            self.order.show(ruleset, fight, self._row_of)
        due = (fight.active, *(queued.who for queued in self.order.queued_attacks[:1]))
        up = next((who for who in due if who is not None), named)
        involved = [who for who in (named, *asked_about, up) if who is not None]
        self.roster.show(
            ruleset, library, fight, self._row_of, named, list(dict.fromkeys(involved))
        )
        up = next(iter(fight.combatants), None) if up is None else up
        self.sheet.show(
            ruleset, fight, *(who for who in dict.fromkeys((up, named)) if who is not None)
        )

    def share_room(self, width: int, height: int, rows: int) -> None:
        """Fit into `rows` of a terminal.

        The log keeps a third of its height, less what the party and the zones' names need.
        """
        wanted = max(self.order.rows_wanted, self.roster.rows_wanted) + 1
        needed = min(self.roster.rows_needed, _MOST_ROWS_FROM_LOG)
        least = max(min(_LEAST_TOP_ROWS + 1, rows // 2), min(needed + 1, rows - 3))
        upper = min(wanted, max(rows - ceil(height / 3) + min(self.roster.headings, 3), least))
        # It only ever widens, so that the roster does not shift about as the fight goes on.
        self._order_width = max(self._order_width, self.order.width_wanted)
        if (width, upper, self._order_width) != self._arranged:
            self._arranged = width, upper, self._order_width
            self.order.styles.width = min(self._order_width, max(width // 4, min(width // 3, 26)))
            self.sheet.display = width >= _SHEETS_FROM
            self.order.display = width >= _ORDER_FROM
            self.upper.display = width >= _ROSTER_FROM and upper >= 3
            self.upper.styles.height = max(upper, 0)
