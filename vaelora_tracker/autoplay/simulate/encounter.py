"""What is sent to whoever plays the fights, in this process or another."""

from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Fight


class Encounter(NamedTuple):
    ruleset: str
    fight: Fight[Any]
    seed: int | str
    original: Fight[Any] | None = None
    """What `fight` is a variation of. Variations share what the policy has worked out."""
    source: str = ""
    """The text of the game's file, if it has one."""


class Batch(NamedTuple):
    encounter: Encounter
    numbers: range
    """Each fight's dice come from the seed and its number, wherever it is played."""
    round_limit: int
    spreads: tuple[bool, bool] = (False, False)
    """Whether the party, and the foes, spread their attacks instead of focusing them."""
