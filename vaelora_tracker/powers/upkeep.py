"""What powers, counters and statuses do as time passes. `LISTENERS` gives the order."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from vaelora_tracker.core import sheet_changes, statuses
from vaelora_tracker.core.aftermath import follow_up
from vaelora_tracker.core.chain import Frame
from vaelora_tracker.core.fight import SCENE, Beat, Combatant, Fight, Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.library import Condition
from vaelora_tracker.core.moments import Listener, Moment, When
from vaelora_tracker.core.requests import Roll
from vaelora_tracker.core.status_keys import sheet_keys, status_of
from vaelora_tracker.core.table import Table
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.errors import Refusal
from vaelora_tracker.powers import limits
from vaelora_tracker.powers.firing import fire
from vaelora_tracker.powers.index import bearers, holders, index_of
from vaelora_tracker.powers.modifiers import in_force
from vaelora_tracker.powers.steps import run_line
from vaelora_tracker.powers.triggers import OF_SOMEONE

AnyFight = Fight[Any]
_ENDINGS = {"takes harm": "harmed", "hits": "attacks", "misses": "attacks"}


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
    return _take_effect(fight, table, bearers(fight, table), "start")


def _round_starts(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = _follow(fight, table, moment)
    if SCENE in index_of(fight, table).holders[:1]:
        # The scene's turn is the round's start.
        fight = _change(fight, [SCENE], lambda who: limits.fill_counters(who, ("turn",)))
        fight = limits.recharge(fight, table, SCENE)
        fight = fire(fight, table, Moment("turn starts", SCENE))
        fight = fire(fight, table, Moment("turn ends", SCENE))
    return fire(fight, table, moment)


def _round_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    fight = fire(_take_effect(fight, table, bearers(fight, table), "end"), table, moment)
    for who in bearers(fight, table):
        fight = _end_by(fight, table, who, "round")
    return fight


def _after_round(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    for who in holders(fight, table):
        fight = limits.cool_down(fight, table, who, fight.round + 1)
    return follow_up(fight, table)


def _before_turn(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    ids = index_of(fight, table).holders
    if not ids:
        return fight
    fight = _follow(fight, table, moment)
    fight = _change(fight, holders(fight, table), lambda who: limits.restore_limits(who, ("turn",)))
    if moment.who not in ids or table.ruleset.is_down(fight[moment.who]):
        return fight
    fight = _change(fight, [moment.who], lambda who: limits.fill_counters(who, ("turn",)))
    return limits.recharge(fight, table, moment.who)


def _turn_starts(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    if table.chain.hurts:
        fight = follow_up(fight, table)
    if moment.who in index_of(fight, table).holders:
        fight = _take_effect(fight, table, [moment.who], "turn")
    if index_of(fight, table).holders:
        fight = _take_effect(fight, table, bearers(fight, table), "giver", moment.who)
    return fire(fight, table, moment)


def _turn_ends(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    if moment.who in index_of(fight, table).holders:
        fight = _take_effect(fight, table, [moment.who], "turnend")
        fight = _repeat_saves(fight, table, moment.who)
    fight = fire(fight, table, moment)
    for who in bearers(fight, table):
        fight = _end_by(fight, table, who, "turn")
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


def _take_effect(
    fight: AnyFight, table: Table, ids: Iterable[Id], beat: Beat, source: Id | None = None
) -> AnyFight:
    """Statuses' harm and healing; with a `source`, only of those that come from them."""
    for who in ids:
        for status in () if fight[who].out else in_force(fight, fight[who]):
            if (
                status.at == beat
                and (status.damage or status.heal)
                and source in (None, status.source)
            ):
                was_secret, table.secret = table.secret, table.secret or status.secret
                fight = _heal(_harm(fight, table, who, status), table, who, status)
                table.secret = was_secret
                fight = follow_up(fight, table)
    return fight


def _amount(table: Table, bearer: Combatant, dice: str, kind: str, says: str) -> int:
    expr = parse_expr(dice)
    if not expr.groups:
        table.say(bearer, says, tone="note")
        return max(expr.modifier, 0)
    request = Roll(who=bearer, kind=kind, says=(bearer, says), expr=expr, by_app=True)
    return max(table.roll(request).value, 0)


def _harm(fight: AnyFight, table: Table, who: Id, status: Status) -> AnyFight:
    if not status.damage or table.ruleset.is_dead(fight[who]):
        return fight
    amount = _amount(table, fight[who], status.damage, "damage", f" suffers from {status.name}")
    source = status.source if status.source in fight else None
    return table.ruleset.damage(fight, table, who, amount, status.type, source)


