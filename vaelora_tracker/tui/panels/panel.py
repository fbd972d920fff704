"""What the panels share: drawing only the rows in view, scrolling, and reporting clicks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import zip_longest
from operator import attrgetter

from textual import events
from textual.content import Content
from textual.filter import LineFilter
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar
from textual.strip import Strip

from vaelora_tracker.engine.text import printable
from vaelora_tracker.storage.settings import crashes
from vaelora_tracker.tui.lines import Line, Piece, fit, plain, printed, target_at, wrap
from vaelora_tracker.tui.themes import painted

_ROWS_KEPT = 200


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
    _corner = Offset()
    _top: list[Strip] | None = None
    _strips: list[Strip]

    @property
    def content_offset(self) -> Offset:
        """`refresh` asks for it, and Textual would add up the styles each time."""
        return self._corner or super().content_offset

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
            self._top = None

    def redraw_for(self, *values: object) -> None:
        """Redraw if these differ from last time. The first is compared by identity."""
        given, self._given = self._given, values
        if given is None or given[0] is not values[0] or given[1:] != values[1:]:
            self.redraw()

    def redraw(self) -> None:
        """Repaint the rows that have changed."""
        if self._drawn_at.area:
            before, lines = self._lines, self._draw()
            if changed := [y for y, (a, b) in enumerate(zip_longest(before, lines)) if a != b]:
                # Whole rows are sent as they are kept; a part of one would be cut out afresh.
                left = self.content_offset.x
                width = self.outer_size.width - self.show_vertical_scrollbar
                self.refresh(*(Region(-left, y, width, 1) for y in changed))

    def _draw(self) -> Sequence[Line]:
        (width, height), self._strips = self._drawn_at, []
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
        self._scrollbar.position = self.scroll_target_y = self.top

    @cached_property
    def _scrollbar(self) -> ScrollBar:
        """Each frame asks it for its rows too, and it would work out its colours every time."""
        bar, render = self.vertical_scrollbar, self.vertical_scrollbar.render_lines
        kept = lru_cache(1)(lambda crop, *looks: render(crop))
        looks = attrgetter(
            "position", "window_size", "window_virtual_size", "mouse_over", "grabbed"
        )
        bar.render_lines = lambda crop: kept(crop, *looks(bar))  # type: ignore[method-assign]
        return bar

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
        """Each frame asks for every row. So Textual draws the border once, and rows are kept."""
        (width, height), outer = self.container_size, self.outer_size.width
        room = Size(max(width - (self.styles.scrollbar_gutter == "stable"), 0), height)
        if room != self._drawn_at:
            self._drawn_at, self._top, gutter = room, None, self.gutter
            self._corner = Offset(gutter.left, gutter.top)
            self._strip_of = lru_cache(_ROWS_KEPT)(self._framed)
            self._edge = super().render_lines(Region(0, gutter.top, gutter.left, 1))[0]
            self._draw()
            self.call_after_refresh(self._move_scrollbar)
        if self._top is None:
            self._top = super().render_lines(Region(0, 0, outer, self.gutter.top))
        if not self._strips:
            lines = (*self._lines, *[()] * (height - len(self._lines)))
            self._strips = list(map(self._strip_of, lines))
        rows = (self._top + self._strips)[crop.y : crop.bottom]
        return rows if crop.width == outer else [row.crop(crop.x, crop.right) for row in rows]

    def _framed(self, line: Line) -> Strip:
        outer = self.outer_size.width
        spare = Piece(" " * (outer - self._edge.cell_length - self._drawn_at.width))
        row = painted((*fit(printed(line), self._drawn_at.width), spare), self.app.theme)
        return Strip([*self._edge, *row], outer)

    def render_line(self, y: int) -> Strip:
        """Textual finds the text under the mouse by this, and by its offsets."""
        line = self._lines[y] if 0 <= y < len(self._lines) else ()
        return painted(printed(line), self.app.theme).apply_offsets(0, self.top + y)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.y < len(self._lines) and not self.text_selection:
            kind, _, value = target_at(self._lines[at.y], at.x).partition(":")
            self.post_message(self.Clicked(kind, value))
