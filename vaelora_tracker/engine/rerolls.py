"""Changing a roll that has been thrown: throwing dice again, and adding to the result."""

from collections.abc import Sequence
from itertools import groupby

from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.dice.rolling import score
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part, Roll, Rolled, Throw, nothing
from vaelora_tracker.engine.stakes import OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted


def reroll(table: Table, roll: OpenRoll, number: int | None) -> None:
    """Throw the worst so many dice again, or with no number all of them. The new result stands."""
    request, old = roll.request, roll.rolled
    again: Sequence[Part] = (request.who or "The scene", " rolls again")
    if isinstance(request, Throw):
        roll.outcome = table.throw(replace(request, says=again, is_reroll=True))
    elif number is None or (not request.expr.is_pool and _is_all(request.expr, old, number)):
        # What statuses threw and powers adjusted is not thrown again, and stays in the result.
        added = old.value - old.natural - request.expr.modifier
        fresh = replace(request, says=again, extra=(), is_reroll=True, matters=True)
        if old.is_total and request.extra:
            fresh, added = replace(fresh, extra=request.extra), 0
        new = table.roll(fresh)
        roll.rolled = new._replace(value=new.value + (0 if new.is_total else added))
    elif places := _worst(request, old, number, roll.is_low_good):
        roll.rolled = _with_some_again(table, request, old, places)


def _is_all(expr: Expr, rolled: Rolled, number: int) -> bool:
    """A typed sum does not say which of its dice were worst."""
    return number >= expr.size or rolled.faces is None


def _dice_of(expr: Expr) -> list[Dice]:
    """Each die by itself, in the order of the faces."""
    return [
        group._replace(number=1, keep=0, marks=(), exploding=(), reroll=False)._replace(
            explode=group.explodes_at(place)
        )
        for group in expr.thrown()
        for place in range(group.number)
    ]


def _worst(request: Roll, rolled: Rolled, number: int, is_low_good: bool) -> list[int]:
    """The places of the worst dice. In a pool only failures count, the unmarked first."""
    dice = _dice_of(request.expr)
    if rolled.faces is None:
        failures = len(dice) - rolled.natural if request.known else number
        return list(range(max(len(dice), failures)))[::-1][: max(min(number, failures), 0)]
    thrown = list(enumerate(zip(dice, rolled.faces, strict=False)))
    if request.expr.is_pool:
        return [at for at, (die, face) in reversed(thrown) if not die.worth(face)][:number]
    ranked = sorted(thrown, key=lambda one: one[1][1] * one[1][0].sign, reverse=is_low_good)
    return [at for at, _ in ranked[:number]]


def _with_some_again(table: Table, request: Roll, old: Rolled, places: Sequence[int]) -> Rolled:
    expr, places = request.expr, sorted(places)
    every = _dice_of(expr) or [expr.groups[0]._replace(number=1, marks=(), exploding=())]
    dice = [every[min(at, len(every) - 1)] for at in places]
    marks = expr.groups[0].marks
    groups = [die._replace(number=len(list(same))) for die, same in groupby(dice)]
    marked = [marks[at] for at in places if at < len(marks)]
    new = table.roll(
        Roll(
            who=request.who,
            kind=request.kind,
            says=(
                request.who or "The scene",
                f" rolls {counted(len(places), 'die', 'dice')} again",
            ),
            expr=Expr(tuple(groups)),
            notes=[f"the first {', then '.join(marked)}"] if marked else (),
            odds=nothing,
            by_app=request.by_app,
            is_reroll=True,
        )
    )
    shown = new.faces
    if shown is None and len(places) == 1 and not expr.is_pool:
        shown = (abs(new.natural),)
    elif shown is None and expr.is_pool and not marked and not any(die.explode for die in dice):
        # Of unmarked dice only the successes matter, so any faces that come to as many will do.
        shown = tuple(_face(die, is_success=at < new.natural) for at, die in enumerate(dice))
    if old.faces is None or shown is None:
        lost = 0 if expr.is_pool else sum(old.faces[at] for at in places) if old.faces else 0
        change = new.natural - lost
        return old._replace(value=old.value + change, natural=old.natural + change, faces=None)
    faces = list(old.faces)
    for at, face in zip(places, shown, strict=False):
        faces[at] = face
    faces += shown[len(places) :]
    natural = score(expr, faces).value - expr.modifier
    return old._replace(
        value=old.value + natural - old.natural, natural=natural, faces=tuple(faces)
    )


def _face(die: Dice, *, is_success: bool) -> int:
    """The plainest face that succeeds, or that fails."""
    if is_success:
        return die.target
    return die.target + 1 if die.special.under else die.target - 1


def adjust(table: Table, roll: OpenRoll, amount: Expr, by: Combatant | None, name: str) -> None:
    """Add a number or dice to the result. Where low is good, a bonus lowers it."""
    points = roll_points(table, amount, by, name)
    points = -points if roll.is_low_good else points
    value = roll.value + points
    if isinstance(roll.request, Roll) and roll.request.expr.is_pool:
        value = max(value, 0)
    table.say(f"{name}: {roll.value} → {value}", tone="note")
    roll.rolled = roll.rolled._replace(value=value)


def roll_points(table: Table, amount: Expr, by: Combatant | None, name: str) -> int:
    """What a signed amount comes to. Its dice are rolled as they would be without the sign."""
    if not amount.groups:
        return amount.modifier
    sign = amount.groups[0].sign
    expr = amount if sign > 0 else amount.negated()
    says = (by, f": {name}") if by else (name,)
    return sign * table.roll(Roll(who=by, kind="roll", says=says, expr=expr)).value


def recount(table: Table, roll: OpenRoll, was: Expr, now: Expr, name: str) -> None:
    """Bring a rolled defence up to the dice that it would have now. Further dice are thrown."""
    request = roll.request
    change = now.modifier - was.modifier
    if isinstance(request, Roll) and now.is_pool and now.size > was.size:
        die = now.groups[0]._replace(number=now.size - was.size, marks=(), exploding=())
        says = (request.who or "", f": {name}")
        more = Roll(
            who=request.who, kind=request.kind, says=says, expr=Expr((die,)), is_reroll=True
        )
        change += table.roll(more).value
    roll.rolled = roll.rolled._replace(value=roll.value + change)
