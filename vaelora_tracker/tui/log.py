"""The dice log. It reads history from the end, and words only the rows in view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from vaelora_tracker.core.events import Event, Thrown
from vaelora_tracker.saves.save import Save
from vaelora_tracker.tui.lines import Line, Piece, plain, ticked, width_of, wrap

_STEPS_AT_ONCE = 16
_TONES = {
    "turn": ("▶ ", "bold"),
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


@dataclass
class _Entry:
    what: Event | Note
    batch: int = -1
    lines: list[Line] = field(default_factory=list)
    width: int = 0


def _faces(roll: Thrown) -> Iterator[Piece]:
    for at, text in enumerate(roll.face_texts()):
        counts = at < len(roll.counted) and roll.counted[at]
        role = "muted" if not counts else "bold" if roll.successes is None else "success"
        yield Piece(" ")
        yield Piece(text, "mark" if at < len(roll.marks) and roll.marks[at] else role)


def event_lines(event: Event, width: int) -> list[Line]:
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


def _lines(what: Event | Note, width: int) -> list[Line]:
    return note_lines(what, width) if isinstance(what, Note) else event_lines(what, width)


class Log:
    def __init__(self, save: Save) -> None:
        self._save = save
        self._batch = 0
        self.version = 0
        """Goes up whenever there is something else to draw."""
        self.is_cut = False
        """The last command said more than is in view."""
        self.rewind()

    def rewind(self) -> None:
        """Forget what was read, because history has changed."""
        self._entries: list[_Entry] = []
        self._unread_below = self._save.header.step + 1
        self.back = 0
        """How many rows it is scrolled up from its end."""
        self.version += 1

    def add(self, events: Sequence[Event]) -> None:
        self._batch += 1
        self._append(events)

    def note(self, texts: Sequence[str], role: str = "") -> None:
        if texts:
            self._append([Note(line, role) for text in texts for line in text.split("\n")])

    def _append(self, things: Sequence[Event | Note]) -> None:
        self._entries += [_Entry(thing, self._batch) for thing in things]
        self.back = 0
        self.version += 1

    def _read_more(self) -> None:
        older = (step for step in self._save.history() if step.id < self._unread_below)
        steps = list(islice(older, max(_STEPS_AT_ONCE, len(self._entries) // 2)))
        self._unread_below = steps[-1].id if steps else 0
        self._entries[:0] = [_Entry(event) for step in reversed(steps) for event in step.events]

    def _upwards(self, width: int, pending: Sequence[Event]) -> Iterator[Line]:
        for event in reversed(pending):
            yield from ((_PENDING, *line) for line in reversed(event_lines(event, width)))
        taken = 0
        while taken < len(self._entries) or self._unread_below:
            if taken == len(self._entries):
                self._read_more()
                continue
            taken += 1
            entry = self._entries[-taken]
            if entry.width != width:
                entry.lines, entry.width = _lines(entry.what, width), width
            gutter = _FRESH if entry.batch == self._batch and not pending else _OLD
            yield from ((gutter, *line) for line in reversed(entry.lines))

    def draw(self, width: int, height: int, pending: Sequence[Event]) -> list[Line]:
        """`pending` are the events of a command whose question waits."""
        rows = list(
            islice(self._upwards(max(width - 1, 2), pending), max(self.back, 0) + height + 1)
        )
        self.back = max(min(self.back, len(rows) - height), 0)
        above = rows[self.back + height :]
        self.is_cut = bool(above) and above[0][0] is not _OLD
        return rows[self.back : self.back + height][::-1]
