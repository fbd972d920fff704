"""Rock, paper and scissors."""

import re
from random import Random

from vaelora_tracker.engine.text import matches
from vaelora_tracker.errors import Malformed

SIGNS = ("rock", "paper", "scissors")
"""Each beats the one before it."""
RESULTS = ("win", "lose", "tie")
EXPECTS = "win, lose or tie for the challenger, or both signs (rock,paper)"
FIRST_WORDS = (*RESULTS, *SIGNS, "w", "l", "t")
"""What tells a result from a choice, when one answer may be either."""

_ALSO = {"won": "win", "wins": "win", "lost": "lose", "loss": "lose", "tied": "tie", "draw": "tie"}


def read(text: str) -> str:
    words = re.split(r"[\s,]+", text.strip().lower())
    if words == ["relent"]:
        return "relent"
    found = [matches(_ALSO.get(word, word), SIGNS if words[1:] else RESULTS) for word in words]
    if len(words) > 2 or not all(found):
        raise Malformed(f"Cannot read `{text[:40]}` as a result. Type {EXPECTS}.")
    return ",".join(match[0] for match in found)


def throw(random: Random) -> str:
    return f"{random.choice(SIGNS)},{random.choice(SIGNS)}"


def result(outcome: str) -> str:
    """Return the challenger's result, from what `read` or `throw` gave."""
    first, comma, second = outcome.partition(",")
    if not comma:
        return outcome
    return ("tie", "win", "lose")[(SIGNS.index(first) - SIGNS.index(second)) % 3]
