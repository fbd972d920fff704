"""Throwing and scoring the rarer dice: rerolls, minimums, Fudge dice, groups and formulas.

Faces come in the order of the dice, then one more for each reroll and explosion as it arose.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.dice.score import Score
from vaelora_tracker.errors import Malformed

Die = list[int]
"""The places among the faces that stand for one die: several if it exploded."""


def throw(expr: Expr, random: Random) -> Score:
    return _roll(expr, lambda group: group.faces[int(random.random() * group.sides)])


def score(expr: Expr, faces: Sequence[int]) -> Score:
    """Score typed faces. Someone who has made their rerolls may give just those that stand."""
    left = iter(faces)

    def next_face(group: Dice) -> int:
        if (face := next(left, None)) is None:
            raise Malformed(f"{expr} needs more faces than the {len(faces)} typed.")
        if face not in group.faces:
            raise Malformed(f"A d{'F' if group.special.fudge else group.sides} has no face {face}.")
        return face

    result = _roll(expr, next_face, rerolled_already=len(faces) == expr.size)
    if result.expected < len(faces):
        raise Malformed(f"{len(faces)} faces were typed, but {expr} takes {result.expected}.")
    return result


def _roll(expr: Expr, next_face: Callable[[Dice], int], *, rerolled_already: bool = False) -> Score:
    faces: list[int] = []
    thrown: list[tuple[Dice, list[Die]]] = [
        (group, [[] for _ in range(group.number)]) for group in expr.thrown()
    ]
    waiting = [(group, dice, die, rerolled_already) for group, dice in thrown for die in dice]
    for group, dice, die, is_second in waiting:
        faces.append(face := next_face(group))
        if face in group.special.rerolls and not (group.special.once and is_second):
            waiting.append((group, dice, die, True))
            continue
        die.append(len(faces) - 1)
        if group.explode and face == group.sides:
            if group.special.extra_dice in ("compete", "stay"):
                dice.append(die := [])
            waiting.append((group, dice, die, False))
    value, places = _total(expr, (_of_dice(group, dice, faces) for group, dice in thrown))
    counts = set(places)
    return Score(value, tuple(faces), tuple(at in counts for at in range(len(faces))), len(faces))


def _of_dice(group: Dice, dice: list[Die], faces: Sequence[int]) -> tuple[int, list[int]]:
    """Return what the dice come to, and the places of the faces that count."""
    if group.keep:
        added = len(dice) - group.number if group.special.extra_dice == "stay" else 0
        dice.sort(key=lambda die: sum(group.worth(faces[at]) for at in die), reverse=group.keep > 0)
        dice = dice[: group.kept + added]
    kept = [at for die in dice for at in die if not group.target or group.worth(faces[at])]
    return sum(group.worth(faces[at]) for at in kept), kept


def _total(expr: Expr, results: Iterator[tuple[int, list[int]]]) -> tuple[int, list[int]]:
    """Add up the results of `_of_dice`, which come for each of `expr.thrown()`."""
    total, counted = expr.modifier, []
    for group in expr.groups:
        formula = group.special.formula
        for _ in range(group.number if formula else 1):
            if formula:
                parts = [_total(part, results) for part in formula.parts]
                if formula.keep:
                    parts.sort(key=lambda part: part[0], reverse=formula.keep > 0)
                    del parts[abs(formula.keep) :]
                value = formula.apply([value for value, _ in parts])
                places = [at for _, places in parts for at in places]
            else:
                value, places = next(results)
            total += group.sign * value
            counted += places
    return total, counted
