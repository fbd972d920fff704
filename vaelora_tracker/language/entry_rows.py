"""A library creature's numbers and description, cut into rows for reading."""

import re
from itertools import groupby

from vaelora_tracker.engine.library import Creature

_FACT = re.compile(r"(?:^|(?<=\. ))([A-Z][a-z]+(?: [a-z]+)?|XP): ")
_SHORT = 6


def _entries(text: str) -> list[tuple[str, str]]:
    """Cut before each `NAME IN CAPITALS:`. The first piece has no name."""
    rows, name, words = [], "", list[str]()
    for word in text.split(" "):
        words.append(word)
        if not word.endswith(":"):
            continue
        start = len(words)
        while (
            start and words[start - 1] == words[start - 1].upper() and words[start - 1][-1:] != "."
        ):
            start -= 1
        while start < len(words) and not words[start][:1].isupper():
            start += 1
        if sum(map(str.isupper, label := " ".join(words[start:]))) > 2:
            rows.append((name, " ".join(words[:start])))
            name, words = label.removesuffix(":"), []
    return [*rows, (name, " ".join(words))]


def _titled(name: str) -> str:
    return re.sub(r"(?<![\w'’])\w", lambda first: first[0].upper(), name.lower())


def labelled_facts(description: str) -> list[tuple[str, str]]:
    """The `Label: text.` sentences with which an imported description starts."""
    if not _FACT.match(description):
        return []
    _, *parts = _FACT.split(_entries(description)[0][1])
    texts = (re.sub(r"(?<!\bft)\.$", "", text.strip()) for text in parts[1::2])
    return list(zip(parts[::2], texts, strict=True))


def description_rows(description: str) -> list[tuple[str, str]]:
    """An imported stat block's facts, traits and actions. Other prose is one row, unlabelled."""
    (_, lead), *entries = _entries(description)
    rows = labelled_facts(lead) or ([("", lead)] if lead else [])
    return rows + [(_titled(name), text) for name, text in entries]


def sheet_rows(creature: Creature) -> list[str]:
    """Short values share a row with their like, and each long one has its own."""

    def row_of(pair: tuple[str, str]) -> str:
        key, value = pair
        return key if len(value) > _SHORT else key.rpartition(".")[0]

    pairs = sorted(creature.sheet.items(), key=lambda pair: bool(row_of(pair)))
    return [" · ".join(f"{key} {value}" for key, value in row) for _, row in groupby(pairs, row_of)]
