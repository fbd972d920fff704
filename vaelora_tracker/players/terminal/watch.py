"""`watch`: the view on a terminal of its own."""

from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from vaelora_tracker.players.follower import PAUSE, Follower
from vaelora_tracker.players.terminal import board
from vaelora_tracker.players.terminal.style import GROUND, INK


class WatchBoard(Widget):
    ALLOW_SELECT = False

    def __init__(self, follower: Follower) -> None:
        super().__init__()
        self._follower = follower

    def on_mount(self) -> None:
        self.set_interval(3 * PAUSE, self._catch_up)

    def _catch_up(self) -> None:
        if self._follower.poll():
            self.refresh()

    def render(self) -> Text:
        return Text("\n", no_wrap=True).join(board.draw(self._follower.view, *self.size))


class Watch(App[None]):
    CSS = f"WatchBoard {{ background: {GROUND}; color: {INK}; text-wrap: nowrap; }}"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,escape,ctrl+c", "quit", priority=True)]

    def __init__(self, follower: Follower) -> None:
        super().__init__()
        self._follower = follower

    def compose(self) -> ComposeResult:
        yield WatchBoard(self._follower)
