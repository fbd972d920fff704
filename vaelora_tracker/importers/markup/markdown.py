"""Cuts a note into tables, fenced blocks and `Key: value` lines, as Obsidian shows them.

Blocks are found here, and not by the Markdown parser, because that drops the cells of a row
that is too long, and splits a row at the `|` of a wiki link.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.refusals import FileOverLimit, check_size

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

PROPERTIES = "properties"
"""The language given to a note's front matter."""

_QUOTE = re.compile(r"(?: {0,3}> ?)*+")
_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)\s*+([^\s`]*+)[^`]*+$")
_HEADING = re.compile(r"\s*+(?:#{1,6}\s|\[![^\]]{1,80}+\][-+]?)(.*)")
_RULE = re.compile(r"[\s|:\-–—]++")
_COMMENT = re.compile(r"%%|<!--")
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|]*?)\\?(?:\|([^\[\]]*+))?\]\]")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|font|mark|small|sup|sub|center)\b[^<>]*+>", re.I)
_MARKS = re.compile(r"==|~~|\[\^[^\]\[]*+\]")
_ROLLER = re.compile(r"`dice: ?([^`|]*+)([^`]*+)`(?: \(([-+][0-9]+(?: to hit)?)\))?")
_PAIR = re.compile(r"\s*+(?:[-*+]\s+)?([^:|]{1,40})::?(.{1,400})")
_INFOBOX = re.compile(r"\s*+\[!infobox", re.IGNORECASE)
_PART = re.compile(
    r"(?:basic |combat |core |game |quick )?(?:basics|numbers|stats|statistics|stat ?block|scores"
    r"|ability scores|abilities|attributes|defen[cs]es|details|info|information|overview|vitals):?",
    re.IGNORECASE,
)
"""Headings over a part of one creature's numbers."""
_INLINE_ENCOUNTER = re.compile(r"`encounter:([^`]++)`")


class Grid(NamedTuple):
    rows: list[CellRow]
    heading: str
    is_in_infobox: bool = False


class Pairs(NamedTuple):
    """The `Key: value` lines under one heading."""

    rows: list[CellRow]
    heading: str


class Fence(NamedTuple):
    language: str
    text: str
    line: int
    """The line before its first."""
    heading: str


Piece = Grid | Pairs | Fence


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False})


def _link_text(found: re.Match[str]) -> str:
    return found[2] or found[1].rstrip("#").rpartition("#")[2].rpartition("/")[2]


def _roller_text(found: re.Match[str]) -> str:
    """Return what Obsidian's Dice Roller shows in the place of its code."""
    if shown := re.search(r"text\(([^()]*+)\)", found[2]):
        return shown[1]
    return found[3] or ("" if found.string.startswith(" (", found.end()) else found[1])


def without_plug_ins(text: str) -> str:
    """Replace wiki links and dice rollers by their text, since both may hold a `|`."""
    return _ROLLER.sub(_roller_text, _WIKI_LINK.sub(_link_text, text))


def plain(text: str) -> str:
    """Return the words that a reader sees."""
    text = re.sub(r"(?i)<br\s*/?>", ", ", without_plug_ins(text))
    text = _MARKS.sub("", _TAG.sub("", text))
    if re.search(r"[*_`\[&\\]", text):
        tokens = _parser().parseInline(text)[0].children or ()
        text = "".join(t.content for t in tokens if t.type in ("text", "code_inline"))
        text = text.replace("**", "")
    return cells.without_pictures(cells.tidy(text))


def is_part(heading: str) -> bool:
    return bool(_PART.fullmatch(heading))


def _cells(line: str) -> list[str]:
    line = without_plug_ins(line).strip().removeprefix("|")
    parts = re.split(r"(?<!\\)\|", line)
    return [plain(part) for part in (parts if parts[-1].strip() else parts[:-1])] or [""]


def _is_rule(line: str) -> bool:
    return "|" in line and bool(_RULE.fullmatch(line)) and bool(re.search("[-–—]", line))


