"""The round: phases and turns, and those who join, delay or leave.

The turn belongs to a combatant, not to a position. The next one goes to the highest in the order
whose place has not come up, so no change to the order can skip anyone or give two turns.
"""

from collections.abc import Collection, Sequence
from functools import cache

from vaelora_tracker import limits
from vaelora_tracker.engine import mobs, places, statuses
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import SETUP, TURNS, C, Edge, Fight, Id, Place
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.order import can_act, order, place_of
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, fold, listed, plural
from vaelora_tracker.errors import Illegal


def start(fight: Fight[C], table: Table, surprised: Collection[Id]) -> Fight[C]:
    if fight.running:
        raise Illegal("The fight has already started. `next` goes on, and `end` ends it.")
    if not fight.present:
        raise Illegal("Nobody is here to fight. `add` someone first.")
    fight = fight.put(*(replace(c, dealt=0, taken=0) for c in fight if c.dealt or c.taken))
    unready = [c for c in fight if c.surprised != (c.id in surprised)]
    fight = fight.put(*(replace(c, surprised=not c.surprised) for c in unready))
    fight = replace(fight, number=fight.number + 1, round=1)
    for who in surprised:
        table.say(fight[who], " is surprised", tone="note")
    fight = _join(fight, table, [c.id for c in fight.present])
    return _run_on(replace(fight, round=0), table)


def admit(fight: Fight[C], table: Table, ids: Sequence[Id]) -> Fight[C]:
    """Let latecomers into a running fight. Those whose place has passed act next round."""
    if not fight.running:
        return fight
    fight = _join(fight, table, ids)
    late = [
        who
        for who in ids
        if who not in fight.passed
        and (place := place_of(table.ruleset, fight, fight[who]))
        and place < fight.reached
    ]
    return replace(fight, passed=(*fight.passed, *late), late=(*fight.late, *late))


def readmit(fight: Fight[C], table: Table) -> Fight[C]:
    """A latecomer who has been moved to a place still to come acts this round after all."""
    for who in fight.late:
        if fight.phase == TURNS and place_of(table.ruleset, fight, fight[who]) > fight.reached:
            fight = replace(fight, passed=_drop(fight.passed, who), late=_drop(fight.late, who))
    return fight


def _join(fight: Fight[C], table: Table, ids: Sequence[Id]) -> Fight[C]:
    ruleset = table.ruleset
    moved = {who: ruleset.initiative(fight, fight[who]) for who in ids if fight[who].place}
    fight = announce(fight, table, Moment("join", others=tuple(ids)))
    for who, initiative in moved.items():
        if ruleset.initiative(fight, fight[who]) != initiative:
            fight = fight.put(replace(fight[who], place=()))
    return fight


def advance(fight: Fight[C], table: Table) -> Fight[C]:
    """Go one stop on."""
    if not fight.running:
        raise Illegal("The fight has not started. Type `start`.")
    fight = end_turn(fight, table)
    while fight.sharing:
        fight = end_turn(hand_on(fight), table)
    return _run_on(_count_turn(fight), table)


def _count_turn(fight: Fight[C]) -> Fight[C]:
    """Count a finished turn for the delayers who said how many they wait, and call those due."""
    if not fight.due_after:
        return fight
    left = [(who, turns - 1) for who, turns in fight.due_after if who in fight.waiting]
    due = [who for who, turns in left if not turns and who not in fight.called]
    still = tuple((who, turns) for who, turns in left if turns)
    return replace(fight, due_after=still, called=(*fight.called, *due))


def settle(fight: Fight[C], table: Table) -> Fight[C]:
    """End the melees that falls and moves have ended, and hand a fallen leader's turn on."""
    fight = places.settle(fight, table)
    while fight.sharing and fight.active is not None:
        able = [who for who in fight.sharing if not table.ruleset.is_down(fight[who])]
        if not able or not table.ruleset.is_down(fight[fight.active]):
            break
        fight = hand_on(end_turn(fight, table))
        if fight.active == able[0]:
            table.say(fight[able[0]], " acts for the mob", tone="note")
    return fight


def finish_round(fight: Fight[C], table: Table) -> Fight[C]:
    """Go on to the first stop of the next round."""
    began_in, fight = fight.round, advance(fight, table)
    while fight.round == began_in:
        fight = advance(fight, table)
    return fight


def hand_on(fight: Fight[C]) -> Fight[C]:
    """The next of a mob becomes its actor, once `end_turn` has let the last one go."""
    return replace(fight, active=fight.sharing[0], sharing=fight.sharing[1:])


