"""What a reaction can still change: a roll that is not yet read, and a blow that has not landed."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.requests import Roll, Rolled, Throw


class Decision(NamedTuple):
    """How a test came out for whoever made it."""

    won: bool
    margin: int = 0
    """By how much, won or lost; never below 0."""
    values: Mapping[str, int] = {}
    """What a power may read of the roll: `successes`, and each set-off mark's face."""
    goal: int | None = None
    """The number that the roll was measured against, such as an AC or a defence's result."""
    words: Collection[str] = ()
    """What `if roll WORD:` may ask of it, once it is settled."""


class OpenRoll(Struct, kw_only=True):
    """A roll that has been thrown. Reactions change it in place until its contest is settled."""

    request: Roll | Throw
    rolled: Rolled
    """For a `Throw` it holds only the adjustments."""
    outcome: str = ""
    """The result of a `Throw`."""
    words: Collection[str] = ()
    """What a trigger may ask of it, such as `attack`, `dodge` or `dex`."""
    is_low_good: bool = False
    dice_for: Callable[[Fight[Any]], Expr] | None = None
    """What a defence would roll as a fight stands, so that a change of defence can be counted."""
    answered: set[tuple[Id, str]] = field(default_factory=set)
    """The powers that ran as it was thrown, by owner and name."""

    @property
    def value(self) -> int:
        return self.rolled.value


class Addition(NamedTuple):
    """Harm that a status or a power adds to a blow."""

    name: str
    amount: Expr
    type: str = ""
    is_joined: bool = True
    """Whoever rolls the damage throws these dice with it. The app throws those of a status."""


class Reduction(NamedTuple):
    """Harm that a power takes off a blow."""

    name: str
    by: int | Literal["half", "all"]


class Blow(Struct, kw_only=True):
    """Harm on its way to someone, from an attack or from anything else."""

    attacker: Id | None
    target: Id
    additions: tuple[Addition, ...] = ()
    reductions: tuple[Reduction, ...] = ()
    can_harm: bool = True
    """False for an attack that only holds or trips."""
    is_rolled: bool = False
    """Its amount is known, so added dice have no roll left to join."""
    is_negated: bool = False


class Stake(Struct, kw_only=True):
    """What hangs on the moment that is being announced. Steps such as `harm` act on it."""

    tester: Id | None = None
    """Who makes the attack or the check."""
    opponent: Id | None = None
    judge: Callable[[Fight[Any]], Decision] | None = None
    """How the test would come out for them as a fight stands; None before it can be told."""
    margin_counts: bool = False
    """Losing by less is better than losing by more."""
    is_open: bool = False
    """The GM judges the result, so the app cannot tell that it is a success."""
    roll: OpenRoll | None = None
    defences: Collection[OpenRoll] = ()
    blow: Blow | None = None
    is_touched: bool = False
    """A step has tried to change the roll."""
    verdict: Literal["", "succeed", "retest"] = ""
    """What a power has made of a failed test."""
    tried: set[tuple[Id, str]] = field(default_factory=set)
    """The powers that have had their one go at it, by owner and name."""
