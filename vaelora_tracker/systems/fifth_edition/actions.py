"""The actions and rests that fifth edition adds to the shared ones."""

from collections.abc import Sequence
from typing import Any

from vaelora_tracker.dice.expr import Dice, Expr, Special
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Counter, Id
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.d20 import actions as d20
from vaelora_tracker.kit.d20 import attacks, conditions, effects, health, rolls, turn
from vaelora_tracker.kit.d20.attacks import D20Attack
from vaelora_tracker.kit.d20.conditions import GRAPPLED
from vaelora_tracker.kit.d20.sheet import Cost, Fight, Fighter
from vaelora_tracker.kit.d20.weapons import dice_of
from vaelora_tracker.language.amounts import Portion
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.systems.fifth_edition.sheet import Character, character


class FifthAttack(D20Attack):
    """An attack that may be made with two hands, and that knows of two class features."""

    def portions(self, who: Fighter) -> Sequence[Portion]:
        portions, hero = super().portions(who), character(who)
        if not portions or not portions[0].amount.groups:
            return portions
        (first, type), *others = portions
        if "twohanded" in self.said.tactics:
            entry = next((one for one in hero.weapons if one.name == self.weapon.name), None)
            first = (
                dice_of(entry.versatile).plus(first.modifier)
                if entry and entry.versatile
                else first
            )
        if (low := hero.scales.get("reroll")) and {"twohanded", "melee"} <= self.about:
            again = Special(rerolls=range(1, low + 1), once=True)
            first = first._replace(groups=tuple(g._replace(special=again) for g in first.groups))
        return [Portion(first, type), *others]

    def critical_portions(self, who: Fighter) -> Sequence[Portion]:
        portions, more = super().critical_portions(who), character(who).scales.get("brutal", 0)
        if not (
            more and portions and portions[0].amount.groups and {"melee", "weapon"} <= self.about
        ):
            return portions
        (first, type), *others = portions
        dice, *rest = first.groups
        groups = (dice._replace(number=dice.number + more), *rest)
        return [Portion(first._replace(groups=groups), type), *others]


def attack(fight: Fight, table: Table, *, twohanded: bool = False, **said: Any) -> Fight:
    tactics = frozenset(["twohanded"] if twohanded else [])
    return attacks.attack(fight, table, kind=FifthAttack, tactics=tactics, **said)


def cast(
    fight: Fight, table: Table, *, actor: Id, name: str, slot: str = "", cost: Cost = "action"
) -> Fight:
    """Cast a spell that is no power of the caster's: it is paid for, and the GM plays it."""
    fight, price = turn.spend(fight, table, actor, cost), ""
    if slot:
        who = fight[actor]
        counter = who.counters.get(slot, Counter())
        if counter.left:
            spent = replace(counter, left=counter.left - 1)
            fight = fight.put(replace(who, counters={**who.counters, slot: spent}))
            price = f": {slot} {counter.left} → {spent.left}"
        else:
            table.warn(f"{who.name} has no {slot} left.")
    d20.tell_of_casting(fight, table, actor, name, price)
    words = name.split()
    heads = [" ".join(words[:length]) for length in range(len(words), 0, -1)]
    if spell := next(filter(None, (table.library.get(PowerEntry, head) for head in heads)), None):
        line = f"set {fight[actor].tag} spells+={quote(spell.name.lower())}"
        table.warn(f"Nothing comes of it. `undo`, and `{line}` gives them the library's.")
    return fight


def wrestle(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    outcome: str,
    who: Id | None = None,
    away: bool = False,
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
) -> Fight:
    """Grapple or shove, in place of one attack. `outcome` is the condition that a win gives."""
    target = choose_target(fight, table, actor, who)
    fight = places.approach(fight, table, actor, [target], is_melee=True)[0]
    fight = places.engage(turn.spend_attack(fight, table, actor), actor, target)
    own = rolls.check(fight[actor], "athletics").ruled(modifier, adv=adv, dis=dis)
    margin = 1
    if not (fight[target].down or effects.incapacitating(fight, fight[target])):
        theirs = rolls.best_check(fight[target], ("athletics", "acrobatics"))
        fight, margin = rolls.contest(fight, table, own, theirs)
    if frame := table.chain.frame:
        frame.decisions.setdefault("attack", {})[target] = Decision(margin > 0, abs(margin))
    if margin <= 0:
        return fight
    if away:
        table.say(fight[target], " is pushed 5 feet away", tone="good")
        return places.part(fight, target)
    return conditions.inflict(fight, table, target, outcome, actor if outcome == GRAPPLED else None)


def rest(
    fight: Fight,
    table: Table,
    *,
    who: Sequence[Id] = (),
    length: str = "long",
    dice: int | None = None,
) -> Fight:
    if length == "long":
        if dice is not None:
            raise Malformed("Hit dice are spent on a short rest, as in `rest ana short 2`.")
        return health.rest(fight, table, who=who)
    for one in health.resting(fight, table, who):
        table.say(fight[one], " takes a short rest", tone="good")
        if dice:
            fight = _spend_hit_dice(fight, table, character(fight[one]), dice)
    return announce(fight, table, Moment("new day", others=tuple(who), words=("rest",)))


def _spend_hit_dice(fight: Fight, table: Table, who: Character, dice: int) -> Fight:
    left = max(who.level - who.hit_dice_spent, 0)
    if dice > left:
        table.warn(f"{who.name} has {counted(left, 'hit die', 'hit dice')} left.")
    expr = Expr((Dice(dice, who.hit_die),), dice * who.modifier("con"))
    says = (who, f" spends {counted(dice, 'hit die', 'hit dice')}")
    points = table.roll(Roll(who=who, kind="healing", says=says, expr=expr)).value
    fight = fight.put(replace(who, hit_dice_spent=min(who.hit_dice_spent + dice, who.level)))
    return health.heal(fight, table, who.id, max(points, 0))
