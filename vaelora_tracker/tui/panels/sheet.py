"""A combatant's sheet, as labels and values."""

from typing import Any

from rich.cells import cell_len
from textual.content import Content

from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.report import sheet_rows, sheet_title
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.text import at_most, clickable, fit, pad, rule, ticked, wrap

_WIDEST_LABEL = 11


class SheetPanel(Panel):
    """A power takes one line until it is clicked, unless the sheet `opens_powers`."""

    def __init__(self, *, opens_powers: bool = False) -> None:
        super().__init__()
        self._opens_powers = opens_powers
        self._opened: set[str] = set()
        self._shown: tuple[Id, ...] = ()
        self._fight: Fight[Any] = Fight()

    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], *shown: Id) -> None:
        """Show one or two. The first keeps the top, and is cut short to make room for the other."""
        if fight is not self._fight or shown != self._shown:
            self._ruleset, self._fight, self._shown = ruleset, fight, shown
            # A sheet is for looking things up, so it follows the frame that shows a result.
            self.call_after_refresh(self.redraw)

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        if click.kind == "power":
            click.stop()
            self._opened ^= {click.value}
            self.redraw()

    def _power(self, name: str, text: str, width: int) -> list[Content]:
        """Word a power, with what is left of it before its sentence, so that is never cut."""
        sentence, _, state = text.rpartition(" [") if text.endswith("]") else (text, "", "")
        line = Content.assemble((name, "bold"), (state and f" [{state}", "$status"), f" {sentence}")
        is_open = self._opens_powers or name in self._opened
        rows = wrap(line, width, 2) if is_open else [fit(line, width)]
        return [clickable(row, "power", name) for row in rows]

    def _lines_of(self, who: Combatant, width: int) -> list[Content]:
        rows = sheet_rows(self._ruleset, self._fight, who)
        sizes = [cell_len(label) for label, _ in rows if label not in who.all_powers]
        labels = min(max(sizes, default=0), _WIDEST_LABEL)
        lines, is_cut = [], False
        for label, text in rows:
            if label in who.all_powers:
                lines += self._power(label, text, width)
                is_cut |= lines[-1].plain.endswith("…")
            else:
                line = Content.assemble((f"{pad(label, labels)} ", "$muted"), text)
                lines += wrap(line, width, labels + 1)
        if is_cut:
            lines.append(ticked(f"Click one, or `look {who.tag or 'scene'}`, for more", "$muted"))
        return lines

    def draw(self, width: int, height: int) -> list[Content]:
        people = [self._fight.holder(who) for who in self._shown]
        self.set_title(sheet_title(people[0]) if people else "Sheet")
        sheets = [self._lines_of(who, width) for who in people]
        lines = sheets[0] if sheets else []
        if len(sheets) > 1:
            upper = at_most(lines, max(height - len(sheets[1]) - 1, height // 3), width)
            title = Content.styled(f"{sheet_title(people[1])} ", "$title")
            lines = [*upper, rule(title, width), *sheets[1]]
        return self.windowed(lines, height, self._shown)
