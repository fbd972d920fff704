"""Exhaustion: one status, whose `count` is its level, and whose keys add up with it."""

from collections.abc import Mapping, Sequence

from vaelora_tracker.engine.fields import Field
from vaelora_tracker.engine.fight import Status
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.kit.d20 import health
from vaelora_tracker.kit.d20.sheet import Fight, Fighter

EXHAUSTION = "exhaustion"
DEADLY = 6
_EFFECTS: Sequence[Mapping[str, str]] = (
    {"check": "dis"},
    {"speed": "half"},
    {"attack": "dis", "save": "dis"},
    {},
    {"speed": "none"},
)
_HALVES_HP = 4


def level_of(who: Fighter) -> int:
    return sum(status.count for status in who.statuses if status.name == EXHAUSTION)


def with_level(who: Fighter, level: int) -> Fighter:
    rested = who.without(EXHAUSTION)
    if not level or EXHAUSTION in who.immune:
        return rested
    effects = {key: text for keys in _EFFECTS[:level] for key, text in keys.items()}
    if level >= _HALVES_HP:
        whole = int(who.unchanged.get("max_hp") or who.max_hp)
        effects["max_hp"] = f"-{whole - whole // 2}"
    status = Status(name=EXHAUSTION, count=min(level, DEADLY), effects=effects)
    return replace(rested, statuses=(*rested.statuses, status))


def shaped(status: Status) -> Status:
    """A status as it is kept. The number after `exhaustion` is its level, and not rounds."""
    if status.name != EXHAUSTION or status.rounds is None:
        return status
    return replace(status, rounds=None, count=status.rounds)


def deepen(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Turn an `exhaustion` that has just been given into its level, or without one, the next."""
    who = fight[moment.who]
    given = next(
        (s for s in who.statuses if s.name == EXHAUSTION and "check" not in s.effects), None
    )
    if given is None:
        return fight
    level = min(given.count or level_of(who) + 1, DEADLY)
    table.say(who, f" is at level {level} of exhaustion", tone="note")
    fight = fight.put(with_level(who, level))
    if level < DEADLY:
        return fight
    return health.become(fight.put(replace(fight[who.id], hp=0)), table, who.id, "dead")


FIELD = Field(
    EXHAUSTION,
    f"Their level of exhaustion, from 0 to {DEADLY}",
    lambda who, value: with_level(who, read_number(value.text or "0", EXHAUSTION, 0, DEADLY)),
    lambda who: str(level_of(who) or ""),
    fleeting=True,
    now=lambda who, _: level_of(who),
    facts=lambda who: {EXHAUSTION: level_of(who)},
)
