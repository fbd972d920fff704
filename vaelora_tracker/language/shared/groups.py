"""From combatants to library entries, and from those back into a fight."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import fields

from vaelora_tracker import limits
from vaelora_tracker.engine import roster, rounds
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.fight import Combatant, Fight, Reminder
from vaelora_tracker.engine.library import Creature, Group
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, fold, listed
from vaelora_tracker.errors import OverLimit
from vaelora_tracker.language.shared.roster import announce
from vaelora_tracker.language.shared.scenes import named_by_number, set_scene


class Member(Creature, frozen=True, kw_only=True):
    """One line of a group."""

    called: str = ""
    """Their own name, if they were renamed; `name` is then their kind."""
    out_because: str = ""
    """What was typed after `out`, such as `until round 3`."""


def as_member(creature: Creature) -> Member:
    if isinstance(creature, Member):
        return creature
    return Member(**{field.name: getattr(creature, field.name) for field in fields(creature)})


def own_name(who: Combatant) -> str:
    """Their name without the number that `add` gave it."""
    is_numbered = re.fullmatch(f"{re.escape(who.added_as)} [0-9]+", who.name)
    return who.added_as if who.added_as and is_numbered else who.name


def creature_of(ruleset: Ruleset[Any], who: Combatant, name: str = "") -> Creature:
    """Someone as they would be on a fresh day."""
    return Creature(name=name or own_name(who), side=who.side, sheet=sheet_of(who, ruleset.fields))


def member_of(ruleset: Ruleset[Any], who: Combatant, *, staged: bool = False) -> Member:
    """One of a group. `staged` keeps how they were set up too: wounded, or lying in wait."""
    sheet = sheet_of(who, ruleset.fields, fleeting=staged)
    sheet = {key: text for key, text in sheet.items() if key not in ("side", "tag")}
    if who.side == "pc":
        # The GM's fingers know the party's tags.
        return Member(name=who.name, side="pc", sheet={**sheet, "tag": who.tag})
    return Member(
        name=who.base_name,
        called="" if own_name(who) == who.base_name else who.name,
        side=who.side,
        hidden=who.hidden,
        out=bool(who.out) and (staged or who.out == "waiting"),
        out_because=who.out if staged and who.out not in ("waiting", "away") else "",
        sheet=sheet,
    )


def group_of(
    name: str,
    members: Iterable[Member],
    reminders: Sequence[Reminder] = (),
    scene: Mapping[str, str] | None = None,
) -> Group:
    """Those who are alike and stand together become one line with a count."""
    lines: list[Member] = []
    for member in members:
        if lines and replace(lines[-1], count=member.count) == member:
            member = replace(member, count=lines.pop().count + member.count)
        lines.append(member)
    return Group(name=name, members=tuple(lines), reminders=tuple(reminders), scene=scene or {})


def bring(
    fight: Fight[Any], table: Table, group: Group, origin: str, *, is_unique: bool = True
) -> Fight[Any]:
    """Add a group. If `is_unique`, those of the party who are there already are not added again."""
    members = [as_member(member) for member in group.members]
    members = _missing(fight, table, members) if is_unique else members
    if len(fight.combatants) + sum(member.count for member in members) > limits.COMBATANTS:
        raise OverLimit(f"That is over the limit of {limits.COMBATANTS:,} combatants.")
    fight = _free_numbers(fight, table, named_by_number(group))
    last, logged = fight.last_id, len(table.events)
    kinds = Counter(fold(member.name) for member in members)
    # All are named before any joins a running fight, so that they roll initiative together.
    running, fight = fight.round, replace(fight, round=0)
    for member in members:
        fight = _enrol(fight, table, member, numbered=kinds[fold(member.name)] > 1)
    fight = replace(fight, round=running)
    if members:
        announce(fight, table, last, origin)
        table.events.insert(logged, table.events.pop())
        fight = rounds.admit(fight, table, [who.id for who in fight.present if who.id > last])
    if group.scene:
        fight = set_scene(fight, table, group.scene)
    return _remind(fight, table, group.reminders)


def numbered_afresh(fight: Fight[Any], kinds: Iterable[str]) -> Fight[Any]:
    """Numbers start again from 1 for each of these kinds of which nobody is left."""
    gone = set(map(fold, kinds)) - {fold(who.base_name) for who in fight}
    return replace(fight, numbers={k: n for k, n in fight.numbers.items() if k not in gone})


def _free_numbers(fight: Fight[Any], table: Table, kinds: set[str]) -> Fight[Any]:
    for kind in sorted(kinds):
        if any(fold(who.base_name) == fold(kind) for who in fight):
            table.warn(f"A power names {kind} by number, and one was here already: check its text.")
    return numbered_afresh(fight, kinds) if kinds else fight


def _missing(fight: Fight[Any], table: Table, members: Sequence[Member]) -> list[Member]:
    party = [who for who in fight if who.in_party]
    missing, there = [], []
    for member in members:
        name = fold(member.called or member.name)
        same = [who for who in party if name in (fold(who.name), fold(own_name(who)))]
        same = [] if member.side == "foe" else same[: member.count]
        there += [who.name for who in same]
        party = [who for who in party if who not in same]
        if len(same) < member.count:
            missing.append(replace(member, count=member.count - len(same)))
    if there:
        table.warn(f"Already here, and left as they are: {listed(there)}.")
    return missing


def _enrol(fight: Fight[Any], table: Table, member: Member, *, numbered: bool) -> Fight[Any]:
    tag = fold(member.sheet.get("tag", ""))
    if tag and (member.count > 1 or any(tag in (who.tag, fold(who.name)) for who in fight)):
        member = replace(member, sheet={k: v for k, v in member.sheet.items() if k != "tag"})
    fight = roster.add(fight, table, [member], numbered=numbered)
    if member.out and member.out_because:
        added = range(fight.last_id - member.count + 1, fight.last_id + 1)
        fight = fight.put(*(replace(fight[who], out=member.out_because) for who in added))
    if member.called and all(fold(who.name) != fold(member.called) for who in fight):
        new = replace(fight[fight.last_id], added_as=member.name)
        fight = roster.rename(fight.put(new), table, new.id, member.called)
    return fight


def _remind(fight: Fight[Any], table: Table, reminders: Sequence[Reminder]) -> Fight[Any]:
    new = []
    for reminder in reminders:
        if reminder.round is not None and reminder.round < fight.round:
            table.warn(f"Round {reminder.round} has gone by; its reminder was: {reminder.text}")
            continue
        if reminder.round == fight.round:
            reminder = replace(reminder, at="end")
        if reminder not in fight.reminders:
            new.append(reminder)
    if new:
        table.say(f"Added {counted(len(new), 'reminder')}", tone="note")
    return replace(fight, reminders=(*fight.reminders, *new))
