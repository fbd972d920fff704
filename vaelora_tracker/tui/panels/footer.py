"""The bottom line: Textual's footer, which lists the keys that work just now."""

from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Footer

from vaelora_tracker.tui.themes import ground


class KeyFooter(Footer):
    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)

    def render_lines(self, crop: Region) -> list[Strip]:
        return ground(self.app.theme, crop, "bar")
