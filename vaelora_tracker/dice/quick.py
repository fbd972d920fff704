"""Reading a quick roll: its dice, what it goes against, how often it is made, and its label."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Dice, Expr, pool, with_edge
from vaelora_tracker.dice.labels import EXPLICIT_DICE, split_labels
from vaelora_tracker.dice.notation import DIE, parse_expr, plain_notation, without_chat_command
from vaelora_tracker.dice.numbers import parse_digits
from vaelora_tracker.dice.suffixes import refuse_strict
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit

_INLINE = re.compile(r"\s*\[\[((?:(?!\[\[).)*)\]\](?!\]|\s*[-+*/x×]\s*[0-9d(\[])(.*)", re.DOTALL)
_REPEAT = re.compile(rf"\s*(secret\s+)?([0-9]+)#(?=[({{]*[0-9]*{DIE})", re.IGNORECASE)
_SECRET = re.compile(r"\bsecret\b(?![^\[\]]*\])", re.IGNORECASE)
_DIFFICULTY = re.compile(r"(?<![a-z])d[rc]\s*(?:=\s*)?([0-9]+)(?=\s*(?:(?:adv|dis)\s*)?$)")
_EDGE = re.compile(r"(?<![a-z])(adv|dis)(?![a-z])")
_VERSUS = re.compile(r"(?<![a-z])vs\.?(?![a-z])")
_COMPARISON = re.compile(r"(?<![ro])([<>]=?)\s*(-?)([0-9]+)\s*$")
_COUNTED = re.compile(r"(?:(?<![ro])[<>]=|[ts])\s*[0-9]+.*[-+].*[dwкд]")
"""Dice that count successes, with more dice after them."""
_ENDS_IN_NUMBER = re.compile(r"(?:[-+*/x]\s*[0-9]+|[)}\]])$")


class Quick(NamedTuple):
    """A quick roll: alone, against a difficulty, or against another roll."""

    expr: Expr
    difficulty: int | None = None
    against: Expr | None = None
    label: str = ""
    under: bool = False
    """The difficulty is met at or below it."""
    times: int = 1
    secret: bool = False

    def meets(self, value: int) -> bool:
        assert self.difficulty is not None
        return value <= self.difficulty if self.under else value >= self.difficulty

    @property
    def goal(self) -> str:
        """What it has to do, as in `reach 15`; empty if it goes against nothing."""
        if self.difficulty is None:
            return "" if self.against is None else f"beat {self.against}"
        return f"roll {self.needs}" if self.under else f"reach {self.needs}"

    @property
    def needs(self) -> str:
        return f"{self.difficulty} or less" if self.under else str(self.difficulty)


def parse_quick(text: str, usual: Callable[[int], Expr] = pool) -> Quick:
    """Read a quick roll. `usual` says what a bare number stands for."""
    if len(text) > limits.LINE:
        raise OverLimit(f"That roll is over the limit of {limits.LINE:,} characters.")
    if inline := _INLINE.fullmatch(text := without_chat_command(text)):
        text = f"{inline[1]} {inline[2]}"
    times = 1
    if repeat := _REPEAT.match(text):
        times, text = parse_digits(repeat[2]), (repeat[1] or "") + text[repeat.end() :]
    text, _, comment = text.partition("#")
    text, secrets = _SECRET.subn("", " ".join(text.split()))
    text, labels = split_labels(text)
    quick = _contest(plain_notation(text), usual)
    if not 1 <= times <= limits.REPEATS:
        kind = OverLimit if times else Malformed
        raise kind(f"A roll is made from once to the limit of {limits.REPEATS} times, not {times}.")
    if times > 1:
        Expr((quick.expr.groups + (quick.against or Expr()).groups) * times).checked()
    label = ", ".join(filter(None, (*labels, comment.strip())))
    return quick._replace(label=label, times=times, secret=bool(secrets))


def _contest(text: str, usual: Callable[[int], Expr]) -> Quick:
    difficulty = None
    if found := _DIFFICULTY.search(text):
        difficulty, text = parse_digits(found[1]), text[: found.start()] + text[found.end() :]
    own, *others = (_side(part, usual) for part in _VERSUS.split(text))
    goals = [difficulty, own.difficulty, *others, *(other.difficulty for other in others)]
    if sum(goal is not None for goal in goals) > 1:
        raise Malformed("A roll goes against one thing: `7 dr4`, `d20+5>=15` or `7 vs 5`.")
    if others:
        return own._replace(against=others[0].expr)
    return own if difficulty is None else own._replace(difficulty=difficulty)


def _side(text: str, usual: Callable[[int], Expr]) -> Quick:
    edges = set(_EDGE.findall(text))
    text = _EDGE.sub(" ", text).strip()
    quick = _compared(text, has_edge=bool(edges)) or Quick(parse_expr(text))
    expr = quick.expr
    if not EXPLICIT_DICE.search(text) and re.search("[*/x]", text):
        raise Malformed(f"`{text[:40]}` has no dice to multiply or divide.")
    if not expr.groups:
        expr = usual(expr.modifier).checked()
    elif "(" not in text:
        _refuse_bonus_successes(expr)
    if not edges:
        return quick._replace(expr=expr)
    first = expr.groups[0]
    if first != Dice(1, first.sides, special=first.special) or first.special.formula:
        raise Malformed("`adv` and `dis` need a single die first, as in `d20+5 adv`.")
    if len(edges) == 1:
        expr = with_edge(expr, 1 if ("adv" in edges) != quick.under else -1)
    return quick._replace(expr=expr)


def _compared(text: str, *, has_edge: bool) -> Quick | None:
    """Read a sum against the number that the text ends in; None if it counts successes."""
    found = _COMPARISON.search(text)
    left = text[: found.start()].rstrip() if found else ""
    if not found or left.endswith("cs") or _COUNTED.search(left):
        return None
    compare, goal = found[1], parse_digits(found[3]) * (-1 if found[2] else 1)
    expr = parse_expr(left)
    refuse_strict(left, compare, goal)
    if not _ENDS_IN_NUMBER.search(left) and not has_edge and _counts(expr, compare, goal):
        return None
    return Quick(expr, goal, under=compare == "<=")


def _counts(expr: Expr, compare: str, goal: int) -> bool:
    """Whether a comparison right after these dice is with each face, and not with their sum."""
    if expr.is_pool:
        return True
    if len(expr.groups) != 1:
        return False
    dice = expr.groups[0]
    if dice.special.formula or dice.special.fudge or dice.keep:
        return False
    if compare == ">=":
        low, high = expr.span
        return goal <= dice.sides or goal <= low or (goal > high and not dice.explode)
    if dice.number == 1 or goal > dice.sides:
        return False
    if goal >= dice.number:
        raise Ambiguous(
            f"`<={goal}` could be for each die or for their sum. "
            f"Type `{dice}cs<={goal}` to count successes, or `({expr})<={goal}` for the sum."
        )
    return True


def _refuse_bonus_successes(expr: Expr) -> None:
    """Refuse `1d20 t15 +5`, which is hardly five free successes, though `7d6t5+1` is one."""
    dice = expr.groups[0]
    if expr.size == 1 and expr.modifier and dice.target and dice.is_lone_and_large:
        summed = dice._replace(target=0)
        goal = f"{'<=' if dice.special.under else '>='}{dice.target}"
        raise Ambiguous(
            f"`{expr.modifier:+}` could add to the die or to its successes. Type "
            f"`{Expr((summed,), expr.modifier)}{goal}` for the die, "
            f"or `({summed}{goal}){expr.modifier:+}` for successes."
        )
