"""Reading dice notation, such as `(2d6+3)*2`. Nothing left over is ever ignored."""

import re
from collections.abc import Callable

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Dice, Expr, Formula, Special
from vaelora_tracker.dice.numbers import parse_digits as parse_digits
from vaelora_tracker.dice.numbers import plain_minus as plain_minus
from vaelora_tracker.dice.suffixes import KEEP, read_keep, read_suffixes, standing_faces
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit

DIE = r"(?:[dwкд](?:[0-9]|%)|df(?![^\W\d]{3}|[^\W\dkdx]))"
"""The start of dice without a count. German has W for d, and Russian к or д."""

_SYMBOLS = str.maketrans({"≥": ">=", "≤": "<=", "×": "*", "х": "x", "÷": "/"})
_SIGNS = re.compile(r"[-+\s]*")
_TERM = re.compile(r"([0-9]+(?:\s+(?=d))?)?(?:[dwкд]([0-9]+|%)|d(f))|([0-9]+)")
_OPERATOR = re.compile(r"\s*([*/]|x(?=[-+\s]*(?:[0-9({]|" + DIE + ")))")
_KEEP = re.compile(KEEP)
_SIGN = re.compile(r"\s*[-+]")
_COMMA = re.compile(r"\s*,")
_START = re.compile(
    rf"(?:/r(?:oll)?)?[-+\s]*(?:(?:[({{]|\[\[|/r(?:oll)?\s)[-+\s]*)*(?:[0-9]|{DIE})"
)
_CHAT = re.compile(r"(?:^|(?<=\[\[))\s*/r(?:oll)?(?![a-z])", re.IGNORECASE)
_FOREIGN_DIE = re.compile(r"(?<!\w)[wкд][0-9]+")


def plain_notation(text: str) -> str:
    """Return the text in lower case, with the keyboard's signs for the printer's."""
    return plain_minus(text.lower()).translate(_SYMBOLS).strip()


def without_chat_command(text: str) -> str:
    """Return the text without the `/r` or `/roll` of a chat tool."""
    return _CHAT.sub("", text)


def reads_as_dice(text: str) -> bool:
    return bool(_START.match(plain_minus(text.lower())))


def continues_dice(before: str, word: str) -> bool:
    """Whether the word is more of the dice before it, as in `2d6 + 3` or `( 2d6 ) x 2`."""
    before, word = plain_notation(before), plain_notation(word)
    is_open = sum(map(before.count, "({[")) > sum(map(before.count, ")}]"))
    if before[-1:].isdigit() and word[:1].isalnum() and not _OPERATOR.match(word) and word != "x":
        return False
    if is_open or before.endswith((*"+-*/x", "/r")):
        return True
    return word.startswith(tuple("+-")) or word == "x" or bool(_OPERATOR.match(word))


def refuse_tags(text: str, is_tag: Callable[[str], bool]) -> None:
    """Refuse a die that is also someone's tag: `w2` is a German d2, and may be Wolf 2."""
    for word in _FOREIGN_DIE.findall(text.lower()):
        if is_tag(word):
            raise Ambiguous(f"`{word}` is someone's tag. For a die, type `d{word[1:]}`.")


def parse_expr(text: str) -> Expr:
    """Read `2d6+3` and the like. A plain number is an expression without dice."""
    if len(text) > limits.LINE:
        raise OverLimit(f"That roll is over the limit of {limits.LINE:,} characters.")
    text = without_chat_command(plain_notation(text)).replace("[[", "(").replace("]]", ")")
    reader = _Reader(text)
    expr = reader.sum()
    if reader.at < len(text):
        raise reader.unreadable(reader.at)
    if len({bool(group.target) for group in expr.groups}) > 1:
        raise Malformed("A roll either counts successes or adds faces; this one does both.")
    throws = sum(g.number * g.sides / standing_faces(g) for g in expr.checked().thrown())
    if throws > 2 * limits.DICE:
        raise OverLimit(f"Those rerolls are far over the limit of {limits.DICE:,} dice in a roll.")
    return expr


