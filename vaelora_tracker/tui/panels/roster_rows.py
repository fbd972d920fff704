"""Wording the roster's rows. When room is short, what matters least gives way first."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from rich.cells import cell_len
from textual.content import Content

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.report import labels, urgency
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import plural
from vaelora_tracker.tui.text import clickable, fit, joined, name_cell, pad

COMMA = Content.styled(", ", "$muted")
_TONES = {"well": "$good", "hurt": "$hurt", "grave": "$grave", "down": "$muted"}
_EMPTY_BOX = "□"
_LONGEST_NAME, _SHORTEST_NAME = 24, 8
_NUMBERED = re.compile(r"([^\W\d]+)([1-9]) ([0-9]+)/[0-9]+")
_LONGEST_WHOLE_MEASURE = 6
_SHORTEST_REMARK = 12
_SHORTEST_STEM = 4
"""How much of a counter's name stays, its ellipsis included, when the number needs the room."""


class Remark(NamedTuple):
    """One of the things that follow someone's figures, such as a status."""

    text: str
    style: str = ""

    def within(self, width: int) -> "Remark":
        """Shorten it. A number at its end is kept, and the name before it gives way."""
        return self._replace(text=name_cell(self.text, width).rstrip())

    @property
    def shortest(self) -> int:
        stem, _, number = self.text.rpartition(" ")
        is_counted = stem and number[-1:].isdigit()
        return min(
            cell_len(self.text),
            _SHORTEST_STEM + 1 + len(number) if is_counted else _SHORTEST_REMARK,
        )


class RosterEntry(NamedTuple):
    """What there is to say of someone. Their row's columns rank after what is pressing."""

    who: Combatant
    row: Row
    pressing: list[Remark]
    """Danger, their melee, and then whatever changes their rolls or their turn."""
    useful: list[Remark]
    """The GM's own labels, counters, and powers that are running out or coming ready."""
    trivia: list[Remark]

    @property
    def need(self) -> int:
        """The cells for all but trivia."""
        columns = sum([cell_len(fact) + 1 for fact in self.row.columns if fact])
        return columns + _span(self.pressing + self.useful)


def roster_entry(
    ruleset: Ruleset[Any],
    library: Library,
    fight: Fight[Any],
    who: Combatant,
    row: Row,
    *,
    names_zone: bool,
) -> RosterEntry:
    every = labels(ruleset, fight, who)
    flags = every[: len(every) - len(who.statuses)]
    statuses: list[list[Remark]] = [[], [], []]
    for status, label in zip(who.statuses, every[len(flags) :], strict=True):
        statuses[urgency(library, status)].append(Remark(label, "$status"))
    pressing = [Remark(f"@{who.zone}", "$title")] if names_zone and who.zone else []
    if row.state:
        pressing.append(Remark(row.state, f"{_TONES[row.tone]} bold"))
    trivia = [Remark(note, "$muted") for note in row.notes]
    if ruleset.is_dying(who):
        # How near death they are is told by their notes, or by marks in place of a bar.
        marks = [] if _EMPTY_BOX in row.track else [Remark(row.track, "$grave")]
        pressing, trivia = [*pressing, *marks, *trivia], []
    pressing += statuses[0]
    if others := places.engaged(ruleset, fight, who):
        tags = ",".join(other.tag for other in others)
        pressing.append(Remark(f"vs {tags}", f"${others[0].side}"))
    pressing += [*statuses[1], *(Remark(flag, "$status") for flag in flags)]
    useful = [*statuses[2], *map(Remark, _with_series_joined(ruleset.powers.roster_notes(who)))]
    if who.note:
        trivia.append(Remark(who.note, "$muted italic"))
    return RosterEntry(who, row, pressing, useful, trivia)


def _with_series_joined(notes: Sequence[str]) -> Iterator[str]:
    """Word counters such as `slot1 4/4` and `slot2 1/3` together, as `slots 4·1`."""
    found = [(_NUMBERED.fullmatch(note), note) for note in notes]
    for stem, run in groupby(found, lambda pair: pair[0][1] if pair[0] else ""):
        matches, texts = zip(*run, strict=True)
        ranks = [int(match[2]) for match in matches if match]
        if ranks[1:] and ranks == list(range(1, len(ranks) + 1)):
            yield f"{plural(stem)} {'·'.join(match[3] for match in matches)}"
        else:
            yield from texts


def _span(remarks: Sequence[Remark]) -> int:
    return sum([cell_len(remark.text) + 2 for remark in remarks])


def _take(remarks: Sequence[Remark], room: int) -> int:
    """Return how many fit whole, with commas between them."""
    return next(n for n in range(len(remarks), -1, -1) if not n or _span(remarks[:n]) - 2 <= room)


def _with_commas(remarks: Sequence[Remark]) -> Content:
    return joined([Content.assemble(remark) for remark in remarks], COMMA)


def _listed(remarks: Sequence[Remark], room: int, counted: int) -> Content:
    """List those that fit. If any of the first `counted` is left out, say so."""
    taken = _take(remarks, room)
    if taken >= counted:
        # The start of a long note is worth more than none of it.
        taken += taken < len(remarks) and room - _span(remarks[:taken]) > 12
        return _with_commas(remarks[:taken])
    more = ", …" if counted > taken + 1 else ""
    left = room - _span(remarks[:taken]) - len(more)
    if left >= remarks[taken].shortest or not taken:
        shown = [*remarks[:taken], remarks[taken].within(max(left, 1))]
    else:
        more, first = ", …", remarks[0].within(max(room - 3, 1))
        shown = [first, *remarks[1 : _take(remarks, room - 3)]]
    return _with_commas(shown).append_text(more, "$status bold")


