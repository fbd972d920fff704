"""The roster: everyone's track, state and statuses, in columns."""

from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from vaelora_tracker.core.fight import Combatant, Fight, Id
from vaelora_tracker.core.report import labels
from vaelora_tracker.core.ruleset import Row, Ruleset
from vaelora_tracker.tui.lines import (
    Line,
    Piece,
    fit,
    joined,
    marked,
    name_cell,
    pad,
    ticked,
    width_of,
)
from vaelora_tracker.tui.panels.panel import Panel

_TRACKS = {"well": "good", "hurt": "hurt", "grave": "grave", "down": "down"}
_COMMA = Piece(", ", "muted")
_ROOM_FOR_STATUSES = 8
_WELCOME = (
    "Nobody is here yet.",
    "",
    "`edit`    make a character in a form",
    "`browse`  find creatures in the library",
    "`load`    bring in a party that you kept",
    "`saves`   open a demo or another save",
    "`?`       everything else, on one page",
)


def _fold(folded: Sequence[Combatant]) -> Line:
    groups = {
        "down": [who for who in folded if not who.out],
        "out": [who for who in folded if who.out],
    }
    parts = [
        (
            Piece(f"{len(members)} {word}:", "muted"),
            *(Piece(f" {who.tag}", "muted", f"who:{who.id}") for who in members[:40]),
        )
        for word, members in groups.items()
        if members
    ]
    return joined(parts, Piece(" · ", "muted"))


def _remarks(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, row: Row) -> list[Line]:
    """The most pressing first, since the end may be cut off."""
    parts = [Piece(row.state, f"{_TRACKS[row.tone]} bold")]
    parts += [Piece(label, "status") for label in labels(ruleset, fight, who)]
    parts += [Piece(note, "muted") for note in row.notes]
    return [(part,) for part in parts if part.text]


def _two_rows(start: Line, remarks: list[Line], width: int) -> list[Line]:
    """Remarks that do not fit go under the others, or further left if they need the room."""
    taken = len(remarks)
    while taken and width_of((*start, *joined(remarks[:taken], _COMMA))) > width:
        taken -= 1
    rest = joined(remarks[taken:], _COMMA)
    indent = min(width_of(start), max(width - width_of(rest), len(start[0].text) + 3))
    return [(*start, *joined(remarks[:taken], _COMMA)), (Piece(" " * indent), *rest)]


def _table(
    ruleset: Ruleset[Any],
    fight: Fight[Any],
    people: Sequence[Combatant],
    named: Id | None,
    width: int,
    height: int,
) -> list[Line]:
    rows = [ruleset.row(fight, who) for who in people]
    tags = max(cell_len(who.tag) for who in people)
    names = min(max(cell_len(who.name) for who in people), max(width // 3, 6))
    tracks = max(cell_len(row.track) for row in rows)
    figures = max(cell_len(row.figures) for row in rows)
    if tags + names + tracks + figures + 5 > width:
        tracks = 0
    used = tags + names + tracks + figures + 5
    columns: list[int] = []
    for at in range(max(len(row.columns) for row in rows)):
        size = max(cell_len(row.columns[at]) for row in rows if at < len(row.columns))
        if used + size + 1 + _ROOM_FOR_STATUSES > width:
            break
        columns.append(size)
        used += size + 1
    spare = height - len(people)
    lines = []
    for who, row in zip(people, rows, strict=True):
        is_gone = who.out or row.tone == "down"
        tone = "muted" if is_gone else _TRACKS[row.tone]
        line = [
            Piece(
                pad(who.tag, tags), "chosen" if who.id == named else "muted" if is_gone else "typed"
            ),
            Piece(f" {name_cell(who.name, names)} ", "muted" if is_gone else who.side),
            Piece(pad(row.track, tracks + 1) if tracks else "", tone),
            Piece(f"{row.figures:>{figures}} ", "muted" if is_gone else ""),
        ]
        facts = [*row.columns, *[""] * len(columns)]
        line += [
            Piece(f" {pad(fact, n)}", "muted") for fact, n in zip(facts, columns, strict=False)
        ]
        line.append(Piece(" "))
        remarks = _remarks(ruleset, fight, who, row)
        own = [(*line, *joined(remarks, _COMMA))]
        if remarks and spare > 0 and width_of(own[0]) > width:
            spare -= 1
            own = _two_rows(tuple(line), remarks, width)
        if who.note and width_of(own[-1]) + _ROOM_FOR_STATUSES <= width:
            own[-1] += (Piece(f"{', ' * bool(remarks)}{who.note}", "muted italic"),)
        role = "active" if who.id == fight.active else ""
        lines += [marked(fit(one, width), role, f"who:{who.id}") for one in own]
    return lines


class Roster(Panel):
    BORDER_TITLE = "Roster"

    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], named: Id | None) -> None:
        """`named` is whoever the GM is typing about, or has clicked."""
        self._ruleset, self._fight, self._named = ruleset, fight, named
        self.redraw_for(fight, named)

    @property
    def rows_wanted(self) -> int:
        """Two spare rows take statuses that overflow."""
        return max(len(self._fight.combatants) + 2, len(_WELCOME))

    def draw(self, width: int, height: int) -> list[Line]:
        ruleset, fight, named = self._ruleset, self._fight, self._named
        if not fight.combatants:
            return self.windowed([ticked(text) for text in _WELCOME], height)
        everyone = sorted(fight, key=lambda who: not who.in_party)
        folded = []
        if len(everyone) > height:
            # One of the party who is down still needs watching.
            folded = [
                who
                for who in everyone
                if (
                    who.out
                    or (not who.in_party and ruleset.is_down(who) and not ruleset.is_dying(who))
                )
                and who.id not in (named, fight.active)
            ]
            gone = {who.id for who in folded}
            everyone = [who for who in everyone if who.id not in gone]
        ids = [who.id for who in everyone]
        focus = named if named in ids else fight.active
        shown = self.window(
            len(ids), height - bool(folded), ids.index(focus) if focus in ids else None
        )
        people = everyone[shown.start : shown.stop]
        lines = (
            _table(ruleset, fight, people, named, width, height - bool(folded)) if people else []
        )
        return [*lines, _fold(folded)] if folded else lines
