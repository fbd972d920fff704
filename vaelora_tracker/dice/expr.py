"""What is to be rolled."""

from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.errors import Refusal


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
    reroll: bool = False
    """Roll one failed die again, an unmarked one first, before any explodes."""

    def explodes_at(self, place: int) -> bool:
        return self.explode or place in self.exploding

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.number

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        target = f">={self.target}" if self.target else ""
        return f"{self.number}d{self.sides}{'!' * self.explode}{keep}{target}"


class Expr(NamedTuple):
    """Dice and a flat modifier: either all summed, or all counted for successes."""

    groups: tuple[Dice, ...] = ()
    modifier: int = 0

    @property
    def is_pool(self) -> bool:
        return any(group.target for group in self.groups)

    @property
    def size(self) -> int:
        return sum(group.number for group in self.groups)

    @property
    def can_explode(self) -> bool:
        return any(group.explode or group.exploding for group in self.groups)

    @property
    def span(self) -> tuple[int, int]:
        """The least and the most that summed dice show, without the modifier or explosions."""
        ends = [sorted((g.sign * g.kept, g.sign * g.kept * g.sides)) for g in self.groups]
        return sum(low for low, _ in ends), sum(high for _, high in ends)

    def plus(self, modifier: int) -> "Expr":
        return Expr(self.groups, self.modifier + modifier)

    def checked(self) -> "Expr":
        if self.size > limits.DICE:
            raise Refusal(f"{self.size:,} dice is over the limit of {limits.DICE:,} in a roll.")
        return self

    def __str__(self) -> str:
        text = "".join(f"{'-' if group.sign < 0 else '+'}{group}" for group in self.groups)
        if self.modifier or not text:
            text += f"{self.modifier:+}"
        return text.removeprefix("+")


def pool(number: int) -> Expr:
    """That many d6, where a 5 or 6 is a success."""
    return Expr((Dice(max(number, 0), 6, target=5),))


def die(sides: int, modifier: int = 0, edge: int = 0) -> Expr:
    """One die; with an `edge` above or below 0, the higher or the lower of two."""
    group = Dice(2, sides, keep=1 if edge > 0 else -1) if edge else Dice(1, sides)
    return Expr((group,), modifier)
