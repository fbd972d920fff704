"""Throwing dice, and scoring their faces."""

from collections.abc import Sequence
from random import Random

from vaelora_tracker.dice import special_rolling
from vaelora_tracker.dice.expr import PLAIN, Dice, Expr
from vaelora_tracker.dice.score import Score as Score
from vaelora_tracker.errors import Malformed

_AS_THEY_FALL = Dice(1, 1)[2:]
"""All but the number and sides of dice that have no sign, target or other rule."""


def throw(expr: Expr, random: Random) -> Score:
    draw = random.random
    if (plain := _lone_plain_group(expr)) is not None:
        shown = tuple([int(draw() * plain.sides) + 1 for _ in range(plain.number)])
        return Score(sum(shown) + expr.modifier, shown, (True,) * plain.number, plain.number)
    for group in expr.groups:
        if group.special != PLAIN:
            return special_rolling.throw(expr, random)
    faces: list[int] = []
    owed: list[Dice] = []
    rerolled = 0
    for group in expr.groups:
        own = [int(draw() * group.sides) + 1 for _ in range(group.number)]
        for place in group.lucky:
            if place < group.number and own[place] < group.target:
                own[place] = int(draw() * group.sides) + 1
        if group.reroll:
            marked = min(len(group.marks), group.number)
            places = (*range(marked, group.number), *range(marked))
            for place in [at for at in places if own[at] < group.target][: group.reroll]:
                rerolled, own[place] = rerolled or own[place], int(draw() * group.sides) + 1
        owed += _explosions(group, own)
        faces += own
    for group in owed:
        faces.append(int(draw() * group.sides) + 1)
        if faces[-1] == group.sides:
            owed.append(group)
    result = _score_plain(expr, faces)
    return result._replace(rerolled=rerolled) if rerolled else result


def _lone_plain_group(expr: Expr) -> Dice | None:
    """Return its dice, if it is just `NdM` and a modifier, which need only be added up."""
    groups = expr.groups
    return groups[0] if len(groups) == 1 and groups[0][2:] == _AS_THEY_FALL else None


def _explosions(group: Dice, faces: Sequence[int]) -> list[Dice]:
    if not (group.explode or group.exploding):
        return []
    return [group for at, face in enumerate(faces) if face == group.sides and group.explodes_at(at)]


def score(expr: Expr, faces: Sequence[int]) -> Score:
    """Score faces in the order of the dice."""
    if any(group.special != PLAIN for group in expr.groups):
        return special_rolling.score(expr, faces)
    return _score_plain(expr, faces)


def _score_plain(expr: Expr, faces: Sequence[int]) -> Score:
    """Score dice that have nothing `Special`. Faces beyond the last die are more of its kind."""
    value, at = expr.modifier, 0
    counted: list[bool] = []
    owed: list[Dice] = []
    for group in expr.groups:
        is_last = group is expr.groups[-1]
        own = faces[at:] if is_last and group.keep and not owed else faces[at : at + group.number]
        at += len(own)
        value += _count(group, own, counted)
        owed += _explosions(group, own)
    for extra, face in enumerate(faces[at:]):
        group = owed[extra] if extra < len(owed) else expr.groups[-1]
        value += _count(group, (face,), counted)
        if extra < len(owed) and face == group.sides:
            owed.append(group)
    return Score(value, tuple(faces), tuple(counted), expr.size + len(owed))


def _count(group: Dice, faces: Sequence[int], counted: list[bool]) -> int:
    if faces and not (min(faces) >= 1 and max(faces) <= group.sides):
        wrong = next(face for face in faces if not 1 <= face <= group.sides)
        raise Malformed(f"A d{group.sides} has no face {wrong}.")
    if group.target:
        hits = [face >= group.target for face in faces]
        counted += hits
        return group.sign * sum(hits)
    if not group.keep:
        counted += [True] * len(faces)
        return group.sign * sum(faces)
    ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=group.keep > 0)
    kept = set(ranked[: group.kept])
    counted += [at in kept for at in range(len(faces))]
    return group.sign * sum(faces[at] for at in kept)


def face_texts(faces: Sequence[int], counted: Sequence[bool], *, is_pool: bool) -> list[str]:
    """Write each face for the log: `[5]` is a success, and `(2)` was dropped."""
    forms = ("{}", "[{}]") if is_pool else ("({})", "{}")
    return [forms[counts].format(face) for face, counts in zip(faces, counted, strict=False)]
