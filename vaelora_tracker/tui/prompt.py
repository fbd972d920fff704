"""The prompt: an editor with history and completion."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from vaelora_tracker.commands.completion import Completion
from vaelora_tracker.commands.verb import Suggestion
from vaelora_tracker.settings.prompt_history import PromptHistory
from vaelora_tracker.tui.editor import Editor
from vaelora_tracker.tui.lines import Line, Piece, fit
from vaelora_tracker.tui.view import Key

REACTION_SECONDS = 0.25
"""A key that comes sooner than this after a refusal was typed without seeing it."""


@dataclass
class Menu:
    """The list that Tab steps through."""

    start: int
    suggestions: list[Suggestion]
    chosen: int = -1


class Prompt(Editor):
    def __init__(self, history: PromptHistory, complete: Callable[[str], Completion]) -> None:
        super().__init__()
        self.history = history
        self.complete = complete
        self.menu: Menu | None = None
        self.refusal = ""
        """Why the line as it stands was refused."""
        self._refused_at = 0.0
        self._back = 0
        self._draft = ""

    def take(self) -> str:
        """Empty the prompt, and return what it held."""
        line = self.text
        self.set("")
        self.menu, self.refusal, self._back = None, "", 0
        return line

    def refuse(self, line: str, why: str) -> None:
        self.set(line)
        self.refusal, self._refused_at = why, monotonic()

    def is_typed_ahead(self, key: Key) -> bool:
        """Whether the key begins a new line, instead of mending the refused one."""
        is_early = key.time < self._refused_at + REACTION_SECONDS
        return bool(self.refusal and key.text.strip()) and is_early

    def insert(self, text: str) -> None:
        self.menu, self.refusal = None, ""
        super().insert(text)

    def press(self, key: Key) -> None:
        self.refusal = ""
        if key.name in ("tab", "shift+tab"):
            self._tab(1 if key.name == "tab" else -1)
            return
        self.menu = None
        if key.name in ("up", "down"):
            self._recall(1 if key.name == "up" else -1)
        else:
            super().press(key)

    def _recall(self, step: int) -> None:
        lines = self.history.lines
        if 0 <= self._back + step <= len(lines):
            if not self._back:
                self._draft = self.text
            self._back += step
            self.set(lines[-self._back] if self._back else self._draft)

    def _tab(self, step: int) -> None:
        if self.menu:
            self.choose((self.menu.chosen + step) % len(self.menu.suggestions))
            return
        start, suggestions = self.complete(self.text[: self.cursor])
        if len(suggestions) == 1:
            text = suggestions[0].text
            self.replace(start, self.cursor, text if text[-1] in "=." else f"{text} ")
        elif suggestions:
            self.menu = Menu(start, suggestions)
            self.choose(0 if step > 0 else len(suggestions) - 1)

    def choose(self, index: int) -> None:
        if self.menu:
            self.menu.chosen = index
            self.replace(self.menu.start, self.cursor, self.menu.suggestions[index].text)

    def line(self, width: int, *, is_asking: bool = False) -> Line:
        sign = Piece(" answer ", "asking") if is_asking else Piece(" >", "typed")
        return fit((sign, Piece(" "), *self.draw(max(width - len(sign.text) - 1, 1))), width)
