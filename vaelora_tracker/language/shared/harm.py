"""Damage and healing."""

from collections.abc import Sequence

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine.fight import C, Combatant, Fight, Id
from vaelora_tracker.engine.requests import Part, Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.amounts import TYPES, UNTYPED, Types
from vaelora_tracker.language.verb import Verb


def dealer(fight: Fight[C], table: Table, targets: Sequence[Id]) -> Id | None:
    """The actor, if any of these is their opponent. Other harm is nobody's doing."""
    actor = table.actor
    if actor is not None and any(fight[actor].in_party != fight[t].in_party for t in targets):
        return actor
    return None


def healer(fight: Fight[C], table: Table, targets: Sequence[Id]) -> Id | None:
    """The actor, if they heal their own side; else a lone target, as with a potion."""
    if table.actor is not None and dealer(fight, table, targets) is None:
        return table.actor
    return targets[0] if len(targets) == 1 else None


def roll_amount(table: Table, amount: Expr, kind: str, roller: Combatant | None = None) -> int:
    """Roll an amount. Whoever rolls real dice is asked for it, unless the command is secret."""
    if not amount.groups:
        return max(amount.modifier, 0)
    player = roller if roller and roller.side == "pc" else None
    says: tuple[Part, ...] = (player, f" rolls {kind}") if player else (kind.capitalize(),)
    by_app = roller is None or table.secret
    return max(
        table.roll(Roll(who=player, kind=kind, says=says, expr=amount, by_app=by_app)).value, 0
    )


def roll_portions(
    fight: Fight[C], table: Table, amount: Expr, types: Types, kind: str, roller: Id | None
) -> list[tuple[int, str]]:
    """The points of each type. Where a system has no types they are labels on one amount."""
    who = None if roller is None else fight[roller]
    rolled = [(roll_amount(table, p.amount, kind, who), p.type) for p in types.portions(amount)]
    if table.ruleset.damage_types(table):
        return rolled
    return [(sum(points for points, _ in rolled), listed([type for _, type in rolled if type]))]


def damage(
    fight: Fight[C], table: Table, *, who: Sequence[Id], amount: Expr, types: Types = UNTYPED
) -> Fight[C]:
    rolled = roll_portions(fight, table, amount, types, "damage", dealer(fight, table, who))
    for one in who:
        source = dealer(fight, table, [one])
        for points, type in rolled:
            fight = table.ruleset.damage(fight, table, one, points, type, source)
    return fight


def heal(
    fight: Fight[C], table: Table, *, who: Sequence[Id], amount: Expr, types: Types = UNTYPED
) -> Fight[C]:
    named = [portion.type for portion in types.portions(amount) if portion.type]
    if named and not table.ruleset.damage_types(table):
        raise Malformed(f"`{named[0]}` is left over. Usage: heal WHO AMOUNT")
    rolled = roll_portions(fight, table, amount, types, "healing", healer(fight, table, who))
    for one in who:
        for points, type in rolled:
            fight = table.ruleset.heal(fight, table, one, points, type)
    return fight


_AMOUNT = (args.targets(), args.amount(), TYPES)

VERBS = (
    Verb(
        "damage",
        damage,
        "Deal a number, or dice rolled once.",
        _AMOUNT,
        ("d",),
        "d b1-3 1d6",
        effect="harms",
        sentence="{who} take{s} {what} damage",
    ),
    Verb(
        "heal",
        heal,
        "Heal a number, or dice rolled once.",
        _AMOUNT,
        ("h",),
        effect="helps",
        sentence="{who} heal{s} {what}",
    ),
)
