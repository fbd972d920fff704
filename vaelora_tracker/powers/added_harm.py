"""What `harm=` adds to a hit. Its dice take no place of their own among the results."""

from collections.abc import Collection, Iterable
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers.modifiers import extra_harm


class Damage(NamedTuple):
    own: Expr
    """The weapon's dice, with every flat addition."""
    extra: tuple[tuple[str, Expr], ...] = ()
    """The dice from each status, for `Roll.extra`."""

    @property
    def whole(self) -> Expr:
        added = [group for _, dice in self.extra for group in dice.groups]
        return Expr((*self.own.groups, *added), self.own.modifier) if added else self.own


def added_to(damage: Expr, fight: Fight[Any], who: Combatant, words: Collection[str]) -> Damage:
    """For a system that does not keep types of damage apart."""
    added = extra_harm(fight, who, words)
    if not added:
        return Damage(damage)
    dice = tuple((name, Expr(more.groups)) for name, more, _ in added if more.groups)
    return Damage(damage.plus(sum(more.modifier for _, more, _ in added)), dice)


def by_lot(table: Table, dice: Expr) -> int:
    """For dice that have no roll to join, as when the damage is a plain number."""
    return throw(dice, Random(table.lot())).value if dice.groups else dice.modifier


def thrown_alone(table: Table, extra: Iterable[tuple[str, Expr]]) -> int:
    """As `by_lot`, with a line in the log for each status."""
    total = 0
    for name, dice in extra:
        total += (value := by_lot(table, dice))
        if dice.groups:
            table.say(f"{name[:1].upper()}{name[1:]} adds {value} ({dice})", tone="note")
    return total
