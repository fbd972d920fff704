"""The join with Textual: events in, lines out, and no bug of ours ends the app."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Offset, Size

from vaelora_tracker.errors import Refusal
from vaelora_tracker.settings import crashes
from vaelora_tracker.tui.canvas import Canvas
from vaelora_tracker.tui.lines import Line, filled, plain, target_at, width_of, wrap
from vaelora_tracker.tui.palette import Palette
from vaelora_tracker.tui.shell import Shell
from vaelora_tracker.tui.view import Key

_TICK_SECONDS = 0.5
_WHEEL_ROWS = 2


class TrackerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None
    TITLE = "Vaelora Tracker"

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.canvas = Canvas(
            Palette("mono" if os.environ.get("NO_COLOR") else shell.settings.theme)
        )
        self._extent = Size(0, 0)
        self._is_paint_due = False
        self._apology = ""
        self._last_key = ""
        shell.wake = lambda: self.call_later(self.tick)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self._extent = self.size
        self.paint()
        self.set_interval(_TICK_SECONDS, self.tick)

    def on_resize(self, event: events.Resize) -> None:
        self._extent = event.size
        self.paint()

    async def on_event(self, event: events.Event) -> None:
        """Input is handled here, in the order of its arrival, and never passed to a widget."""
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
        elif not self.shell.is_done and not isinstance(event, events.MouseMove):
            with self._guarded(type(event).__name__):
                self._handle(event)

    def _handle(self, event: events.Event) -> None:
        view = self.shell.view
        if isinstance(event, events.Key):
            for key in self._keys(event):
                if self.shell.settings.keys.get(key.name) == "quit":
                    self.shell.quit()
                elif not self.shell.is_done:
                    self.shell.view.press(key)
        elif isinstance(event, events.Paste):
            view.paste(event.text)
        elif isinstance(event, events.MouseScrollDown):
            view.wheel(event.x, event.y, _WHEEL_ROWS)
        elif isinstance(event, events.MouseScrollUp):
            view.wheel(event.x, event.y, -_WHEEL_ROWS)
        elif isinstance(event, events.MouseDown) and 0 <= event.y < len(self.canvas.lines):
            kind, _, value = target_at(self.canvas.lines[event.y], event.x).partition(":")
            view.click(kind, value)

    def _keys(self, event: events.Key) -> list[Key]:
        """What the GM pressed, as far as a terminal lets that be told."""
        name, last, self._last_key = event.key, self._last_key, event.key
        text = (event.character or "") if event.is_printable else ""
        if name == "ctrl+j":
            # A line feed is Enter, unless it only completes a carriage return.
            return [] if last == "enter" else [Key("enter", "", event.time)]
        if name.startswith("alt+") and text:
            # Esc and a quick next key arrive as one. Alt itself is never bound.
            return [Key("escape", "", event.time), Key(text, text, event.time)]
        return [Key(name, text, event.time)]

    def tick(self) -> None:
        if self.shell.desk and not self.shell.is_done:
            with self._guarded("tick"):
                self.shell.desk.tick()

    @contextmanager
    def _guarded(self, doing: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            message = str(error) if isinstance(error, Refusal) else crashes.report(doing)
            if self.shell.desk:
                self.shell.dialog = None
                self.shell.desk.flash = message
        if self.shell.is_done:
            self.exit()
        elif not self.message_queue_size:
            self.paint()
        elif not self._is_paint_due:
            # More keys wait: one frame after the last of them is enough.
            self._is_paint_due = True
            self.call_later(self.paint)

    def paint(self) -> None:
        self._is_paint_due = False
        width, height = self._extent
        try:
            lines = self.shell.view.draw(width, height)
            self._apology = ""
        except Exception:
            self._apology = self._apology or crashes.report("drawing")
            lines = self._bare(width, height)
        self.canvas.show(lines, width)
        for y, line in enumerate(lines[-2:], max(len(lines) - 2, 0)):
            for at, piece in enumerate(line):
                if piece.role == "cursor":
                    # Where an input method shows its candidates.
                    self.cursor_position = Offset(width_of(line[:at]), y)

    def _bare(self, width: int, height: int) -> list[Line]:
        """When drawing fails, the prompt still works, so that `undo` and `quit` do."""
        lines = wrap(plain(self._apology, "error"), width)
        if desk := self.shell.desk:
            self.shell.dialog = None
            lines.append(desk.prompt.line(width))
        return filled(lines, width, height)
