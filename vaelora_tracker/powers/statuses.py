"""Runs statuses as time passes, and ends them at a save, an event or lost concentration."""

from collections.abc import Iterable
from typing import Any

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import sheet_changes, statuses
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import SCENE, Beat, C, Combatant, Fight, Id, Status
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.status_keys import sheet_keys, status_of
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.action import read_action
from vaelora_tracker.powers.branches import Use
from vaelora_tracker.powers.modifiers import SPENT, in_force
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.steps import run_action
from vaelora_tracker.powers.text import read_power

CONCENTRATING = "concentrating"
_ENDINGS = {"takes harm": "harmed", "hits": "attacks", "misses": "attacks"}

# Harm and healing


def take_effect(
    fight: Fight[Any], table: Table, ids: Iterable[Id], beat: Beat, source: Id | None = None
) -> Fight[Any]:
    """Deals statuses' harm and healing; with a `source`, only of those that come from them."""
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


def _amount(table: Table, bearer: Combatant, status: Status, kind: str, says: str) -> int:
    expr = parse_expr(status.damage if kind == "damage" else status.heal)
    if not expr.groups:
        table.say(bearer, says, tone="note")
        return max(expr.modifier, 0)
    request = Roll(
        who=bearer, kind=kind, says=(bearer, says), expr=expr, by_app=True, cause=status.name
    )
    return max(table.roll(request).value, 0)


def _harm(fight: Fight[Any], table: Table, who: Id, status: Status) -> Fight[Any]:
    if not status.damage or table.ruleset.is_dead(fight[who]):
        return fight
    amount = _amount(table, fight[who], status, "damage", f" suffers from {status.name}")
    source = status.source if status.source in fight else None
    return table.ruleset.damage(fight, table, who, amount, status.type, source)


def _heal(fight: Fight[Any], table: Table, who: Id, status: Status) -> Fight[Any]:
    left, full = table.ruleset.health(fight[who])
    if not status.heal or left >= full or table.ruleset.is_dead(fight[who]):
        return fight
    amount = _amount(table, fight[who], status, "regeneration", f" mends by {status.name}")
    return table.ruleset.heal(fight, table, who, amount, "" if status.damage else status.type)


# Repeated saves, and events


def repeat_saves(fight: Fight[Any], table: Table, who: Id) -> Fight[Any]:
    """Rolls the saves that may end statuses. Those of one name and one test end together."""
    tests = {(s.name, end): s for s in fight[who].statuses for end in s.ends if ":" in end}
    for (name, end), status in tests.items():
        if table.ruleset.is_dead(fight[who]) or not fight[who].has(name):
            continue
        was_secret, table.secret = table.secret, table.secret or status.secret
        logged = len(table.events)
        fight, is_won = _try_test(fight, table, who, name, end)
        _blame(table, logged, who, name)
        if is_won or "else" in status.effects:
            fight = statuses.end(fight, table, who, lambda s: s.name == name and end in s.ends)  # noqa: B023
        if not is_won and "else" in status.effects:
            fight = _worsen(fight, table, who, status)
        table.secret = was_secret
    return follow_up(fight, table) if tests else fight


def _blame(table: Table, begun: int, who: Id, name: str) -> None:
    """Notes on their rolls from `begun` on which status called for them."""
    for place, event in enumerate(table.events[begun:], begun):
        if event.roll and event.roll.who and event.roll.who.id == who:
            table.events[place] = replace(event, roll=replace(event.roll, cause=name))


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
        fight = run_action(
            fight, table, read_action(table.ruleset.test_line(test, int(difficulty)))
        )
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


def end_spent(fight: Fight[Any], table: Table, moment: Moment) -> Fight[Any]:
    """Ends the statuses that a roll has used up, once their powers have heard of that roll.

    One whose power waits as an offer is kept until that is taken, or until the next attack.
    """
    is_within_a_blow = table.chain.stake is not None
    for who in () if is_within_a_blow else (moment.who, *moment.others):
        if who in fight and fight[who].statuses:
            is_over = moment.when == "after test"
            offered = {one.power for one in fight.offers if is_over and one.owner == who}
            fight = statuses.end(
                fight,
                table,
                who,
                lambda s: SPENT in s.ends and offered.isdisjoint(s.powers),  # noqa: B023
            )
    return fight


