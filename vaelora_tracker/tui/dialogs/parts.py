"""What dialogs are made of: their keys, a list, details of its chosen row, and remarks below."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.binding import Binding, BindingType

from vaelora_tracker.tui.lines import Line, Piece, at_most, marked, plain, spread, wrap
from vaelora_tracker.tui.panels.panel import Panel


def dialog_keys(moves_to: str, enter_does: str) -> list[BindingType]:
    return [
        Binding("down,tab", "move(1)", moves_to, key_display="Tab ↑↓", priority=True),
        Binding("up,shift+tab", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(10)", show=False, priority=True),
        Binding("pageup", "move(-10)", show=False, priority=True),
        Binding("enter", "accept", enter_does, priority=True),
        Binding("escape,ctrl+c", "back", "back", key_display="Esc", priority=True),
    ]


class Choice(NamedTuple):
    name: str
    aside: str
    about: Callable[[], Sequence[Line]]
    take: Callable[[], object]


class Choices(Panel):
    def show(self, title: str, choices: Sequence[Choice], chosen: int) -> None:
        self._choices, self._chosen = choices, chosen
        self.set_title(title)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        lines = []
        for at in self.window(len(self._choices), height, self._chosen, len(self._choices)):
            choice, is_chosen = self._choices[at], at == self._chosen
            name = (Piece("▸ " if is_chosen else "  ", "title"), Piece(choice.name))
            line = spread(name, plain(f" {choice.aside}", "muted"), width)
            lines.append(marked(line, "active" * is_chosen, f"row:{at}"))
        return lines


class Details(Panel):
    def show(self, lines: Sequence[Line], title: str = "") -> None:
        self._text, self.top = lines, 0
        self.set_title(title)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        return self.windowed([row for line in self._text for row in wrap(line, width)], height)


class Remarks(Details):
    def draw(self, width: int, height: int) -> list[Line]:
        rows = [(Piece(" "), *row) for line in self._text for row in wrap(line, width - 2)]
        return at_most([plain("─" * width, "border")] * (len(rows) < height) + rows, height, width)
