"""Rolling the damage of a hit, with all that statuses and powers add to it."""

from collections.abc import Sequence
from random import Random

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.harm import Amounts, plus
from vaelora_tracker.engine.requests import Lazy, Roll, Rolled, nothing
from vaelora_tracker.engine.stakes import Addition, Blow
from vaelora_tracker.engine.table import Table


def roll_damage(
    table: Table,
    who: Combatant,
    blow: Blow,
    portions: Sequence[tuple[Expr, str]],
    *,
    is_critical: bool = False,
    matters: bool = True,
    notes: Sequence[str] = (),
    odds: Lazy = nothing,
) -> Amounts:
    """The points of each type. `portions` are the attack's own dice or numbers, a type each.

    Each that has dice is one roll, and the blow's added dice all join the first, whatever their
    types. A critical doubles every die. Without `matters`, nobody is asked for real dice.
    """
    additions = blow.additions
    if is_critical:
        portions = [(expr.doubled(), type) for expr, type in portions]
        additions = tuple(one._replace(amount=one.amount.doubled()) for one in additions)
    diced = [one for one in additions if one.amount.groups]
    host = next((at for at, (expr, _) in enumerate(portions) if expr.groups), None)
    if host is None and any(one.is_joined for one in diced):
        host = 0
    matters = matters and not any(one.by == "all" for one in blow.reductions)
    amounts: Amounts = [(0, type) for _, type in portions]
    for at, (expr, type) in enumerate(portions):
        for name, amount, own, _ in additions:
            if amount.modifier and (own == type if own else not at):
                expr, notes = (
                    expr.plus(amount.modifier),
                    (*notes, f"with {name} {amount.modifier:+}"),
                )
        points = expr.modifier
        if expr.groups or at == host:
            added = diced if at == host else []
            request = Roll(
                who=who,
                kind="damage",
                says=(who, f": {type} damage" if type else " rolls damage"),
                expr=expr,
                joined=[(one.name, Expr(one.amount.groups)) for one in added if one.is_joined],
                extra=[(one.name, Expr(one.amount.groups)) for one in added if not one.is_joined],
                notes=notes,
                odds=odds,
                matters=matters,
            )
            rolled, notes = table.roll(request), ()
            points = rolled.value
            for one in [one for one in added if one.type not in ("", type)]:
                share = _share(one, rolled, points)
                points, amounts = points - share, plus(amounts, share, one.type)
        amounts = [(n + points if place == at else n, t) for place, (n, t) in enumerate(amounts)]
    own_types = {"", *[type for _, type in portions]}
    for one in additions:
        if one.amount.modifier and one.type not in own_types:
            amounts = plus(amounts, one.amount.modifier, one.type)
        if host is None and one.amount.groups:
            amounts = plus(amounts, _thrown_alone(table, one), one.type)
    return [(max(points, 0), type) for points, type in amounts]


def _share(addition: Addition, rolled: Rolled, most: int) -> int:
    """What its dice showed. A typed sum or total does not say, so there it is their average."""
    if addition.name in rolled.extra:
        return rolled.extra[addition.name]
    return min(sum(addition.amount.span) // 2, max(most, 0))


def _thrown_alone(table: Table, addition: Addition) -> int:
    """The dice of a status, where the damage has no roll for them to join."""
    name, dice = addition.name, Expr(addition.amount.groups)
    value = throw(dice, Random(table.lot())).value
    table.say(f"{name[:1].upper()}{name[1:]} adds {value} ({dice})", tone="note")
    return value


def added_points(table: Table, who: Combatant, blow: Blow) -> list[tuple[str, int, str]]:
    """Each addition's name, points and type, for a system whose harm is counted and not rolled."""
    found = []
    for one in blow.additions:
        points = one.amount.modifier
        if one.amount.groups and one.is_joined:
            request = Roll(who=who, kind="damage", says=(who, f": {one.name}"), expr=one.amount)
            points = table.roll(request).value
        elif one.amount.groups:
            points += _thrown_alone(table, one)
        found.append((one.name, points, one.type))
    return found
