"""Zones, the map that links them, and the melees within them.

Attacks begin engagements, and moves and falls end them, so the GM keeps nothing up by hand. In a
fight where nobody has a zone, engagements are still kept, but distance costs nothing.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id, Map, Status
from vaelora_tracker.engine.order import is_nearby, opponents
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, counted, fold, listed, matches, pick
from vaelora_tracker.errors import Illegal, Malformed, OverLimit

APART = "apart"
"""The ending of an aura."""


class OutOfReach(Illegal):
    """A melee attack cannot get to its target."""


class Position(NamedTuple):
    """How an attacker stands to their targets. Without zones it says nothing."""

    has_zones: bool = False
    is_hampered: bool = False
    """It is a shot, made while engaged."""
    close: frozenset[Id] = frozenset()
    """The targets who are at close quarters: all of a melee attack's, and a shot's if engaged."""
    afar: frozenset[Id] = frozenset()
    """The targets in another zone."""


class Zone(NamedTuple):
    """One zone of the field, for drawing."""

    name: str
    neighbours: list[str]
    """Empty without a map."""
    melees: list[list[Any]]
    """Each is everyone who is joined by engagements, with the party first."""
    others: list[Any]


# Zones and the map


def has_zones(fight: Fight[Any]) -> bool:
    return bool(fight.map or [who for who in fight if who.zone])


def zones(fight: Fight[Any]) -> list[str]:
    """The names of the map's zones, or without one, of those that anyone is in."""
    if fight.map:
        return list(dict.fromkeys(zone for chain in fight.map for zone in chain))
    return list({fold(who.zone): who.zone for who in fight if who.zone}.values())


def links(fight: Fight[Any]) -> list[tuple[str, str]]:
    """Each pair of zones that touch on the map, once, in the order given."""
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for chain in fight.map:
        for pair in pairwise(chain):
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())


def _neighbours(chains: Map, zone: str) -> list[str]:
    pairs = [pair for chain in chains for pair in pairwise(chain) if zone in pair]
    return list(dict.fromkeys(other for pair in pairs for other in pair if other != zone))


@lru_cache(maxsize=256)
def _paths_from(chains: Map, start: str) -> dict[str, tuple[str, ...]]:
    paths: dict[str, tuple[str, ...]] = {start: ()}
    queue = [start]
    for zone in queue:
        for neighbour in _neighbours(chains, zone):
            if neighbour not in paths:
                paths[neighbour] = (*paths[zone], neighbour)
                queue.append(neighbour)
    return paths


def path(fight: Fight[Any], start: str, goal: str) -> tuple[str, ...] | None:
    """The zones to walk through, ending with the goal; None if the map has no way."""
    if fold(start) == fold(goal):
        return ()
    return _paths_from(fight.map, start).get(goal) if fight.map else (goal,)


def zone_name(zone: str) -> str:
    return zone or "no zone"


def zone_word(zone: str) -> str:
    """The zone as a command names it."""
    return f"@{zone}" if zone.replace("-", "").isalnum() else f'@"{zone}"'


def read_zone(fight: Fight[Any], name: str) -> str:
    """The zone that `zone=` means. A map decides what there is, and its first is the default."""
    name = name.removeprefix("@").strip()
    if not fight.map:
        return next((zone for zone in zones(fight) if fold(zone) == fold(name)), name)
    if not name:
        return fight.map[0][0]
    return pick(name, zones(fight), "zone on the map", otherwise=" `map` shows them.")


def read_destination(fight: Fight[Any], name: str) -> str:
    """The zone that `move @` means: without a map, the start of a known one, or else a new one."""
    known = zones(fight)
    if fight.map or matches(name, known):
        return pick(name, known, "zone on the map", otherwise=" `map` shows them.")
    return check_name(name)


