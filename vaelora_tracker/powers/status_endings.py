"""What ends a status, beside its rounds: a repeated save, an event, or the loss of its support."""

from collections.abc import Callable
from typing import Any

from vaelora_tracker.engine import sheet_changes, statuses
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import Fight, Id, Status
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.status_keys import status_of
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.powers.index import sheet_changes_of
from vaelora_tracker.powers.steps import run_line

_ENDINGS = {"takes harm": "harmed", "hits": "attacks", "misses": "attacks"}


def repeat_saves(fight: Fight[Any], table: Table, who: Id) -> Fight[Any]:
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


def _worsen(fight: Fight[Any], table: Table, who: Id, status: Status) -> Fight[Any]:
    name = status.effects["else"]
    worse = status_of(table, table.library.get(Condition, name) or Condition(name=name))
    table.say(fight[who], f" gains {name}", tone="note")
    return statuses.give(fight, table, who, replace(worse, source=status.source))


def _try_test(
    fight: Fight[Any], table: Table, who: Id, name: str, end: str
) -> tuple[Fight[Any], bool]:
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


def end_by(fight: Fight[Any], table: Table, who: Id, ending: str) -> Fight[Any]:
    if not fight[who].statuses:
        return fight
    return statuses.end(fight, table, who, lambda status: ending in status.ends)


def end_at_event(fight: Fight[Any], table: Table, moment: Moment) -> Fight[Any]:
    return end_by(fight, table, moment.who, _ENDINGS.get(moment.when, moment.when))


def follow_changes(fight: Fight[Any], table: Table, moment: Moment) -> Fight[Any]:
    """End what has lost its support, and bring sheets into line with their statuses."""
    ruleset = table.ruleset
    ids = [who.id for who in fight if who.statuses or who.changes or who.all_powers]
    for who in ids:
        if fight[who].statuses and ruleset.is_down(fight[who]):
            fight = statuses.end(fight, table, who, lambda status: bool(status.holds))
    for who in ids:
        fight = statuses.end(fight, table, who, _has_lapsed_in(fight))
        fight = _end_unsupported(fight, table, who)
        if (changes := sheet_changes_of(ruleset, fight, fight[who])) != fight[who].changes:
            fight = sheet_changes.rewrite(fight, table, who, changes)
    return fight


def _end_unsupported(fight: Fight[Any], table: Table, who: Id) -> Fight[Any]:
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


def _has_lapsed_in(fight: Fight[Any]) -> Callable[[Status], bool]:
    def has_lapsed(status: Status) -> bool:
        holder = status.held_by
        if holder is None:
            return False
        return holder not in fight or not any(one.holds for one in fight[holder].statuses)

    return has_lapsed
