"""What the form, the browser and the picker share: a list, and a pane about its chosen row."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from vaelora_tracker.tui.boxes import Window, box
from vaelora_tracker.tui.editor import Editor
from vaelora_tracker.tui.footer import key_bar
from vaelora_tracker.tui.lines import Line, Piece, at_most, filled, fit, marked, ticked, wrap
from vaelora_tracker.tui.view import CANCEL, Key, View

if TYPE_CHECKING:
    from vaelora_tracker.tui.shell import Shell

_PANE_FROM = 60
_PAGE = 10
_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -_PAGE, "pagedown": _PAGE}


class Dialog(View):
    title = ""
    label = ""
    """What stands before the editor, on the prompt's line. Without one, rows show the editor."""
    placeholder = ""
    list_share = 0.5

    def __init__(self, shell: "Shell") -> None:
        self.shell = shell
        self.editor = Editor()
        self.chosen = 0
        self.error = ""
        self._list, self._pane = Window(), Window()
        self._split = 0

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def row(self, at: int, width: int) -> Line: ...

    @abstractmethod
    def pane(self, width: int) -> tuple[str, list[Line]]:
        """Its title and its lines."""

    @abstractmethod
    def advice(self) -> Sequence[Line]: ...

    @abstractmethod
    def keys(self) -> Iterable[tuple[str, str]]: ...

    @abstractmethod
    def accept(self) -> None: ...

    @abstractmethod
    def edited(self) -> None:
        """The editor's text has changed."""

    def cancel(self) -> None:
        self.shell.dismiss()

    def choose(self, at: int) -> None:
        self.chosen = max(min(at, self.count() - 1), 0)

    def press(self, key: Key) -> None:
        self.error = ""
        if key.name in CANCEL:
            self.cancel()
        elif key.name == "enter":
            self.accept()
        elif key.name in _MOVES:
            self.choose(self.chosen + _MOVES[key.name])
        else:
            before = self.editor.text
            self.editor.press(key)
            if self.editor.text != before:
                self.edited()

    def paste(self, text: str) -> None:
        self.editor.insert(" ".join(text.splitlines()))
        self.edited()

    def click(self, kind: str, value: str) -> None:
        if kind == "row" and int(value) == self.chosen and self.label:
            self.press(Key("enter"))
        elif kind == "row":
            self.choose(int(value))
        elif kind == "key":
            self.press(Key(value))

    def wheel(self, x: int, y: int, rows: int) -> None:
        (self._list if x < self._split else self._pane).top += rows

    def draw(self, width: int, height: int) -> list[Line]:
        said = [ticked(self.error, "error")] if self.error else self.advice()
        lines = [(Piece(" "), *row) for line in said for row in wrap(line, width - 2)]
        rows = min(max(len(lines), 2 if self.label else 3), height // 4)
        foot = filled(at_most(lines, rows, width), width, rows)
        if self.label:
            editor = self.editor.draw(max(width - len(self.label) - 2, 1), self.placeholder)
            foot.append((Piece(f" {self.label} ", "typed"), *editor))
        targets = {"Enter": "key:enter", "Esc": "key:escape"}
        foot.append(key_bar([(k, text, targets.get(k, "")) for k, text in self.keys()], width))
        return filled([*self._boxes(width, height - len(foot)), *foot], width, height)

    def _boxes(self, width: int, height: int) -> list[Line]:
        left = self._split = min(int(width * self.list_share), 56) if width >= _PANE_FROM else width
        shown = self._list.show(self.count(), height - 2, self.chosen, self.editor.text)
        rows = []
        for at in shown:
            is_chosen = at == self.chosen
            row = fit(
                (Piece("▸ " if is_chosen else "  ", "title"), *self.row(at, left - 6)), left - 4
            )
            rows.append(marked(row, "active" * is_chosen, f"row:{at}"))
        lines = box(rows, left, height, self.title, self._list.note)
        if left == width:
            return lines
        title, content = self.pane(width - left - 4)
        shown = self._pane.show(len(content), height - 2, 0, title)
        pane = box(content[shown.start : shown.stop], width - left, height, title, self._pane.note)
        return [(*one, *other) for one, other in zip(lines, pane, strict=True)]
