"""An attack before any die is rolled. The rule, its explanation and its odds all read this."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import product
from math import prod
from typing import NamedTuple

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.budget import spend
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.errors import Refusal
from vaelora_tracker.powers.modifiers import Modifiers
from vaelora_tracker.systems.vala import d20
from vaelora_tracker.systems.vala.damage_types import AS_IT_IS, Landed, Scale, bare

_STEPS_A_CASE = 60
"""What it costs to land one portion of one combination of damage rolls."""


def summed(first: Expr, second: Expr) -> Expr:
    return Expr(first.groups + second.groups, first.modifier + second.modifier)


class Portion(NamedTuple):
    """One type of an attack's damage."""

    expr: Expr
    type: str
    scale: Scale
    extra: tuple[tuple[str, Expr], ...] = ()
    """Dice from each status with `harm=`."""

    @property
    def whole(self) -> Expr:
        return reduce(summed, [dice for _, dice in self.extra], self.expr)

    def doubled(self) -> "Portion":
        extra = tuple((name, dice.doubled()) for name, dice in self.extra)
        return self._replace(expr=self.expr.doubled(), extra=extra)


class Wound(NamedTuple):
    """What a hit does, and what stands in its way."""

    portions: tuple[Portion, ...]
    offhand: bool = False
    parry: int = 0
    rolls_with: int | None = None
    """The defender's level, if they Roll with the Punch."""

    def doubled(self) -> "Wound":
        """A critical hit doubles the dice, and not the modifiers."""
        return self._replace(portions=tuple(portion.doubled() for portion in self.portions))

    def force(self, rolls: Sequence[int]) -> int:
        """The attack's own damage, which Roll with a Punch must match."""
        return sum([max(rolled, 0) // (1 + self.offhand) for rolled in rolls])

    def land(self, rolls: Sequence[int], softened: bool = False) -> list[Landed]:
        """Rule 5. Parry comes off the portions in turn, until it is used up."""
        landed, parry = [], self.parry
        is_blunt = softened and any(bare(one.type) == "bludgeoning" for one in self.portions)
        for portion, rolled in zip(self.portions, rolls, strict=True):
            amount = rolled = max(rolled, 0)
            steps = []
            if self.offhand:
                amount //= 2
                steps.append(("off hand", amount))
            if parried := parry and min(parry, amount):
                amount, parry = amount - parried, parry - parried
                steps.append((f"Parry −{parried}", amount))
            scale = portion.scale
            if softened and (bare(portion.type) == "bludgeoning" or not is_blunt):
                scale = scale._replace(resists=True)
            if scale is not AS_IT_IS:
                steps += scale.steps(amount)
            landed.append(Landed(rolled, portion.type, steps))
        return landed


@lru_cache(maxsize=256)
def damage_odds(wound: Wound) -> odds.Odds:
    if len(wound.portions) > 1 and not wound.parry and wound.rolls_with is None:
        first, rest = wound.portions[:1], wound.portions[1:]
        return odds.add(*(damage_odds(wound._replace(portions=some)) for some in (first, rest)))
    each = [odds.distribution(portion.whole) for portion in wound.portions]
    spend(_STEPS_A_CASE * len(each) * prod(map(len, each)) * (1 + (wound.rolls_with is not None)))
    result: dict[int, float] = defaultdict(float)
    for case in product(*(one.items() for one in each)):
        rolls, chance = [rolled for rolled, _ in case], prod(p for _, p in case)
        softens = 0.0
        if wound.rolls_with is not None:
            softens = odds.at_least(odds.distribution(die(6, wound.rolls_with)), wound.force(rolls))
        for softened, share in ((True, softens), (False, 1 - softens)):
            if share > 1e-12:
                result[sum(part.amount for part in wound.land(rolls, softened))] += chance * share
    return dict(result)


class AttackPlan(NamedTuple):
    bonus: Modifiers
    expr: Expr
    armour: tuple[Term, ...]
    ac: int
    sure_critical: str
    wound: Wound

    def chances(self) -> dict[str, float]:
        hits = d20.reaching(self.bonus, self.ac)
        any_hit = sum(hits.values())
        critical = any_hit if self.sure_critical else hits[20]
        return {"miss": 1 - any_hit, "hit": any_hit - critical, "critical": critical}

    def damage_odds(self) -> odds.Odds:
        """What the target takes, misses included."""
        chances = self.chances()
        result: dict[int, float] = defaultdict(float, {0: chances["miss"]})
        for outcome, wound in (("hit", self.wound), ("critical", self.wound.doubled())):
            for amount, p in damage_odds(wound).items():
                result[amount] += chances[outcome] * p
        return result

    def odds_text(self, to_drop: int, *, has_dice: bool) -> str:
        text = f"{odds.percent(1 - self.chances()['miss'])} to hit"
        try:
            damage = self.damage_odds() if has_dice else None
        except Refusal:
            damage = None
        if damage is None:
            return text
        text += f", {odds.mean(damage):.1f} damage expected"
        drops = odds.at_least(damage, to_drop) if to_drop else 0
        return f"{text}, {odds.percent(drops)} to drop" if drops else text
