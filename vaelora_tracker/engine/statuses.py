"""Giving statuses, and running their timers."""

from collections.abc import Callable, Collection

from vaelora_tracker.engine.fight import SETUP, TURNS, C, Fight, Id, Place, Status
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.order import place_of
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table


def give(fight: Fight[C], table: Table, who: Id, status: Status) -> Fight[C]:
    """Start the status's timer here and now, and put it on the bearer. The caller logs it."""
    if status.until:
        status = replace(status, owner=who if status.owner is None else status.owner)
    elif status.rounds is not None:
        owner = fight.active
        place = () if owner is None else place_of(table.ruleset, fight, fight[owner])
        status = replace(
            status, owner=owner, place=place, phase=fight.phase, ticked=max(fight.round, 1)
        )
    earlier = fight[who].status(status.name)
    if most := status.effects.get("stacks"):
        status = replace(status, count=min(earlier.count + 1 if earlier else 1, int(most)))
    if table.secret:
        status = replace(status, secret=True, giveaways=())
    elif earlier and earlier.secret:
        status = replace(status, secret=True, giveaways=earlier.giveaways)
    bearer = (
        fight[who]
        if table.ruleset.stacks_statuses and not most
        else fight[who].without(status.name)
    )
    fight = fight.put(replace(bearer, statuses=(*bearer.statuses, status)))
    after = announce(fight, table, Moment("gains status", who, earlier=earlier))
    return _kept_secret(fight, after, status.name) if status.secret else after


def _kept_secret(before: Fight[C], after: Fight[C], name: str) -> Fight[C]:
    """Mark a status secret again, since a ruleset may have rebuilt it or given someone its twin."""
    for who in [c for c in after if c.has(name)]:
        old = before[who.id].statuses
        marked = (
            replace(s, secret=True) if s.name == name and s not in old else s for s in who.statuses
        )
        after = after.put(replace(who, statuses=tuple(marked)))
    return after


def clear(fight: Fight[C], table: Table, who: Id, name: str) -> Fight[C]:
    """Take every instance off. The caller logs it."""
    fight = fight.put(fight[who].without(name))
    return announce(fight, table, Moment("loses status", who, words=(name,)))


def end(fight: Fight[C], table: Table, who: Id, is_over: Callable[[Status], bool]) -> Fight[C]:
    """Take off those of someone's statuses that have run out, and log it."""
    return _change(fight, table, who, lambda bearer, status: None if is_over(status) else status)


def _update(
    fight: Fight[C], table: Table, change: Callable[[C, Status], Status | None]
) -> Fight[C]:
    """Pass every status through `change`; those that come back as None have run out."""
    for who in fight.combatants.values():
        for status in who.statuses:
            if change(who, status) is not status:
                fight = _change(fight, table, who.id, change)
                break
    return fight


def _change(
    fight: Fight[C], table: Table, who: Id, change: Callable[[C, Status], Status | None]
) -> Fight[C]:
    bearer = fight[who]
    changed = [change(bearer, status) for status in bearer.statuses]
    if all(new is old for new, old in zip(changed, bearer.statuses, strict=True)):
        return fight
    fight = fight.put(replace(bearer, statuses=tuple(filter(None, changed))))
    for name in dict.fromkeys(status.name for status in bearer.statuses):
        if not fight[who].has(name):
            table.say(bearer, f": {name} ends", tone="note")
            fight = announce(fight, table, Moment("loses status", who, words=(name,)))
    return fight


def _tick(
    fight: Fight[C],
    table: Table,
    is_due: Callable[[Status], bool],
) -> Fight[C]:
    def change(bearer: C, status: Status) -> Status | None:
        if status.rounds is None or status.ticked >= fight.round or not is_due(status):
            return status
        left = status.rounds - (not bearer.out)
        return replace(status, rounds=left, ticked=fight.round) if left > 0 else None

    return _update(fight, table, change)


def phase_comes_up(fight: Fight[C], table: Table, phase: str) -> Fight[C]:
    """Count a round for what was given in this phase. For turns, call it when they run out."""
    return _tick(fight, table, lambda status: status.phase == phase)


def place_comes_up(fight: Fight[C], table: Table, who: Id, place: Place) -> Fight[C]:
    def is_due(status: Status) -> bool:
        if status.phase != TURNS:
            return False
        return status.owner == who if status.owner in fight else status.place <= place

    return _tick(fight, table, is_due)


def turns_begin(fight: Fight[C], table: Table, owners: Collection[Id]) -> Fight[C]:
    def change(bearer: C, status: Status) -> Status | None:
        if not status.until or status.owner not in owners or bearer.out:
            return status
        return None if status.until == "start" else replace(status, begun=True)

    return _update(fight, table, change)


def turns_end(fight: Fight[C], table: Table, owners: Collection[Id]) -> Fight[C]:
    def change(bearer: C, status: Status) -> Status | None:
        if not status.begun or status.owner not in owners:
            return status
        return replace(status, begun=False) if bearer.out else None

    return _update(fight, table, change)


def owner_leaves(fight: Fight[C], table: Table, who: Id) -> Fight[C]:
    """Hand the timers that ran on someone's turn over to the place where they stood."""
    place = place_of(table.ruleset, fight, fight[who])
    has_gone = who in fight.passed if place else fight.phase == "end"

    def change(bearer: C, status: Status) -> Status | None:
        if status.source == who:
            if "apart" in status.ends:
                return None
            status = replace(status, source=None)
        if status.owner != who or bearer.id == who:
            return status
        if not status.until:
            return replace(status, owner=None, place=place)
        if status.begun:
            return None
        phase, ticked = TURNS if place else "end", max(fight.round - (not has_gone), 0)
        return replace(
            status, until=None, owner=None, rounds=1, phase=phase, place=place, ticked=ticked
        )

    return _update(fight, table, change)


def fight_ends(fight: Fight[C], table: Table) -> Fight[C]:
    """End what waited on a turn. Rounds that are left count from the next fight's start."""

    def change(bearer: C, status: Status) -> Status | None:
        if status.until or "fight" in status.ends or "round" in status.ends:
            return None
        if status.source not in fight or not fight[status.source or 0].in_party:
            if "apart" in status.ends:
                return None
            status = replace(status, source=None)
        if status.rounds is None:
            return status
        return replace(status, owner=None, place=(), phase=SETUP, ticked=1)

    return _update(fight, table, change)
