"""Writes fights as one CSV table: a row for each fight, combatant and line of the log."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.text import printable
from vaelora_tracker.session.export.chronicle import Chronicle

COLUMNS = (
    *("fight", "kind", "round", "name", "side", "dealt", "taken", "condition"),
    *("source", "target", "harm", "secret", "text"),
)

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-+=@－＋＝＠])""")
_FRACTION = re.compile(r"^([0-9]+)/([0-9]+)")

Row = dict[str, str | int | None]


def as_text(text: str) -> str:
    """Return the text with an apostrophe before whatever a spreadsheet takes for a formula."""
    return _FORMULA.sub("'", printable(text))


def write(title: str, chronicles: Iterable[Chronicle]) -> str:
    # Without the byte order mark, Excel misreads everything beyond ASCII.
    out = io.StringIO()
    out.write("\N{BYTE ORDER MARK}")
    writer = csv.DictWriter(out, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for chronicle in chronicles:
        for row in _rows(title, chronicle):
            cells = {key: as_text(v) if isinstance(v, str) else v for key, v in row.items()}
            writer.writerow({"fight": chronicle.number, **cells})
    return out.getvalue()


def _rows(title: str, chronicle: Chronicle) -> Iterator[Row]:
    yield {
        "kind": "fight",
        "round": chronicle.rounds,
        "name": title,
        "condition": chronicle.state,
        "text": "" if chronicle.is_whole else "The journal does not hold all of this fight.",
    }
    for row in chronicle.standings:
        yield {
            "kind": "summary",
            "name": row.who.name,
            "side": row.who.side,
            "dealt": row.dealt,
            "taken": row.taken,
            # A spreadsheet would turn `2/6` into a date.
            "condition": _FRACTION.sub(r"\1 of \2", row.condition),
        }
    for when, event in chronicle.log:
        place: Row = {"kind": when} if isinstance(when, str) else {"kind": "log", "round": when}
        yield {**place, **_harm(event), "secret": "yes" if event.secret else "", "text": str(event)}


def _harm(event: Event) -> Row:
    if not (harm := event.harm):
        return {}
    source = harm.source.name if harm.source else ""
    return {"source": source, "target": harm.target.name, "harm": harm.amount}
