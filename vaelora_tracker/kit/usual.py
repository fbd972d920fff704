"""What each game system tells the policy: how someone fights without using a power."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any, Generic

from vaelora_tracker.engine.fight import C, Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.ruleset import Ruleset

Aim = Callable[[Sequence[C]], C]
"""Picks a target among those given."""


class UsualPlay(Generic[C]):
    """A system's `policy.py` has one of these as `USUAL`."""

    text: str
    """What it does, in a sentence or two that follow the one about targets."""

    def line(self, fight: Fight[C], who: C, foes: Sequence[C], aim: Aim[C], defends: bool) -> str:
        """Their next command; empty when their turn is over. `foes` is never empty.

        With `defends` it names the target's defence too, as nobody is there to choose one.
        """
        raise NotImplementedError

    def weapon(self, who: C) -> str:
        """The words that follow `attack WHO` for their best attack."""
        return ""

    def attacks(self, who: C) -> int:
        """How many attacks one main action gives them; 0 while something keeps them from any."""
        return 1

    def with_health(self, who: C, left: int, full: int) -> str:
        """The keys of `set` that give them this much health, as `Ruleset.health` counts it."""
        return f"hp={left}/{full}"

    def unplayed(self, who: C, library: Library) -> list[tuple[str, str]]:
        """What their sheet tells of that no line of theirs can play, and why, in a few words."""
        return []

    def is_barred(self, fight: Fight[C], who: C, foe: C) -> bool:
        """Whether a rule keeps them from attacking this foe in melee just now."""
        return False

    def is_done(self, who: C) -> bool:
        """A quick look at whether `line` has nothing left for them. If in doubt, False."""
        return False

    def is_attack(self, line: str) -> bool:
        """Whether the line spends the main action on attacking, as a power could instead."""
        return line.startswith("attack ")


@cache
def usual_play(ruleset: Ruleset[Any]) -> UsualPlay[Any]:
    package = type(ruleset).__module__.rpartition(".")[0]
    usual: UsualPlay[Any] = import_module(f"{package}.policy").USUAL
    return usual
