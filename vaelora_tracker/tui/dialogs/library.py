"""Searching the library. Enter puts the command that uses an entry into the prompt."""

from collections.abc import Sequence

from textual.content import Content

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.language.help import entry_lines
from vaelora_tracker.library.searching import Search
from vaelora_tracker.session.hints import line_using
from vaelora_tracker.session.session import Session
from vaelora_tracker.tui.dialogs.chooser import Chooser
from vaelora_tracker.tui.dialogs.parts import ListRow
from vaelora_tracker.tui.text import (
    BLANK,
    ticked,
)


class LibraryDialog(Chooser[tuple[str, str]]):
    """The library. Its result is a line that uses an entry, split at the place for the cursor."""

    def __init__(self, session: Session, words: str = "") -> None:
        super().__init__(words, "a name, a kind, any word, or a number such as hp>20")
        self.session = session
        self._search = Search(session.library)

    def narrow(self, text: str) -> list[ListRow]:
        self._entries = [(one.kind, one.entry) for one in self._search.find(text)]
        self.heading = f"Library: {len(self._entries)} of {len(self._search.everything)}"
        return [
            ListRow(entry.name, kind.replace("_", " "), self._about, self._take)
            for kind, entry in self._entries
        ]

    def _about(self) -> Sequence[Content]:
        kind, entry = self._entries[self.chosen]
        lines = [Content.styled(fact, "bold") for fact in entry.facts().split(" · ") if fact]
        for text in entry_lines(self.session.library, kind, entry)[1:]:
            lines += [BLANK, ticked(text.strip())]
        return lines if entry.facts() else lines[1:]

    def advice(self) -> Sequence[Content]:
        if not self.found:
            return [Content.styled("Nothing in the library matches that.", "$muted")]
        if self.session.question:
            return [Content.styled("Enter goes back to the question.", "$muted")]
        entry = self._entries[self.chosen][1]
        before, after = line_using(self.session, entry)
        gap = "" if not after else "[how many]" if isinstance(entry, Creature) else "WHO"
        return [ticked(f"Enter puts this in the prompt: `{before}{gap}{after}`", "$muted")]

    def _take(self) -> None:
        self.dismiss(line_using(self.session, self._entries[self.chosen][1]))
