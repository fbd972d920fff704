"""The base of the panels: it words only the rows in view, scrolls, and reports clicks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from vaelora_tracker.engine.text import printable
from vaelora_tracker.storage.settings import crashes
from vaelora_tracker.tui.text import BLANK, fit, wrap


class Panel(ScrollView, can_focus=False, inherit_bindings=False):
    """A Line API widget. A subclass takes its values, calls `redraw`, and implements `draw`."""

    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        """A click on text that `clickable` gave this kind and value."""

        kind: str
        value: str

    top = 0
    """The first row in view."""
    row_count = 0
    _lines: Sequence[Content] = ()
    _drawn_at = Size(-1, 0)
    _followed: object = None
    _apology = ""

    def draw(self, width: int, height: int) -> Sequence[Content]:
        """Return the rows in view."""
        raise NotImplementedError

    def window(
        self, count: int, height: int, follow: int | None = None, why: object = None
    ) -> range:
        """Return which of `count` rows are in view. A new `follow` or `why` scrolls to that row."""
        if follow is not None and (follow, why, height) != self._followed:
            margin = 1 if height > 3 else 0
            self.top = min(max(self.top, follow + margin - height + 1), follow - margin)
        self._followed = (follow, why, height)
        self.top = max(min(self.top, count - height), 0)
        self.row_count = count + self._drawn_at.height - height
        return range(self.top, min(self.top + max(height, 0), count))

    def windowed(self, lines: list[Content], height: int, subject: object = None) -> list[Content]:
        """Return the lines in view. A new subject is shown from its top."""
        shown = self.window(len(lines), height, None if subject is None else 0, subject)
        return lines[shown.start : shown.stop]

    def set_title(self, title: str) -> None:
        content = Content(printable(title))
        if content.markup != self.border_title:
            self.border_title = content

    def redraw(self) -> None:
        """Word the rows again, and repaint those that have changed."""
        if self._drawn_at.area:
            rows = enumerate(zip_longest(self._lines, self._draw(), fillvalue=BLANK))
            if changed := [y for y, (old, new) in rows if not old.is_same(new)]:
                self.refresh(*(Region(0, y, self._drawn_at.width, 1) for y in changed))

    def _draw(self) -> Sequence[Content]:
        width, height = self._drawn_at
        try:
            self._lines, self._apology = list(self.draw(max(width, 2), height)), ""
        except Exception:
            # The other panels and the prompt go on, so that `undo` and `quit` still work.
            self._apology = self._apology or crashes.report(f"drawing {type(self).__name__}")
            self._lines = wrap(Content.styled(self._apology, "$danger"), width)
        if (self.top, self.row_count) != (self.scroll_y, self.virtual_size.height):
            self.call_after_refresh(self._move_scrollbar)
        return self._lines

    def _move_scrollbar(self) -> None:
        """Tell Textual how many rows there are. That takes a layout, so it follows the frame."""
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
        self.redraw()

    def _room(self) -> Size:
        width, height = self.container_size
        return Size(max(width - (self.styles.scrollbar_gutter == "stable"), 0), height)

    def render_line(self, y: int) -> Strip:
        if (room := self._room()) != self._drawn_at:
            self._drawn_at = room
            self._draw()
            self.call_after_refresh(self._move_scrollbar)
        line = self._lines[y] if 0 <= y < len(self._lines) else BLANK
        # This is the last gate: nothing from a file or the keyboard may act on the terminal.
        line = fit(Content(printable(line.plain), list(line.spans)), room.width)
        line = line.pad_right(self.container_size.width - room.width)
        strip = Strip(line.render_segments(self.visual_style), line.cell_length)
        # Textual finds the text under the mouse by its offsets.
        return strip.apply_offsets(0, self.top + y) if self.ALLOW_SELECT else strip

    def on_click(self, event: events.Click) -> None:
        if event.get_content_offset(self) is not None and not self.text_selection:
            self.post_message(self.Clicked(*event.style.meta.get("click", ("", ""))))