class _Widths(NamedTuple):
    """The width of each part that lines up from row to row."""

    tags: int
    names: int
    tracks: int
    figures: int
    measures: int

    @property
    def width(self) -> int:
        return sum(size + 1 for size in self if size)


def _brief(measure: str) -> str:
    return measure if len(measure) <= _LONGEST_WHOLE_MEASURE else measure[:3]


def _shape(entries: Sequence[RosterEntry], columns: int, width: int, spare: int) -> _Widths:
    """Shorten the labels first, then drop the bars, and cut names only for what is pressing."""
    full = _Widths(
        max(cell_len(one.who.tag) for one in entries),
        min(max(cell_len(one.who.name) for one in entries), _LONGEST_NAME),
        max(cell_len(one.row.track) for one in entries),
        max(cell_len(one.row.figures) for one in entries),
        max(cell_len(one.row.measure) for one in entries),
    )
    needs = sorted((one.need for one in entries), reverse=True)
    if full.width + max(needs[0], columns + 20) <= width:
        return full
    short = full._replace(measures=max(cell_len(_brief(one.row.measure)) for one in entries))
    if short.width + max([columns + 4, *needs[spare:]]) <= width:
        return short
    bare = short._replace(tracks=0)
    pressing = sorted((_span(one.pressing) - 1 for one in entries), reverse=True)
    over = bare.width + max([columns, *pressing[spare:]]) - width
    return bare._replace(names=min(bare.names, max(bare.names - over, _SHORTEST_NAME)))


def _start(one: RosterEntry, shape: _Widths, is_named: bool) -> Content:
    who, row = one.who, one.row
    is_gone = bool(who.out) or row.tone == "down"
    measure = row.measure if cell_len(row.measure) <= shape.measures else _brief(row.measure)
    tone = "$muted" if is_gone else _TONES[row.tone]
    return Content.assemble(
        (pad(who.tag, shape.tags), "$chosen" if is_named else "$muted" if is_gone else "$typed"),
        (f" {name_cell(who.name, shape.names)} ", "$muted" if is_gone else f"${who.side}"),
        (pad(row.track, shape.tracks + 1) if shape.tracks else "", tone),
        (f"{row.figures:>{shape.figures}} ", tone if is_gone or not shape.tracks else ""),
        (pad(measure, shape.measures + 1), "$muted"),
    )


def _lines(
    one: RosterEntry, start: Content, shape: _Widths, sizes: Sequence[int], width: int, rows: int
) -> list[Content]:
    """Word one or two rows for them. `sizes` are those of the system's columns."""
    room, pressing = width - shape.width - 1, one.pressing
    facts = [pad(fact, size) for fact, size in zip(one.row.columns, sizes, strict=False) if size]
    if shape.tracks:
        pressing = [remark for remark in pressing if remark.text != one.row.track]
    remarks, counted = pressing + one.useful + one.trivia, len(pressing + one.useful)
    if sum(size + 1 for size in sizes if size) + _span(remarks[:counted]) - 2 > room:
        facts = [fact.rstrip() for fact in facts if fact.strip()]
    needed = _span(pressing) - 2 if rows == 1 else 0
    if rows == 1 and one.useful:
        needed += min(one.useful[0].shortest + 2, 0 if pressing else 12)
    while facts and sum(cell_len(fact) + 1 for fact in facts) + max(needed, -1) > room:
        facts.pop()
    start += " ".join([*facts, ""]) + " "
    left = width - start.cell_length
    if rows == 1:
        return [start + _listed(remarks, left, counted)]
    taken = _take(remarks, left)
    indent = max(min(start.cell_length, width - _span(remarks[taken:counted])), shape.tags + 3)
    rest = _listed(remarks[taken:], width - indent, counted - taken)
    return [start + _listed(remarks[:taken], left, 0), rest.pad_left(indent)]


def table(
    entries: Sequence[RosterEntry], active: Id | None, named: Id | None, width: int, height: int
) -> dict[Id, list[Content]]:
    """Return each one's lines. Spare rows go to those who have the most that is pressing."""
    cells = zip_longest(*(one.row.columns for one in entries), fillvalue="")
    sizes = [max(map(cell_len, column)) for column in cells]
    columns, spare = sum(size + 1 for size in sizes if size), max(height - len(entries), 0)
    shape = _shape(entries, columns, width, spare)
    crowded = [one for one in entries if one.need - 1 > width - shape.width]
    crowded.sort(key=lambda one: -_span(one.pressing))
    doubled, rows = {one.who.id for one in crowded[:spare]}, {}
    for one in entries:
        who = one.who.id
        start = _start(one, shape, who == named)
        lines = _lines(one, start, shape, sizes, width, 2 if who in doubled else 1)
        style = "$active" if who == active else ""
        rows[who] = [
            clickable(fit(line, width).stylize_before(style), "who", who) for line in lines
        ]
    return rows