def with_map(fight: Fight[C], chains: Iterable[Iterable[str]]) -> Fight[C]:
    """The fight with this map, and everyone in a zone of it."""
    spelled: dict[str, str] = {}
    drawn = tuple(
        tuple(spelled.setdefault(fold(zone), check_name(zone)) for zone in chain)
        for chain in chains
    )
    if len(spelled) > limits.ZONES:
        raise OverLimit(f"That is over the limit of {limits.ZONES} zones.")
    if twice := [one for chain in drawn for one, other in pairwise(chain) if one == other]:
        raise Malformed(f"`{twice[0]}` cannot touch itself. A comma begins a new chain.")
    fight = replace(fight, map=drawn)
    if not drawn:
        return fight
    if lost := [who for who in fight if who.zone and fold(who.zone) not in spelled]:
        raise Illegal(
            f"{lost[0].name} is in {lost[0].zone}, which is not on this map. "
            f"Add it, or first type `set {','.join(who.tag for who in lost)} zone=`."
        )
    return fight.put(*(replace(c, zone=spelled.get(fold(c.zone), drawn[0][0])) for c in fight))


# Distance


def _reaches_for_free(ruleset: Ruleset[C], fight: Fight[C], who: C) -> bool:
    """Whether the GM placed only the other side, so that this one may be anywhere."""
    return not who.zone and all(other.zone for other in opponents(ruleset, fight, who.id))


def steps_to(ruleset: Ruleset[C], fight: Fight[C], who: C, other: C) -> int | None:
    """How many steps someone must pay for to reach another; None if there is no way."""
    if is_nearby(who, other) or _reaches_for_free(ruleset, fight, who):
        return 0
    way = path(fight, who.zone, other.zone)
    return None if way is None else len(way)


def _remoteness(ruleset: Ruleset[C], fight: Fight[C], who: C, other: C) -> int:
    if other.id in who.engaged:
        return -1
    steps = steps_to(ruleset, fight, who, other)
    return limits.ZONES if steps is None else steps


def nearest_first(ruleset: Ruleset[C], fight: Fight[C], who: C, others: Iterable[C]) -> list[C]:
    """Those engaged with them, then those in their zone, then the rest by steps."""
    return sorted(others, key=lambda other: _remoteness(ruleset, fight, who, other))


def nearest(ruleset: Ruleset[C], fight: Fight[C], who: C, others: Sequence[C]) -> list[C]:
    """Those who tie for the head of `nearest_first`."""
    ranks = [_remoteness(ruleset, fight, who, other) for other in others]
    least = min(ranks, default=0)
    return [other for other, rank in zip(others, ranks, strict=True) if rank == least]


# Melees


def _stands(ruleset: Ruleset[C], who: C) -> bool:
    return not who.out and not ruleset.is_down(who)


def engaged(ruleset: Ruleset[C], fight: Fight[C], who: C) -> list[C]:
    """Those who stand in melee with someone, who may themselves have only just fallen."""
    return [fight[one] for one in who.engaged if one in fight and _stands(ruleset, fight[one])]


def is_hampered(ruleset: Ruleset[C], fight: Fight[C], who: C) -> bool:
    """Whether a shot of theirs is made while engaged, in a fight where that counts."""
    return bool(who.engaged and has_zones(fight) and engaged(ruleset, fight, who))


def usual_target(ruleset: Ruleset[C], fight: Fight[C], who: C) -> C | None:
    """Whom a bare `attack` means: their one opponent in melee, or the last that they attacked."""
    rivals = {c.id: c for c in engaged(ruleset, fight, who) if c.in_party != who.in_party}
    recent = rivals if len(rivals) == 1 else reversed(who.attacked)
    return next((rivals[one] for one in recent if one in rivals), None)


def _joined(who: C, other: Id) -> C:
    return replace(who, engaged=tuple(sorted((*who.engaged, other))))


def join(fight: Fight[C], one: Id, other: Id) -> Fight[C]:
    """Put two who are in one zone into melee with each other."""
    if other in fight[one].engaged:
        return fight
    return fight.put(_joined(fight[one], other), _joined(fight[other], one))


def engage(fight: Fight[C], attacker: Id, target: Id) -> Fight[C]:
    """Record a melee attack, before its dice are thrown."""
    if SCENE in (attacker, target) or attacker == target:
        return fight
    if not is_nearby(fight[attacker], fight[target]):
        return fight
    return _aimed(join(fight, attacker, target), attacker, target)


