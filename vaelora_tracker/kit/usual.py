"""What each game system tells the policy: how someone fights without using a power."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from importlib import import_module
from typing import Any, Generic

from vaelora_tracker.engine.fight import C, Combatant, Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.language.action import Action

Aim = Callable[[Sequence[C]], C]
"""Picks a target among those given."""


def attack_on(foe: Combatant, *words: str) -> Action:
    """Return `attack` on this foe, with those of the words that are not empty."""
    return Action("attack", (foe.tag, *filter(None, words)))


class UsualPlay(Generic[C]):
    """A system's `policy.py` has one of these as `USUAL`. The policy sees to distance itself."""

    text: str
    """What it does, in a sentence or two that follow the one about targets."""
    party_calls: Collection[str] = ()
    """The system's own reactions, such as a parry, that the party calls in a forecast."""

    def action(self, fight: Fight[C], who: C, foes: Sequence[C], aim: Aim[C]) -> Action | None:
        """Return what they do next, or None if that is nothing. `foes` is never empty."""
        raise NotImplementedError

    def weapon(self, who: C) -> str:
        """Return the word that follows `attack WHO` for their best attack, if it needs one."""
        return ""

    def attacks(self, who: C) -> int:
        """Count the attacks that one main action gives them; 0 while they can make none."""
        return 1

    def is_barred(self, fight: Fight[C], who: C, foe: C) -> bool:
        """Whether a rule keeps them from attacking this foe in melee just now."""
        return False

    def with_health(self, who: C, left: int, full: int) -> str:
        """Return the keys of `set` that give them this much of what `Ruleset.health` counts."""
        return f"hp={left}/{full}"

    def health_name(self, who: C) -> str:
        """Return the game's word for what `with_health` changes."""
        return "health"

    def unplayed(self, who: C, library: Library) -> list[tuple[str, str]]:
        """List what their sheet tells of that no action can play, each with the cause."""
        return []


@cache
def usual_play(ruleset: Ruleset[Any]) -> UsualPlay[Any]:
    package = type(ruleset).__module__.rpartition(".")[0]
    usual: UsualPlay[Any] = import_module(f"{package}.policy").USUAL
    return usual
