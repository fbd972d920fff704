"""Reading the `when …` of a power, and matching it against a moment."""

import re
from typing import Literal, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.engine.moments import When
from vaelora_tracker.engine.text import read_number, suggest
from vaelora_tracker.errors import Malformed, Unknown

Whose = Literal["own", "ally", "enemy", "anyone", "other"]

OF_THE_FIGHT: tuple[When, ...] = ("round starts", "round ends")
OF_SOMEONE: tuple[When, ...] = (
    *("turn starts", "turn ends", "attacks", "is attacked", "hits", "misses", "is hit"),
    *("is missed", "fails", "harmed", "healed", "bloodied", "falls", "downs"),
)
MOMENTS = ("fight starts", *OF_THE_FIGHT, *OF_SOMEONE, "other turn ends")
CHANGES_A_ROLL = ("attacks", "is attacked", "fails")
"""An offer stops play at these. At any other it waits above the prompt."""
_WHOSE: tuple[Whose, ...] = ("ally", "enemy", "anyone", "other")

_ROUND = re.compile(r"round ([0-9]+)(?: starts)?")
_FILLER = re.compile(r"\b(?:by|with|on|in|a|an|the) ")


class Trigger(NamedTuple):
    when: When
    whose: Whose = "own"
    round: int = 0
    """The one round in which it fires; 0 for any."""
    only: str = ""
    """A filter on the moment's words, such as `fire,acid`."""
    opens_fight: bool = False

    @property
    def is_personal(self) -> bool:
        """Only a moment of its owner's own can set it off."""
        return self.whose == "own" and self.when not in OF_THE_FIGHT


def read_trigger(text: str) -> Trigger:
    moment, colon, _ = text.partition(":")
    if colon:
        raise Malformed(f"A `;` comes between `when {moment[:60]}` and its steps, and not a `:`.")
    if text == "fight starts":
        return Trigger("round starts", round=1, opens_fight=True)
    if found := _ROUND.fullmatch(text):
        return Trigger("round starts", round=read_number(found[1], "The round", 1, limits.ROUNDS))
    for when in OF_THE_FIGHT:
        if text == when:
            return Trigger(when)
    whose: Whose = next((word for word in _WHOSE if text.startswith(f"{word} ")), "own")
    rest = text.removeprefix(f"{whose} ")
    for when in OF_SOMEONE:
        if rest == when:
            return Trigger(when, whose)
        if rest.startswith(f"{when} ") and not when.startswith("turn"):
            return Trigger(when, whose, only=_filter(rest.removeprefix(when).strip()))
    near = suggest(f"is {rest}" if f"is {rest}" in MOMENTS else rest, MOMENTS)
    near = near or " `help triggers` lists them."
    raise Unknown(f"No moment is called `{text[:60]}`.{near}")


def _filter(text: str) -> str:
    """`by fire or acid`, `in melee and not magic`."""
    text = _FILLER.sub("", text.replace("-", " "))
    return re.sub(r"\bnot ", "-", text.replace(" or ", ",").replace(" and ", "+"))
