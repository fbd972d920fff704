"""Carries a recorded result over to a roll whose dice or modifier have changed."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vaelora_tracker.dice.expr import PLAIN, Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.dice.rolling import score
from vaelora_tracker.dice.typed import read_result, write_faces
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.rolls import split_words
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.saves.step_record import RecordedRoll

ThrowDie = Callable[[int], int]
"""From a number of sides to a face."""


class Refitted(NamedTuple):
    text: str
    is_stale: bool = False
    """It is a count or a sum that was typed for other dice."""


def refit(
    old: RecordedRoll, new: RecordedRoll, request: Roll, throw_die: ThrowDie
) -> Refitted | None:
    """Returns the old result as one of the new dice, or None if it cannot be one."""
    number, words = split_words(old.text)
    kept_words = [
        word for word in words if any(one.startswith(word.lower()) for one in request.words)
    ]
    is_changed = old.dice != new.dice
    if total := re.fullmatch(r"t\s*(-?[0-9]+)", number, re.IGNORECASE):
        number = f"t{int(total[1]) + new.modifier - old.modifier}"
    try:
        if is_changed or not old.typed:
            was = parse_expr(old.dice) if is_changed else request.expr
            faces = read_result(number or "[]", was, known=request.known)[0].faces
            if faces is not None and (request.known or not old.typed):
                number, is_changed = _faces_for(request.expr, was, faces, throw_die), False
        read_result(number, request.expr, known=request.known)
    except Refusal:
        return None
    if (old.dice, old.modifier, words) == (new.dice, new.modifier, kept_words) and old.typed:
        return Refitted(old.text)
    return Refitted(" ".join((number, *kept_words)), is_changed and request.known)


def _faces_for(expr: Expr, was: Expr, faces: tuple[int, ...], throw_die: ThrowDie) -> str:
    """Returns the new roll's faces: each die keeps its own, and one that is new is thrown.

    One too many is left out.
    """
    if any(group.special != PLAIN for group in expr.groups) and expr.size == was.size:
        return write_faces(faces)
    sides = [group.sides for group in was.thrown() for _ in range(group.number)]
    thrown, added = list(zip(sides, faces, strict=False)), list(faces[len(sides) :])
    kept = []
    for group in expr.thrown():
        for _ in range(group.number):
            same = next((die for die in thrown if die[0] == group.sides), None)
            if same:
                thrown.remove(same)
            kept.append(same[1] if same else throw_die(group.sides))
    while len(kept) < score(expr, kept).expected:
        exploding = next(g for g in expr.thrown() if g.explode or g.exploding or g.special != PLAIN)
        kept.append(added.pop(0) if added else throw_die(exploding.sides))
    return write_faces(tuple(kept))
