"""Searching the library. Enter puts the command that uses an entry into the prompt."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from vaelora_tracker.commands.help import entry_lines
from vaelora_tracker.commands.tokens import quote
from vaelora_tracker.core.library import Condition, Creature, Entry, Group
from vaelora_tracker.core.text import fold
from vaelora_tracker.tui.dialog import Dialog
from vaelora_tracker.tui.lines import Line, plain, spread, ticked, wrap

if TYPE_CHECKING:
    from vaelora_tracker.tui.desk import Desk


class _Item(NamedTuple):
    kind: str
    entry: Entry
    text: str
    """All that a search looks through."""


class Browser(Dialog):
    label = "search"
    placeholder = "a name, a kind or any word"

    def __init__(self, desk: "Desk", words: str = "") -> None:
        super().__init__(desk.shell)
        self.desk = desk
        self.session = desk.session
        items = [
            _Item(kind, entry, fold(f"{entry.name}|{kind}s|{entry.facts()}|{entry.help}"))
            for kind, entry in self.session.library
        ]
        self._all = sorted(items, key=lambda item: not isinstance(item.entry, Creature | Group))
        self.editor.set(words)
        self.edited()

    def edited(self) -> None:
        words, whole = list(map(fold, self.editor.text.split())), fold(self.editor.text)

        def rank(item: _Item) -> tuple[bool, ...]:
            name = fold(item.entry.name)
            return not name.startswith(whole), whole not in name, whole not in fold(f"{item.kind}s")

        found = [item for item in self._all if all(word in item.text for word in words)]
        self.found = sorted(found, key=rank)
        self.chosen = 0
        self.title = f"Library: {len(found)} of {len(self._all)}"

    def count(self) -> int:
        return len(self.found)

    def row(self, at: int, width: int) -> Line:
        kind, entry, _ = self.found[at]
        return spread(plain(entry.name), plain(f" {kind.replace('_', ' ')}", "muted"), width)

    def pane(self, width: int) -> tuple[str, list[Line]]:
        if not self.found:
            return "", []
        kind, entry, _ = self.found[self.chosen]
        lines: list[Line] = []
        for fact in filter(None, entry.facts().split(" · ")):
            lines += wrap(plain(fact, "bold"), width, 2)
        for text in entry_lines(self.session.library, kind, entry)[1:]:
            lines += [(), *wrap(ticked(text.strip()), width)]
        return entry.name, lines if entry.facts() else lines[1:]

    def _command(self, entry: Entry) -> tuple[str, str]:
        """The line that uses the entry, before and after the place for the cursor."""
        name = quote(entry.name)
        if isinstance(entry, Creature):
            return "add ", f" {name}"
        if isinstance(entry, Group):
            return f"load {name}", ""
        if isinstance(entry, Condition):
            return "status ", f" {name}"
        for field in self.session.ruleset.fields:
            if not field.family and entry.name in field.options(self.session.library):
                return "set ", f" {field.key}={name}"
        return f"help {name}", ""

    def advice(self) -> Sequence[Line]:
        if not self.found:
            return [plain("Nothing in the library matches that.", "muted")]
        if self.session.question:
            return [plain("Enter goes back to the question.", "muted")]
        entry = self.found[self.chosen].entry
        before, after = self._command(entry)
        gap = "" if not after else "[how many]" if isinstance(entry, Creature) else "WHO"
        return [
            (
                *plain("Enter puts this in the prompt: ", "muted"),
                *plain(before + gap + after, "typed"),
            )
        ]

    def keys(self) -> Iterable[tuple[str, str]]:
        return ("↑↓", "choose"), ("Enter", "use"), ("Esc", "back")

    def accept(self) -> None:
        if not self.found:
            return
        if not self.session.question:
            before, after = self._command(self.found[self.chosen].entry)
            self.desk.prompt.history.add([self.desk.prompt.take()])
            self.desk.prompt.set(before + after)
            self.desk.prompt.cursor = len(before)
        self.shell.dismiss()
