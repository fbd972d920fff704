"""Who stands where in the order. It is always derived, never stored."""

from operator import neg

from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id, Place
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Illegal


def place_of(ruleset: Ruleset[C], fight: Fight[C], who: C) -> Place:
    """Someone's sort key in the order, or () without initiative. `order` nudges its last number."""
    initiative = ruleset.initiative(fight, who)
    if initiative is None:
        return ()
    return who.place or (-initiative, *map(neg, ruleset.tiebreak(who)), who.id, 0)


def placed(ruleset: Ruleset[C], fight: Fight[C]) -> list[tuple[Place, Id]]:
    """Everyone who has initiative, each with their place, first to last."""
    return sorted([(place, who.id) for who in fight if (place := place_of(ruleset, fight, who))])


def order(ruleset: Ruleset[C], fight: Fight[C]) -> list[C]:
    return [fight[who] for _, who in placed(ruleset, fight)]


def can_act(ruleset: Ruleset[C], fight: Fight[C], who: C) -> bool:
    return not who.out and not who.surprised and ruleset.takes_turn(fight, who)


def still_to_go(ruleset: Ruleset[C], fight: Fight[C]) -> list[C]:
    """Those who have a turn left this round, in the order in which they would take it."""
    everyone, passed = order(ruleset, fight), set(fight.passed)
    queue = [
        *(fight[who] for who in fight.called),
        *(c for c in everyone if c.id not in passed),
        *(c for c in everyone if c.id in fight.waiting and c.id not in fight.called),
    ]
    return [c for c in queue if can_act(ruleset, fight, c)]


def move(ruleset: Ruleset[C], fight: Fight[C], who: Id, beside: Id, *, before: bool) -> Fight[C]:
    for one in (who, beside):
        if not place_of(ruleset, fight, fight[one]):
            raise Illegal(f"{fight[one].name} has no initiative, and so no place in the order.")
    if who == beside:
        raise Illegal("Name two different combatants.")
    *stem, nudge = place_of(ruleset, fight, fight[beside])
    step = -1 if before else 1
    taken = [
        place[-1]
        for place, other in placed(ruleset, fight)
        if other != who and list(place[:-1]) == stem and (place[-1] - nudge) * step > 0
    ]
    nearest = min(taken, key=lambda other: abs(other - nudge), default=nudge + 2 * step)
    if (nudge + nearest) / 2 in (nudge, nearest):
        return move(ruleset, _spread(ruleset, fight, tuple(stem)), who, beside, before=before)
    return fight.put(replace(fight[who], place=(*stem, (nudge + nearest) / 2)))


def _spread(ruleset: Ruleset[C], fight: Fight[C], stem: Place) -> Fight[C]:
    """Space out those who were moved beside one combatant, once halving has left no room."""
    places = [fight.reached, *(place for place, _ in placed(ruleset, fight))]
    nudges = sorted({0, *(place[-1] for place in places if place and place[:-1] == stem)})
    wider = {(*stem, nudge): (*stem, at - nudges.index(0)) for at, nudge in enumerate(nudges)}
    moved = [replace(who, place=wider[who.place]) for who in fight if who.place in wider]
    return replace(fight.put(*moved), reached=wider.get(fight.reached, fight.reached))


def standing(ruleset: Ruleset[C], fight: Fight[C], *, party: bool) -> list[C]:
    """Those of one side who are present and not down."""
    return [c for c in fight if (c.side != "foe") == party and not (c.out or ruleset.is_down(c))]


def is_nearby(one: Combatant, other: Combatant) -> bool:
    """Whether two are in one zone. Having no zone is a zone of its own."""
    return one.zone == other.zone or fold(one.zone) == fold(other.zone)


def nearby(ruleset: Ruleset[C], fight: Fight[C], who: C) -> list[C]:
    """The others who stand in their zone."""
    others = (c for c in fight if c.id not in (who.id, SCENE) and not c.out)
    return [c for c in others if is_nearby(who, c) and not ruleset.is_down(c)]


def opponents(ruleset: Ruleset[C], fight: Fight[C], who: Id) -> list[C]:
    return standing(ruleset, fight, party=not fight[who].in_party)
