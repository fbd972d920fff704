"""Dice against a number, with all that statuses add, for a system with no such roll of its own."""

from collections.abc import Mapping
from typing import Any

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import C, Combatant, Fight, Id
from vaelora_tracker.engine.requests import Part, Roll, Term, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Malformed
from vaelora_tracker.powers import added_harm, modifiers


def roll_against(
    fight: Fight[C],
    table: Table,
    who: Id,
    kind: str,
    dice: str,
    goal: int | None,
    typed: Mapping[str, Any],
    target: Id | None = None,
    name: str = "",
) -> tuple[Fight[C], Decision]:
    """`dice` that are only a number are added to a d20. `typed` has the GM's `edge` and `modifier`.

    `kind` is `attack`, on a `target`, or else `check` or `save`. With no goal the GM judges.
    """
    roller, own = fight[who], parse_expr(dice)
    words = (name, *table.chain.at_stake)
    changes = modifiers.of(fight, roller, kind, words)
    says: list[Part] = [roller, f": {name} {kind}".replace("  ", " ")]
    if target is not None:
        changes, says = (
            modifiers.of_attack(fight, roller, fight[target]),
            [roller, " attacks ", fight[target]],
        )
    terms = [
        *changes.terms,
        *modifiers.dice_terms(fight, roller),
        Term("GM", typed.get("modifier", 0)),
    ]
    edge = (bool(changes.up) or typed.get("edge") == "adv") - (
        bool(changes.down) or typed.get("edge") == "dis"
    )
    expr = _with_edge(own if own.groups else die(20, own.modifier), edge).plus(total(terms))

    def chance() -> str:
        spread = odds.of_sum(expr, *(dice for _, dice in changes.dice))
        if goal is None:
            return f"{odds.mean(spread):.1f} on average"
        return f"{odds.percent(odds.at_least(spread, goal))} to reach {goal}"

    request = Roll(
        who=roller,
        kind=kind,
        says=says,
        expr=expr,
        tested=(name,) if name else (),
        terms=[term for term in terms if term.value],
        notes=[
            *(f"advantage: {n}" for n in changes.up),
            *(f"disadvantage: {n}" for n in changes.down),
        ],
        extra=changes.dice,
        odds=chance,
    )
    value = table.roll(request).value
    fight = modifiers.use_up(
        fight, table, who, (kind, "dice", "hit" if target else f"key.{name}"), words
    )
    if target is not None:
        fight = modifiers.use_up(fight, table, target, ("against", "defence", "ac"))
    if goal is None:
        return fight, Decision(True)
    verdicts = ("Miss", "Hit") if target is not None else ("Failure", "Success")
    table.say(f"{verdicts[value >= goal]}: {value} against {goal}")
    table.judge(who, kind, value >= goal, None if target is None else fight[target])
    return fight, Decision(value >= goal, abs(value - goal))


def roll_damage(table: Table, who: Combatant, damage: added_harm.Damage) -> int:
    own, extra = damage
    if not own.groups:
        return max(own.modifier + added_harm.thrown_alone(table, extra), 0)
    request = Roll(who=who, kind="damage", says=(who, " rolls damage"), expr=own, extra=extra)
    return max(table.roll(request).value, 0)


def _with_edge(expr: Expr, edge: int) -> Expr:
    """One more die, of which the worst or the best is left out."""
    if not edge:
        return expr
    first = expr.groups[0]
    if not first.sides or first.keep or first.target:
        raise Malformed(f"Advantage needs plain dice, not {expr}.")
    more = first._replace(number=first.number + 1, keep=first.number * edge)
    return Expr((more, *expr.groups[1:]), expr.modifier)
