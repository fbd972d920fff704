"""Why a simulated fight is cut off while both sides stand, and how to tell that they are apart."""

from typing import Any

from vaelora_tracker.autoplay.policy.orders import Order
from vaelora_tracker.autoplay.simulate.waves import waves_to_come
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import read_power

TOO_LONG, APART, OVERRUN = "too long", "apart", "overrun"


def is_hostile(fight: Fight[Any], order: Order | None) -> bool:
    """Whether an order is an attack, or a power on an opponent."""
    if order is None or order.action.verb != "use":
        return order is not None and order.action.verb == "attack"
    tags = ",".join(order.action.words[1:]).split(",")
    return any(who.tag in tags and who.in_party != order.actor.in_party for who in fight)


def are_apart(ruleset: Ruleset[Any], fight: Fight[Any]) -> bool:
    """Whether a round in which nobody struck at anyone would repeat for ever.

    It would if the map has no way between the sides, and nothing is still to come.
    """
    if not fight.map:
        return False
    party, foes = (standing(ruleset, fight, party=side) for side in (True, False))
    ours, theirs = ({who.zone for who in side} for side in (party, foes))
    if not foes or any(places.path(fight, a, b) is not None for a in ours for b in theirs):
        return False
    if any(who.surprised or ruleset.is_incapacitated(fight, who) for who in (*party, *foes)):
        return False
    holders = (fight.scene, *party, *foes)
    is_waiting = any(_may_act_later(ruleset, fight, who) for who in holders)
    return not is_waiting and not any(waves_to_come(ruleset, fight))


def _may_act_later(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> bool:
    """Whether they wait for a power to come ready, for a round, or for a hazard to tell."""
    if any(spent.ready_in or spent.drained for spent in who.expended.values()):
        return True
    for power in map(read_power, who.all_powers.values()):
        is_harmful = any(step.harms for step in outline_of(ruleset, power).steps)
        for trigger in power.triggers if power.mode != "off" else ():
            is_hazard = who is fight.scene and is_harmful and trigger.is_timed
            if trigger.round >= fight.round or (is_hazard and not trigger.round):
                return True
    return False
