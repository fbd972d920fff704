"""Sharing the terminal among the panels. Each is drawn again only when what it shows changes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from vaelora_tracker.core.fight import Id
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.tui.advice import advice
from vaelora_tracker.tui.boxes import GAP, SIDE, Window, edge, rule
from vaelora_tracker.tui.footer import footer, key_label
from vaelora_tracker.tui.header import header
from vaelora_tracker.tui.initiative import Initiative
from vaelora_tracker.tui.lines import Line, filled, ticked, wrap
from vaelora_tracker.tui.log import Note, note_lines
from vaelora_tracker.tui.named import named_in
from vaelora_tracker.tui.roster import roster
from vaelora_tracker.tui.sheet import sheets

if TYPE_CHECKING:
    from vaelora_tracker.tui.desk import Desk

T = TypeVar("T")

SHEET_FROM = 110
ORDER_FROM = 56
_ADVICE_ROWS = 2
"""Always kept for the preview. A third covers the border, and only more than that moves the log."""
_LEAST_LOG_ROWS = 5
_WELCOME = (
    "Nobody is here yet.",
    "",
    "`edit`    make a character in a form",
    "`browse`  find creatures in the library",
    "`load`    bring in a party that you kept",
    "`saves`   open a demo or another save",
    "`?`       everything else, on one page",
)


class Layout:
    def __init__(self, desk: "Desk") -> None:
        self.desk = desk
        self.windows = {panel: Window() for panel in ("order", "roster", "sheet")}
        self._kept: dict[str, tuple[tuple[object, ...], Any]] = {}
        self.has_sheets = False
        self._version = 0
        self._fight: object = None
        # Until the first frame, the usual terminal.
        self._main, self._order, self._top_rows, self._log_rows = 80, 24, 11, _LEAST_LOG_ROWS

    def _keep(self, name: str, key: tuple[object, ...], make: Callable[[], T]) -> T:
        """The last value made under this name, while the fight and the key stay the same."""
        if self.desk.save.fight is not self._fight:
            self._fight, self._kept = self.desk.save.fight, {}
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = (key, make())
        value: T = self._kept[name][1]
        return value

    def preview(self) -> Preview:
        session, text = self.desk.session, self.desk.prompt.text
        key = (text, session.question, session.library)
        return self._keep("preview", key, lambda: session.preview(text))

    def draw(self, width: int, height: int) -> list[Line]:
        desk, session = self.desk, self.desk.session
        is_asking = session.question is not None
        top = [header(session, desk.notices, width)] if height >= 4 else []
        bottom = [desk.prompt.line(width, is_asking=is_asking)]
        if height >= 10:
            bottom.append(
                self._keep(
                    "footer",
                    (width, is_asking),
                    lambda: footer(desk.shell.settings, width, is_asking=is_asking),
                )
            )
        room = height - len(top) - len(bottom)
        if desk.page:
            if room < desk.page.needs(width) < height:
                top, bottom, room = [], bottom[:1], height - 1
            return filled([*top, *desk.page.draw(width, room), *bottom], width, height)
        said = advice(desk, width, max(room // 2, min(room, 3)))
        body = self._body(width, room - _ADVICE_ROWS, max(len(said) - _ADVICE_ROWS, 0))
        gap: list[Line] = [()] * (room - len(body) - len(said))
        return [*top, *body, *filled([*gap, *said], width, room - len(body)), *bottom][-height:]

    def _body(self, width: int, height: int, covered: int) -> list[Line]:
        """The panels, less the rows at their foot that the advice covers."""
        desk = self.desk
        named = None if desk.session.question else named_in(desk.session, desk.prompt.text)
        if named is None and desk.selected in desk.save.fight:
            named = desk.selected
        log = (desk.log.version, desk.log.back, tuple(desk.session.unfinished))
        key = (width, height, covered, named, self._version, log)
        return self._keep("body", key, lambda: self._panels(width, height, covered, named))

    def _panels(self, width: int, height: int, covered: int, named: Id | None) -> list[Line]:
        session, log = self.desk.session, self.desk.log
        if height < 7 or width < 24:
            self._main, self._order, self._top_rows = width, 0, 0
            self._log_rows = max(height - covered, 0)
            return filled(
                log.draw(width, self._log_rows, session.unfinished), width, self._log_rows
            )
        side = min(width // 3 - 3, 52) if width >= SHEET_FROM else 0
        main = self._main = width - side
        self.has_sheets = bool(side)
        order = self._keep("order", (), lambda: Initiative(session.ruleset, session.fight))
        # Two spare rows take statuses that overflow.
        wanted = max(len(session.fight.combatants) + 2, len(order), len(_WELCOME))
        most = max(height - 3 - max(_LEAST_LOG_ROWS, height // 4), (height - 3) // 2)
        rows = self._top_rows = min(wanted, most)
        key = (main, rows, named, self._version)
        upper = self._keep("upper", key, lambda: self._upper(order, main, rows, named))
        self._log_rows = height - rows - 3
        # The log's border gives way first, unless the log must move anyway and can spare a row.
        keeps_border = covered > 1 and self._log_rows - covered >= _LEAST_LOG_ROWS
        self._log_rows = max(self._log_rows - max(covered - (not keeps_border), 0), 0)
        shown = log.draw(main - 3, self._log_rows, session.unfinished)
        lines = [
            *upper,
            *((SIDE, *row, GAP, SIDE) for row in filled(shown, main - 3, self._log_rows)),
        ]
        up = key_label(self.desk.shell.settings, "log_up") or "scroll up"
        note = f"↓{log.back} newer" if log.back else f"more above: {up}" * log.is_cut
        lines.append(edge("╰╯", rule(main - 2, note=note)))
        if side:
            key = (side, len(lines), named, self._version)
            window = self.windows["sheet"]
            sheet = self._keep(
                "sheet", key, lambda: sheets(session, window, named, side, len(lines))
            )
            lines = [(*left, *right) for left, right in zip(lines, sheet, strict=True)]
        return lines[: max(height - covered, 0)]

    def _upper(self, order: Initiative, width: int, rows: int, named: Id | None) -> list[Line]:
        """The order and the roster side by side, between their borders."""
        session, windows = self.desk.session, self.windows
        left = min(max(width * 3 // 10, 22), 34) + order.extra_width
        left = self._order = left if width >= ORDER_FROM else 0
        right = width - 2 - (left + 1 if left else 0)
        people = roster(session.ruleset, session.fight, windows["roster"], named, right - 2, rows)
        if not session.fight.combatants:
            people = [row for text in _WELCOME for row in wrap(ticked(text), right - 2)]
        lines = [(SIDE, GAP, *row, GAP, SIDE) for row in filled(people, right - 2, rows)]
        title = rule(right, "Roster", windows["roster"].note)
        if not left:
            return [edge("╭╮", title), *lines, edge("├┤", rule(right, "Dice log"))]
        turns = filled(order.draw(windows["order"], left - 2, rows), left - 2, rows)
        return [
            edge("╭┬╮", rule(left, "Initiative", windows["order"].note), title),
            *((SIDE, GAP, *turn, GAP, *line) for turn, line in zip(turns, lines, strict=True)),
            edge("├┴┤", rule(left, "Dice log"), rule(right)),
        ]

    def overflows_log(self, texts: list[str]) -> bool:
        rows = sum(len(note_lines(Note(text, ""), self._main - 4)) for text in texts)
        return rows > max(self._log_rows, 2)

    def panel_at(self, x: int, y: int) -> str:
        if x >= self._main:
            return "sheet"
        if y > self._top_rows + 1 or not self._top_rows:
            return "log"
        return "order" if x <= self._order else "roster"

    def turn_page(self, panel: str, way: int) -> None:
        rows = self._log_rows if panel == "log" and not self.desk.page else self._top_rows
        self.scroll(panel, way * max(rows - 1, 1))

    def scroll(self, panel: str, rows: int) -> None:
        if self.desk.page:
            self.desk.page.window.top += rows
        elif panel == "log":
            self.desk.log.back = max(self.desk.log.back - rows, 0)
        else:
            self.windows[panel].top += rows
            self._version += 1
