"""The main screen. It shows what it is given; `controls` acts on its keys and messages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Footer

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.session.past import past
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.tui.keys import FIGHT_BINDINGS
from vaelora_tracker.tui.panels.board import Board
from vaelora_tracker.tui.panels.guidance import Guidance, Guide
from vaelora_tracker.tui.panels.header import FightHeader
from vaelora_tracker.tui.panels.page import Page
from vaelora_tracker.tui.panels.prompt import Overflow, Prompt, Sign


class ScreenState(NamedTuple):
    """All that the screen shows. The first frame needs only the save."""

    save: Save
    library: Library = Library()
    notices: tuple[str, ...] = ()
    """For the header."""
    named: Id | None = None
    """Whoever the GM is typing about, or has clicked."""
    unfinished: Sequence[Event] = ()
    guide: Guide = Guide()
    so_far: Fight[Any] | None = None
    """The fight with what is unfinished."""
    asked_about: Sequence[Id] = ()
    """Those whom the waiting question concerns."""


class FightScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = "Prompt"
    BINDINGS = FIGHT_BINDINGS

    def __init__(self, save: Save) -> None:
        super().__init__()
        self.header, self.board, self.page = FightHeader(), Board(), Page()
        self.guidance, self.sign, self.prompt = Guidance(), Sign(), Prompt()
        self.overflow, self.footer = Overflow(), Footer(show_command_palette=False, compact=True)
        self.page.display = False
        self.board.dice_log.load(past(save, save.header.step))
        self._view = ScreenState(save)

    def compose(self) -> ComposeResult:
        self.show(self._view)
        yield from (self.header, self.board, self.page, self.guidance)
        yield Horizontal(self.sign, self.prompt, self.overflow, id="line")

    def on_mount(self) -> None:
        self.watch(self.prompt, "scroll_x", self._mark_cut_ends)

    def _mark_cut_ends(self) -> None:
        self.sign.is_cut, self.overflow.is_cut = self.prompt.cut_ends
        self.sign.redraw()
        self.overflow.redraw()

    def show(self, view: ScreenState) -> None:
        """Show the view. Only the rows that have changed are painted."""
        self._view, ruleset, fight = view, view.save.system.ruleset, view.save.fight
        self.header.show(ruleset, fight, view.save, *view.notices)
        self.board.show(ruleset, view.library, view.so_far or fight, view.named, view.asked_about)
        self.board.dice_log.show_pending(view.unfinished)
        self._share_room()
        if self.sign.is_asking != bool(view.guide.question):
            self.sign.is_asking = not self.sign.is_asking
            self.sign.toggle_class("-asking")
            self.refresh_bindings()
        self._mark_cut_ends()

    @on(events.Resize)
    def _share_room(self) -> None:
        (width, height), is_open = self.app.size, self.page.display
        is_cramped = is_open and height - 4 < self.page.rows_wanted(width) < height
        self.page.set_class(is_cramped, "-bare")
        self.guidance.display = not is_open
        self.header.display = height >= 4 and not is_cramped
        self.footer.display = height >= 10 and not is_cramped
        room = height - 1 - self.header.display - self.footer.display
        room -= self.guidance.show(self._view.guide, width, room)
        self.board.share_room(width, height, room)
        self.board.display = room > 0 and not is_open

    def action_recall(self, step: int) -> None:
        self.prompt.recall(step)

    def action_turn_page(self, panel: str, way: int) -> None:
        board = self.board
        panels = {"log": board.dice_log, "roster": board.roster, "order": board.order}
        (self.page if self.page.display else panels.get(panel, board.sheet)).turn_page(way)
