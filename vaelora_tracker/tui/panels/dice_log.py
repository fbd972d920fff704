"""The dice log. It reads history from the end, and words only the rows in view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content
from textual.selection import Selection

from vaelora_tracker.engine.events import Event, Thrown
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.text import (
    BLANK,
    clickable,
    rule,
    ticked,
    wrap,
)

_ROWS_AHEAD = 10
"""Worded beyond those in view, so that there is something to scroll to."""
_TONES = {
    "turn": ("▶ ", "bold"),
    "power": ("◆ ", "$title"),
    "harm": ("  ", "$grave"),
    "good": ("  ", "$good"),
    "note": ("  ", "$status"),
    "warning": ("! ", "$warning"),
}
_SIGNS = {"": "· ", "$warning": "! ", "$danger": "✗ "}
_FRESH, _PENDING, _OLD = Content.styled("▎", "$title"), Content.styled("┊", "$status"), Content(" ")


class Note(NamedTuple):
    """Something for the GM's eyes that is not part of the fight's story."""

    text: str
    style: str


class _Entry(NamedTuple):
    what: Event | Note
    step: int
    command: int = -1
    """Which of this sitting's commands it came with. Those of the last are marked."""


def _faces(roll: Thrown) -> Iterator[Content]:
    for at, text in enumerate(roll.face_texts()):
        counts = at < len(roll.counted) and roll.counted[at]
        style = "$muted" if not counts else "bold" if roll.successes is None else "$counted"
        yield Content.assemble(
            " ", (text, "$mark" if roll.marks[at:] and roll.marks[at] else style)
        )


def event_lines(event: Event, width: int) -> list[Content]:
    if event.folded:
        return []
    if event.tone == "heading":
        return wrap(rule(Content.styled(f"── {event.words} ", "$title"), width), width)
    sign, style = _TONES.get(event.tone, ("  ", ""))
    line = Content.assemble(
        (sign, style),
        *(
            ticked(span, style)
            if isinstance(span, str)
            else clickable(
                Content.styled(span.name, f"{style} ${span.side}".strip()), "who", span.id
            )
            for span in event.spans
        ),
        (" (secret)" if event.secret else "", "$muted italic"),
    )
    if (roll := event.roll) is None:
        return wrap(line, width, 4)
    arrow = " → " if roll.faces else " ", "$muted"
    line = Content.assemble(line, ":", *_faces(roll), arrow, (roll.result, "bold"))
    working = Content.styled(f"  {roll.working}", "$muted") if roll.working else BLANK
    if not working or line.cell_length + working.cell_length <= width:
        return wrap(line + working, width, 4)
    return [*wrap(line, width, 4), *wrap(working.pad_left(2), width, 4)]


def note_lines(note: Note, width: int) -> list[Content]:
    sign = "  " if note.text.startswith(" ") else _SIGNS[note.style], note.style or "$muted"
    return wrap(Content.assemble(sign, ticked(note.text, note.style)), width, 4)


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
        self._rows: list[tuple[_Entry, Content]] = []
        self._worded = self._width = self._commands = 0
        self.scroll_to_newest()

    def add(self, events: Sequence[tuple[int, Event]]) -> None:
        """Add what one command did, each event with its step."""
        self._commands += 1
        self._append([_Entry(event, step, self._commands) for step, event in events])

    def note(self, texts: Sequence[str], style: str = "") -> None:
        if texts:
            lines = [line for text in texts for line in text.split("\n")]
            self._append([_Entry(Note(line, style), 0, self._commands) for line in lines])

    def show_pending(self, events: Sequence[Event]) -> None:
        """Show what has happened so far in the command whose question waits."""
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

    def _word(self, entry: _Entry) -> list[tuple[_Entry, Content]]:
        what, width = entry.what, max(self._width - 1, 2)
        if isinstance(what, Note):
            return [(entry, line) for line in note_lines(what, width)]
        return [(entry, clickable(row, "step", entry.step)) for row in event_lines(what, width)]

    def _word_earlier(self, wanted: int) -> int:
        """Put about this many more rows at the top, and return how many there were."""
        rows: list[tuple[_Entry, Content]] = []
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

    def draw(self, width: int, height: int) -> list[Content]:
        if width != self._width:
            self._rows, self._worded, self._width, self._follows_end = [], 0, width, True
        pending = [_PENDING + row for one in self._pending for row in event_lines(one, width - 1)]
        if self._follows_end:
            self.top = len(self._rows) + len(pending) - height
        if self.top < height:
            self.top += self._word_earlier(height + _ROWS_AHEAD - self.top)
        shown = self.window(len(self._rows) + len(pending), height)
        fresh = None if pending else self._commands
        lines = [
            (_FRESH if entry.command == fresh else _OLD) + line
            for entry, line in self._rows[shown.start : shown.stop]
        ]
        lines += pending[max(shown.start - len(self._rows), 0) :][: len(shown) - len(lines)]
        above = self._rows[max(shown.start - 1, 0) : shown.start]
        is_cut = any(one.command == fresh for one, _ in above)
        note = f" · more above: {self.page_key}" if is_cut else ""
        self.set_title(f"Dice log{f' · {self.rows_below} newer' if self.rows_below else note}")
        if selection := self.text_selection:
            spans = [selection.get_span(y) or (0, 0) for y in shown]
            return [
                line.stylize("reverse", start, None if end < 0 else end)
                for line, (start, end) in zip(lines, spans, strict=True)
            ]
        return lines

    def selection_updated(self, selection: Selection | None) -> None:
        self.redraw()

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(f" {line.plain}" for _, line in self._rows)), "\n"
