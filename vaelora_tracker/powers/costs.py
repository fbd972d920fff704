"""Prices a power and pays for it: with an action, from the sheet, or from a counter."""

from collections.abc import Sequence
from typing import Any

from vaelora_tracker.engine import costs
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, fold
from vaelora_tracker.powers import counters
from vaelora_tracker.powers.text import Cost, Power

SLOTS = tuple(f"slot{level}" for level in range(1, 10))


def resource_of(ruleset: Ruleset[Any], who: Combatant, word: str) -> Resource | None:
    """Returns the resource that a cost's word means; None for a counter, which comes first."""
    if who.counters and counters.find(who, word, whole=True):
        return None
    return ruleset.resource(who, fold(word))


def counter_of(who: Combatant, word: str) -> str | None:
    """Returns the counter that a cost spends: `2 legendary actions` spends `legendary`."""
    return counters.find(who, word) or counters.find(who, word.partition(" ")[0], whole=True)


def price(
    ruleset: Ruleset[Any], who: Combatant, power: Power, *, acts: bool = True, slot: str = ""
) -> list[Cost]:
    """Returns all that it costs them. Without `acts`, its actions are paid in some other way."""
    due = [_from_slot(who, cost, slot) if cost.word in SLOTS else cost for cost in power.costs]
    is_action = {
        cost: bool((found := resource_of(ruleset, who, cost.word)) and found.is_action)
        for cost in due
    }
    if not acts or who.id == SCENE:
        return [cost for cost in due if not is_action[cost]]
    is_said = power.free or power.triggers or any(is_action.values())
    main = [] if is_said or not ruleset.main_action else [Cost(1, ruleset.main_action)]
    return [*main, *due]


def _from_slot(who: Combatant, cost: Cost, named: str) -> Cost:
    """Unless a slot is named, once `slot3` is spent, `slot4` pays, and so on up."""
    higher = SLOTS[SLOTS.index(cost.word) :]
    full = (w for w in higher if w in who.counters and who.counters[w].left >= cost.amount)
    return Cost(cost.amount, named or next(full, cost.word))


def slot_level(due: Sequence[Cost]) -> int:
    """Returns the level of the slot among these costs, or 0."""
    return next((SLOTS.index(word) + 1 for _, word in due if word in SLOTS), 0)


def names_an_action(ruleset: Ruleset[Any], who: Combatant, power: Power) -> bool:
    return power.free or len(price(ruleset, who, power, acts=False)) < len(power.costs)


def lack(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, due: Sequence[Cost]) -> str:
    """Says why they cannot pay; nothing if they can."""
    for amount, word in due:
        resource = None if who.id == SCENE else resource_of(ruleset, who, word)
        if resource is None:
            reason = _counter_lack(who, amount, word)
        else:
            is_counted = fight.running or not resource.is_action
            reason = resource.lack(fight, who, amount) if is_counted else ""
        if reason:
            return reason
    return ""


def _counter_lack(who: Combatant, amount: int, word: str) -> str:
    name = counter_of(who, word)
    if name is None:
        holder = "scene" if who.id == SCENE else who.tag or "WHO"
        return f"{who.name} has no {word} to spend; `count {holder} {word} 3` gives some."
    left = who.counters[name].left
    return f"That takes {amount} {name}, and {who.name} has {left}." if left < amount else ""


def pay(fight: Fight[C], table: Table, owner: Id, due: Sequence[Cost]) -> Fight[C]:
    for amount, word in due:
        who = fight.holder(owner)
        if owner != SCENE and (resource := resource_of(table.ruleset, who, word)):
            fight = costs.spend(fight, table, owner, resource, amount)
            continue
        if reason := _counter_lack(who, amount, word):
            table.warn(reason)
        if name := counter_of(who, word):
            spent = counters.moved(who.counters[name], -amount)
            fight = fight.put_holder(counters.with_counter(who, name, spent))
    return fight


def in_words(ruleset: Ruleset[Any], who: Combatant, due: Sequence[Cost]) -> list[str]:
    words = []
    for amount, word in due:
        resource = resource_of(ruleset, who, word)
        if resource and resource.is_action:
            words.append(resource.name if amount == 1 else f"{amount} {resource.name}s")
        elif word in SLOTS:
            slot = f"level {SLOTS.index(word) + 1} slot"
            words.append(slot if amount == 1 else counted(amount, slot))
        else:
            words.append(f"{amount} {resource.name if resource else word}")
    return words