def _heal(fight: AnyFight, table: Table, who: Id, status: Status) -> AnyFight:
    left, full = table.ruleset.health(fight[who])
    if not status.heal or left >= full or table.ruleset.is_dead(fight[who]):
        return fight
    amount = _amount(table, fight[who], status.heal, "regeneration", f" mends by {status.name}")
    return table.ruleset.heal(fight, table, who, amount, "" if status.damage else status.type)


def _repeat_saves(fight: AnyFight, table: Table, who: Id) -> AnyFight:
    """A success ends the status. Those of one name and one test end together."""
    tests = {(s.name, end): s for s in fight[who].statuses for end in s.ends if ":" in end}
    for (name, end), status in tests.items():
        if table.ruleset.is_dead(fight[who]) or not fight[who].has(name):
            continue
        was_secret, table.secret = table.secret, table.secret or status.secret
        fight, is_won = _try_test(fight, table, who, name, end)
        if is_won or "else" in status.effects:
            fight = statuses.end(fight, table, who, lambda s: s.name == name and end in s.ends)  # noqa: B023
        if not is_won and "else" in status.effects:
            fight = _worsen(fight, table, who, status)
        table.secret = was_secret
    return follow_up(fight, table) if tests else fight


def _worsen(fight: AnyFight, table: Table, who: Id, status: Status) -> AnyFight:
    name = status.effects["else"]
    worse = status_of(table, table.library.get(Condition, name) or Condition(name=name))
    table.say(fight[who], f" gains {name}", tone="note")
    return statuses.give(fight, table, who, replace(worse, source=status.source))


def _try_test(fight: AnyFight, table: Table, who: Id, name: str, end: str) -> tuple[AnyFight, bool]:
    test, _, difficulty = end.rpartition(":")
    frame = Frame(who, f"until={end}", words=(name,), is_repeat=True)
    table.say(fight[who], f" tries to shake off {name}", tone="note")
    table.chain.frames.append(frame)
    try:
        fight = run_line(fight, table, table.ruleset.test_line(test, int(difficulty)))
    except Refusal as refusal:
        if table.is_reading:
            raise
        table.warn(f"{fight[who].name} cannot test against {name}: {refusal}")
    finally:
        table.chain.frames.pop()
    decision = frame.decisions.get("check", {}).get(who)
    return fight, bool(decision and decision.won)


def _end_by(fight: AnyFight, table: Table, who: Id, ending: str) -> AnyFight:
    if not fight[who].statuses:
        return fight
    return statuses.end(fight, table, who, lambda status: ending in status.ends)


def _ends_when(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    return _end_by(fight, table, moment.who, _ENDINGS.get(moment.when, moment.when))


def _follow(fight: AnyFight, table: Table, moment: Moment) -> AnyFight:
    """End what has lost its support, and bring sheets into line with their statuses."""
    if not index_of(fight, table).holders:
        return fight
    ids = bearers(fight, table)
    for who in [one for one in ids if fight[one].statuses]:
        if table.ruleset.is_down(fight[who]):
            fight = statuses.end(fight, table, who, lambda status: bool(status.holds))
    for who in ids:
        if any(status.held_by is not None for status in fight[who].statuses):
            fight = statuses.end(fight, table, who, _has_lapsed_in(fight))
        if any("with" in s.effects or "giverfalls" in s.ends for s in fight[who].statuses):
            fight = _end_unsupported(fight, table, who)
        named = {status.name: status for status in in_force(fight, fight[who]) if status.effects}
        changes = tuple(key for status in named.values() for key in sheet_keys(table, status))
        if changes != fight[who].changes:
            fight = sheet_changes.rewrite(fight, table, who, changes)
    return fight


def _end_unsupported(fight: AnyFight, table: Table, who: Id) -> AnyFight:
    """End what has outlasted its giver, or the status that it came `with=`."""
    bearer = fight[who]

    def is_over(status: Status) -> bool:
        if "giverfalls" in status.ends:
            source = status.source
            if source is None or source not in fight or table.ruleset.is_down(fight[source]):
                return True
        return "with" in status.effects and not bearer.has(status.effects["with"])

    after = statuses.end(fight, table, who, is_over)
    return fight if after is fight else _end_unsupported(after, table, who)


def _has_lapsed_in(fight: AnyFight) -> Callable[[Status], bool]:
    def has_lapsed(status: Status) -> bool:
        holder = status.held_by
        if holder is None:
            return False
        return holder not in fight or not any(one.holds for one in fight[holder].statuses)

    return has_lapsed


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
    ("changed", _follow),
    ("takes harm", _ends_when),
    *((when, _ends_when) for when in ("healed", "hits", "misses")),
    *((when, fire) for when in OF_SOMEONE if not when.startswith("turn")),
)