def end_turn(fight: Fight[C], table: Table) -> Fight[C]:
    who = fight.active
    if who is not None and who not in fight.delayed:
        fight = announce(fight, table, Moment("turn ends", who))
        fight = statuses.turns_end(fight, table, (who,))
    return replace(fight, active=None, triggered=None)


@cache
def _phases(ruleset: Ruleset[C]) -> tuple[str, Sequence[str]]:
    """The last that the GM sees, and all that a round goes through."""
    return list(ruleset.phases)[-1], list(dict.fromkeys(["start", *ruleset.phases, "end"]))


def _run_on(fight: Fight[C], table: Table) -> Fight[C]:
    ruleset = table.ruleset
    began_in = fight.round
    while True:
        if fight.phase == TURNS:
            fight = _next_turn(fight, table)
            if fight.active is not None:
                return fight
        last_shown, cycle = _phases(ruleset)
        # A whole round with nowhere to stop would go on for ever; only surprise wears off.
        is_over = fight.phase == last_shown and fight.round > began_in
        if is_over and not any(c.surprised for c in fight):
            table.say("Nobody can act", tone="note")
            return fight
        if fight.phase == SETUP:
            phase = cycle[0]
        else:
            fight = _leave(fight, table)
            phase = cycle[(cycle.index(fight.phase) + 1) % len(cycle)]
        if phase == "start":
            fight = _new_round(fight, table)
        logged = len(table.events)
        fight = _enter(replace(fight, phase=phase), table)
        if phase != TURNS and ruleset.stops_in(fight, phase, len(table.events) > logged):
            return fight


def _heading(number: int) -> Event:
    return Event(spans=(f"Round {number}",), tone="heading", begins=number)


def _new_round(fight: Fight[C], table: Table) -> Fight[C]:
    number = fight.round + 1
    table.events.append(_heading(number))
    if fight.round:
        fight = fight.put(*[replace(c, surprised=False) for c in fight if c.surprised])
    return replace(
        fight,
        due_after=(),
        round=number,
        passed=(),
        late=(),
        reached=(),
        delayed=(),
        waiting=(),
        called=(),
    )


def _without_turns(fight: Fight[C], table: Table) -> list[Id]:
    """Those outside the order. For timers, their turn is what follows the last real one."""
    return [c.id for c in fight if table.ruleset.initiative(fight, c) is None]


def _leave(fight: Fight[C], table: Table) -> Fight[C]:
    fight = announce(fight, table, Moment("phase ends", words=(fight.phase,)))
    if fight.phase == TURNS:
        fight = statuses.phase_comes_up(fight, table, TURNS)
        outside = _without_turns(fight, table)
        fight = statuses.turns_begin(fight, table, set(outside))
        for who in [one for one in outside if not fight[one].out]:
            fight = _open_turn(fight, table, who)
    return fight


def _open_turn(fight: Fight[C], table: Table, who: Id) -> Fight[C]:
    before, fight = fight, announce(fight, table, Moment("before turn", who))
    fight = announce(fight, table, Moment("turn starts", who))
    fight = announce(fight, table, Moment("turn opens", who, before=before))
    return follow_up(fight, table) if table.chain.hurts else fight


def _enter(fight: Fight[C], table: Table) -> Fight[C]:
    if fight.phase == "start":
        fight = _remind(statuses.phase_comes_up(fight, table, SETUP), table, "start")
        fight = announce(fight, table, Moment("before round"))
        fight = statuses.phase_comes_up(fight, table, "start")
        fight = announce(fight, table, Moment("round starts"))
        is_lair_first = table.ruleset.lair_initiative is None
        return announce(fight, table, Moment("lair acts")) if is_lair_first else fight
    if fight.phase == "end":
        return _end_round(fight, table)
    return fight if fight.phase == TURNS else statuses.phase_comes_up(fight, table, fight.phase)


def _end_round(fight: Fight[C], table: Table) -> Fight[C]:
    outside = _without_turns(fight, table)
    for who in [one for one in outside if not fight[one].out]:
        fight = announce(fight, table, Moment("turn ends", who))
    fight = _remind(statuses.turns_end(fight, table, set(outside)), table, "end")
    fight = announce(fight, table, Moment("round ends"))
    if table.ruleset.ready_lasts_until == "round ends":
        fight = _lapse(fight, table, [c.id for c in fight if c.readied])
    fight = statuses.phase_comes_up(fight, table, "end")
    return announce(fight, table, Moment("after round"))


