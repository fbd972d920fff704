"""Deciding whether to take an offer: a triggered power that costs its owner something."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy.choosing import NOTHING, Policy
from vaelora_tracker.autoplay.policy.field import Intent
from vaelora_tracker.autoplay.policy.orders import Done, Order, usable
from vaelora_tracker.engine.fight import SCENE, Fight, Id
from vaelora_tracker.engine.order import is_nearby, still_to_go
from vaelora_tracker.powers import costs
from vaelora_tracker.powers.runner import as_use


class _Weighed(NamedTuple):
    worth: float
    order: Order
    spends: list[tuple[Id, str]]


def best(policy: Policy, fight: Fight[Any], done: Done, owners: Collection[Id]) -> Order | None:
    """Return the best of these owners' waiting offers, if one is of use. It adds to `done`."""
    found = max(_weighed(policy, fight, done, owners), key=lambda one: one.worth, default=None)
    if found is None:
        return None
    done.update(found.spends)
    return found.order


def _weighed(
    policy: Policy, fight: Fight[Any], done: Done, owners: Collection[Id]
) -> Iterator[_Weighed]:
    ruleset = policy.ruleset
    for offer in fight.offers:
        if offer.owner not in owners or (use := as_use(ruleset, fight, offer)) is None:
            continue
        who = fight.holder(offer.owner)
        power = usable(ruleset, use.name, who.all_powers[use.name])
        spends = policy.spending(who, costs.price(ruleset, who, use.power))[1]
        if not power.outline.acts or not done.isdisjoint(spends):
            continue
        action, worth = power.use, 1.0
        # The others cannot be tried on stand-ins, and their one moment is now.
        if who.id != SCENE and offer.ally is None and not ruleset.is_down(who):
            if not (foes := policy.foes_of(fight, who)):
                continue
            # Whose turn has just ended says nothing of whom to strike.
            is_open = all(one.whose == "other" for one in use.power.triggers)
            given = [] if is_open else [fight[one] for one in use.roles["target"]]
            weighing = policy.weighing(fight, who, foes, Intent())
            afar = [one for one in given if not is_nearby(who, one)]
            if power.outline.needs_target and afar and weighing.closes_in(power, afar[0]):
                continue
            action, worth, _ = weighing.best(power, given)
        if worth > NOTHING and (who.id, action) not in done:
            yield _Weighed(worth, Order(who, action), spends)


def accepts(policy: Policy, fight: Fight[Any], done: Done, owner: Id, name: str) -> bool:
    """Take an offer before the dice, unless it gives nothing new or costs an attack to come."""
    ruleset, who = policy.ruleset, fight.holder(owner)
    outline = usable(ruleset, name, who.all_powers[name]).outline
    price = costs.price(ruleset, who, outline.power)
    spends = policy.spending(who, price)[1]
    is_idle = all(
        step.is_told or (step.verb.name == "status" and step.is_on_self and who.has(step.status))
        for step in outline.steps
    )
    if is_idle or not done.isdisjoint(spends):
        return False
    is_due = spends and any(one.id == owner for one in still_to_go(ruleset, fight))
    if is_due and policy.displaces(fight, who, price):
        return False
    done.update(spends)
    return True
