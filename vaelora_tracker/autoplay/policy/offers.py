"""Deciding whether to take an offer: a triggered power that costs its owner something."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy.choosing import NOTHING, Done, Policy
from vaelora_tracker.autoplay.policy.reach import reach_of
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.order import standing
from vaelora_tracker.powers import costs, display
from vaelora_tracker.powers.text import Power, read_power


class Taken(NamedTuple):
    worth: float
    owner: Id
    line: str
    """Without its actor."""
    spends: tuple[tuple[Id, str], ...] = ()


def best(policy: Policy, fight: Fight[Any], done: Done, owners: Collection[Id]) -> Taken | None:
    """The best of these owners' waiting offers, if any is worth taking. It adds to `done`."""
    found = max(_weighed(policy, fight, done, owners), default=None)
    done.update(found.spends if found else ())
    return found


def _weighed(
    policy: Policy, fight: Fight[Any], done: Done, owners: Collection[Id]
) -> Iterator[Taken]:
    ruleset = policy.ruleset
    for offer in fight.offers:
        if offer.owner not in owners or (use := display.as_use(ruleset, fight, offer)) is None:
            continue
        who = fight.holder(offer.owner)
        reach = reach_of(ruleset, use.name, who.all_powers[use.name])
        spends = _actions(policy, who, use.power)
        if not reach.acts or not done.isdisjoint(spends):
            continue
        taken = Taken(1, who.id, reach.use, spends)
        # These cannot be tried on stand-ins, and their one moment is now.
        if who.id != SCENE and offer.ally is None and not ruleset.is_down(who):
            if not (foes := standing(ruleset, fight, party=not who.in_party)):
                continue
            # Whose turn has just ended says nothing of whom to strike.
            is_open = all(one.whose == "other" for one in use.power.triggers)
            given = [fight[one] for one in use.roles["target"] if not is_open]
            plan = policy.weighing(fight, who, foes).best(reach, given)
            taken = taken._replace(worth=plan.worth, line=plan.line)
        if taken.worth > NOTHING and (who.id, taken.line) not in done:
            yield taken


def accepts(policy: Policy, fight: Fight[Any], done: Done, owner: Id, name: str) -> bool:
    """An offer that can change the roll at hand is taken, unless all that it gives is there."""
    who = fight.holder(owner)
    text = who.all_powers[name]
    power = read_power(text)
    spends, given = _actions(policy, who, power), [f"status self {s.name}" for s in who.statuses]
    is_idle = all(step.verb == "say" or step.line.startswith(tuple(given)) for step in power.steps)
    if is_idle or not done.isdisjoint(spends):
        return False
    done.update(spends)
    return True


def _actions(policy: Policy, who: Combatant, power: Power) -> tuple[tuple[Id, str], ...]:
    price = costs.price(policy.ruleset, who, power)
    return tuple([(who.id, word) for word in policy.actions(who, price)[1]])
