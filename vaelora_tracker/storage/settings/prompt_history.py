"""Keeps the lines behind the up arrow across runs. Losing them is never worth an error."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from vaelora_tracker.engine.text import printable
from vaelora_tracker.storage.settings import folders

MOST_LINES = 1000


class PromptHistory:
    """One file for each ruleset, since one game's commands are of no use in another."""

    def __init__(self, ruleset: str) -> None:
        self._path = folders.data() / "history" / f"{ruleset}.txt"
        self._unstored: list[str] = []

    @cached_property
    def lines(self) -> list[str]:
        """The lines, oldest first."""
        lines: list[str] = []
        with suppress(OSError):
            text = self._path.read_text(encoding="utf-8-sig", errors="replace")
            lines = [line for line in text.split("\n") if line.strip()]
            if len(lines) > 2 * MOST_LINES:
                self._path.write_text("\n".join([*lines[-MOST_LINES:], ""]), encoding="utf-8")
        return [printable(line) for line in lines[-MOST_LINES:]]

    def add(self, lines: Iterable[str]) -> None:
        for line in map(printable, lines):
            if line.strip() and [line] != self.lines[-1:]:
                self.lines.append(line)
                self._unstored.append(line)

    def store(self) -> None:
        """Write the new lines to the file. Call it when nobody is waiting."""
        new, self._unstored = self._unstored, []
        if new:
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a", encoding="utf-8") as file:
                    file.write("\n".join([*new, ""]))
