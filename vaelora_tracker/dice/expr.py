"""What is to be rolled: dice, the formulas that combine them, and their sum."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.errors import Malformed, OverLimit


class Formula(NamedTuple):
    """Two rolls multiplied or divided, or several of which the highest or lowest count."""

    operator: Literal["*", "/", "keep"]
    parts: tuple["Expr", ...]
    keep: int = 0

    def apply(self, values: Sequence[int]) -> int:
        if self.operator == "keep":
            return sum(sorted(values, reverse=self.keep > 0)[: abs(self.keep)])
        return values[0] * values[1] if self.operator == "*" else values[0] // values[1]

    @property
    def span(self) -> tuple[int, int]:
        spans = [[end + part.modifier for end in part.span] for part in self.parts]
        corners = zip(*spans, strict=True) if self.operator == "keep" else product(*spans)
        ends = [self.apply(corner) for corner in corners]
        return min(ends), max(ends)

    def __str__(self) -> str:
        if self.operator == "keep":
            return f"{{{','.join(map(str, self.parts))}}}{_keep_text(self.keep)}"
        left, right = self.parts
        is_left_bare = left.is_one_term
        is_right_bare = right.is_one_term and not any(g.special.formula for g in right.groups)
        return self.operator.join(
            (
                str(left) if is_left_bare else f"({left})",
                str(right) if is_right_bare else f"({right})",
            )
        )


class Special(NamedTuple):
    """The rarer ways of rolling, kept apart so that one comparison tells plain dice from these."""

    rerolls: range = range(0)
    """Faces that are rolled again."""
    once: bool = False
    """The second face stands, even if it is one of `rerolls`."""
    least: int = 0
    """A lower face counts as this."""
    under: bool = False
    """Successes are the faces at or below the target."""
    fudge: bool = False
    """The three faces are −1, 0 and 1."""
    extra_dice: Literal["", "compete", "stay", "join"] = ""
    """When dice both explode and are kept, those that explosions add compete for the kept places
    (`!kh3`), add to the kept places (`!dl1`), or join the die that exploded (`!!kh3`)."""
    formula: Formula | None = None
    """Each die stands for one result of this formula, and has no sides of its own."""


PLAIN = Special()


class Dice(NamedTuple):
    """Some dice of one size."""

    number: int
    sides: int
    sign: int = 1
    keep: int = 0
    """Keep this many of the highest, or of the lowest if negative; 0 keeps all."""
    target: int = 0
    """Count the dice at or above this face; 0 sums them."""
    explode: bool = False
    marks: tuple[str, ...] = ()
    """Names for the first dice, one each."""
    exploding: tuple[int, ...] = ()
    """Places of single dice that explode, when not all do."""
    reroll: int = 0
    """Roll this many failed dice again, once each and the unmarked first, before any explodes."""
    special: Special = PLAIN
    lucky: tuple[int, ...] = ()
    """Places of marked dice that are rolled again once if they fail, ahead of `reroll`."""

    def explodes_at(self, place: int) -> bool:
        return self.explode or place in self.exploding

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.number

    @property
    def is_lone_and_large(self) -> bool:
        """Whether this is one die above a d10, which games add to and hardly ever pool."""
        return self.number == 1 and self.sides > 10 and not self.explode

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.special.fudge else range(1, self.sides + 1)

    def worth(self, face: int) -> int:
        """Return what a face adds to the roll: itself, or in a pool 1 for a success."""
        if self.special.least:
            face = max(face, self.special.least)
        if not self.target:
            return face
        return int(face <= self.target if self.special.under else face >= self.target)

    @property
    def span(self) -> tuple[int, int]:
        low, high, special = 1, self.sides, self.special
        if special.formula:
            low, high = special.formula.span
        elif special.fudge:
            low, high = -1, 1
        elif special != PLAIN:
            if not special.once:
                low = special.rerolls.stop if low in special.rerolls else low
                high = special.rerolls.start - 1 if high in special.rerolls else high
            low, high = max(low, special.least), max(high, special.least)
        low, high = self.kept * low, self.kept * high
        return (low, high) if self.sign > 0 else (-high, -low)

    def doubled(self) -> "Dice":
        """Double the dice, as for a critical hit. Numbers, divisors and penalties stay."""
        if self.sign < 0:
            return self
        if not (formula := self.special.formula):
            return self._replace(number=2 * self.number, keep=2 * self.keep)
        parts = tuple(part.doubled() for part in formula.parts)
        if formula.operator != "keep" and formula.parts[0].groups:
            parts = (parts[0], formula.parts[1])
        return self._replace(special=Special(formula=formula._replace(parts=parts)))

    def __str__(self) -> str:
        special = self.special
        if special.formula:
            return ("+" if self.sign > 0 else "-").join([str(special.formula)] * self.number)
        text = f"{self.number}d{'F' if special.fudge else self.sides}"
        if again := special.rerolls:
            word = "ro" if special.once else "rr"
            if len(again) > 1 and (again[0] == 1 or again[-1] == self.sides):
                text += f"{word}<={again[-1]}" if again[0] == 1 else f"{word}>={again[0]}"
            else:
                text += "".join(f"{word}{face}" for face in again)
        if special.least:
            text += f"mi{special.least}"
        if self.explode:
            text += "!!" if special.extra_dice == "join" else "!"
        if special.extra_dice == "stay":
            text += f"d{'l' if self.keep > 0 else 'h'}{self.number - self.kept}"
        elif self.keep:
            text += _keep_text(self.keep)
        if self.target:
            needs_word = self.explode or (special.under and not self.is_lone_and_large)
            text += f"{'cs' if needs_word else ''}{'<=' if special.under else '>='}{self.target}"
        return text


def _keep_text(keep: int) -> str:
    return f"k{'h' if keep > 0 else 'l'}{abs(keep)}"


class Expr(NamedTuple):
    """Dice and a flat modifier: either all summed, or all counted for successes."""

    groups: tuple[Dice, ...] = ()
    modifier: int = 0

    def thrown(self) -> Iterator[Dice]:
        """Yield the dice that land on the table, in order, those within formulas included."""
        for group in self.groups:
            if formula := group.special.formula:
                for part in formula.parts * group.number:
                    yield from part.thrown()
            else:
                yield group

    @property
    def is_pool(self) -> bool:
        return any(group.target for group in self.groups)

    @property
    def is_one_term(self) -> bool:
        """Whether it needs no brackets round it."""
        if not self.groups:
            return self.modifier >= 0
        first = self.groups[0]
        is_repeated = first.special.formula and first.number > 1
        return len(self.groups) == 1 and first.sign > 0 and not (self.modifier or is_repeated)

    @property
    def size(self) -> int:
        size = 0
        for group in self.groups:
            formula = group.special.formula
            size += group.number * (sum(part.size for part in formula.parts) if formula else 1)
        return size

    @property
    def can_explode(self) -> bool:
        return any(group.explode or group.exploding for group in self.thrown())

    @property
    def span(self) -> tuple[int, int]:
        """The least and the most that summed dice show, without the modifier or explosions."""
        low = high = 0
        for group in self.groups:
            least, most = group.span
            low, high = low + least, high + most
        return low, high

    def plus(self, modifier: int) -> "Expr":
        return Expr(self.groups, self.modifier + modifier)

    def negated(self) -> "Expr":
        return Expr(tuple(g._replace(sign=-g.sign) for g in self.groups), -self.modifier)

    def doubled(self) -> "Expr":
        return Expr(tuple(group.doubled() for group in self.groups), self.modifier)

    def checked(self) -> "Expr":
        if self.size > limits.DICE:
            raise OverLimit(f"{self.size:,} dice is over the limit of {limits.DICE:,} in a roll.")
        return self

    def __str__(self) -> str:
        text = "".join(f"{'-' if group.sign < 0 else '+'}{group}" for group in self.groups)
        if self.modifier or not text:
            text += f"{self.modifier:+}"
        return text.removeprefix("+")


def with_edge(expr: Expr, edge: int) -> Expr:
    """Add a die to the first dice, and keep the highest, or with an `edge` below 0 the lowest."""
    if not edge:
        return expr
    first = expr.groups[0]
    if not first.sides or first.keep or first.target:
        raise Malformed(f"Advantage needs plain dice, not {expr}.")
    special = first.special._replace(extra_dice="join") if first.explode else first.special
    keep = first.number if edge > 0 else -first.number
    more = first._replace(number=first.number + 1, keep=keep, special=special)
    return Expr((more, *expr.groups[1:]), expr.modifier)


def pool(number: int) -> Expr:
    """Return that many d6, where a 5 or 6 is a success."""
    return Expr((Dice(max(number, 0), 6, target=5),))


def die(sides: int, modifier: int = 0, edge: int = 0) -> Expr:
    """Return one die, or with an `edge` above or below 0, the higher or the lower of two."""
    group = Dice(2, sides, keep=1 if edge > 0 else -1) if edge else Dice(1, sides)
    return Expr((group,), modifier)
