"""Finds where each printed stat block begins and ends, and reads it."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.formats.printed import entries as printed_entries
from vaelora_tracker.importers.formats.printed import header
from vaelora_tracker.importers.formats.printed.entries import name_of, section_of
from vaelora_tracker.importers.formats.printed.header import is_scores, label_of
from vaelora_tracker.importers.formats.printed.lines import PrintedLine, lines_of
from vaelora_tracker.importers.markup import markdown
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.refusals import MOST_ENTRIES, check_size
from vaelora_tracker.importers.stat_blocks import StatBlock

_ARMOR = re.compile(
    r"(?i)\b(?:ac|armou?r\sclass)(?:[\s*_:|.]|</\w+>){0,40}+[0-9]|\|\W{0,9}ac\W{0,9}\|"
)
_ARMOR_LINE = re.compile(r"(?im)^[ >*_|-]{0,9}+(?:ac|armou?r class)\b")
_KIND = re.compile(rf"(?i)(?:{'|'.join(stat_blocks.SIZES)})\b.*")
_CREATURE_TYPE = re.compile(rf"(?i),|\b(?:{stat_blocks.CREATURE_TYPE}|swarm)\b")
_AFTERWORD = re.compile(
    r"(?i)(?:description|regional effects|lore|tactics)(?:$|:)"
    r"|(?:monster tags|environment|habitat|source):"
)
_VARIANT = re.compile(r"(?i)(?:variants?|optional|customi[sz]ing|sidebar)\b")
_BADGE = re.compile(r"Legacy(?: This .*)?|This doesn.t reflect the latest rules.*|Learn More")
"""D&D Beyond has it under the name of an older monster."""
_MOST_LINES = 1_000


class Printed(NamedTuple):
    title: PrintedLine | None
    kind: list[PrintedLine]
    """Its size, type and alignment, and whatever else stands between its name and its numbers."""
    top: list[PrintedLine]
    entries: list[PrintedLine]
    asides: list[PrintedLine]
    """The variants and sidebars that stand among its entries or just after them."""

    @property
    def line_numbers(self) -> range:
        """Return its lines, but for a heading, which also names whatever else is under it."""
        named = [self.title] if self.title and not self.title.level else []
        last = max(line.number for line in (*self.top, *self.entries, *self.asides))
        return range([*named, *self.kind, *self.top][0].number, last + 1)


def find(text: str) -> list[Printed]:
    if not _ARMOR.search(text):
        return []
    check_size(sum(1 for _ in islice(_ARMOR_LINE.finditer(text), MOST_ENTRIES + 1)))
    lines = [line for line in lines_of(text) if not _BADGE.fullmatch(line.text)]
    labels = [label_of(line) for line in lines]
    starts: list[int] = []
    for at in (at for at, label in enumerate(labels) if label == "ac"):
        near = lines[max(at - 3, 0) : at + 8]
        if any(re.search(r"(?i)\b(?:hp|hit points)\b", line.text) for line in near):
            floor = starts[-1] + 1 if starts else 0
            while at > floor and (labels[at - 1] or _is_part(lines[at - 1])):
                at -= 1
            if not starts or at > floor:
                starts.append(at)
            check_size(len(starts))
    heads = [
        _head(lines, start, floor) for start, floor in zip(starts, [-1, *starts], strict=False)
    ]
    ends = [*heads[1:], len(lines)]
    found = (
        _cut(lines[head:start], lines[start : min(end, start + _MOST_LINES)])
        for head, start, end in zip(heads, starts, ends, strict=False)
    )
    return [block for block in found if _is_printed(block)]


def _is_part(line: PrintedLine) -> bool:
    is_caption = markdown.is_part(line.text) or fold(line.text) in ("statvalue", "attributevalue")
    return is_caption or (is_scores(line) and not line.level)


def _head(lines: Sequence[PrintedLine], start: int, floor: int) -> int:
    """Return where its name stands: over its size and type, or in the nearest heading."""
    before = range(start - 1, max(start - 9, floor), -1)
    for at in before:
        line = lines[at]
        if line.level >= 5 and line.is_boxed and at - 1 in before:
            continue
        if line.level and not section_of(line):
            return at
        is_kind = _KIND.match(line.text) and _CREATURE_TYPE.search(line.text[4:])
        if is_kind and at - 1 in before and not lines[at - 1].level and _may_name(lines[at - 1]):
            return at - 1
        if section_of(line) or label_of(line):
            break
    if start - 1 not in before or not _may_name(lines[start - 1]):
        return start
    has_kind = _KIND.match(lines[start - 1].text) and "," in lines[start - 1].text
    return (
        start - 2 if has_kind and start - 2 in before and _may_name(lines[start - 2]) else start - 1
    )


def _may_name(line: PrintedLine) -> bool:
    is_prose = len(line.text) > 80 or line.text.endswith(".")
    return not (is_prose or label_of(line) or section_of(line) or is_scores(line))


def _cut(head: Sequence[PrintedLine], body: Sequence[PrintedLine]) -> Printed:
    is_kind = head and not head[0].level and _KIND.match(head[0].text) and "," in head[0].text
    title = head[0] if head and not is_kind else None
    top = 1
    for index, line in enumerate(body):
        is_short = len(line.text) < 60
        if label_of(line) or _is_part(line):
            top = index + 1
        elif line.level >= 5 and line.is_boxed and not section_of(line):
            continue
        elif (
            line.level
            or section_of(line)
            or (name_of(line) and not (is_short and ":" in line.text))
        ):
            break
        elif index == top and _is_wrapped(body[index - 1], line):
            top = index + 1
    entries, asides = _entries(body[:top], body[top:])
    return Printed(title, list(head[bool(title) :]), list(body[:top]), entries, asides)


def _entries(
    top: Sequence[PrintedLine], rest: Sequence[PrintedLine]
) -> tuple[list[PrintedLine], list[PrintedLine]]:
    """Return the lines of a block's entries, and those of the variants and sidebars among them."""
    entries: list[PrintedLine] = []
    asides: list[PrintedLine] = []
    sections: list[PrintedLine] = []
    is_aside, sidebar, has_bold_names = False, 0, False
    for before, line in pairwise([*top[-1:], *rest]):
        section = sections[-1] if sections else None
        has_left_box = top[0].is_boxed and not line.is_boxed and line.follows_gap
        if sidebar and line.box != sidebar:
            is_aside, sidebar = False, 0
        if sidebar:
            pass
        elif kind := section_of(line):
            # A variant may have a heading for its own actions, after the creature's.
            is_aside = is_aside and kind in map(section_of, sections)
            sections.append(line)
        elif line.box and line.box != before.box and _opens_a_sidebar(line, has_bold_names):
            is_aside, sidebar = True, line.box
        elif _VARIANT.match(line.text) and (line.level or line.lead or ":" in line.text[:20]):
            is_aside = True
        elif (
            (has_left_box and (entries or asides) and (section is None or section.is_boxed))
            or _AFTERWORD.match(line.text)
            or (line.level and not (section and 0 < section.level < line.level))
        ):
            break
        elif line.level and has_bold_names:
            is_aside = True
        has_bold_names = has_bold_names or bool(section and line.lead and name_of(line))
        (asides if is_aside else entries).append(line)
    return entries, asides


