"""Reading what real dice showed: a count, a sum, a total or the faces."""

import re

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_digits, plain_minus
from vaelora_tracker.dice.rolling import Score, score
from vaelora_tracker.errors import Refusal

_LIKELY_SUCCESSES = 20
"""In a pool of unknown size, two digits above this are taken for two faces run together."""


def read_result(text: str, expr: Expr, *, known: bool = True) -> tuple[Score, str]:
    """Return the score and a warning, which is empty if the result fits the dice."""
    text = plain_minus(text.strip().lower())
    if total := re.fullmatch(r"t\s*(-?)([0-9]+)", text):
        if total[1] and expr.is_pool:
            raise Refusal("A pool cannot have fewer than 0 successes.")
        return Score(parse_digits(total[2]) * (-1 if total[1] else 1)), ""
    if re.fullmatch(r"[0-9]+", text):
        if not _is_run(text, expr):
            return _count(text, expr, known) if expr.is_pool else (_sum(text, expr), "")
        faces = [int(digit) for digit in text]
    elif re.fullmatch(r"[0-9,\s\[\]]+", text) and (text == "[]" or re.search("[0-9]", text)):
        faces = [parse_digits(digits) for digits in re.findall("[0-9]+", text)]
    else:
        what = "successes (`3`)" if expr.is_pool else "sum (`9`), the total (`t12`)"
        raise Refusal(f"Cannot read `{text[:40]}` as a result. Type the {what} or faces (`1,5,6`).")
    if len(faces) > 3 * limits.DICE:
        raise Refusal(f"That is far over the limit of {limits.DICE:,} dice in a roll.")
    result = score(expr, faces)
    if known and len(faces) != result.expected:
        added = result.expected - expr.size
        due = f"{expr.size} dice{f' and {added} more from explosions' if added else ''}"
        return result, f"{len(faces)} faces were typed for {due}."
    return result, ""


def _is_run(digits: str, expr: Expr) -> bool:
    if len(digits) < 3 or any(group.sides != 6 for group in expr.groups):
        return False
    most = expr.size if expr.is_pool else expr.span[1]
    return len(digits) > 6 or int(digits) > most


def _count(digits: str, expr: Expr, known: bool) -> tuple[Score, str]:
    successes = parse_digits(digits)
    if len(digits) > 1 and successes > (expr.size if known else _LIKELY_SUCCESSES):
        raise Refusal(
            f"{successes} successes is more than this pool can hold. "
            f"For faces, type `{','.join(digits)}`."
        )
    too_many = known and successes > expr.size and not (expr.can_explode and expr.size)
    warning = f"{successes} successes from {expr.size} dice." if too_many else ""
    return Score(successes + expr.modifier), warning


def _sum(digits: str, expr: Expr) -> Score:
    shown = parse_digits(digits)
    low, high = expr.span
    if shown < low or (shown > high and not expr.can_explode):
        raise Refusal(
            f"{Expr(expr.groups)} shows {low} to {high}, not {shown}. "
            f"For a total with its modifiers, type `t{shown}`."
        )
    return Score(shown + expr.modifier)


def write_faces(faces: tuple[int, ...]) -> str:
    """Faces as `read_result` takes them back."""
    return ",".join(map(str, faces)) if len(faces) > 1 else f"[{''.join(map(str, faces))}]"
