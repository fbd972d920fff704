"""The prompt: a line of input with history and completion."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.message import Message

from vaelora_tracker.language.completion import Completion
from vaelora_tracker.language.verb import Suggestion
from vaelora_tracker.tui.panels.line_input import LineInput
from vaelora_tracker.tui.panels.panel import Panel

REACTION_SECONDS = 0.25
"""A key that comes sooner than this after a refusal was typed without seeing it."""


class CompletionList(NamedTuple):
    """The list that Tab steps through."""

    start: int
    suggestions: list[Suggestion]
    chosen: int = -1
    is_list: bool = False
    """One to a row, for long details."""


class Sign(Panel):
    """What stands before the prompt. It ends in `…` while the line's start is out of view."""

    is_asking = False
    is_cut = False

    def draw(self, width: int, height: int) -> list[Content]:
        sign = (" answer ", "$chosen $status") if self.is_asking else (" >", "$title")
        return [Content.assemble(sign, ("…" if self.is_cut else "", "$muted"))]


class Overflow(Panel):
    """The cell after the prompt, which holds `…` while the line's end is out of view."""

    is_cut = False

    def draw(self, width: int, height: int) -> list[Content]:
        return [Content.styled("…" if self.is_cut else "", "$muted")]


class Prompt(LineInput):
    @dataclass
    class Pasted(Message):
        text: str

    def __init__(self) -> None:
        super().__init__(select_on_focus=False, compact=True, validate_on=())
        self.disable_messages(self.Changed)
        self.history: Sequence[str] = ()
        self.menu: CompletionList | None = None
        self.refusal = ""
        """Why the line as it stands was refused."""
        self._refused_at = 0.0
        self._back = 0
        self._draft = ""

    def on_mount(self) -> None:
        # An `Input` does not scroll to the end of its first value, so let that be the empty one.
        self.clear()
        self.mutate_reactive(LineInput.value)

    def on_resize(self) -> None:
        """Have `Input` measure the line again, and bring the cursor into view."""
        self.mutate_reactive(LineInput.value)
        self.call_after_refresh(self.mutate_reactive, LineInput.selection)

    @property
    def before_cursor(self) -> str:
        return self.value[: self.cursor_position]

    @property
    def content_width(self) -> int:
        """The width to scroll over. It is steady while the line fits, which spares a layout."""
        return max(super().content_width, self.container_size.width)

    @property
    def cut_ends(self) -> tuple[bool, bool]:
        """Whether the start of the line is out of view, and whether its end is."""
        left = self.scroll_offset.x
        return left > 0, cell_len(self.value) > left + self.container_size.width > 0

    def take(self) -> str:
        """Empty the prompt, and return what it held."""
        line = self.value
        self.set("")
        self.menu, self.refusal, self._back = None, "", 0
        return line

    def refuse(self, line: str, why: str) -> None:
        self.set(line)
        self.refusal, self._refused_at = why, monotonic()

    def is_typed_ahead(self, key: events.Key) -> bool:
        """Whether the key begins a new line, instead of mending the refused one."""
        is_early = key.time < self._refused_at + REACTION_SECONDS
        return bool(self.refusal) and key.character != " " and is_early

    def write(self, text: str) -> None:
        self.menu, self.refusal = None, ""
        self.replace(text, *self.selection)

    def paste(self, text: str) -> None:
        self.post_message(self.Pasted(text))

    def on_key(self) -> None:
        self.menu, self.refusal = None, ""

    def recall(self, step: int) -> None:
        self.menu, self.refusal = None, ""
        if 0 <= self._back + step <= len(self.history):
            if not self._back:
                self._draft = self.value
            self._back += step
            self.set(self.history[-self._back] if self._back else self._draft)

    def offer(self, completion: Completion, step: int) -> None:
        """Take a lone suggestion; open the menu on several."""
        start, suggestions = completion
        self.refusal = ""
        if len(suggestions) == 1:
            text = suggestions[0].text
            self.replace(text if text[-1] in "=." else f"{text} ", start, self.cursor_position)
        elif suggestions:
            self.menu = CompletionList(start, suggestions)
            self.choose(0 if step > 0 else -1)

    def open_list(self, lines: list[Suggestion], step: int) -> None:
        self.menu = CompletionList(0, lines, is_list=True)
        self.choose(0 if step > 0 else -1)

    def choose(self, index: int) -> None:
        if menu := self.menu:
            self.menu = menu = menu._replace(chosen=index % len(menu.suggestions))
            self.replace(menu.suggestions[menu.chosen].text, menu.start, self.cursor_position)
