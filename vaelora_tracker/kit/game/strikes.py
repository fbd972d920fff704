"""Finds the attacks among a game's powers, so that they go through the pipeline of every attack.

A power is an attack if it begins `check self …; pass: damage target …`.
"""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from vaelora_tracker.errors import Malformed
from vaelora_tracker.language.tokens import quote

USUAL = "attack"
"""The name, in lower case, of the power that `attack` runs."""

_SHAPE = re.compile(
    r"(?P<terms>[^;]*;)??\s*check\s+self\b(?P<check>[^;]*);"
    r"\s*(?:pass|hit)\s*:\s*damage\s+target\s+(?P<damage>[^;]+?)(?:\s+(?P<type>[^\W\d]{2,}))?\s*"
    r"(?P<rest>;.*)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"vs\s+target\s+\S+|(?:<[^>]*>|\S)+")
_NEXT_CHECK = re.compile(r"[;:]\s*(?:check|save)\s", re.IGNORECASE)
_BRANCH = re.compile(r"(?<=[;:])(\s*)(pass|fail)(?=(?: by [0-9]+)?\s*:)", re.IGNORECASE)


class Strike(NamedTuple):
    """One of a game's attacks: a check, and the damage that it deals on a pass."""

    key: str = ""
    dc: str = ""
    """A formula, which may read the target's keys."""
    vs: str = ""
    """The key that the target rolls against it."""
    grade: str = ""
    edge: str = ""
    modifier: int = 0
    reach: str = "melee"
    damage: str = ""
    type: str = ""
    is_all: bool = True
    """Its power has no terms and no further steps."""


CLASSIC = Strike(key="hit", dc="<target ac>", damage="<damage>")
"""The attack of a game that declares none."""


def read_strike(name: str, text: str, grades: Collection[str]) -> tuple[Strike | None, str]:
    """Return the power's attack, if it is one, and its text with `attack` for those two steps."""
    found = _SHAPE.fullmatch(text.strip())
    if not found or (found["terms"] or "").lstrip().lower().startswith(("check ", "attack ")):
        return None, text
    parts: dict[str, Any] = {}
    for word in _WORD.findall(found["check"].lower()):
        part, value = _read_word(word, grades)
        if part in parts:
            raise Malformed(f"`{word[:60]}` is left over in `check self{found['check'][:60]}`.")
        parts[part] = value
    rest = found["rest"] or ""
    later = _NEXT_CHECK.search(rest)
    cut = later.end() if later else len(rest)
    riders = _BRANCH.sub(lambda b: b[1] + ("hit" if b[2].lower() == "pass" else "miss"), rest[:cut])
    is_all = not (found["terms"] or rest.strip("; "))
    strike = Strike(**parts, damage=found["damage"], type=found["type"] or "", is_all=is_all)
    step = "attack target" if name.lower() == USUAL else f"attack target {quote(name)}"
    return strike, f"{found['terms'] or ''} {step}{riders}{rest[cut:]}".strip()


def _read_word(word: str, grades: Collection[str]) -> tuple[str, object]:
    if found := re.fullmatch(r"vs\s+target\s+(\S+)", word):
        return "vs", found[1]
    if re.match(r"d[cr][0-9<(]", word):
        return "dc", word[2:]
    if re.fullmatch(r"[-+][0-9]{1,6}", word):
        return "modifier", int(word)
    kinds = {"reach": ("melee", "ranged"), "edge": ("adv", "dis"), "grade": grades}
    return next((kind for kind, words in kinds.items() if word in words), "key"), word
