"""One line of text and its cursor."""

import re

from rich.cells import cell_len

from vaelora_tracker import limits
from vaelora_tracker.commands.tokens import straighten
from vaelora_tracker.core.text import printable
from vaelora_tracker.tui.lines import Line, Piece, fit
from vaelora_tracker.tui.view import Key

_NEXT_WORD = re.compile(r"\s*\S*")


class Editor:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self.cursor = len(text)

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def insert(self, text: str) -> None:
        # One past the limit is kept, so that the line is refused instead of run cut short.
        room = max(limits.LINE + 1 - len(self.text), 0)
        self.replace(self.cursor, self.cursor, printable(straighten(text[:room])))

    def replace(self, start: int, end: int, text: str = "") -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = start + len(text)

    def press(self, key: Key) -> None:
        at, end = self.cursor, len(self.text)
        if key.text:
            self.insert(key.text)
            return
        word_start = self.text[:at].rstrip().rfind(" ") + 1
        word_end = found.end() if (found := _NEXT_WORD.match(self.text, at)) else end
        match key.name:
            case "left":
                self.cursor = max(at - 1, 0)
            case "right":
                self.cursor = min(at + 1, end)
            case "ctrl+left":
                self.cursor = word_start
            case "ctrl+right":
                self.cursor = word_end
            case "home" | "ctrl+a":
                self.cursor = 0
            case "end" | "ctrl+e":
                self.cursor = end
            case "backspace" | "shift+backspace":
                self.replace(max(at - 1, 0), at)
            case "delete" | "ctrl+d":
                self.replace(at, at + 1)
            case "ctrl+w" | "ctrl+backspace":
                self.replace(word_start, at)
            case "ctrl+u":
                self.replace(0, at)
            case "ctrl+k":
                self.replace(at, end)

    def draw(self, width: int, placeholder: str = "") -> Line:
        """The part around the cursor, at exactly this width."""
        at = self.cursor
        before, under = self.text[max(at - width, 0) : at], self.text[at : at + 1] or " "
        if cell_len(before + under) >= width:
            while before and cell_len(before + under) + 2 > width:
                before = before[1:]
            before = f"…{before}"
        rest = self.text[at + 1 : at + 1 + width]
        after = Piece(rest) if self.text else Piece(placeholder, "muted")
        return fit((Piece(before), Piece(under, "cursor"), after), width)
