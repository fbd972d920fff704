"""Something that covers the panels until the next key: help, a long sheet, a chart, a QR code."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.filter import LineFilter

from vaelora_tracker.players.web.qr import cells
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.text import (
    pad,
    ticked,
    wrap,
)

_BLOCKS = frozenset(" \N{NO-BREAK SPACE}█▀▄")
_CODE_STYLES = {False: "#000000 on #ffffff", True: "#ffffff on #000000"}
"""A camera needs dark on light, whatever the theme."""


def _is_code(text: str) -> bool:
    return bool(text) and _BLOCKS.issuperset(text)


def words_of(poster: Sequence[str]) -> list[str]:
    """Return what is worth keeping in the log once the page has gone."""
    return [text for text in poster if text.strip() and not _is_code(text)]


class Page(Panel):
    def open(self, lines: Callable[[int], list[Content]], title: str = "", keys: str = "") -> None:
        """Open the page. `lines` words it at a width, and `keys` do more than close it."""
        self._content, self._title, self.top, self.display = lines, title, 0, True
        self._keys = f"{keys} · Esc closes" if keys else "type on, or Esc"
        self.redraw()

    def open_text(self, texts: Sequence[str], style: str = "") -> None:
        parts = [ticked(line, style) for text in texts for line in text.split("\n")]
        self.open(lambda width: [row for part in parts for row in wrap(part, width, 4)])

    def open_poster(self, poster: Sequence[str], keys: str = "") -> None:
        """Open a poster. Lines of nothing but blocks are a QR code, and get a light ground."""
        code = max([len(text) for text in poster if _is_code(text) and text.strip()], default=0)

        def lines(width: int) -> list[Content]:
            rows: list[Content] = []
            for text in poster:
                if code and _is_code(text):
                    margin = " " * min(max(width - code, 0) // 2, 2)
                    row = cells(f"{margin}{pad(text, code)}{margin}")
                    rows.append(Content.assemble(*((one, _CODE_STYLES[dark]) for one, dark in row)))
                else:
                    # A link that is cut short is of no use, so what cannot fit is wrapped.
                    rows += wrap(Content(text), width, len(text) - len(text.lstrip()))
            return rows

        self.open(lines, keys=keys)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Let a QR code stay black on white under `NO_COLOR`, whose theme has no other colour."""
        return ()

    def rows_wanted(self, width: int) -> int:
        return len(self._content(width - 2))

    def draw(self, width: int, height: int) -> list[Content]:
        lines = self.windowed(self._content(width), height)
        keys = f"PgUp PgDn · {self._keys}" if self.row_count > height else self._keys
        self.set_title(f"{self._title} · {keys}" if self._title else keys)
        return lines
