"""What dialogs are made of: their keys, a list, details of its chosen row, and remarks below."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.text import (
    BLANK,
    at_most,
    clickable,
    rule,
    spread,
    wrap,
)


def dialog_keys(moves_to: str, enter_does: str) -> list[BindingType]:
    return [
        Binding("down,tab", "move(1)", moves_to, key_display="Tab ↑↓", priority=True),
        Binding("up,shift+tab", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(10)", show=False, priority=True),
        Binding("pageup", "move(-10)", show=False, priority=True),
        Binding("enter", "accept", enter_does, priority=True),
        Binding("escape,ctrl+c", "back", "back", key_display="Esc", priority=True),
    ]


class ListRow(NamedTuple):
    name: str
    aside: str
    about: Callable[[], Sequence[Content]]
    take: Callable[[], object]


class Choices(Panel):
    def show(self, title: str, choices: Sequence[ListRow], chosen: int) -> None:
        self._choices, self._chosen = choices, chosen
        self.set_title(title)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        lines = []
        for at in self.window(len(self._choices), height, self._chosen, len(self._choices)):
            choice, is_chosen = self._choices[at], at == self._chosen
            name = Content.assemble(("▸ " if is_chosen else "  ", "$title"), choice.name)
            line = spread(name, Content.styled(f" {choice.aside}", "$muted"), width)
            lines.append(clickable(line.stylize_before("$active" if is_chosen else ""), "row", at))
        return lines


class Details(Panel):
    def show(self, lines: Sequence[Content], title: str = "") -> None:
        self._text, self.top = lines, 0
        self.set_title(title)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        return self.windowed([row for line in self._text for row in wrap(line, width)], height)


class AdvicePanel(Details):
    def draw(self, width: int, height: int) -> list[Content]:
        rows = [row.pad_left(1) for line in self._text for row in wrap(line, width - 2)]
        return at_most([rule(BLANK, width), *rows] if len(rows) < height else rows, height, width)
