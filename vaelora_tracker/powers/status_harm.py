"""The harm and healing that statuses and `always` powers do as time passes."""

from collections.abc import Iterable
from typing import Any

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import Beat, Combatant, Fight, Id, Status
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers.modifiers import in_force


def take_effect(
    fight: Fight[Any], table: Table, ids: Iterable[Id], beat: Beat, source: Id | None = None
) -> Fight[Any]:
    """Statuses' harm and healing; with a `source`, only of those that come from them."""
    for who in ids:
        for status in () if fight[who].out else in_force(fight, fight[who]):
            if (
                status.at == beat
                and (status.damage or status.heal)
                and source in (None, status.source)
            ):
                was_secret, table.secret = table.secret, table.secret or status.secret
                fight = _heal(_harm(fight, table, who, status), table, who, status)
                table.secret = was_secret
                fight = follow_up(fight, table)
    return fight


def _amount(table: Table, bearer: Combatant, dice: str, kind: str, says: str) -> int:
    expr = parse_expr(dice)
    if not expr.groups:
        table.say(bearer, says, tone="note")
        return max(expr.modifier, 0)
    request = Roll(who=bearer, kind=kind, says=(bearer, says), expr=expr, by_app=True)
    return max(table.roll(request).value, 0)


def _harm(fight: Fight[Any], table: Table, who: Id, status: Status) -> Fight[Any]:
    if not status.damage or table.ruleset.is_dead(fight[who]):
        return fight
    amount = _amount(table, fight[who], status.damage, "damage", f" suffers from {status.name}")
    source = status.source if status.source in fight else None
    return table.ruleset.damage(fight, table, who, amount, status.type, source)


def _heal(fight: Fight[Any], table: Table, who: Id, status: Status) -> Fight[Any]:
    left, full = table.ruleset.health(fight[who])
    if not status.heal or left >= full or table.ruleset.is_dead(fight[who]):
        return fight
    amount = _amount(table, fight[who], status.heal, "regeneration", f" mends by {status.name}")
    return table.ruleset.heal(fight, table, who, amount, "" if status.damage else status.type)
