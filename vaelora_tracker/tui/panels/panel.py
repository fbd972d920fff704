"""What the panels share: drawing only the rows in view, scrolling, and reporting clicks."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.filter import LineFilter
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vaelora_tracker.core.text import CONTROL, printable
from vaelora_tracker.settings import crashes
from vaelora_tracker.tui.lines import Line, fit, plain, target_at, text_of, wrap
from vaelora_tracker.tui.themes import painted


class Panel(ScrollView, can_focus=False, inherit_bindings=False):
    """A Line API widget. A subclass takes its values, calls `redraw`, and implements `draw`."""

    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        """`kind` and `value` are from the target of the piece under the mouse."""

        kind: str
        value: str

    top = 0
    """The first row in view."""
    row_count = 0
    _lines: Sequence[Line] = ()
    _drawn_at = Size(-1, 0)
    _given: tuple[object, ...] | None = None
    _followed: object = None
    _shown_title = ""
    _apology = ""
    _is_stale = False
    _finished: dict[object, Strip]

    def draw(self, width: int, height: int) -> Sequence[Line]:
        """The rows in view."""
        raise NotImplementedError

    def window(
        self, count: int, height: int, follow: int | None = None, why: object = None
    ) -> range:
        """Which of `count` rows are in view. It scrolls to `follow` when that or `why` changes."""
        if follow is not None and (follow, why, height) != self._followed:
            margin = 1 if height > 3 else 0
            self.top = min(max(self.top, follow + margin - height + 1), follow - margin)
        self._followed = (follow, why, height)
        self.top = max(min(self.top, count - height), 0)
        self.row_count = count + self._drawn_at.height - height
        return range(self.top, min(self.top + max(height, 0), count))

    def windowed(self, lines: list[Line], height: int, subject: object = None) -> list[Line]:
        """Those in view. A new subject is shown from its top."""
        shown = self.window(len(lines), height, None if subject is None else 0, subject)
        return lines[shown.start : shown.stop]

    def set_title(self, title: str) -> None:
        if title != self._shown_title:
            self._shown_title, self.border_title = title, Content(printable(title))

    def redraw_for(self, *values: object) -> None:
        """Redraw if these differ from last time. The first is compared by identity."""
        given, self._given = self._given, values
        if given is None or given[0] is not values[0] or given[1:] != values[1:]:
            self.redraw()

    def redraw(self) -> None:
        """Repaint the rows that have changed. Several calls in a row cost one `draw`."""
        self._is_stale = True
        self.check_idle()

    def on_idle(self) -> None:
        if self._is_stale and self._drawn_at.area:
            before, lines = self._lines, self._draw()
            rows = range(max(len(before), len(lines)))
            if changed := [y for y in rows if before[y : y + 1] != lines[y : y + 1]]:
                self.refresh(*(Region(0, y, self._drawn_at.width, 1) for y in changed))

    def _draw(self) -> Sequence[Line]:
        (width, height), self._is_stale = self._drawn_at, False
        try:
            self._lines, self._apology = list(self.draw(max(width, 2), height)), ""
        except Exception:
            # The other panels and the prompt go on, so that `undo` and `quit` still work.
            self._apology = self._apology or crashes.report(f"drawing {type(self).__name__}")
            self._lines = wrap(plain(self._apology, "error"), width)
        if (self.top, self.row_count) != (self.scroll_y, self.virtual_size.height):
            self.call_after_refresh(self._move_scrollbar)
        return self._lines

    def _move_scrollbar(self) -> None:
        """This takes a new layout, so it comes after the frame that the GM is waiting for."""
        self.virtual_size = Size(0, self.row_count)
        self.set_scroll(None, self.top)
        self.vertical_scrollbar.position = self.scroll_target_y = self.top

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        # Textual also moves it when the panel grows, which is no wish of the GM's.
        if self.container_size.height == self._drawn_at.height:
            self.scroll_by_hand(round(new_value))

    def turn_page(self, way: int) -> None:
        self.scroll_by_hand(self.top + way * max(self._drawn_at.height - 1, 1))

    def scroll_by_hand(self, top: int) -> None:
        self.top = top
        self._draw()
        self.refresh()

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The theme's styles need no converting, and a QR code stays black on white."""
        return ()

    def render_lines(self, crop: Region) -> list[Strip]:
        """A frame asks again for all rows between two that changed, so finished rows are kept."""
        width, height = self.container_size
        room = Size(max(width - (self.styles.scrollbar_gutter == "stable"), 0), height)
        if room != self._drawn_at:
            self._drawn_at, self._finished = room, {}
            self._draw()
            self.call_after_refresh(self._move_scrollbar)
        rows = [self._shown_title] * self.gutter.top + [*self._lines, *[()] * height]
        if new := [y for y in crop.line_range if rows[y] not in self._finished]:
            self._finished = {row: self._finished[row] for row in rows if row in self._finished}
            region = Region(0, new[0], self.outer_size.width, new[-1] - new[0] + 1)
            self._finished |= zip(rows[new[0] :], super().render_lines(region), strict=False)
        return [self._finished[rows[y]].crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else ()
        # The last gate: nothing from a file or the keyboard may act on the terminal.
        if CONTROL.search(text_of(line)):
            line = tuple(piece._replace(text=printable(piece.text)) for piece in line)
        return painted(fit(line, self._drawn_at.width), self.app.theme)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.y < len(self._lines) and not self.text_selection:
            kind, _, value = target_at(self._lines[at.y], at.x).partition(":")
            self.post_message(self.Clicked(kind, value))