def _aimed(fight: Fight[C], attacker: Id, target: Id) -> Fight[C]:
    who = fight[attacker]
    if who.attacked[-1:] == (target,):
        return fight
    return fight.put(replace(who, attacked=(*_without(who.attacked, target), target)))


def _without(ids: tuple[Id, ...], who: Id) -> tuple[Id, ...]:
    return tuple([other for other in ids if other != who])


def part(fight: Fight[C], who: Id) -> Fight[C]:
    """End all of someone's engagements."""
    if not fight[who].engaged:
        return fight
    others = [fight[other] for other in fight[who].engaged if other in fight]
    return fight.put(
        replace(fight[who], engaged=(), attacked=()),
        *(
            replace(c, engaged=_without(c.engaged, who), attacked=_without(c.attacked, who))
            for c in others
        ),
    )


def relocate(fight: Fight[C], table: Table, who: Id, zone: str) -> Fight[C]:
    """Put someone in a zone, at no cost. That ends their melees, and the auras of the place."""
    if fold(zone) != fold(fight[who].zone):
        fight = statuses.end(part(fight, who), table, who, _is_aura_of_place)
    return fight.put(replace(fight[who], zone=zone))


def _is_aura_of_place(status: Status) -> bool:
    return APART in status.ends and status.source is None


def settle(fight: Fight[C], table: Table) -> Fight[C]:
    """End the engagements of those who have fallen or gone, and the auras that were left behind."""
    ruleset = table.ruleset
    for who in fight:
        if who.engaged and (who.out or ruleset.is_down(who) or _is_moved(fight, who)):
            fight = part(fight, who.id)
        for status in who.statuses:
            if APART in status.ends and _is_left_behind(fight, who, status):
                fight = statuses.end(fight, table, who.id, status.__eq__)
    return fight


def _is_moved(fight: Fight[C], who: C) -> bool:
    """Whether a status with `zone=` has taken them from all of their melee."""
    if not who.changes:
        return False
    others = [fight[one] for one in who.engaged if one in fight]
    return bool(others) and not any(is_nearby(who, other) for other in others)


def _is_left_behind(fight: Fight[C], bearer: C, status: Status) -> bool:
    if status.source is None:
        return False
    giver = fight.combatants.get(status.source)
    return giver is None or bool(giver.out or bearer.out) or not is_nearby(bearer, giver)


# Moving and attacking


def leave_melee(fight: Fight[C], table: Table, who: Id) -> Fight[C]:
    """End someone's engagements by a move, which their opponents may punish."""
    mover = fight[who]
    left = engaged(table.ruleset, fight, mover)
    if not left:
        return fight
    table.say(mover, " leaves the melee with ", *_named(left), tone="note")
    if rivals := [other.id for other in left if other.in_party != mover.in_party]:
        fight = table.ruleset.provoke(fight, table, who, rivals)
    return part(fight, who)


def _named(some: Sequence[Combatant]) -> list[Combatant | str]:
    parts: list[Combatant | str] = [some[0]]
    for other in some[1:]:
        parts += [" and " if other is some[-1] else ", ", other]
    return parts


def walk(fight: Fight[C], table: Table, who: Id, zone: str) -> Fight[C]:
    """Go to a zone by as many steps as it takes, each at the system's price."""
    mover = fight[who]
    way = path(fight, mover.zone, zone)
    if way is None:
        raise OutOfReach(_no_way(mover, zone))
    for step in way:
        if _stands(table.ruleset, mover) and not _stands(table.ruleset, fight[who]):
            break
        price = "" if _is_free(fight, table, who) else table.ruleset.step_price(fight, fight[who])
        goes = f" goes to {step}" if step else " goes to those with no zone"
        fight = leave_melee(fight, table, who)
        table.say(mover, goes, f" ({price})" if price else "")
        fight = relocate(table.ruleset.take_step(fight, table, who), table, who, step)
    return fight


def _is_free(fight: Fight[C], table: Table, who: Id) -> bool:
    return not fight.running or table.chain.is_free(who)


def _no_way(who: Combatant, zone: str) -> str:
    word = zone_word(zone).removeprefix("@")
    return (
        f"The map has no way from {who.zone} to {zone}. "
        f"`set {who.tag} zone={word}` puts {who.name} there."
    )


