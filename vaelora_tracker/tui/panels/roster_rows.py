"""Wording the roster's rows. When room is short, what matters least gives way first."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from rich.cells import cell_len

from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.report import labels, urgency
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.tui.lines import Line, Piece, fit, joined, marked, name_cell, pad, width_of

_TONES = {"well": "good", "hurt": "hurt", "grave": "grave", "down": "down"}
_EMPTY_BOX = "□"
_COMMA = Piece(", ", "muted")
_LONGEST_NAME, _SHORTEST_NAME = 24, 8


class Ranked(NamedTuple):
    """What there is to say of someone. Their row's columns rank between the first two."""

    id: Id
    tag: str
    name: str
    side: str
    is_gone: bool
    row: Row
    pressing: Line
    """Danger, and then whatever changes their rolls or their turn."""
    useful: Line
    """The GM's own labels, counters, and powers that are running out or coming ready."""
    trivia: Line
    need: int
    """The cells for all but trivia."""


def ranked(
    ruleset: Ruleset[Any], library: Library, fight: Fight[Any], who: Combatant, row: Row
) -> Ranked:
    every = labels(ruleset, fight, who)
    flags = every[: len(every) - len(who.statuses)]
    statuses: list[list[Piece]] = [[], [], []]
    for status, label in zip(who.statuses, every[len(flags) :], strict=True):
        statuses[urgency(library, status)].append(Piece(label, "status"))
    pressing = [Piece(row.state, f"{_TONES[row.tone]} bold")] if row.state else []
    notes = [Piece(note, "muted") for note in row.notes]
    if ruleset.is_dying(who):
        # How near death they are is told by their notes, or by marks in place of a bar.
        marks = [Piece(row.track, "grave")] * (_EMPTY_BOX not in row.track)
        pressing, notes = [*pressing, *marks, *notes], []
    pressing += [*statuses[0], *statuses[1], *(Piece(flag, "status") for flag in flags)]
    useful = [*statuses[2], *map(Piece, ruleset.powers.roster_notes(who))]
    trivia = notes + [Piece(who.note, "muted italic")] * bool(who.note)
    need = sum([cell_len(fact) + 1 for fact in row.columns if fact]) + _span(pressing + useful)
    names = who.id, who.tag, who.name, who.side, bool(who.out) or row.tone == "down"
    return Ranked(*names, row, tuple(pressing), tuple(useful), tuple(trivia), need)


def _span(pieces: Sequence[Piece]) -> int:
    return sum([cell_len(piece.text) + 2 for piece in pieces])


def _take(pieces: Sequence[Piece], room: int) -> int:
    """How many fit whole, with commas between them."""
    return next(n for n in range(len(pieces), -1, -1) if not n or _span(pieces[:n]) - 2 <= room)


def _listed(pieces: Sequence[Piece], room: int, counted: int) -> Line:
    """Those that fit. If any of the first `counted` is left out, it says so."""
    taken = _take(pieces, room)
    if taken >= counted:
        # The start of a long note is worth more than none of it.
        taken += taken < len(pieces) and room - _span(pieces[:taken]) > 12
        return joined([(piece,) for piece in pieces[:taken]], _COMMA)
    taken = max(_take(pieces, room - 3), 1)
    shown = joined([(piece,) for piece in pieces[:taken]], _COMMA)
    more = Piece(", …" * (counted > taken), "status bold")
    return (*(fit(shown, room - len(more.text)) if width_of(shown) > room - 3 else shown), more)


class _Shape(NamedTuple):
    """The width of each part that lines up from row to row."""

    tags: int
    names: int
    tracks: int
    figures: int
    measures: int

    @property
    def width(self) -> int:
        return sum(size + 1 for size in self if size)


class _How(NamedTuple):
    is_active: bool
    is_named: bool
    has_two_rows: bool