def _remind(fight: Fight[C], table: Table, edge: Edge) -> Fight[C]:
    due = [r for r in fight.reminders if r.at == edge and r.round in (None, fight.round)]
    if not due:
        return fight
    for reminder in due:
        table.say(f"Reminder: {reminder.text}", tone="note")
    left = tuple(r for r in fight.reminders if r.round is None or r not in due)
    return replace(fight, reminders=left)


def _lapse(fight: Fight[C], table: Table, ids: Sequence[Id]) -> Fight[C]:
    for who in ids:
        table.say(fight[who], "'s readied action lapses", tone="note")
        fight = fight.put(replace(fight[who], readied=""))
    return fight


def _next_turn(fight: Fight[C], table: Table) -> Fight[C]:
    ruleset = table.ruleset
    if fight.sharing:
        return hand_on(fight)
    if fight.called:
        fight = _resume(fight, table, fight.called)
    if fight.active is not None:
        return fight
    while True:
        due = _next_place(ruleset, fight)
        if _is_lair_due(ruleset, fight, due):
            fight = announce(replace(fight, lair_round=fight.round), table, Moment("lair acts"))
            continue
        if due is None:
            break
        place, who = due
        fight = _come_up(fight, table, who, place, max(place, fight.reached))
        if fight.active is not None:
            return _with_mob(fight, table, who) if mobs.MOBS.of(fight) == "yes" else fight
    if not fight.waiting:
        return fight
    return _resume(fight, table, [c.id for c in order(ruleset, fight) if c.id in fight.waiting])


def _next_place(ruleset: Ruleset[C], fight: Fight[C]) -> tuple[Place, Id] | None:
    """The highest place that has yet to come up this round, and whose it is."""
    passed = set(fight.passed)
    left = [(place_of(ruleset, fight, who), who.id) for who in fight if who.id not in passed]
    return min([due for due in left if due[0]], default=None)


def _is_lair_due(ruleset: Ruleset[C], fight: Fight[C], due: tuple[Place, Id] | None) -> bool:
    """Whether a lair with an initiative goes before this place. It loses ties."""
    if ruleset.lair_initiative is None or fight.lair_round == fight.round:
        return False
    return due is None or -due[0][0] < ruleset.lair_initiative


def _come_up(
    fight: Fight[C], table: Table, who: Id, place: Place, reached: Place, *, is_told: bool = True
) -> Fight[C]:
    """Someone's place has come. They are left active if they can act."""
    fight = replace(fight, passed=(*fight.passed, who), reached=reached)
    fight = _run_out(fight, table, who, place)
    if fight[who].changes:
        # A status that has just ended may be all that kept them up, or down.
        fight = follow_up(follow_up(fight, table), table)
    if can_act(table.ruleset, fight, fight[who]):
        if is_told:
            table.say(fight[who], "'s turn", tone="turn")
        return _open_turn(replace(fight, active=who), table, who)
    # The dead have only a place in the order, at which powers alone may have something to do.
    is_idle = table.ruleset.is_dead(fight[who]) and "turn starts" not in table.audience.of(fight)
    if not (fight[who].out or is_idle):
        fight = announce(_open_turn(fight, table, who), table, Moment("turn ends", who))
    return statuses.turns_end(fight, table, (who,))


def _run_out(fight: Fight[C], table: Table, who: Id, place: Place) -> Fight[C]:
    """End what lasted until this place came up."""
    fight = statuses.place_comes_up(fight, table, who, place)
    if not fight[who].surprised:
        fight = statuses.turns_begin(fight, table, (who,))
    if fight[who].readied and table.ruleset.ready_lasts_until == "own turn":
        fight = _lapse(fight, table, [who])
    return fight


def _with_mob(fight: Fight[C], table: Table, first: Id) -> Fight[C]:
    """Begin the turns of the rest of a mob along with that of its first."""
    ruleset, sharing = table.ruleset, []
    mates = mobs.mates(ruleset, fight, fight[first])
    passed = set(fight.passed)
    for mate in [mate for mate in mates if mate.id not in passed]:
        place, fight = place_of(ruleset, fight, mate), replace(fight, active=None)
        fight = _come_up(fight, table, mate.id, place, fight.reached, is_told=False)
        if fight.active is not None:
            sharing.append(mate.id)
    if sharing:
        names = listed([fight[one].name for one in sharing])
        kind = plural(fold(fight[first].base_name))
        table.say(f"With {names}: `{kind}: …` acts for them all", tone="note")
    return replace(fight, active=first, sharing=tuple(sharing)) if mates else fight


