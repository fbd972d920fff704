"""House rules: the choices that `rule` sets, and the two that every system has."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.text import pick


class HouseRule(NamedTuple):
    key: str
    values: tuple[str, ...]
    """The default first."""
    help: str
    read: Callable[[str], str] | None = None
    """For a rule that takes any dice or number: `values` are then only examples."""

    def value(self, text: str) -> str:
        return self.read(text) if self.read else pick(text, self.values, f"value of `{self.key}`")

    def of(self, fight: Fight[Any]) -> str:
        return fight.rules.get(self.key, self.values[0])


ROLLS = HouseRule(
    "rolls",
    ("players", "app", "table"),
    "Who rolls real dice: the players, nobody (the app rolls all), or the whole table.",
)

DEFEND = HouseRule(
    "defend",
    ("best", "ask"),
    "Where a foe has a choice of defence: they take their best, or you are asked.",
)
NOBODY_CHOOSES = "nobody chooses"
"""Among the rules of a simulated fight, where no defence can be asked for."""


def takes_best_defence(fight: Fight[Any], who: Combatant) -> bool:
    """At the table, and so in a forecast too."""
    return who.side == "foe" and DEFEND.of(fight) == "best"


def defends_unasked(fight: Fight[Any], who: Combatant) -> bool:
    return NOBODY_CHOOSES in fight.rules or takes_best_defence(fight, who)
