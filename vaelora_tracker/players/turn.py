"""Whose turn the players are told it is.

While the fight stands where they must not see, such as on a hidden combatant's turn, their view
stays at the last stop that they could see, as if the GM had not yet typed `next`. When the round
has had no such stop, it shows the first one to come.
"""

from collections.abc import Iterable
from typing import Any

from vaelora_tracker.engine.fight import TURNS, Combatant, Fight, Status
from vaelora_tracker.engine.mobs import mates
from vaelora_tracker.engine.order import can_act, order, still_to_go
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.players.past import PastStep
from vaelora_tracker.players.sight import as_seen, sees, whose_turn


def _stops_in(ruleset: Ruleset[Any], seen: Fight[Any], phase: str) -> bool:
    """Whether those in sight would stop the round here by themselves."""
    is_eventful = any(s.damage and s.at == phase for c in seen.present for s in c.statuses)
    return phase in ruleset.phases and ruleset.stops_in(seen, phase, is_eventful)


def _is_public(ruleset: Ruleset[Any], fight: Fight[Any]) -> bool:
    if fight.phase == TURNS:
        return fight.active is None or any(sees(fight, who) for who in whose_turn(fight))
    return _stops_in(ruleset, as_seen(ruleset, fight), fight.phase)


def public_stop(ruleset: Ruleset[Any], fight: Fight[Any], past: Iterable[PastStep]) -> Fight[Any]:
    """Return the fight as seen, standing at a stop that the players may know of."""
    seen = as_seen(ruleset, fight)
    if not fight.running or _is_public(ruleset, fight):
        return seen
    for step in past:
        then = step.before
        if then.round != fight.round:
            break
        if _is_public(ruleset, then):
            then = as_seen(ruleset, then)
            if then.active is None or then.active in seen:
                return _held(seen, then)
            break  # They vanished on their own turn, which looks as if they had left.
    return following(ruleset, seen) or replace(seen, phase=TURNS)


def _is_timed(status: Status) -> bool:
    return status.rounds is not None or status.until is not None


def _held(seen: Fight[Any], then: Fight[Any]) -> Fight[Any]:
    """Hold the turn, timers and limits as they were: one that ran would mark a hidden turn."""

    def with_timers_held(who: Combatant) -> Combatant:
        if who.id not in then:
            return who
        old = then[who.id].statuses
        if who.expended != then[who.id].expended:
            who = replace(who, expended=then[who.id].expended)
        now = {status.name for status in who.statuses}
        if not any(map(_is_timed, old)):
            return who
        kept = [s for s in old if _is_timed(s) or s.name in now]
        new = [s for s in who.statuses if s.name not in {status.name for status in old}]
        return replace(who, statuses=(*kept, *new))

    return replace(
        seen.put(*map(with_timers_held, seen)),
        phase=then.phase,
        active=then.active,
        sharing=tuple(who for who in then.sharing if who in seen),
        waiting=tuple(who for who in then.waiting if who in seen),
        called=tuple(who for who in then.called if who in seen),
    )


def following(ruleset: Ruleset[Any], seen: Fight[Any]) -> Fight[Any] | None:
    """Return the next stop of this round, if it has one."""
    phases = list(ruleset.phases)
    here = phases.index(seen.phase) if seen.phase in phases else 0
    for phase in phases[here:]:
        if phase == TURNS:
            if queue := [c for c in still_to_go(ruleset, seen) if c.id not in whose_turn(seen)]:
                mob = {mate.id for mate in mates(ruleset, seen, queue[0])}
                sharing = tuple(c.id for c in queue if c.id in mob)
                return replace(seen, phase=phase, active=queue[0].id, sharing=sharing)
        elif phase != seen.phase and _stops_in(ruleset, seen, phase):
            return replace(seen, phase=phase, active=None, sharing=())
    return None


def up_next(ruleset: Ruleset[Any], seen: Fight[Any]) -> Combatant | str | None:
    """Return who acts next, or the title of a phase in which some act together."""
    if not seen.running:
        return None
    stop = following(ruleset, seen)
    while stop and stop.phase in ("start", "end"):
        stop = following(ruleset, stop)
    if stop:
        return ruleset.phases[stop.phase] if stop.active is None else stop[stop.active]
    rested = (replace(c, surprised=False) if c.surprised else c for c in order(ruleset, seen))
    first: Combatant | None = next((c for c in rested if can_act(ruleset, seen, c)), None)
    return None if first is None or first.id in whose_turn(seen) else first
