"""Reads what follows `mend`: which step, and what is to change in it."""

import re
from typing import NamedTuple

from vaelora_tracker.dice.numbers import plain_minus
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language.tokens import split_results

MOST_STEPS = 500

_NUMBER = re.compile(r"([0-9]+)(?=[\s=]|$|[-+][0-9]+\s*(?:=|$))\s*")
_NUMBERS = re.compile(r"[0-9][0-9,/\s-]*")
_MODIFIER = re.compile(r"[-+][0-9]+")
_DIFFICULTY_OR_LABEL = re.compile(r"\s+(?:#|d[rc]\s*=?\s*[0-9]|vs\b)|$", re.IGNORECASE)


class Amendment(NamedTuple):
    number: int
    """Counted back from the last step, which is 1."""
    line: str = ""
    """The command that takes its place, with any results."""
    modifier: str = ""
    results: tuple[str, ...] = ()
    drops: bool = False

    @property
    def is_bare(self) -> bool:
        return self == Amendment(self.number)

    @property
    def is_like_results(self) -> bool:
        return bool(_NUMBERS.fullmatch(self.line))

    @property
    def keeps_command(self) -> bool:
        return not (self.line or self.drops)


def read_amendment(text: str) -> Amendment:
    found = _NUMBER.match(text := text.strip())
    number = read_number(found[1], "The step", 1, MOST_STEPS) if found else 1
    rest = text[found.end() if found else 0 :]
    head = plain_minus(rest.partition("=")[0]).replace(" ", "").lower()
    if head not in ("", "none") and not _MODIFIER.fullmatch(head):
        return Amendment(number, line=rest)
    results = split_results(" " + rest[rest.index("=") :])[1] if "=" in rest else ()
    if head == "none" and results:
        raise Malformed("A step that is dropped takes no results.")
    drops = head == "none"
    return Amendment(number, modifier="" if drops else head, results=results, drops=drops)


def with_modifier(command: str, modifier: str, *, is_quick_roll: bool) -> str:
    """Returns the command's line with a modifier. In a quick roll it joins the first dice."""
    end = _DIFFICULTY_OR_LABEL.search(command) if is_quick_roll else None
    at = end.start() if end else len(command)
    return f"{command[:at]} {modifier}{command[at:]}"
