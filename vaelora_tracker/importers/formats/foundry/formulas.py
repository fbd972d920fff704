"""Works out Foundry's formulas, such as `@scale.monk.die + @mod` and `max(1, @prof * 2)`."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

_LONGEST = 300
_REFERENCE = re.compile(r"@([a-zA-Z](?:[\w.]|-(?=[a-zA-Z]))*)")
_DIE = re.compile(r"(?<![\w.)])([0-9]{0,3}|\([^()]*\))d([0-9]{1,4})\b")
_OPERATORS: dict[type, Callable[[Any, Any], float]] = {
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + 0.5),
    "abs": abs,
    "min": min,
    "max": max,
}


class Underivable(Exception):
    """A value depends on something that the file lacks, or that only Foundry can work out."""


class WorkedFormula(NamedTuple):
    """A formula that has been worked out: its dice, as count and sides, and one number."""

    dice: tuple[tuple[int, int], ...] = ()
    number: float = 0

    def __str__(self) -> str:
        terms = [f"{count:+}d{sides}" for count, sides in self.dice]
        if self.number or not terms:
            terms.append(f"{math.floor(self.number):+}")
        return re.sub("(?<=.)([-+])", r" \1 ", "".join(terms).removeprefix("+"))

    @property
    def average(self) -> int:
        return math.floor(self.number + sum(count * (sides + 1) / 2 for count, sides in self.dice))

    @property
    def total(self) -> int:
        if self.dice:
            raise Underivable(f"`{self}` is not a plain number")
        return math.floor(self.number)


def work_out(formula: str, look_up: Callable[[str], str]) -> WorkedFormula:
    """Return the formula's value. `look_up` gives the value of a path after an `@`."""
    text = re.sub(r"\[[^\]]*\]", "", formula).strip(" +")
    try:
        if len(text) > _LONGEST:
            raise ValueError
        text = _REFERENCE.sub(lambda found: f"({look_up(found[1])})", text)
        text = _DIE.sub(lambda found: f"dice({found[1] or 1}, {found[2]})", text)
        return _value(ast.parse(text or "0", mode="eval").body)
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError):
        raise Underivable(f"`{formula.strip(' +')[:60]}` cannot be worked out") from None


def _value(node: ast.expr) -> WorkedFormula:
    match node:
        case ast.Constant(value=int() | float() as number) if abs(number) < 1e9:
            return WorkedFormula((), number)
        case ast.UnaryOp(op=ast.UAdd(), operand=inner):
            return _value(inner)
        case ast.UnaryOp(op=ast.USub(), operand=inner):
            return _negated(_value(inner))
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            left, right = _value(node.left), _value(node.right)
            right = _negated(right) if isinstance(node.op, ast.Sub) else right
            return WorkedFormula(left.dice + right.dice, left.number + right.number)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return WorkedFormula(
                (), _OPERATORS[type(node.op)](_number(node.left), _number(node.right))
            )
        case ast.Call(func=ast.Name(id="dice"), args=[count, sides]):
            die = int(_number(count)), int(_number(sides))
            return WorkedFormula((die,) if all(die) else ())
        case ast.Call(func=ast.Name(id=name)) if name in _FUNCTIONS:
            return WorkedFormula((), _FUNCTIONS[name](*map(_number, node.args)))
    raise ValueError


def _number(node: ast.expr) -> float:
    if (roll := _value(node)).dice:
        raise ValueError
    return roll.number


def _negated(roll: WorkedFormula) -> WorkedFormula:
    return WorkedFormula(tuple((-count, sides) for count, sides in roll.dice), -roll.number)
