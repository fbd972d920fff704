"""Damage and healing with no verb: `b2-7`, `b2+4`, and `.3` for the last one targeted."""

import re
from typing import NamedTuple

from vaelora_tracker.dice.notation import DIE, plain_minus
from vaelora_tracker.errors import Ambiguous

_AMOUNT = rf"(?=[0-9(]|{DIE})"
_NAMED = re.compile(rf'((?:"[^"]*"|[^\W\d])(?:"[^"]*"|[^\s"+])*?)([-+]){_AMOUNT}', re.IGNORECASE)
_LAST = re.compile(rf"(\.)([-+]?){_AMOUNT}", re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"([0-9]+)([-+])([0-9]+(?![0-9]).*)")


class Shorthand(NamedTuple):
    verb: str
    who: str
    amount: str

    def arguments(self) -> str:
        found = _TWO_NUMBERS.fullmatch(self.amount)
        if found and self.verb == "damage" and self.who[-1].isdigit():
            ranged = f"{'d' if found[2] == '-' else 'h'} {self.who}-{found[1]} {found[3]}"
            raise Ambiguous(f"Type `{ranged}` for a range, or else `d {self.who} {self.amount}`.")
        return f"{self.who} {self.amount}"


def read_shorthand(text: str) -> Shorthand | None:
    text = plain_minus(text)
    found = _LAST.match(text) or _NAMED.match(text)
    return found and Shorthand(
        "heal" if found[2] == "+" else "damage", found[1], text[found.end() :]
    )