class _Reader:
    """A sum is of products, a product of factors, and a factor may hold sums again."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.operations = 0

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        if found := wanted.match(self.text, self.at):
            self.at = found.end()
        return found

    def unreadable(self, at: int) -> Malformed:
        rest = self.text[at:].strip()[:40] or self.text.strip()[-40:]
        cause = f"Cannot read `{rest}` as dice" if rest else "No dice are given"
        return Malformed(f"{cause}. Try `2d6+3`, `4d6kh3` or `7d6>=5`.")

    def count_operation(self) -> None:
        self.operations += 1
        if self.operations > limits.NESTING:
            raise OverLimit(f"That is over the limit of {limits.NESTING} brackets, `*` and `/`.")

    def sum(self) -> Expr:
        terms = [self.signed(self.product)]
        while _SIGN.match(self.text, self.at):
            terms.append(self.signed(self.product))
        return _added(terms)

    def signed(self, read: Callable[[], Expr]) -> Expr:
        start, signs = self.at, self.take(_SIGNS)
        if not (_TERM.match(self.text, self.at) or self.text.startswith(("(", "{"), self.at)):
            raise self.unreadable(start)
        return read().negated() if signs and signs[0].count("-") % 2 else read()

    def product(self) -> Expr:
        left = self.factor()
        while found := self.take(_OPERATOR):
            self.count_operation()
            parts = (left, self.signed(self.factor))
            left = _worked_out(Formula("/" if found[1] == "/" else "*", parts))
        return left

    def factor(self) -> Expr:
        if not (term := self.take(_TERM)):
            return self.brackets()
        count, sides, fudge, number = term.groups()
        if number:
            return Expr(modifier=parse_digits(number))
        size = 3 if fudge else 100 if sides == "%" else parse_digits(sides)
        group = Dice(parse_digits((count or "1").strip()), size, special=Special(fudge=bool(fudge)))
        group, self.at = read_suffixes(group, self.text, self.at)
        return Expr((group,))

    def brackets(self) -> Expr:
        self.count_operation()
        opening = self.text[self.at]
        self.at += 1
        parts = [self.sum()]
        while opening == "{" and self.take(_COMMA):
            parts.append(self.sum())
        if not self.text[self.at :].strip():
            raise Malformed(f"A bracket `{opening}` is not closed.")
        if not self.take(re.compile(r"\s*\)" if opening == "(" else r"\s*}")):
            raise self.unreadable(self.at)
        if opening == "(" or not (keep := self.take(_KEEP)):
            return _added(parts)
        if len(parts) == 1:
            raise Malformed("A group keeps among rolls with commas between: `{1d8,1d6}kh1`.")
        return _worked_out(Formula("keep", tuple(parts), read_keep(keep, len(parts))))


def _added(terms: list[Expr]) -> Expr:
    groups = tuple(group for term in terms for group in term.groups)
    return Expr(groups, sum(term.modifier for term in terms))


def _worked_out(formula: Formula) -> Expr:
    """Return the formula as a term, or as a number if it holds no dice."""
    if any(part.is_pool for part in formula.parts):
        raise Malformed("Successes can be added to, but not multiplied, divided or kept.")
    if formula.operator == "/":
        divisor = formula.parts[1]
        low, high = (end + divisor.modifier for end in divisor.span)
        if low <= 0 <= high:
            raise Malformed(f"Cannot divide by `{divisor}`, which can be 0.")
        if divisor.can_explode:
            raise Malformed(f"Cannot divide by `{divisor}`, which explodes.")
    low, high = formula.span
    if (most := max(-low, high)) > limits.NUMBER:
        raise OverLimit(f"{most:,} is over the limit of {limits.NUMBER:,} for a number.")
    if not any(part.groups for part in formula.parts):
        return Expr(modifier=low)
    return Expr((Dice(1, 0, special=Special(formula=formula)),))
