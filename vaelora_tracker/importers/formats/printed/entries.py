"""Tells a printed stat block's entries apart, by bold type or by how they begin."""

import re
from collections.abc import Sequence

from vaelora_tracker import limits
from vaelora_tracker.engine.text import fold
from vaelora_tracker.importers.formats.printed.lines import PrintedLine, joined
from vaelora_tracker.importers.prose.features import SECTIONS, Feature, Section
from vaelora_tracker.importers.stat_blocks import StatBlock

_WORD = r"[^\W_][\w'’/-]*+,?"
_NAME = re.compile(
    rf"({_WORD}(?: {_WORD}){{0,6}}?(?: ?\([^()]{{1,90}}+\))?)([.:!])(?: +(?![a-z])|$)"
)
_SMALL_WORDS = {
    "of",
    "the",
    "and",
    "or",
    "in",
    "to",
    "a",
    "an",
    "from",
    "with",
    "on",
    "by",
    "for",
    "at",
}
_OPENS_A_SENTENCE = re.compile(r"(?:The|It|Its|If|A|An|On|In|Each|This|They|He|She|Any|DC|Half)\b")
_PART_OF_AN_ENTRY = re.compile(
    r"(?:hit|miss|hit or miss|(?:\w+ )?failures?(?: .*)?|success|trigger|response|at will"
    r"|cantrips\b.*|[0-9].*|.* saving throw|(?:melee|ranged) .*attack(?: roll)?"
    r"|legendary action uses|\w+ (?-i:damage))",
    re.IGNORECASE,
)
_ENDS_IN_DICE = re.compile(r"[0-9]d[0-9][-−+0-9 ]*\)$")
_SPELL_LINE = re.compile(
    r"(?i)\W*(?:cantrips|at will|[0-9](?:st|nd|rd|th)[- ]level|[0-9]/day)[^:]*:"
)
_OFFERS_A_CHOICE = re.compile(
    r"(?i)\b(?:one|any|two|three) of the following|the following \w+s[.:]$"
)


def section_of(line: PrintedLine) -> Section | None:
    word = fold(re.sub(r"\(.*\)", "", line.text[:60])).strip(":.")
    word = word.replace("specialtraits", "traits").replace("features", "traits")
    return SECTIONS.get(word) or (SECTIONS.get(f"{word}s") if line.text[-1] != "." else None)


def name_of(line: PrintedLine, following: str = "") -> str:
    """Return the name with which the line opens an entry, or empty.

    Brackets may end on the next line.
    """
    if line.lead:
        usage = re.match(r" ?\([^()]*\)", line.text[len(line.lead) :])
        name = (line.lead + (usage[0] if usage else "")).strip(".: ")
        return "" if _PART_OF_AN_ENTRY.fullmatch(name) else name
    is_open = line.text.count("(") > line.text.count(")")
    found = _NAME.match(joined(line.text, following) if is_open else line.text)
    if not found or not found[1][0].isupper() or _PART_OF_AN_ENTRY.fullmatch(found[1]):
        return ""
    words = found[1].partition("(")[0].split()
    is_title = all(not word[0].islower() or word in _SMALL_WORDS for word in words)
    is_short = len(words) <= 3 and not _OPENS_A_SENTENCE.match(found[1])
    has_more = found.end() < len(line.text) or is_open or bool(following)
    return found[1] if has_more and (is_title or is_short) else ""


def fill(block: StatBlock, lines: Sequence[PrintedLine]) -> None:
    section: Section = "trait"
    is_marked = any(line.lead and name_of(line) for line in lines)
    entries: list[Feature] = []
    opener, is_in_spells = PrintedLine(0, ""), False
    for at, line in enumerate(lines):
        if new_section := section_of(line):
            section = new_section
            entries.append(Feature("", line.text if "(" in line.text else "", section))
            continue
        last = entries[-1] if entries else Feature("", "", section)
        is_finished = not last.text or last.text.endswith((*".!?:)”", '"')) or is_in_spells
        is_finished = is_finished and not _ENDS_IN_DICE.search(last.text[-20:])
        is_finished = is_finished or (not last.name and section == "trait")
        may_open = line.lead or line.follows_gap or (is_finished and not is_marked)
        following = lines[at + 1].text if at + 1 < len(lines) else ""
        name = line.text.rstrip(".") if line.level else name_of(line, following) if may_open else ""
        is_listed = line.is_bullet and _OFFERS_A_CHOICE.search(last.text[:400])
        if (is_listed or (last.name and not last.text)) and not (line.lead or line.level):
            name = ""
        if name and not _is_a_choice(last, opener, name, line):
            entries.append(Feature(name, line.text[len(name) :].lstrip(".:! "), section))
            opener, is_in_spells = line, False
            continue
        is_in_spells = is_in_spells or bool(_SPELL_LINE.match(line.text))
        text = line.text
        if (spilt := len(last.name) - len(opener.text)) > 0 and at and lines[at - 1] is opener:
            text = text[spilt - 1 :].lstrip(".: ")
        elif text.isdigit() and is_finished:
            continue  # A page number.
        elif line.is_bullet and not name and _OFFERS_A_CHOICE.search(last.text.partition(" • ")[0]):
            text = text if is_in_spells else f"• {text}"
        entries[-1:] = [last._replace(text=joined(last.text, text)[: limits.LINE])]
    for entry in entries:
        if entry.name:
            block.features.append(entry._replace(name=entry.name[: limits.NAME]))
        elif entry.text and entry.section in ("lair", "action", "bonus"):
            block.features.append(entry._replace(name=f"{entry.section.title()} actions"))
        elif entry.text:
            label = "About" if entry.section == "trait" else f"{entry.section.title()} actions"
            block.facts[label] = f"{block.facts.get(label, '')} {entry.text}".strip()


def _is_a_choice(last: Feature, opener: PrintedLine, name: str, line: PrintedLine) -> bool:
    """Return whether a name opens an option of the last entry, as Fire Breath may."""
    if not last.name or not _OFFERS_A_CHOICE.search(last.text[:400]):
        return False
    is_kin = name.split()[-1].lower() in last.name.lower()
    return is_kin or (line.is_minor and not opener.is_minor)
