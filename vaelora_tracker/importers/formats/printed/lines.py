"""Cuts a text into lines without the markup of Markdown, Homebrewery or GM Binder."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.markup import markdown

_QUOTE = re.compile(r"(?:\s*+>)*+\s*+")
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)\s*+(\S*+)")
_PROSE_FENCES = ("md", "markdown", "text", "txt", "plain", "homebrew", "ad-")
_LAYOUT = re.compile(
    r"\{\{[^\s{}]*+|\}\}|\\(?:column|page)\w*+|^\{[^{}]*+\}$"
    r"|!\[[^\[\]]*+\]\([^()]*+\)|!\[\[[^\[\]]*+\]\]"
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_BOLD_TAG = re.compile(r"</?(?:b|strong)>")
_HEADING = re.compile(r"(#{1,6})\s*+(.*)|\[![^\]]{1,80}+\][-+]?(.*)|title: (.*)")
_BULLET = re.compile(r"[-*+•]\s+")
_BOLD = re.compile(r"([*_]?(?:\*\*|__)[*_]?)([^*_]{1,120}+)[*_]{2,3}+([.:)]*+)")
_SUMMARY_HEAD = re.compile(r"(?i)ac|hp|armou?r class|hit points|speed|initiative|cr|challenge")


class PrintedLine(NamedTuple):
    number: int
    text: str
    level: int = 0
    """Of a heading; 0 for any other line."""
    lead: str = ""
    """The words in bold with which it starts."""
    is_minor: bool = False
    """It is a bullet, or its lead is bold without italics."""
    is_boxed: bool = False
    """It is inside a quotation, a callout, a fence or Homebrewery's braces."""
    is_tabular: bool = False
    """Its key and value are set apart, as on a card."""
    follows_gap: bool = False
    is_bullet: bool = False
    box: int = 0
    """The number of the line on which its box opens."""


def _words(text: str) -> str:
    text = _TAG.sub(" ", text).replace("::", " ")
    if re.search(r"[\[&\\]", text):
        text = markdown.plain(text)
    text = re.sub(r"[*`]|(?<!\w)_+|_+(?!\w)", "", text).replace("|", " ")
    if not text.isascii():
        text = cells.without_pictures(unicodedata.normalize("NFKC", text))
    return cells.tidy(text)


def _prose(text: str) -> Iterator[tuple[int, str, bool]]:
    """Yield each line outside front matter and code, and whether it is quoted or fenced."""
    raw = markdown.without_comments(cells.COLOUR_CODE.sub("", text)).split("\n")
    fence, is_code = False, False
    is_properties = raw[0].strip() == "---" and "---" in map(str.strip, raw[1:])
    is_properties = is_properties and bool(re.match(r"[\w-]+:", "".join(raw[1:2])))
    for number, whole in enumerate(raw, 1):
        line = _QUOTE.sub("", whole[: limits.LINE], count=1).rstrip()
        if is_properties:
            is_properties = number == 1 or line != "---"
        elif opening := _FENCE.match(line):
            fence, language = not fence, opening[1].lower()
            is_code = fence and bool(language) and not language.startswith(_PROSE_FENCES)
        elif not is_code:
            for part in re.split(r"(?i)<br ?/?>", line):
                yield number, part.strip(), fence or whole.lstrip().startswith(">")


def lines_of(text: str) -> list[PrintedLine]:
    """Return the lines that hold any words."""
    lines: list[PrintedLine] = []
    depth, gap = 0, True
    labels: list[str] = []
    box = 0
    for number, raw, is_quoted in _prose(text):
        is_boxed = is_quoted or depth > 0
        box = (box or number) if is_boxed else 0
        depth = max(depth + raw.count("{{") - raw.count("}}"), 0)
        raw = markdown.without_plug_ins(_BOLD_TAG.sub("**", _LAYOUT.sub("", raw))).strip()
        if not raw.strip("-_*=:|–— \t"):
            gap = gap or "|" not in raw
            continue
        if "|" in raw:
            # A row of labels over a row of values is read as a line for each.
            row = [_words(cell) for cell in raw.strip("|").split("|")[:50]]
            if labels:
                pairs = zip(labels, row, strict=False)
                lines += [
                    PrintedLine(number, f"{a} {b}", 0, a, False, is_boxed, True) for a, b in pairs
                ]
                labels = []
                continue
            if len(row) > 1 and all(map(_SUMMARY_HEAD.fullmatch, row)):
                labels = row
                continue
        if (line := _line(number, raw)).text:
            lines.append(line._replace(is_boxed=is_boxed, follows_gap=gap, box=box))
            gap, labels = False, []
    return lines


def _line(number: int, raw: str) -> PrintedLine:
    if heading := _HEADING.fullmatch(raw):
        words = _words((heading[2] or heading[3] or heading[4] or "").strip("# "))
        return PrintedLine(number, words, len(heading[1] or "##"))
    bullet = _BULLET.match(raw)
    raw = raw[bullet.end() :] if bullet else raw
    bold = _BOLD.match(raw)
    lead = _words(bold[2] + bold[3]) if bold else ""
    is_minor = bool(bullet) or bool(bold and len(bold[1]) == 2)
    is_tabular = bool(re.match(r"[^0-9]{0,30}?(?:[:|,;\t]|  )", raw))
    return PrintedLine(
        number, _words(raw), 0, lead, is_minor, is_tabular=is_tabular, is_bullet=bool(bullet)
    )


def joined(first: str, second: str) -> str:
    """Join two lines, mending a word that the page broke."""
    if not re.search(r"\w-$", first[-2:]):
        return f"{first} {second}".strip()
    is_compound = re.search(r"(?i)(?:[0-9]|\b(?:one|two|half|self))-$", first[-8:])
    return (first if is_compound or not second[:1].islower() else first[:-1]) + second
