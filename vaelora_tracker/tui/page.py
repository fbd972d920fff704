"""Something that covers the panels until the next key: help, a long sheet, a chart, a QR code."""

from collections.abc import Callable, Sequence

from vaelora_tracker.tui.boxes import Window, box
from vaelora_tracker.tui.lines import Line, Piece, filled, pad, plain, ticked, width_of, wrap

_BLOCKS = frozenset(" \N{NO-BREAK SPACE}█▀▄")


def _is_code(text: str) -> bool:
    return bool(text) and _BLOCKS.issuperset(text)


class Page:
    def __init__(self, lines: Callable[[int], list[Line]], title: str = "") -> None:
        self.lines = lines
        """The content at a given width."""
        self.title = title
        self.window = Window()
        self.words: list[str] = []
        """What is worth keeping in the log once the page has gone."""

    @classmethod
    def of_text(cls, texts: Sequence[str], role: str = "") -> "Page":
        parts = [ticked(line, role) for text in texts for line in text.split("\n")]
        return cls(lambda width: [row for part in parts for row in wrap(part, width, 4)])

    @classmethod
    def of_poster(cls, poster: Sequence[str], caption: Sequence[str]) -> "Page":
        """Lines of nothing but blocks are a code for a camera, and get a light ground."""
        code = max([len(text) for text in poster if _is_code(text) and text.strip()], default=0)

        def lines(width: int) -> list[Line]:
            rows: list[Line] = []
            for text in (*poster, *caption):
                if code and _is_code(text):
                    margin = " " * min(max(width - code, 0) // 2, 2)
                    rows.append(plain(f"{margin}{pad(text, code)}{margin}", "code"))
                else:
                    # A link that is cut short is of no use, so what cannot fit is wrapped.
                    rows += wrap(plain(text), width)
            return rows

        page = cls(lines)
        page.words = [text for text in poster if text.strip() and not (code and _is_code(text))]
        return page

    def needs(self, width: int) -> int:
        """The fewest rows in which it is whole."""
        return len(self.lines(width))

    def draw(self, width: int, height: int) -> list[Line]:
        """In a box, unless it is whole only without one."""
        bare, boxed = self.lines(width), self.lines(width - 4)
        is_cramped = len(boxed) > height - 2 or any(width_of(row) > width - 4 for row in boxed)
        if is_cramped and len(bare) <= height:
            margin = Piece(" " * all(width_of(row) < width for row in bare))
            return filled([(margin, *row) for row in bare], width, height)
        shown = self.window.show(len(boxed), height - 2)
        note = f"{self.window.note} PgUp PgDn · " if self.window.note else ""
        rows = boxed[shown.start : shown.stop]
        return box(rows, width, height, self.title, f"{note}type on, or Esc")