def without_comments(text: str) -> str:
    parts, at = [], 0
    while opening := _COMMENT.search(text, at):
        end = text.find("%%" if opening[0] == "%%" else "-->", opening.end())
        if end < 0:
            break
        parts += [text[at : opening.start()], "\n" * text.count("\n", opening.start(), end)]
        at = end + (2 if opening[0] == "%%" else 3)
    return "".join(parts) + text[at:]


def pieces(text: str, title: str) -> Iterator[Piece]:
    raw = without_comments(text).split("\n")
    lines = [_QUOTE.sub("", line, count=1) if ">" in line[:4] else line for line in raw]
    at, heading, pairs = 0, title, list[CellRow]()
    is_in_infobox = is_infobox_named = False
    marks = [n for n, line in enumerate(lines) if line.rstrip() == "---"]
    if len(marks) > 1 and not "".join(lines[: marks[0]]).strip():
        yield Fence(PROPERTIES, "\n".join(lines[marks[0] + 1 : marks[1]]), marks[0] + 1, title)
        at = marks[1] + 1
    while at < len(lines):
        line = _checked(lines, at)
        is_in_infobox = bool(_INFOBOX.match(line)) or (is_in_infobox and raw[at] != lines[at])
        is_infobox_named = is_infobox_named and is_in_infobox
        at += 1
        if not line:
            continue
        if fence := _FENCE.match(line):
            start = at
            while at < len(lines) and not lines[at].strip().startswith(fence[1]):
                at += 1
            # Outside a callout, a `>` that starts a line is the block's own.
            body = (raw if raw[start - 1] == line else lines)[start:at]
            if fence[2].lower() in ("md", "markdown"):
                at = start
                continue
            yield Fence(fence[2].lower(), "\n".join(body), start, heading)
            at += 1
        elif titled := _HEADING.match(line):
            if pairs:
                yield Pairs(pairs, heading)
            words, pairs = plain(titled[1].strip("# ")), []
            if words and not (is_infobox_named or is_part(words)):
                # Only an infobox's title can be a name: its small headings label its tables.
                is_label = is_in_infobox and line.lstrip().startswith("#####")
                heading, is_infobox_named = heading if is_label else words, is_in_infobox
        elif "|" in line and at < len(lines) and _is_rule(lines[at]):
            rows, at = [CellRow(at, _cells(line))], at + 1
            while at < len(lines) and (more := _next_row(lines, at)) is not None:
                at = more + 1
                check_size(len(rows))
                if any(row := _cells(_checked(lines, more))):
                    rows.append(CellRow(at, row))
            yield Grid(rows, heading, is_in_infobox)
        elif "`encounter:" in line:
            for found in _INLINE_ENCOUNTER.finditer(line):
                yield Fence("encounter", f"creatures: [{found[1]}]", at - 1, heading)
        elif pair := _PAIR.fullmatch(line):
            pairs.append(CellRow(at, [plain(pair[1]).strip("*_ "), plain(pair[2].lstrip("*_"))]))
    if pairs:
        yield Pairs(pairs, heading)


def _next_row(lines: list[str], at: int) -> int | None:
    """Return where the table goes on.

    A stray blank line does not end it, unless another table follows.
    """
    if not lines[at].strip() and lines[at + 1 : at + 2] and lines[at + 1].lstrip().startswith("|"):
        at += 1
    is_new = at + 1 < len(lines) and _is_rule(lines[at + 1])
    return at if "|" in _WIKI_LINK.sub("", lines[at][: limits.LINE]) and not is_new else None


def _checked(lines: list[str], at: int) -> str:
    """Return a line. Long prose, such as a picture, is skipped; a long row is refused."""
    if len(lines[at]) <= limits.LINE:
        return lines[at]
    if lines[at].lstrip().startswith("|"):
        raise FileOverLimit(f"Line {at + 1} is over the limit of {limits.LINE:,} characters.")
    return ""
