"""The order in which counters, limits, statuses and triggers act as rounds and turns pass."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers import index, limits
from vaelora_tracker.powers.firing import fire
from vaelora_tracker.powers.index import bearers, holders
from vaelora_tracker.powers.status_endings import end_at_event, end_by, follow_changes, repeat_saves
from vaelora_tracker.powers.status_harm import take_effect
from vaelora_tracker.powers.triggers import OF_SOMEONE

AnyFight = Fight[Any]


def _change(
    fight: AnyFight, ids: Iterable[Id], change: Callable[[Combatant], Combatant]
) -> AnyFight:
    for who in map(fight.holder, ids):
        if (who.expended or who.counters) and (after := change(who)) is not who:
            fight = fight.put_holder(after)
    return fight


def _refill(fight: AnyFight, ids: Iterable[Id], periods: Collection[str]) -> AnyFight:
    return _change(
        fight, ids, lambda who: limits.fill_counters(limits.restore_limits(who, periods), periods)
    )


def _before_round(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    ids = holders(fight, table)
    fight = _refill(fight, ids, ("round",))
    fight = _change(fight, ids, lambda who: limits.restore_limits(who, ("turn",)))
    for who in ids:
        fight = limits.cool_down(fight, table, who, fight.round)
    return take_effect(fight, table, bearers(fight, table), "start")


def _round_starts(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = follow_changes(fight, table, moment)
    if index.has_scene(fight):
        # The scene's turn is the round's start.
        fight = _change(fight, [SCENE], lambda who: limits.fill_counters(who, ("turn",)))
        fight = limits.recharge(fight, table, SCENE)
        fight = fire(fight, table, Moment("turn starts", SCENE))
        fight = fire(fight, table, Moment("turn ends", SCENE))
    return fire(fight, table, moment)


def _round_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = fire(take_effect(fight, table, bearers(fight, table), "end"), table, moment)
    for who in bearers(fight, table):
        fight = end_by(fight, table, who, "round")
    return fight


def _after_round(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    for who in holders(fight, table):
        fight = limits.cool_down(fight, table, who, fight.round + 1)
    return follow_up(fight, table)


def _before_turn(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = follow_changes(fight, table, moment)
    ids = [who.id for who in (fight.scene, *fight) if who.expended]
    fight = _change(fight, ids, lambda who: limits.restore_limits(who, ("turn",)))
    # The dying may have a turn; others who are down have only a place in the order.
    if table.ruleset.is_down(fight[moment.who]) and fight.active != moment.who:
        return fight
    fight = _change(fight, [moment.who], lambda who: limits.fill_counters(who, ("turn",)))
    return limits.recharge(fight, table, moment.who)


def _turn_starts(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    if table.chain.hurts:
        fight = follow_up(fight, table)
    fight = take_effect(fight, table, [moment.who], "turn")
    given = [who.id for who in fight if who.statuses]
    fight = take_effect(fight, table, given, "giver", moment.who)
    return fire(fight, table, moment)


def _turn_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = take_effect(fight, table, [moment.who], "turnend")
    fight = repeat_saves(fight, table, moment.who)
    fight = fire(fight, table, moment)
    for who in [who.id for who in fight if who.statuses]:
        fight = end_by(fight, table, who, "turn")
    return fight


def _fight_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    ids = holders(fight, table)
    return _change(_refill(fight, ids, ("turn", "round", "fight")), ids, limits.stop_waiting)


def _new_day(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    is_for_all = not moment.others
    ids = [who for who in holders(fight, table) if is_for_all or who in moment.others]
    if fight.running:
        return _refill(fight, ids, ("day",))
    return _change(_refill(fight, ids, ("turn", "round", "fight", "day")), ids, limits.stop_waiting)


LISTENERS: tuple[tuple[When, Listener], ...] = (
    ("before round", _before_round),
    ("round starts", _round_starts),
    ("round ends", _round_ends),
    ("after round", _after_round),
    ("before turn", _before_turn),
    ("turn starts", _turn_starts),
    ("turn ends", _turn_ends),
    ("fight ends", _fight_ends),
    ("new day", _new_day),
    ("changed", follow_changes),
    ("takes harm", end_at_event),
    *((when, end_at_event) for when in ("healed", "hits", "misses")),
    *((when, fire) for when in OF_SOMEONE if not when.startswith("turn")),
)
