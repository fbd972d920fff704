"""What fills the terminal and has the keyboard: the desk, or a dialog in front of it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from vaelora_tracker.tui.lines import Line


class Key(NamedTuple):
    name: str
    text: str = ""
    """What it types, if anything."""
    time: float = 0.0
    """When it arrived, by `time.monotonic`."""


CANCEL = ("escape", "ctrl+c")


class View(ABC):
    @abstractmethod
    def draw(self, width: int, height: int) -> list[Line]: ...

    @abstractmethod
    def press(self, key: Key) -> None: ...

    @abstractmethod
    def paste(self, text: str) -> None: ...

    @abstractmethod
    def click(self, kind: str, value: str) -> None:
        """`kind` and `value` are from the target of the piece that was clicked."""

    @abstractmethod
    def wheel(self, x: int, y: int, rows: int) -> None:
        """Positive is down."""