def _shape(rows: Sequence[Ranked], columns: int, width: int, spare: int) -> _Shape:
    """Labels are shortened first, then the bars go, and only for what presses are names cut."""
    full = _Shape(
        max(cell_len(one.tag) for one in rows),
        min(max(cell_len(one.name) for one in rows), _LONGEST_NAME),
        max(cell_len(one.row.track) for one in rows),
        max(cell_len(one.row.figures) for one in rows),
        max(cell_len(one.row.measure) for one in rows),
    )
    needs = sorted((one.need for one in rows), reverse=True)
    if full.width + max(needs[0], columns + 20) <= width:
        return full
    short = full._replace(measures=min(full.measures, 3))
    if short.width + max([columns + 4, *needs[spare:]]) <= width:
        return short
    bare = short._replace(tracks=0)
    pressing = sorted((_span(one.pressing) - 1 for one in rows), reverse=True)
    over = bare.width + max([columns, *pressing[spare:]]) - width
    return bare._replace(names=min(bare.names, max(bare.names - over, _SHORTEST_NAME)))


def _start(one: Ranked, shape: _Shape, is_named: bool) -> Line:
    row, is_gone = one.row, one.is_gone
    tone = "muted" if is_gone else _TONES[row.tone]
    return (
        Piece(pad(one.tag, shape.tags), "chosen" if is_named else "muted" if is_gone else "typed"),
        Piece(f" {name_cell(one.name, shape.names)} ", "muted" if is_gone else one.side),
        Piece(pad(row.track, shape.tracks + 1) if shape.tracks else "", tone),
        Piece(f"{row.figures:>{shape.figures}} ", tone if is_gone or not shape.tracks else ""),
        Piece(pad(row.measure[: shape.measures], shape.measures + 1), "muted"),
    )


@lru_cache(maxsize=256)
def _lines(one: Ranked, shape: _Shape, sizes: tuple[int, ...], width: int, how: _How) -> list[Line]:
    """A command changes hardly any row. `sizes` are those of the system's columns."""
    room, pressing = width - shape.width - 1, one.pressing
    facts = [pad(fact, size) for fact, size in zip(one.row.columns, sizes, strict=False) if size]
    if shape.tracks:
        pressing = tuple(piece for piece in pressing if piece.text != one.row.track)
    remarks, counted = pressing + one.useful + one.trivia, len(pressing + one.useful)
    if sum(size + 1 for size in sizes if size) + _span(remarks[:counted]) - 2 > room:
        facts = [fact.rstrip() for fact in facts if fact.strip()]
    needed = 0 if how.has_two_rows else _span(pressing) - 2
    while facts and sum(cell_len(fact) + 1 for fact in facts) + max(needed, -1) > room:
        facts.pop()
    start = (*_start(one, shape, how.is_named), Piece(" ".join([*facts, ""]) + " "))
    left = width - width_of(start)
    own = [(*start, *_listed(remarks, left, counted))]
    if how.has_two_rows:
        taken = _take(remarks, left)
        indent = max(min(width_of(start), width - _span(remarks[taken:counted])), shape.tags + 3)
        rest = _listed(remarks[taken:], width - indent, counted - taken)
        own = [(*start, *_listed(remarks[:taken], left, 0)), (Piece(" " * indent), *rest)]
    return [marked(fit(line, width), "active" * how.is_active, f"who:{one.id}") for line in own]


def table(
    rows: Sequence[Ranked], active: Id | None, named: Id | None, width: int, height: int
) -> list[Line]:
    """Spare rows go to those who have the most that presses."""
    cells = zip_longest(*(one.row.columns for one in rows), fillvalue="")
    sizes = tuple(max(map(cell_len, column)) for column in cells)
    columns, spare = sum(size + 1 for size in sizes if size), height - len(rows)
    shape = _shape(rows, columns, width, spare)
    crowded = [one for one in rows if one.need - 1 > width - shape.width]
    crowded.sort(key=lambda one: -_span(one.pressing))
    doubled, lines = {one.id for one in crowded[:spare]}, []
    for one in rows:
        how = _How(one.id == active, one.id == named, one.id in doubled)
        lines += _lines(one, shape, sizes, width, how)
    return lines
