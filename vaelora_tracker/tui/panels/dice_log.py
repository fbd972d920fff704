"""The dice log. It reads history from the end, and words only the rows in view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.selection import Selection

from vaelora_tracker.engine.events import Event, Thrown
from vaelora_tracker.tui.lines import (
    Line,
    Piece,
    marked,
    plain,
    restyled,
    text_of,
    ticked,
    width_of,
    wrap,
)
from vaelora_tracker.tui.panels.panel import Panel

_ROWS_AHEAD = 10
"""Worded beyond those in view, so that there is something to scroll to."""
_TONES = {
    "turn": ("▶ ", "bold"),
    "power": ("◆ ", "title"),
    "harm": ("  ", "grave"),
    "good": ("  ", "good"),
    "note": ("  ", "status"),
    "warning": ("! ", "warning"),
}
_SIGNS = {"": "· ", "warning": "! ", "error": "✗ "}
_FRESH, _PENDING, _OLD = Piece("▎", "accent"), Piece("┊", "status"), Piece(" ")


class Note(NamedTuple):
    """Something for the GM's eyes that is not part of the fight's story."""

    text: str
    role: str


class _Entry(NamedTuple):
    what: Event | Note
    step: int
    command: int = -1
    """Which of this sitting's commands it came with. Those of the last are marked."""


def _faces(roll: Thrown) -> Iterator[Piece]:
    for at, text in enumerate(roll.face_texts()):
        counts = at < len(roll.counted) and roll.counted[at]
        role = "muted" if not counts else "bold" if roll.successes is None else "success"
        yield Piece(" ")
        yield Piece(text, "mark" if at < len(roll.marks) and roll.marks[at] else role)


def event_lines(event: Event, width: int) -> list[Line]:
    if event.folded:
        return []
    if event.tone == "heading":
        title = plain(f"── {event.words} ", "title")
        return wrap((*title, Piece("─" * (width - width_of(title)), "border")), width)
    sign, role = _TONES.get(event.tone, ("  ", ""))
    line = [Piece(sign, role)]
    for span in event.spans:
        if isinstance(span, str):
            line += ticked(span, role)
        else:
            line.append(Piece(span.name, f"{role} {span.side}", f"who:{span.id}"))
    if event.secret:
        line.append(Piece(" (secret)", "muted italic"))
    if (roll := event.roll) is None:
        return wrap(line, width, 4)
    line += [Piece(":"), *_faces(roll), Piece(" → " if roll.faces else " ", "muted")]
    line.append(Piece(roll.result, "bold"))
    working = Piece(f"  {roll.working}", "muted")
    if not roll.working or width_of((*line, working)) <= width:
        return wrap((*line, working) if roll.working else line, width, 4)
    return [*wrap(line, width, 4), *wrap((Piece("  "), working), width, 4)]


def note_lines(note: Note, width: int) -> list[Line]:
    sign = Piece("  " if note.text.startswith(" ") else _SIGNS[note.role], note.role or "muted")
    return wrap((sign, *ticked(note.text, note.role)), width, 4)


class DiceLog(Panel):
    ALLOW_SELECT = True
    BORDER_TITLE = "Dice log"
    page_key = ""
    """How to see what a long command said first."""
    _pending: Sequence[Event] = ()

    def load(self, past: Iterator[tuple[int, Event]]) -> None:
        """Start again from a history, newest first, which is read only as far as it is shown."""
        self._past = past
        self._entries: list[_Entry] = []
        self._rows: list[tuple[_Entry, Line]] = []
        self._worded = self._width = self._commands = 0
        self.scroll_to_newest()

    def add(self, events: Sequence[tuple[int, Event]]) -> None:
        """What one command did, each event with its step."""
        self._commands += 1
        self._append([_Entry(event, step, self._commands) for step, event in events])

    def note(self, texts: Sequence[str], role: str = "") -> None:
        if texts:
            lines = [line for text in texts for line in text.split("\n")]
            self._append([_Entry(Note(line, role), 0, self._commands) for line in lines])

    def show_pending(self, events: Sequence[Event]) -> None:
        """What has happened so far in the command whose question waits."""
        if events != self._pending:
            self._pending = events
            self.scroll_to_newest()

    @property
    def rows_below(self) -> int:
        return max(self.row_count - self.top - self.container_size.height, 0)

    def scroll_to_newest(self) -> None:
        self._follows_end = True
        self.redraw()

    def overflows(self, texts: Sequence[str]) -> bool:
        width, height = self.container_size
        rows = sum(len(note_lines(Note(text, ""), (width or 80) - 3)) for text in texts)
        return rows > max(height or 7, 2)

    def _append(self, entries: Sequence[_Entry]) -> None:
        self._entries += entries
        if self._width and len(entries) < self.container_size.height + _ROWS_AHEAD:
            self._rows += [row for entry in entries for row in self._word(entry)]
            self._worded += len(entries)
        else:
            self._width = 0
        self.scroll_to_newest()

    def _word(self, entry: _Entry) -> list[tuple[_Entry, Line]]:
        what, width = entry.what, max(self._width - 1, 2)
        if isinstance(what, Note):
            return [(entry, line) for line in note_lines(what, width)]
        return [
            (entry, marked(row, target=f"step:{entry.step}")) for row in event_lines(what, width)
        ]

    def _word_earlier(self, wanted: int) -> int:
        """Put about this many more rows at the top, and return how many there were."""
        rows: list[tuple[_Entry, Line]] = []
        while len(rows) < wanted:
            if self._worded == len(self._entries):
                if (past := next(self._past, None)) is None:
                    break
                self._entries.insert(0, _Entry(past[1], past[0]))
            self._worded += 1
            rows[:0] = self._word(self._entries[-self._worded])
        self._rows[:0] = rows
        return len(rows)

    def scroll_by_hand(self, top: int) -> None:
        self._follows_end = top >= self.row_count - self.container_size.height
        super().scroll_by_hand(top)

    def draw(self, width: int, height: int) -> list[Line]:
        if width != self._width:
            self._rows, self._worded, self._width, self._follows_end = [], 0, width, True
        pending = [(_PENDING, *row) for one in self._pending for row in event_lines(one, width - 1)]
        if self._follows_end:
            self.top = len(self._rows) + len(pending) - height
        if self.top < height:
            self.top += self._word_earlier(height + _ROWS_AHEAD - self.top)
        shown = self.window(len(self._rows) + len(pending), height)
        fresh = None if pending else self._commands
        lines = [
            (_FRESH if entry.command == fresh else _OLD, *line)
            for entry, line in self._rows[shown.start : shown.stop]
        ]
        lines += pending[max(shown.start - len(self._rows), 0) :][: len(shown) - len(lines)]
        above = self._rows[max(shown.start - 1, 0) : shown.start]
        note = f" · more above: {self.page_key}" * any(one.command == fresh for one, _ in above)
        self.set_title(f"Dice log{f' · {self.rows_below} newer' if self.rows_below else note}")
        if selection := self.text_selection:
            spans = [selection.get_span(y) or (0, 0) for y in shown]
            return [restyled(line, "selected", *spans[y]) for y, line in enumerate(lines)]
        return lines

    def selection_updated(self, selection: Selection | None) -> None:
        self.redraw()

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(f" {text_of(line)}" for _, line in self._rows)), "\n"
