"""The one widget: it shows lines, and repaints only those that changed."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from vaelora_tracker.core.text import printable
from vaelora_tracker.tui.lines import Line
from vaelora_tracker.tui.palette import Palette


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

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            line = self.lines[y] if y < len(self.lines) else ()
            # The last gate: nothing from a file or the keyboard may act on the terminal.
            segments = [Segment(printable(p.text), self.palette[p.role]) for p in line if p.text]
            self._strips[y] = Strip(segments).adjust_cell_length(self._width, self.palette[""])
        return self._strips[y]

    def render_lines(self, crop: Region) -> list[Strip]:
        """The palette has done all the styling, so Textual's own pass over each line is spared."""
        rows = (self.render_line(y) for y in crop.line_range)
        return [row.crop_extend(crop.x, crop.right, self.palette[""]) for row in rows]
