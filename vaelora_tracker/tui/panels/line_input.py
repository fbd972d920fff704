"""One line of text that is safe to show and to run, whatever was pasted into it."""

import re
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input

from vaelora_tracker import limits
from vaelora_tracker.engine.text import printable
from vaelora_tracker.language.tokens import straighten

_COLOUR_CODES = re.compile(r"\x1b\[[0-9;:]*[mK]")


def without_colours(text: str) -> str:
    return _COLOUR_CODES.sub("", text)


class LineInput(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("shift+backspace", "delete_left", show=False),
        Binding("ctrl+backspace", "delete_left_word", show=False),
    ]

    def on_mount(self) -> None:
        self.cursor_blink = False

    def set(self, text: str) -> None:
        self.value = printable(text)
        self.cursor_position = len(text)

    def replace(self, text: str, start: int, end: int) -> None:
        # One past the limit is kept, so that the line is refused instead of run cut short.
        room = max(limits.LINE + 1 - len(self.value) + abs(end - start), 0)
        super().replace(printable(straighten(text[:room])), start, end)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        self.paste(without_colours(event.text))

    def paste(self, text: str) -> None:
        self.replace(" ".join(text.splitlines()), *self.selection)
