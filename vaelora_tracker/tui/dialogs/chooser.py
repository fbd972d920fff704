"""A dialog for choosing from a list that narrows as the GM types."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.settings import crashes
from vaelora_tracker.tui.dialogs.parts import AdvicePanel, Choices, Details, ListRow, dialog_keys
from vaelora_tracker.tui.panels.line_input import LineInput
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.text import (
    ticked,
)

T = TypeVar("T")


class Chooser(ModalScreen[T], inherit_bindings=False):
    AUTO_FOCUS = "LineInput"
    BINDINGS = dialog_keys("choose", "take it")

    def __init__(self, words: str = "", placeholder: str = "") -> None:
        super().__init__()
        self.choices, self.details, self.remarks = Choices(), Details(), AdvicePanel()
        self.sign = Static(" search", id="sign")
        self.search = LineInput(words, placeholder, select_on_focus=False, compact=True)
        self.heading = ""

    def narrow(self, text: str) -> list[ListRow]:
        raise NotImplementedError

    def advice(self) -> Sequence[Content]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.search_again()
        yield Horizontal(self.choices, self.details)
        yield self.remarks
        yield Horizontal(self.sign, self.search, id="line")
        yield Footer(show_command_palette=False, compact=True)

    def on_resize(self) -> None:
        self.details.display = self.size.width >= 60

    @on(LineInput.Changed)
    def search_again(self) -> None:
        self.found, self.chosen = self.narrow(self.search.value), 0
        self.action_move(0)

    def action_move(self, rows: int) -> None:
        at = self.chosen = max(min(self.chosen + rows, len(self.found) - 1), 0)
        self.choices.show(self.heading, self.found, at)
        about = (self.found[at].about(), self.found[at].name) if self.found else ((), "")
        self.details.show(*about)
        self.remarks.show(self.advice())

    def action_accept(self) -> None:
        if self.found:
            self.attempt(self.found[self.chosen].take)

    def attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception as error:
            message = str(error) if isinstance(error, Refusal) else crashes.report(self.heading)
            self.remarks.show([ticked(message, "$danger")])

    def action_back(self) -> None:
        self.dismiss(None)

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        click.stop()
        if click.kind == "row" and int(click.value) == self.chosen:
            self.action_accept()
        elif click.kind == "row":
            self.action_move(int(click.value) - self.chosen)
