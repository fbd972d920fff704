"""What Garou does by itself, at each moment of a fight."""

from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.garou import health, holds
from vaelora_tracker.systems.garou.sheet import DISARMED, GRAPPLED, PROTECTING, Fight


def _join(fight: Fight, table: Table, moment: Moment) -> Fight:
    return fight.put(*(replace(fight[who], fighting=True) for who in moment.others))


def _refresh(fight: Fight, table: Table, moment: Moment) -> Fight:
    busy = [who for who in fight if who.actions or who.hastened]
    return fight.put(*(replace(who, actions=0, hastened=0) for who in busy))


def _move_clock(fight: Fight, table: Table, moment: Moment) -> Fight:
    return health.pass_time(fight, table, health.ROUND)


def _end_fight(fight: Fight, table: Table, moment: Moment) -> Fight:
    freed = [holds.released(holds.released(who, GRAPPLED), PROTECTING) for who in fight]
    return fight.put(*(replace(who, actions=0, hastened=0, fighting=False) for who in freed))


def _gain_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    bearer = fight[moment.who]
    status = bearer.statuses[-1]
    if status.name == GRAPPLED and status.source is not None and status.source != bearer.id:
        return holds.bind(fight, bearer.id, status.source)
    if status.name == PROTECTING and not (bearer.between or table.chain.frames):
        raise Malformed(f"Say whom they protect, as in `{bearer.tag}: protect WHO from WHO`.")
    if status.name == DISARMED and bearer.shield:
        table.say(bearer, " keeps the shield, which cannot be disarmed", tone="note")
    return fight


def _lose_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    if who.dead and "dead" in moment.words:
        return fight.put(health.revived(who))
    return fight.put(holds.released(who, *moment.words))


ALL: tuple[tuple[When, Listener], ...] = (
    ("join", _join),
    ("round starts", _refresh),
    ("after round", _move_clock),
    ("fight ends", _end_fight),
    ("gains status", _gain_status),
    ("loses status", _lose_status),
)
