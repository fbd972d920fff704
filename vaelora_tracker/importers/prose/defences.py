"""Reads a stat block's resistances, weaknesses and immunities, with their provisos."""

import re
from itertools import takewhile
from typing import NamedTuple

from vaelora_tracker.importers import cells
from vaelora_tracker.importers.prose import wording
from vaelora_tracker.importers.records import list_of, text_of

_PHYSICAL = ["bludgeoning", "piercing", "slashing"]
_NONMAGICAL = re.compile(r"\b(?:non?[- ]?magic(?:al)?|mundane)\b|(?:aren't|isn't|not) magic(?:al)?")
_PROVISO = re.compile(
    r"\b(?:from|that|while|when|unless|if|except|not|by|with|dealt|made|against|in)\b.*|\(.*"
)
_METAL = re.compile(
    r"(?:aren't|isn't|not|non-?|except|unless|/) ?(?:made |with |of |from |non-?)*"
    r"(?:silver|adamantine)(?:ed)?(?: or (?:silver|adamantine)(?:ed)?)?"
)
_IDLE = re.compile(
    r"\b(?:from|by|with|dealt|made|against|that|that's|which|is|are|and|damage|attacks?|weapons?"
    r"|sources?)\b|[(),.]"
)


class Defences(NamedTuple):
    words: list[str]
    """As `resist`, `weak` and `immune` take them."""
    unread: list[str]
    """The phrases that the sheet cannot hold. These are not applied."""
    spells: list[str]
    """The spells to which it owes a defence, as in `slashing (from stoneskin)`."""


def read(value: object) -> Defences:
    """Read one line, or a list of them. Some formats cut a line at each comma, which is mended."""
    found = Defences([], [], [])
    lists = [value] if all(isinstance(one, str) for one in list_of(value)) else list_of(value)
    for one in lists:
        items = [text_of(item).lower().replace("’", "'") for item in list_of(one)]
        items = [item.replace("exhausted", "exhaustion") for item in items]
        ended = (f"{item};" if _PROVISO.search(item.split(";")[-1]) else item for item in items)
        for group in _NONMAGICAL.sub("nonmagical", ", ".join(ended)).split(";"):
            _read_group(group.strip(" ,."), found)
    return found._replace(words=list(dict.fromkeys(found.words)))


def _words(text: str) -> list[str]:
    words = (
        re.sub(r"(?: (?:damage|attacks?|weapons?|conditions?))+$", "", word.strip(" ."))
        for word in re.split(r",|\band\b|&|/(?!a$)", text)
    )
    return [word for word in words if cells.value(word) not in ("", "none")]


def _read_group(text: str, found: Defences) -> None:
    if spell := re.search(r" \(from ([a-z]+)\)$", text):
        found.spells.append(spell[1])
        text = text[: spell.start()]
    proviso = _PROVISO.search(text)
    listed, condition = (text[: proviso.start()], proviso[0]) if proviso else (text, "")
    # "Nonmagical" before a list is about all that follows it.
    before, nonmagical, after = listed.partition("nonmagical")
    words = _words(before)
    if nonmagical:
        covered = [
            word for word in _words(after) if not _IDLE.fullmatch(word) and word != "physical"
        ]
        covered = covered or _PHYSICAL
        words += [word for word in covered if word not in _PHYSICAL and covered[0] in _PHYSICAL]
        covered = [word for word in covered if word not in words]
    elif condition:
        # In "cold, bludgeoning, and slashing from …", it is only about the weapons' types.
        physical = [word for word in words if wording.damage_type(word) in _PHYSICAL]
        covered = physical or words[-1:]
        words = [word for word in words if word not in covered]
    else:
        covered = []
    plain = list(takewhile(_is_one_name, words))
    found.words.extend(wording.damage_type(word) or word for word in plain)
    metal = _METAL.search(condition)
    left = _IDLE.sub("", _METAL.sub("", f"{nonmagical} {condition}", count=1)).split()
    if (
        plain == words
        and set(left) == {"nonmagical"}
        and covered
        and all(map(_is_one_name, covered))
    ):
        metals = re.findall("silver|adamantine", metal[0]) if metal else []
        lead = " non".join(("nonmagical", *metals))
        found.words.extend(f"{lead} {wording.damage_type(word)}" for word in covered)
    elif plain != words:
        found.unread.append(text[text.index(words[len(plain)]) :])
    elif covered or condition:
        found.unread.append(f"{nonmagical} {', '.join(covered)} {condition}".strip())


def _is_one_name(word: str) -> bool:
    """Return whether it can be a type or a condition, which "one of fire" cannot."""
    return " " not in word or word == "magical kinetic"
