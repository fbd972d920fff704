"""The panels that dialogs are made of: a list, details of its chosen row, and remarks below."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vaelora_tracker.tui.lines import Line, Piece, at_most, marked, plain, spread, wrap
from vaelora_tracker.tui.panels.panel import Panel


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
