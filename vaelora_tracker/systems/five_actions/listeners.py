"""What five actions does by itself, at each moment of a fight."""

from vaelora_tracker.engine.fight import SETUP
from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.five_actions import wounds
from vaelora_tracker.systems.five_actions.sheet import Fight, Unit


def _join(fight: Fight, table: Table, moment: Moment) -> Fight:
    # Going `out` and coming `back` must not refill anyone's actions.
    return _rest_everyone(fight, table, moment) if fight.phase == SETUP else fight


def _rest_everyone(fight: Fight, table: Table, moment: Moment) -> Fight:
    return fight.put(*(unit.rested() for unit in fight))


def _refresh(fight: Fight, table: Table, moment: Moment) -> Fight:
    return fight.put(fight[moment.who].rested())


def _open_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = moment.who
    if (
        fight.active == who
        and moment.before
        and moment.before[who].state == fight[who].state == "dying"
    ):
        return wounds.roll_to_stabilise(fight, table, who)
    return fight


def _may_follow_up(unit: Unit) -> bool:
    return unit.follow_up is not None


def _end_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    if fight.active != moment.who:
        return fight
    late = [replace(unit, follow_up=None, led_with=None) for unit in fight.those(_may_follow_up)]
    return fight.put(*late) if late else fight


def _gain_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    return wounds.status_given(fight, table, moment.who, moment.earlier)


def _lose_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    return wounds.status_cleared(fight, table, moment.who, *moment.words)


ALL: tuple[tuple[When, Listener], ...] = (
    ("join", _join),
    ("before turn", _refresh),
    ("turn opens", _open_turn),
    ("turn ends", _end_turn),
    ("fight ends", _rest_everyone),
    ("gains status", _gain_status),
    ("loses status", _lose_status),
)