def _resume(fight: Fight[C], table: Table, delayers: Sequence[Id]) -> Fight[C]:
    for who in delayers:
        fight = _stop_waiting(fight, who)
        if can_act(table.ruleset, fight, fight[who]):
            table.say(fight[who], "'s delayed turn", tone="turn")
            return replace(fight, active=who)
    return fight


def _stop_waiting(fight: Fight[C], who: Id) -> Fight[C]:
    return replace(fight, waiting=_drop(fight.waiting, who), called=_drop(fight.called, who))


def _drop(ids: tuple[Id, ...], who: Id) -> tuple[Id, ...]:
    return tuple(other for other in ids if other != who)


def delay(fight: Fight[C], table: Table, who: Id, turns: int = 0) -> Fight[C]:
    """Put off the active turn until `act`, or for so many turns of others."""
    if who != fight.active:
        raise Illegal(f"It is not {fight[who].name}'s turn, so there is none to delay.")
    if who in fight.delayed:
        raise Illegal(f"{fight[who].name} has delayed once this round already.")
    how_long = f" for {counted(turns, 'turn')}" if turns else ""
    table.say(fight[who], f" delays{how_long}; `act {fight[who].tag}` lets them go")
    fight = end_turn(announce(fight, table, Moment("delays", who)), table)
    fight = replace(fight, delayed=(*fight.delayed, who), waiting=(*fight.waiting, who))
    if turns:
        fight = replace(fight, due_after=(*fight.due_after, (who, turns)))
    return _run_on(fight, table)


def dismiss(fight: Fight[C], table: Table, ids: Sequence[Id], out: str = "") -> Fight[C]:
    """Send these out for a reason, or else remove them. If one was active, the next turn starts."""
    if table.chain.frames:
        table.chain.leaving |= dict.fromkeys(ids, out)
        return fight.put(*(replace(fight[who], out=out or "removed") for who in ids))
    was_active = fight.active in ids
    if was_active:
        fight = end_turn(fight, table)
    for who in ids:
        fight = replace(_stop_waiting(fight, who), sharing=_drop(fight.sharing, who))
        if fight.triggered == who:
            fight = replace(fight, triggered=None)
        if out:
            fight = fight.put(replace(fight[who], out=out, readied=""))
            continue
        fight = statuses.owner_leaves(places.part(fight, who), table, who)
        fight = replace(
            fight,
            combatants={c.id: c for c in fight if c.id != who},
            passed=_drop(fight.passed, who),
            late=_drop(fight.late, who),
            delayed=_drop(fight.delayed, who),
        )
    fight = places.settle(table.ruleset.settle(fight, table), table)
    return _run_on(fight if fight.sharing else _count_turn(fight), table) if was_active else fight


def end(fight: Fight[C], table: Table) -> Fight[C]:
    """Clear the foes and the places. The party stays, and the foes who got away are remembered."""
    fight = statuses.fight_ends(fight, table)
    staying = [who for who in fight if who.in_party or _got_away(table.ruleset, who)]
    fight = Fight(
        title=fight.title,
        number=fight.number,
        clock=fight.clock,
        last_id=fight.last_id,
        rules=fight.rules,
        remembered=fight.remembered,
        combatants={who.id: _between_fights(who) for who in staying},
    )
    fight = announce(fight, table, Moment("fight ends"))
    if not any(not who.in_party for who in fight):
        return fight
    # Their sheets must follow the statuses that have just ended before they are put away.
    fight = follow_up(fight, table)
    fled = {fold(who.name): replace(who, met=False) for who in fight if not who.in_party}
    earlier = [who for who in fight.remembered if fold(who.name) not in fled]
    return replace(
        fight,
        combatants={who.id: who for who in fight if who.in_party},
        remembered=(*earlier, *fled.values())[-limits.COMBATANTS :],
    )


def _got_away(ruleset: Ruleset[C], who: C) -> bool:
    """Whether they left alive. Those who never came in, or were summoned, do not count."""
    has_left = who.out and who.out != "waiting" and who.held_by is None
    return bool(has_left) and not ruleset.is_dead(who)


def _between_fights(who: C) -> C:
    return replace(who, surprised=False, readied="", zone="", engaged=(), attacked=())
