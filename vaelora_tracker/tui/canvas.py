"""The one widget: it shows lines, and repaints only those that changed."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from vaelora_tracker.core.text import CONTROL, printable
from vaelora_tracker.tui.lines import Line, Piece, fit, plain, text_of
from vaelora_tracker.tui.palette import INKS, Palette


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self.palette = palette
        self.lines: list[Line] = []
        self._strips: dict[int, Strip] = {}
        self._width = 0

    def show(self, lines: list[Line], width: int) -> None:
        before, self.lines = self.lines, lines
        if (len(before), self._width) != (len(lines), width):
            self._strips, self._width = {}, width
            self.refresh()
        elif changed := [y for y, line in enumerate(lines) if line != before[y]]:
            for y in changed:
                self._strips.pop(y, None)
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def _strip(self, line: Line) -> Strip:
        # The last gate: nothing from a file or the keyboard may act on the terminal.
        if CONTROL.search(text_of(line)):
            line = fit([Piece(printable(p.text), p.role) for p in line], self._width)
        # Each segment costs the terminal some 40 bytes, so a gap joins the text before it.
        texts: list[str] = []
        roles: list[str] = []
        for text, role, _ in line:
            if roles and (
                role == roles[-1] or (roles[-1] in INKS and role in INKS and text.isspace())
            ):
                texts[-1] += text
            elif text:
                texts.append(text)
                roles.append(role)
        return Strip(map(Segment, texts, map(self.palette.__getitem__, roles)), self._width)

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            line = self.lines[y] if y < len(self.lines) else ()
            self._strips[y] = self._strip(line or plain(" " * self._width))
        return self._strips[y]

    def render_lines(self, crop: Region) -> list[Strip]:
        """The palette has done all the styling, so Textual's own pass over each line is spared."""
        rows = [self.render_line(y) for y in crop.line_range]
        if crop.column_span == (0, self._width):
            return rows
        return [row.crop_extend(crop.x, crop.right, self.palette[""]) for row in rows]
