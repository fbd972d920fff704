"""Reading what real dice showed: a count, a sum, a total or the faces."""

import re

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.numbers import parse_digits, plain_minus
from vaelora_tracker.dice.rolling import Score, score
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit

_LIKELY_SUCCESSES = 20
"""In a pool of unknown size, two digits above this are taken for two faces run together."""


def read_result(text: str, expr: Expr, *, known: bool = True) -> tuple[Score, str]:
    """Return the score and a warning, which is empty if the result fits the dice."""
    text = plain_minus(text.strip().lower())
    if total := re.fullmatch(r"t\s*(-?)([0-9]+)", text):
        if total[1] and expr.is_pool:
            raise Malformed("A pool cannot have fewer than 0 successes.")
        return Score(parse_digits(total[2]) * (-1 if total[1] else 1)), ""
    if re.fullmatch(r"[-+][0-9]+", text) and _can_be_negative(expr) and not _is_signs(text, expr):
        return _sum(parse_digits(text[1:]) * (-1 if text[0] == "-" else 1), expr), ""
    if _is_signs(text, expr):
        faces = ["-0+".index(sign) - 1 for sign in re.findall("[-0+]", text)]
    elif re.fullmatch(r"[0-9]+", text):
        if not _is_run(text, expr):
            return (
                _count(text, expr, known) if expr.is_pool else (_sum(parse_digits(text), expr), "")
            )
        faces = [int(digit) for digit in text]
    elif re.fullmatch(r"[0-9,\s\[\]]+", text) and (text == "[]" or re.search("[0-9]", text)):
        faces = [parse_digits(digits) for digits in re.findall("[0-9]+", text)]
    elif _has_fudge(expr) and re.fullmatch(r"[,\s\[]*(?:[-+]?[0-9]{1,5}(?:[,\s\]]+|$))+", text):
        faces = [int(number) for number in re.findall("[-+]?[0-9]+", text)]
    else:
        what = "successes (`3`)" if expr.is_pool else "sum (`9`), the total (`t12`)"
        raise Malformed(
            f"Cannot read `{text[:40]}` as a result. Type the {what} or faces (`1,5,6`)."
        )
    if len(faces) > 3 * limits.DICE:
        raise OverLimit(f"That is far over the limit of {limits.DICE:,} dice in a roll.")
    result = score(expr, faces)
    if not known or len(faces) == result.expected:
        return result, ""
    due = f"{expr.size} {'die' if expr.size == 1 else 'dice'}"
    if added := result.expected - expr.size:
        due += f" and {added} more from explosions"
    miscount = f"{len(faces)} {'face was' if len(faces) == 1 else 'faces were'} typed for {due}."
    if expr.is_pool:
        # A GM may grant a pool one die more or less, but a sum of other dice is another roll.
        return result, miscount
    if len(expr.groups) == 1 and len(faces) == expr.groups[0].kept and not added:
        return result, ""
    raise Malformed(f"{miscount} {Expr(expr.groups)} takes a face for each, or `t` and the total.")


def _has_fudge(expr: Expr) -> bool:
    return any(group.special.fudge for group in expr.thrown())


def _can_be_negative(expr: Expr) -> bool:
    return not expr.is_pool and Expr(tuple(expr.thrown())).span[0] < 0


def _is_signs(text: str, expr: Expr) -> bool:
    """Whether the text is Fudge dice as they look: `+ - 0 +` or `+-0+`."""
    return len(text) > 1 and not text.strip("-0+, []") and text != "[]" and _has_fudge(expr)


def _is_run(digits: str, expr: Expr) -> bool:
    if len(digits) < 3 or any(group.sides != 6 for group in expr.thrown()):
        return False
    most = expr.size if expr.is_pool else Expr(tuple(expr.thrown())).span[1]
    return len(digits) > 6 or int(digits) > most


def _count(digits: str, expr: Expr, known: bool) -> tuple[Score, str]:
    successes = parse_digits(digits)
    if len(digits) > 1 and successes > (expr.size if known else _LIKELY_SUCCESSES):
        raise Malformed(
            f"{successes} successes is more than this pool can hold. "
            f"For faces, type `{','.join(digits)}`."
        )
    too_many = known and successes > expr.size and not (expr.can_explode and expr.size)
    warning = f"{successes} successes from {expr.size} dice." if too_many else ""
    return Score(successes + expr.modifier), warning


def _sum(shown: int, expr: Expr) -> Score:
    """Score dice that showed this in all, before any arithmetic."""
    if _is_bare(expr):
        low, high = expr.span
        if shown < low or (shown > high and not expr.can_explode):
            # One that is too high may hold a bonus that the sheet lacks.
            is_total = shown > high or shown - expr.modifier >= low
            hint = f" For a total with its modifiers, type `t{shown}`." if is_total else ""
            raise Malformed(f"{Expr(expr.groups)} shows {low} to {high}, not {shown}.{hint}")
        return Score(shown + expr.modifier)
    group = expr.groups[0]
    formula = group.special.formula
    if (
        not formula
        or len(expr.groups) * group.number * sum(bool(p.groups) for p in formula.parts) > 1
    ):
        raise Ambiguous(
            f"A sum of {shown} does not settle {expr}. Type the faces, or `t{shown}` for the total."
        )
    values = [_sum(shown, part).value if part.groups else part.modifier for part in formula.parts]
    return Score(group.sign * formula.apply(values) + expr.modifier)


def _is_bare(expr: Expr) -> bool:
    """Whether its dice are only added, subtracted or kept."""
    return all(
        formula.operator == "keep" and all(_is_bare(p) and not p.modifier for p in formula.parts)
        for group in expr.groups
        if (formula := group.special.formula)
    )


def write_faces(faces: tuple[int, ...]) -> str:
    """Write faces as `read_result` takes them back."""
    return ",".join(map(str, faces)) if len(faces) > 1 else f"[{''.join(map(str, faces))}]"
