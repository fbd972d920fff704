"""Writes fights as Markdown, for campaign notes."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, printable
from vaelora_tracker.session.export.chronicle import Chronicle, When
from vaelora_tracker.session.export.summary import Standing

_MARKUP = re.compile(
    r"""
    [\\`*_\[\]|~#$^{}]          # CommonMark and tables; Obsidian's tags, maths and block ids
    | (?<==)= | =(?==)          # ==highlights==
    | (?<=%)% | %(?=%)          # %%comments%%
    | :(?=\S) | (?<=:):         # addresses, :emoji: and Dataview's key:: value
    | @ | \.(?=[^\W\d])         # what else is made a link unasked
    | (?<=/)/
    """,
    re.VERBOSE,
)
_LIST_MARK = re.compile(r"^([0-9]+(?=[.)])|(?=[-+]))")
_SIDES = {"pc": "Party", "ally": "Ally", "foe": "Foe"}
_OUTSIDE = {"before": "Before the fight", "after": "After the fight"}


def escaped(text: str) -> str:
    """Return the text as Markdown that shows just that, in a heading, a list item or a cell."""
    text = _MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return html.escape(_LIST_MARK.sub(r"\1\\", text), quote=False)


def write(title: str, ruleset: Ruleset[Any], chronicles: Iterable[Chronicle]) -> str:
    blocks = [block for chronicle in chronicles for block in _blocks(title, ruleset, chronicle)]
    return "\n\n".join(blocks) + "\n"


def _blocks(title: str, ruleset: Ruleset[Any], chronicle: Chronicle) -> Iterator[str]:
    number = f"Fight {chronicle.number}" if chronicle.number else ""
    parts = (escaped(title), number, escaped(chronicle.title))
    yield f"# {' · '.join(filter(None, parts)) or ruleset.title}"
    yield f"{ruleset.title}. {progress(chronicle)}"
    if chronicle.standings:
        yield "## Summary"
        yield "\n".join(summary_table(ruleset, chronicle, chronicle.standings))
    if chronicle.log or not chronicle.is_whole:
        yield "## Log"
    if not chronicle.is_whole:
        yield f"The journal does not hold {'the start of ' if chronicle.log else ''}this fight."
    for when, entries in groupby(chronicle.log, lambda entry: entry.when):
        yield f"### {heading_for(when)}"
        yield "\n".join(_item(entry.event) for entry in entries)


def heading_for(when: When) -> str:
    return _OUTSIDE[when] if isinstance(when, str) else f"Round {when}"


def progress(chronicle: Chronicle) -> str:
    if chronicle.state == "not started":
        return "No fight has started."
    if chronicle.state == "running":
        return f"Still running, in round {chronicle.rounds}."
    return f"Ended after {counted(chronicle.rounds, 'round')}." if chronicle.rounds else "Ended."


def summary_table(
    ruleset: Ruleset[Any], chronicle: Chronicle, rows: Sequence[Standing]
) -> Iterator[str]:
    harm = ruleset.harm_name[:1].upper() + ruleset.harm_name[1:]
    left = "Left with" if chronicle.state == "ended" else "Now"
    yield f"| Name | Side | {harm} dealt | {harm} taken | {left} |"
    yield "|---|---|--:|--:|---|"
    for row in rows:
        name, side = escaped(row.who.name), _SIDES[row.who.side]
        yield f"| {name} | {side} | {row.dealt} | {row.taken} | {escaped(row.condition)} |"


def _item(event: Event) -> str:
    return f"- {'(secret) ' if event.secret else ''}{escaped(str(event))}"
