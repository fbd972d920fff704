"""Reading dice notation. Nothing left over is ever ignored."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Dice, Expr, pool
from vaelora_tracker.errors import Refusal

_MINUS = {ord(dash): "-" for dash in "−–—‐‑"}
_SIGNS = re.compile(r"[-+\s]*")
_TERM = re.compile(r"(?:([0-9]+)\s*)?d([0-9]+|%)|([0-9]+)")
_SUFFIX = re.compile(r"\s*(?:(!)|(kh|kl|k)([0-9]*)|((?:cs)?\s*(?:>=|≥|>)|t|s)\s*([0-9]+))")
_DIFFICULTY = re.compile(r"(?<![a-z])d[rc]\s*=?\s*([0-9]+)\s*$")
_EDGE = re.compile(r"(?<![a-z])(adv|dis)(?![a-z])")
_START = re.compile(r"[-+\s]*(?:[0-9]|d[0-9%])")


class Quick(NamedTuple):
    """A quick roll: alone, against a difficulty, or against another roll."""

    expr: Expr
    difficulty: int | None = None
    against: Expr | None = None
    label: str = ""


def plain_minus(text: str) -> str:
    return text.translate(_MINUS)


def reads_as_dice(text: str) -> bool:
    return bool(_START.match(plain_minus(text.lower())))


def parse_digits(digits: str) -> int:
    if len(digits) > 12 or int(digits) > limits.NUMBER:
        shown = digits if len(digits) <= 12 else f"{digits[:12]}…"
        raise Refusal(f"{shown} is over the limit of {limits.NUMBER:,} for a number.")
    return int(digits)


def parse_expr(text: str) -> Expr:
    """Read `2d6+3` and the like. A plain number is an expression without dice."""
    text = plain_minus(text.lower()).strip()
    if len(text) > limits.LINE:
        raise Refusal(f"That roll is over the limit of {limits.LINE:,} characters.")
    groups: list[Dice] = []
    modifier = at = 0
    while at < len(text) or not at:
        signs = _SIGNS.match(text, at)
        assert signs is not None
        term = _TERM.match(text, signs.end())
        if not term or (at and not signs[0].strip()):
            rest = text[at:].strip()[:40]
            cause = f"Cannot read `{rest}` as dice" if rest else "No dice are given"
            raise Refusal(f"{cause}. Try `2d6+3`, `4d6kh3` or `7d6>=5`.")
        sign = -1 if signs[0].count("-") % 2 else 1
        at = term.end()
        if term[3]:
            modifier += sign * parse_digits(term[3])
            continue
        sides = 100 if term[2] == "%" else parse_digits(term[2])
        group, at = _suffixes(Dice(parse_digits(term[1] or "1"), sides, sign), text, at)
        groups.append(_checked(group))
    if len({bool(group.target) for group in groups}) > 1:
        raise Refusal("A roll either counts successes or adds faces; this one does both.")
    return Expr(tuple(groups), modifier).checked()


def _suffixes(group: Dice, text: str, at: int) -> tuple[Dice, int]:
    while found := _SUFFIX.match(text, at):
        if found[1] and not group.explode:
            group = group._replace(explode=True)
        elif found[2] and not group.keep:
            keep = parse_digits(found[3] or "1")
            if not 1 <= keep <= group.number:
                raise Refusal(f"Cannot keep {keep} of {group.number} dice.")
            group = group._replace(keep=-keep if found[2] == "kl" else keep)
        elif found[4] and not group.target:
            target = parse_digits(found[5])
            if found[4].endswith(">"):
                raise Refusal(
                    f"`>{target}` means different things in different tools. "
                    f"Type `{group}>={target}` or `{group}>={target + 1}`."
                )
            if not 1 <= target <= group.sides:
                raise Refusal(f"A d{group.sides} has no face {target}.")
            group = group._replace(target=target)
        else:
            break
        at = found.end()
    return group, at


def _checked(group: Dice) -> Dice:
    if not 1 <= group.sides <= limits.SIDES:
        raise Refusal(f"A die has from 1 side to the limit of {limits.SIDES:,}, not {group.sides}.")
    if group.explode and group.sides == 1:
        raise Refusal("A d1 would explode for ever.")
    if group.keep and (group.explode or group.target):
        raise Refusal("Dice that are kept (`kh`, `kl`) cannot also explode or count successes.")
    return group


def parse_quick(text: str, usual: Callable[[int], Expr] = pool) -> Quick:
    """Read a quick roll. `usual` says what a bare number stands for."""
    text, _, label = text.partition("#")
    text = text.lower()
    difficulty = None
    if found := _DIFFICULTY.search(text):
        difficulty, text = parse_digits(found[1]), text[: found.start()]
    sides = [_side(part, usual) for part in re.split(r"(?<![a-z])vs\.?(?![a-z])", text)]
    if len(sides) + (difficulty is not None) > 2:
        raise Refusal("A roll goes against one thing: `7 dr4` or `7 vs 5`.")
    return Quick(sides[0], difficulty, sides[1] if len(sides) == 2 else None, label.strip())


def _side(text: str, usual: Callable[[int], Expr]) -> Expr:
    edges = set(_EDGE.findall(text))
    expr = parse_expr(_EDGE.sub(" ", text))
    if not expr.groups:
        expr = usual(expr.modifier).checked()
    if not edges:
        return expr
    first = expr.groups[0]
    if first != Dice(1, first.sides):
        raise Refusal("`adv` and `dis` need a single die first, as in `d20+5 adv`.")
    if len(edges) == 1:
        first = Dice(2, first.sides, keep=1 if "adv" in edges else -1)
    return Expr((first, *expr.groups[1:]), expr.modifier)