def approach(
    fight: Fight[C],
    table: Table,
    attacker: Id,
    targets: Sequence[Id],
    *,
    is_melee: bool,
    stays: bool = False,
) -> tuple[Fight[C], Position]:
    """Bring an attacker within reach, or refuse, and say how they then stand to their targets.

    One who `stays` strikes from where they are, as at someone who is leaving.
    """
    if attacker == SCENE or not targets:
        return fight, Position()
    if not is_melee and targets[-1] in fight[attacker].engaged:
        fight = _aimed(fight, attacker, targets[-1])
    if not has_zones(fight):
        return fight, Position()
    if is_melee:
        fight = fight if stays else _close_in(fight, table, attacker, targets)
        return fight, Position(has_zones=True, close=frozenset(targets))
    who = fight[attacker]
    return fight, Position(
        has_zones=True,
        is_hampered=is_hampered(table.ruleset, fight, who),
        close=frozenset(targets).intersection(who.engaged),
        afar=frozenset(one for one in targets if not is_nearby(who, fight[one])),
    )


def _close_in(fight: Fight[C], table: Table, attacker: Id, targets: Sequence[Id]) -> Fight[C]:
    who, first = fight[attacker], fight[targets[0]]
    if apart := [fight[one] for one in targets if not is_nearby(first, fight[one])]:
        where = listed([f"{c.name} is in {zone_name(c.zone)}" for c in (first, apart[0])])
        raise OutOfReach(f"One melee attack reaches one zone, but {where}.")
    steps = steps_to(table.ruleset, fight, who, first)
    if steps is None:
        raise OutOfReach(f"{first.name} is out of reach. {_no_way(who, first.zone)}")
    if steps > 1:
        actor = "" if fight.active == attacker else f"{who.tag}: "
        raise OutOfReach(
            f"{first.name} is in {first.zone}, {counted(steps, 'step')} from {who.name} in "
            f"{who.zone}. `{actor}move {zone_word(first.zone)}` gets there."
        )
    frame = table.chain.frame
    if steps and frame and frame.is_triggered and fight.active != attacker:
        raise OutOfReach(f"{first.name} is in another zone, and it is not {who.name}'s turn.")
    if steps:
        return _paid_walk(fight, table, attacker, first.zone)
    if not is_nearby(who, first):
        table.say(who, f" is in {first.zone}")
        fight = relocate(fight, table, attacker, first.zone)
    return fight


def _paid_walk(fight: Fight[C], table: Table, who: Id, zone: str) -> Fight[C]:
    """Walk at the usual price, since a power's own price covers only its attack."""
    frame = table.chain.frame
    if frame is None:
        return walk(fight, table, who, zone)
    was_free, frame.is_free = frame.is_free, False
    try:
        return walk(fight, table, who, zone)
    finally:
        frame.is_free = was_free


# Drawing


def field(ruleset: Ruleset[C], fight: Fight[C], everyone: Iterable[C]) -> list[Zone]:
    """These combatants by zone and by melee. A map's zones are all there, even the empty ones."""
    by_zone: dict[str, list[C]] = {fold(zone): [] for zone in zones(fight) if fight.map}
    for who in everyone:
        by_zone.setdefault(fold(who.zone), []).append(who)
    names = {fold(zone): zone for zone in zones(fight)}
    drawn = []
    for key, there in by_zone.items():
        name, groups = names.get(key, ""), _groups(there)
        melees = [sorted(group, key=lambda c: not c.in_party) for group in groups if group[1:]]
        others = [group[0] for group in groups if not group[1:]]
        drawn.append(Zone(name, _neighbours(fight.map, name), melees, others))
    return drawn


def _groups(everyone: Sequence[C]) -> list[list[C]]:
    """Split them into those who are joined by engagements. The unengaged are alone."""
    left, groups = {who.id: who for who in everyone}, []
    while left:
        group = [left.pop(next(iter(left)))]
        for member in group:
            group += [left.pop(other) for other in member.engaged if other in left]
        groups.append(group)
    return groups
