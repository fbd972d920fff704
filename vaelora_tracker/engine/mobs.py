"""Mobs: under the house rule, those of one kind share one initiative roll and one turn."""

from vaelora_tracker.engine.fight import C, Fight
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold

MOBS = HouseRule("mobs", ("no", "yes"), "Those of one kind share one initiative roll and one turn.")


def _kin(ruleset: Ruleset[C], fight: Fight[C], who: C) -> list[C]:
    if MOBS.of(fight) == "no" or who.side == "pc":
        return []
    kind = fold(who.base_name)
    return [c for c in fight if c.side == who.side and c.id != who.id and fold(c.base_name) == kind]


def shared_initiative(ruleset: Ruleset[C], fight: Fight[C], who: C) -> float | None:
    """What another of their mob has rolled already."""
    rolled = (ruleset.initiative(fight, c) for c in _kin(ruleset, fight, who) if c.init is None)
    return next((number for number in rolled if number is not None), None)


def mates(ruleset: Ruleset[C], fight: Fight[C], who: C) -> list[C]:
    """The rest of their mob. Another initiative, or a move with `order`, takes one out of it."""
    kin = [] if who.place else [c for c in _kin(ruleset, fight, who) if not c.place]
    return [c for c in kin if ruleset.initiative(fight, c) == ruleset.initiative(fight, who)]