def after_use(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    """Ends a status that was only there for this one use, and a concentration on nothing."""
    if use.owner not in fight:
        return fight

    def is_used(status: Status) -> bool:
        if use.name not in status.powers or use.name in fight[use.owner].powers:
            return False
        if SPENT in status.ends:
            return use.offer is not None
        return "used" in status.ends and not (status.dice or status.effects.keys() - {"only"})

    fight = statuses.end(fight, table, use.owner, is_used)
    return _end_unsupported(fight, table) if use.power.concentration else fight


# Concentration, and other supports


def concentrate(fight: Fight[C], table: Table, who: Id, name: str, *, is_secret: bool) -> Fight[C]:
    """Ends what they were concentrating on, and starts on this power."""
    fight = statuses.end(fight, table, who, lambda status: status.name == CONCENTRATING)
    fight = follow_up(_end_unsupported(fight, table), table)
    # To the players it would tell of a foe's powers.
    status = Status(name=CONCENTRATING, holds=name, secret=is_secret or not fight[who].in_party)
    return statuses.give(fight, table, who, status)


def follow_changes(fight: Fight[Any], table: Table, moment: Moment) -> Fight[Any]:
    """Ends what has lost its support, and brings sheets into line with their statuses."""
    ruleset, before = table.ruleset, moment.before
    if before is None or len(before.combatants) != len(fight.combatants):
        return _rewrite_sheets(_end_unsupported(fight, table), table, fight.combatants)
    changed = fight.changed_since(before)
    if any(_may_drop_support(ruleset, before.combatants.get(who), fight[who]) for who in changed):
        fight = _end_unsupported(fight, table)
        changed = fight.changed_since(before)
    return _rewrite_sheets(fight, table, changed)


def _may_drop_support(ruleset: Ruleset[Any], was: Combatant | None, now: Combatant) -> bool:
    if was is None or was.statuses is not now.statuses or was.out != now.out:
        return True
    return ruleset.is_down(now) or now.has(CONCENTRATING)


def _rewrite_sheets(fight: Fight[Any], table: Table, ids: Iterable[Id]) -> Fight[Any]:
    for who in ids:
        one = fight.combatants.get(who)
        if one and (one.statuses or one.changes or one.all_powers) and who != SCENE:
            changes = _sheet_changes(table.ruleset, fight, one)
            if changes != one.changes:
                fight = sheet_changes.rewrite(fight, table, who, changes)
    return fight


def _sheet_changes(
    ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant
) -> tuple[tuple[str, str], ...]:
    """Returns what their statuses should be doing to their sheet."""
    named = {status.name: status for status in in_force(fight, who) if status.effects}
    changes: list[tuple[str, str]] = []
    for status in named.values():
        times = max(status.count, 1) if "stacks" in status.effects else 1
        for key, text in sheet_keys(ruleset, status):
            changes += [(key, text)] * (times if text[0] in "+-" else 1)
    return tuple(changes)


def _end_unsupported(fight: Fight[Any], table: Table) -> Fight[Any]:
    """Ends whatever has outlasted its giver, its concentration, or the status that it came with."""
    while True:
        before = fight
        for who in [one for one in fight if one.statuses]:
            for status in who.statuses:
                if _is_unsupported(fight, table, fight[who.id], status):
                    fight = statuses.end(fight, table, who.id, status.__eq__)
        for who in [one for one in fight if one.held_by is not None]:
            if not _concentrates(fight, who.held_by):
                fight = _release(fight, table, who.id)
        if fight is before:
            return fight


def _is_unsupported(fight: Fight[Any], table: Table, who: Combatant, status: Status) -> bool:
    ruleset = table.ruleset
    if status.held_by is not None and not _concentrates(fight, status.held_by):
        return True
    if status.holds:
        is_unable = ruleset.is_down(who) or ruleset.is_incapacitated(fight, who)
        return is_unable or _is_nothing_left(fight, table, who, status.holds)
    if "giverfalls" in status.ends:
        giver = fight.combatants.get(status.source or 0)
        if giver is None or ruleset.is_down(giver):
            return True
    return "with" in status.effects and not who.has(status.effects["with"])


def _concentrates(fight: Fight[Any], who: Id | None) -> bool:
    holder = fight.combatants.get(who or 0)
    return holder is not None and any(status.holds for status in holder.statuses)


def _is_nothing_left(fight: Fight[Any], table: Table, who: Combatant, name: str) -> bool:
    """Whether no status or creature of the power is left. One played by hand always lasts."""
    if table.chain.is_running(who.id, name):
        return False
    for other in fight:
        if other.held_by == who.id and not (other.out or table.ruleset.is_dead(other)):
            return False
        if any(status.held_by == who.id for status in other.statuses):
            return False
    if (text := who.all_powers.get(name)) is None:
        return True
    outline = outline_of(table.ruleset, read_power(text))
    is_by_hand = not outline.steps or outline.has_verb("say", "like")
    return outline.has_verb("status", "add") or not is_by_hand


def _release(fight: Fight[Any], table: Table, who: Id) -> Fight[Any]:
    """Sends out someone whom a concentration held. They leave the order when the command ends."""
    one = replace(fight[who], held_by=None)
    if one.out:
        return fight.put(one)
    table.say(one, " is out: the concentration has ended", tone="note")
    table.chain.leaving[who] = "dismissed"
    return fight.put(replace(one, out="dismissed"))