def _opens_a_sidebar(line: PrintedLine, has_bold_names: bool) -> bool:
    """Return whether a box starts with a title, and so is not the stat block going on."""
    is_title = bool(line.level) or line.lead.strip(".:") == line.text.strip(".:")
    return bool(_VARIANT.match(line.text)) or (is_title and has_bold_names)


def _is_wrapped(before: PrintedLine, line: PrintedLine) -> bool:
    if fold(before.text).strip(":") in ("skills", "senses", "languages", "immunities"):
        return not line.lead
    is_cut = before.text.endswith((",", ";", " and", "passive", "Passive", "Proficiency"))
    return not line.follows_gap and (is_cut or not line.text[0].isupper())


def _is_printed(block: Printed) -> bool:
    """Return whether it is a stat block, and not a page of rules or a bare card of values."""
    armor = next((line for line in block.top if label_of(line) == "ac"), None)
    has_numbers = any(
        re.match(r"(?i)(?:armou?r class|ac|hit points|hp)\W*[0-9]", f"{line.text} {after.text}")
        for line, after in pairwise([*block.top, PrintedLine(0, "")])
    )
    return (
        armor is not None
        and has_numbers
        and (
            not armor.is_tabular
            or header.has_row_of_abilities(block.top)
            or any(section_of(line) or " to hit" in line.text for line in block.entries)
        )
    )


def without(text: str, blocks: Sequence[Printed]) -> str:
    """Return the rest of the note, with its lines where they were."""
    taken = {number for block in blocks for number in block.line_numbers}
    lines = enumerate(text.split("\n"), 1)
    return "\n".join("" if number in taken else line for number, line in lines)


def read(reading: Reading, blocks: Sequence[Printed]) -> None:
    reading.expect(len(blocks))
    for printed in blocks:
        name = printed.title.text if printed.title else ""
        with reading.entry(f"Line {printed.line_numbers[0]}", name):
            if not name and reading.is_pasted:
                raise Malformed("The stat block has no name. Its name goes on its first line.")
            if not name:
                reading.guessed.add("it has no name, and is named for the file.", reading.title)
            block = StatBlock(name.title() if name.isupper() else name or reading.title)
            for line in printed.kind:
                label = "Type" if _KIND.match(line.text) or line is printed.kind[-1] else "About"
                block.facts[label] = f"{block.facts.get(label, '')} {line.text}".strip()
            initiative = header.fill(block, printed.top)
            block.initiative = reading.number(initiative, "initiative")
            printed_entries.fill(block, printed.entries)
            if any(line.lead or re.search("[0-9]", line.text) for line in printed.asides):
                reading.left_out.add(stat_blocks.VARIANT_LEFT_OUT, block.name)
            if printed.asides:
                block.facts["Sidebar"] = " ".join(line.text for line in printed.asides)[:2_000]
            reading.recognised(block.numbers)
            reading.add(stat_blocks.creature(reading, block), may_be_bare=True)
