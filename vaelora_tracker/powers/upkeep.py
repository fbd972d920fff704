"""Sets the order in which counters, limits, statuses and triggers act as rounds and turns pass."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers import limits, reactions
from vaelora_tracker.powers.counters import PERIODS
from vaelora_tracker.powers.statuses import (
    end_at_event,
    end_by,
    end_spent,
    follow_changes,
    repeat_saves,
    take_effect,
)
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.powers.triggers import fire, remember_refill

AnyFight = Fight[Any]
_OF_A_FIGHT = ("turn", "round", "fight")


def _holders(fight: AnyFight) -> list[Id]:
    """Returns those with a counter or a spent power: the scene first, then as added."""
    return [who.id for who in (fight.scene, *fight) if who.counters or who.expended]


def _bearers(fight: AnyFight) -> list[Id]:
    """Returns those with a status or a power."""
    return [who.id for who in fight if (who.statuses or who.all_powers) and who.id != SCENE]


def _refill(
    fight: AnyFight,
    table: Table,
    ids: Iterable[Id],
    of_counters: Sequence[str],
    of_limits: Sequence[str],
) -> AnyFight:
    for who in map(fight.holder, ids):
        if fight.offers:
            fight = remember_refill(fight, table, who, of_counters, of_limits)
        after = limits.fill_counters(limits.restore_limits(who, of_limits), of_counters)
        if after is not who:
            fight = fight.put_holder(after)
    return fight


def _catch_up(fight: AnyFight, table: Table) -> AnyFight:
    """Follows the statuses that have run out since the listeners last heard of any change."""
    return follow_changes(fight, table, Moment("changed", before=table.chain.seen))


def _before_round(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    ids = _holders(fight)
    offering = [offer.owner for offer in fight.offers if offer.owner in fight]
    fight = _refill(fight, table, dict.fromkeys((*ids, *offering)), ("round",), ("turn", "round"))
    for who in ids:
        fight = limits.cool_down(fight, table, who, fight.round)
    return take_effect(fight, table, _bearers(fight), "start")


def _round_starts(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = follow_changes(fight, table, moment)
    if table.ruleset.lair_initiative is None:
        fight = _scenes_turn(fight, table)
    return fire(fight, table, moment)


def _lair_acts(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    if table.ruleset.lair_initiative is not None:
        fight = _scenes_turn(fight, table)
    return fire(fight, table, moment)


def _scenes_turn(fight: AnyFight, table: Table) -> AnyFight:
    if not (fight.scene.powers or fight.scene.counters):
        return fight
    fight = limits.recharge(_refill(fight, table, [SCENE], ("turn",), ()), table, SCENE)
    fight = fire(fight, table, Moment("turn starts", SCENE))
    return fire(fight, table, Moment("turn ends", SCENE))


def _round_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = fire(take_effect(fight, table, _bearers(fight), "end"), table, moment)
    for who in _bearers(fight):
        fight = end_by(fight, table, who, "round")
    return fight


def _after_round(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    for who in _holders(fight):
        fight = limits.cool_down(fight, table, who, fight.round + 1)
    return follow_up(fight, table)


def _before_turn(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = _catch_up(fight, table)
    ids = [who.id for who in (fight.scene, *fight) if who.expended]
    ids += [o.owner for o in fight.offers if o.owner in fight and o.owner not in ids]
    fight = _refill(fight, table, ids, (), ("turn",))
    who = fight[moment.who]
    # The dying may have a turn; others who are down have only a place in the order.
    if not (who.counters or who.expended) or (
        table.ruleset.is_down(who) and fight.active != who.id
    ):
        return fight
    return limits.recharge(_refill(fight, table, [who.id], ("turn",), ()), table, who.id)


def _turn_starts(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    if table.chain.hurts:
        fight = follow_up(fight, table)
    fight = take_effect(fight, table, [moment.who], "turn")
    given = [who.id for who in fight for status in who.statuses if status.at == "giver"]
    fight = take_effect(fight, table, dict.fromkeys(given), "giver", moment.who)
    return fire(fight, table, moment)


def _turn_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = take_effect(fight, table, [moment.who], "turnend")
    fight = fire(repeat_saves(fight, table, moment.who), table, moment)
    for who in [one.id for one in fight for status in one.statuses if "turn" in status.ends]:
        fight = end_by(fight, table, who, "turn")
    return fight


def _stop_waiting(fight: AnyFight, ids: Iterable[Id]) -> AnyFight:
    for who in map(fight.holder, ids):
        fight = fight.put_holder(limits.stop_waiting(who))
    return fight


def _fight_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    ids = _holders(fight)
    return _stop_waiting(_refill(fight, table, ids, _OF_A_FIGHT, _OF_A_FIGHT), ids)


def _new_day(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    """Brings back what a day does, or with the word `rest`, what a short rest does."""
    ids = [who for who in _holders(fight) if not moment.others or who in moment.others]
    left_out = (*(_OF_A_FIGHT if fight.running else ()), "day" if "rest" in moment.words else "")
    periods = [period for period in PERIODS if period not in left_out]
    fight = _refill(fight, table, ids, periods, periods)
    return fight if fight.running else _stop_waiting(fight, ids)


_FIRED: tuple[When, ...] = (
    *("uses", "attacks", "is attacked", "hits", "misses", "is hit", "is missed"),
    *("harmed", "healed", "bloodied", "falls", "downs"),
)
LISTENERS: tuple[tuple[When, Listener], ...] = (
    ("before round", _before_round),
    ("round starts", _round_starts),
    ("lair acts", _lair_acts),
    ("round ends", _round_ends),
    ("after round", _after_round),
    ("before turn", _before_turn),
    ("turn starts", _turn_starts),
    ("turn ends", _turn_ends),
    ("fight ends", _fight_ends),
    ("new day", _new_day),
    ("changed", follow_changes),
    ("attacks", end_spent),
    ("after test", end_spent),
    *((when, end_at_event) for when in ("takes harm", "healed", "hits", "misses")),
    *((when, fire) for when in _FIRED),
    *((when, reactions.react) for when in reactions.MOMENTS),
)

_UPKEEP = frozenset(when for when, does in LISTENERS if does not in (fire, reactions.react))
_NO_MOMENTS = frozenset[When]()


def waited_for(ruleset: Ruleset[Any], who: Combatant) -> frozenset[When]:
    """Returns the moments at which these listeners may have something to do about someone."""
    if who.all_powers:
        return _with_triggers(who.power_texts)
    if who.counters or who.expended or who.changes or who.held_by is not None:
        return _UPKEEP
    for status in who.statuses:
        # Keys that only modify rolls are looked up when there is one.
        is_passive = status.effects.keys() <= ruleset.status_keys.keys() and status.held_by is None
        if not is_passive or status.ends or status.damage or status.heal or status.holds:
            return _UPKEEP
    return _NO_MOMENTS


@lru_cache(maxsize=4096)
def _with_triggers(texts: tuple[tuple[str, str], ...]) -> frozenset[When]:
    return _UPKEEP.union(one.when for _, text in texts for one in read_power(text).triggers)
