"""Formulas: dice notation with names such as `<dex>`, which is read and never run as code."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import DIE, parse_expr, plain_notation
from vaelora_tracker.dice.quick import parse_quick
from vaelora_tracker.errors import Malformed

Lookup = Callable[[str], str]
"""Gives the number or the dice that a name stands for."""

_NAME = re.compile(r"<\s*([^\W\d][\w .-]*?)\s*>")
_LONE_DIE = re.compile(r"1?d([0-9]+)!?", re.IGNORECASE)
_GOAL = re.compile(r"(.*?(?<!cs)(?<![ro!]))([<>]=)(.*<.*)")
_COMPARISON = re.compile(r"(.+?)(<=|>=|!=|==?|<|>)(.+)")
_OPERATORS = {
    **{"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt},
    **{"=": operator.eq, "==": operator.eq, "!=": operator.ne},
}
dice_in = lru_cache(maxsize=4096)(parse_expr)


class CheckDice(NamedTuple):
    """The dice of a check, and the number that they must reach or stay under, if it has one."""

    expr: Expr
    goal: int | None = None
    under: bool = False


def names_in(formula: str) -> list[str]:
    return [name.lower() for name in _NAME.findall(formula)]


def is_number(text: str) -> bool:
    return text.lstrip("+-").isdecimal()


def has_dice(formula: str) -> bool:
    return bool(re.search(DIE, _NAME.sub("1", formula).lower()))


def sides_of(text: str) -> str:
    """Return `8` for `d8`, and any other text as it is."""
    return die[1] if (die := _LONE_DIE.fullmatch(text)) else text


def filled(formula: str, lookup: Lookup) -> str:
    """Return the formula with a value for each name. After `d` or before `/`, d8 is 8."""

    def value(name: re.Match[str]) -> str:
        text = lookup(name[1].lower())
        before, after = formula[: name.start()].lower(), formula[name.end() :].lower()
        if before.endswith("d") or after.lstrip().startswith("/"):
            text = sides_of(text)
        if text.isdecimal() or not (before or after):
            return text
        if after.startswith("d") and is_number(text):
            return str(max(int(text), 0))
        return text if _LONE_DIE.fullmatch(text) else f"({text})"

    return _NAME.sub(value, formula) if "<" in formula else formula


def rolled(formula: str, lookup: Lookup) -> Expr:
    return dice_in(filled(formula, lookup))


def number(formula: str, lookup: Lookup) -> int:
    """Work out a formula that has no dice. A key that holds one die counts as its sides."""
    expr = rolled(formula, lambda name: sides_of(lookup(name)))
    if expr.groups:
        raise Malformed(f"`{formula[:60]}` must come to a number, and here it is {expr}.")
    return expr.modifier


def holds(test: str, lookup: Lookup) -> bool:
    """Judge comparisons that are joined by `and` and `or`."""

    # Lists, so that checking a file reads every part, whatever the earlier ones come to.
    cases = [
        [*map(_is_true, case.split(" and "))]
        for case in filled(test, lambda name: sides_of(lookup(name))).lower().split(" or ")
    ]
    return any(map(all, cases))


@lru_cache(maxsize=4096)
def _is_true(comparison: str) -> bool:
    found = _COMPARISON.fullmatch(plain_notation(comparison))
    if not found:
        raise Malformed(f"`{comparison.strip()[:60]}` is no comparison. Try `<roll> <= <key>/2`.")
    left, right = (number(side, str) for side in (found[1], found[3]))
    return bool(_OPERATORS[found[2]](left, right))


def check_dice(formula: str, lookup: Lookup) -> CheckDice:
    """Read a game's `check`, such as `1d100<=<key>`, `1d20+<key>` or `<key>d6>=6`."""
    if found := _GOAL.fullmatch(formula):
        return CheckDice(rolled(found[1], lookup), number(found[3], lookup), found[2] == "<=")
    return _quick(filled(formula, lookup))


def own_dice(text: str) -> CheckDice:
    """Read a key that holds a whole roll, such as `2d6+1` or `1d100<=45`."""
    roll = _quick(text)
    first = roll.expr.groups[0]
    if first.target and first.is_lone_and_large and roll.expr == Expr((first,)):
        return CheckDice(dice_in(f"1d{first.sides}"), first.target, first.special.under)
    return roll


@lru_cache(maxsize=4096)
def _quick(text: str) -> CheckDice:
    quick = parse_quick(text)
    if quick.against or quick.times > 1 or quick.label or not has_dice(text):
        raise Malformed(f"`{text[:60]}` must be one roll of dice, such as `1d20+3`.")
    return CheckDice(quick.expr, quick.difficulty, quick.under)
