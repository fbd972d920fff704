"""Reads the top of a printed stat block: its labelled lines and its ability scores."""

import re
from collections.abc import Sequence

from vaelora_tracker.importers import cells, stat_blocks
from vaelora_tracker.importers.cells import ABILITY_KEYS
from vaelora_tracker.importers.formats.printed.lines import PrintedLine, joined
from vaelora_tracker.importers.markup import markdown
from vaelora_tracker.importers.stat_blocks import StatBlock

_NUMBERED = {
    "ac": "armou?r class|ac",
    "hp": "hit points|hp",
    "Speed": "speed",
    "initiative": "initiative|init",
    "Challenge": "challenge rating|challenge|cr",
    "Proficiency bonus": "proficiency bonus",
}
_WORDED = {
    "save": "saving throws|saves",
    "skill": "skills",
    "weak": "(?:damage )?vulnerabilit(?:ies|y)",
    "resist": "(?:damage )?resistances?",
    "immune": "(?:damage |condition )?immunit(?:ies|y)",
    "Senses": "senses",
    "Languages": "languages?",
    "Gear": "gear",
}
_LABELS = {**_NUMBERED, **_WORDED}
_ANY = "|".join(f"({pattern})" for pattern in _LABELS.values())
_LABEL = re.compile(
    rf"(?:{_ANY})(?:[:.]? |[:.]?$|:|(?=[0-9]))(?!(?-i:(?:of|to) |[A-Z]\w+\. [A-Z]))", re.I
)
_NEXT_LABEL = re.compile(rf"[,;·•]? (?=(?:{'|'.join(_NUMBERED.values())}):? [-+−–]?[0-9])", re.I)
_ABILITIES = {**ABILITY_KEYS, **{key: key for key in ABILITY_KEYS.values()}}
_CAPTIONS = ("mod", "modifier", "save", "saves", "score", "scores", "ability", "stat", "value")
_TOKEN = re.compile(r"\( ?[-+]* ?[0-9]+ ?\)|[-+]*[0-9]{1,3}|[^\W\d]+|[^\s:,;/.]")


def label_of(line: PrintedLine) -> str:
    found = _LABEL.match(line.text)
    return list(_LABELS)[found.lastindex - 1] if found and found.lastindex else ""


def _tokens(line: PrintedLine) -> list[str]:
    text = re.sub("[−–—]", "-", line.text[:300].lower())
    return [_ABILITIES.get(token, token) for token in _TOKEN.findall(text)]


def is_scores(line: PrintedLine) -> bool:
    """Return whether it holds nothing but abilities' names and numbers."""
    return all(
        token in _ABILITIES
        or token in _CAPTIONS
        or token.rstrip(") ")[-1:].isdigit()
        or token == "-"
        for token in _tokens(line)
    )


def has_row_of_abilities(lines: Sequence[PrintedLine]) -> bool:
    return any(sum(token in _ABILITIES for token in _tokens(line)) > 2 for line in lines)


def _sorted(lines: Sequence[PrintedLine]) -> tuple[list[tuple[str, str]], list[PrintedLine]]:
    """Return each label with its whole text, however that was wrapped; and the lines of scores."""
    labelled: list[tuple[str, str]] = []
    of_scores, is_open = [], False
    for line in lines:
        text = labelled[-1][1] if is_open else ""
        may_go_on = is_open and not (line.lead or line.level or (line.follows_gap and text))
        if label := label_of(line):
            parts = _NEXT_LABEL.split(line.text) if label in _NUMBERED else [line.text]
            labelled += [
                (label_of(PrintedLine(0, p)), _LABEL.sub("", p, count=1).strip(" :")) for p in parts
            ]
        elif is_scores(line) and not (may_go_on and _is_cut_short(text, line.text)):
            of_scores.append(line)
        elif may_go_on:
            labelled[-1] = labelled[-1][0], joined(text, line.text)
        elif not markdown.is_part(line.text):
            labelled.append(("About", line.text))
        is_open = bool(labelled) and line not in of_scores[-1:]
    return labelled, of_scores


def _is_cut_short(text: str, rest: str) -> bool:
    is_number = not rest[0].isalpha()
    return text.endswith((",", "(", "+")) or (
        is_number and (rest[0] in "(+" or not text[-1:].isdigit())
    )


def _scores(lines: Sequence[PrintedLine]) -> dict[str, object]:
    """Return scores and saves, from names over their numbers or each before its own."""
    runs: list[tuple[list[str], list[str]]] = []
    for token in (token for line in lines for token in _tokens(line)):
        if token in _ABILITIES:
            if not runs or runs[-1][1]:
                runs.append(([], []))
            runs[-1][0].append(token)
        elif runs and token not in _CAPTIONS and not token.startswith("("):
            runs[-1][1].append(token.replace("--", "-"))
    found: dict[str, object] = {}
    for names, numbers in runs:
        count = len(names)
        if (
            count > 1
            and len(numbers) >= 2 * count
            and numbers[0][0].isdigit()
            and numbers[1][0] in "+-"
        ):
            numbers = numbers[: 2 * count : 2]
        for at, name in enumerate(names):
            score, modifier, save, *_ = [*numbers[at::count], "", "", ""]
            is_modifier = score[1:].isdigit() and score[0] in "+-"
            found[name] = 10 + 2 * int(score) if is_modifier else score
            if save.strip("-") and save.lstrip("+") != modifier.lstrip("+"):
                found[f"save.{name}"] = save
    return found


def fill(block: StatBlock, lines: Sequence[PrintedLine]) -> str:
    """Put what the lines say into the block. Returns the initiative modifier, as printed."""
    labelled, of_scores = _sorted(lines)
    block.numbers |= _scores(of_scores)
    types: dict[str, list[str]] = {}
    initiative = ""
    for label, text in labelled:
        if label in ("ac", "hp"):
            number = re.match(r"([0-9]+(?:,[0-9]{3})?)(?:[,.;]? |\.?$|(?=[(/]))(.*)", text)
            block.numbers[label] = number[1].replace(",", "") if number else text
            if number and (remark := number[2].strip("() ")):
                block.facts["Armor" if label == "ac" else "Hit dice"] = remark
        elif label == "initiative":
            initiative = text.replace("--", "-")
        elif label in ("save", "skill"):
            block.numbers |= stat_blocks.bonuses(label, text.replace("--", "-"))
        elif label in ("weak", "resist", "immune"):
            types.setdefault(label, []).append(text)
        elif label == "Speed":
            block.speed = text
        elif cells.value(text):
            block.facts[label] = f"{block.facts.get(label, '')} {text}".strip()
    block.types |= types
    return initiative
