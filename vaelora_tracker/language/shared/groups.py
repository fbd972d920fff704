"""Turning combatants into library entries, and bringing such entries into a fight."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from random import Random
from typing import Any

from msgspec.structs import fields

from vaelora_tracker import limits
from vaelora_tracker.engine import places, roster, rounds
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.fight import Combatant, Fight, Id, Reminder
from vaelora_tracker.engine.library import Creature, Group
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, fold, listed, matches
from vaelora_tracker.errors import OverLimit
from vaelora_tracker.language.names import is_exactly
from vaelora_tracker.language.parsing import parse
from vaelora_tracker.language.shared import effects
from vaelora_tracker.language.shared.places import write_map
from vaelora_tracker.language.shared.roster import log_added
from vaelora_tracker.language.shared.scenes import (
    named_by_number,
    scene_of,
    set_map,
    set_rules,
    set_scene,
)
from vaelora_tracker.language.status_wording import write_status
from vaelora_tracker.language.step import run_command
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.language.verb import Verbs

_STATUS = Verbs(effects.VERBS)
_GIVE = "status self "
"""Makes a stored status the one step of a power."""


class Member(Creature, frozen=True, kw_only=True):
    """One line of a group."""

    called: str = ""
    """Their own name, if they were renamed; `name` is then their kind."""
    out_because: str = ""
    """What was typed after `out`, such as `until round 3`."""
    statuses: tuple[str, ...] = ()
    """Each as it would follow `status WHO`."""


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
    sheet = sheet_of(replace(who, zone=""), ruleset.fields)
    return Creature(name=name or own_name(who), side=who.side, sheet=sheet)


def member_of(ruleset: Ruleset[Any], who: Combatant, *, staged: bool = False) -> Member:
    """One of a group. `staged` keeps how they were set up too: wounded, or lying in wait."""
    is_placed = who.side == "foe" or (staged and who.side == "ally")
    sheet = sheet_of(who if is_placed else replace(who, zone=""), ruleset.fields, fleeting=staged)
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


def staged_member(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> Member:
    """One of an encounter just as they were set up, with their statuses."""
    lines = [
        write_status(fight, status)
        for status in who.statuses
        for _ in range(status.count if "stacks" in status.effects else 1)
        if not status.is_from_harm
    ]
    return replace(member_of(ruleset, who, staged=True), statuses=tuple(lines))


def with_scene(group: Group, ruleset: Ruleset[Any], fight: Fight[Any]) -> Group:
    """The group with the fight's scene and map."""
    return replace(group, scene=scene_of(ruleset, fight), map=write_map(fight.map))


def group_of(name: str, members: Iterable[Member], reminders: Sequence[Reminder] = ()) -> Group:
    """Those who are alike and stand together become one line with a count."""
    lines: list[Member] = []
    for member in members:
        if lines and replace(lines[-1], count=member.count) == member:
            member = replace(member, count=lines.pop().count + member.count)
        lines.append(member)
    return Group(name=name, members=tuple(lines), reminders=tuple(reminders))


def bring(
    fight: Fight[Any], table: Table, group: Group, origin: str, *, is_unique: bool = True
) -> Fight[Any]:
    """Add a group. If `is_unique`, those of the party who are there already are not added again."""
    members = [as_member(member) for member in group.members]
    members = _missing(fight, table, members) if is_unique else members
    if len(fight.combatants) + sum(member.count for member in members) > limits.COMBATANTS:
        raise OverLimit(f"That is over the limit of {limits.COMBATANTS:,} combatants.")
    fight = set_rules(fight, table, group.rules)
    fight = set_map(fight, table, group.map) if group.map else fight
    fight = numbered_afresh(fight, named_by_number(group))
    taken = {*fight.numbers, *(fold(who.name) for who in fight)}
    is_crowded = any(fold(member.called or member.name) in taken for member in members)
    before, last, logged = fight, fight.last_id, len(table.events)
    fight = _enrol_all(fight, table, members)
    new = [who for who in fight if who.id > last]
    if new:
        log_added(fight, table, last, origin)
        table.events.insert(logged, table.events.pop())
    scene, lines = group.scene, [one.statuses for one in members for _ in range(one.count)]
    if is_crowded:
        # The group's texts mean its own Wolf 1, who has another number here.
        alone = _as_written(before, table, members)
        fight = roster.follow_names(fight, table, alone, [who.id for who in new])
        renamed = partial(table.ruleset.powers.with_names, alone, fight)
        lines = [tuple(renamed(_GIVE + text).removeprefix(_GIVE) for text in own) for own in lines]
        scene = {k: renamed(text) if k.startswith("power.") else text for k, text in scene.items()}
    for who, own in zip(new, lines, strict=True):
        fight = _give_statuses(fight, table, who.id, own)
    fight = rounds.admit(fight, table, [who.id for who in new if not who.out]) if new else fight
    if scene:
        fight = set_scene(fight, table, scene)
    return _remind(fight, table, group.reminders)


def _as_written(fight: Fight[Any], table: Table, members: Sequence[Member]) -> Fight[Any]:
    """The fight for which a group's texts were written: the party, and no others of its kinds."""
    kinds = {fold(member.name) for member in members}
    party = {who.id: who for who in fight if who.in_party and fold(who.base_name) not in kinds}
    empty = Fight(combatants=party, last_id=fight.last_id, map=fight.map)
    return _enrol_all(empty, Table(table.ruleset, table.library, Random), members)


def _enrol_all(fight: Fight[Any], table: Table, members: Sequence[Member]) -> Fight[Any]:
    """Name them all before any joins a running fight, so that they roll initiative together."""
    kinds = Counter(fold(member.name) for member in members)
    running, fight = fight.round, replace(fight, round=0)
    for member in members:
        member = _on_the_map(fight, table, member)
        fight = _enrol(fight, table, member, numbered=kinds[fold(member.name)] > 1)
    return replace(fight, round=running)


def _on_the_map(fight: Fight[Any], table: Table, member: Member) -> Member:
    """A zone of some other field means nothing on this map."""
    zone = member.sheet.get("zone", "")
    if not (zone and fight.map) or matches(zone.removeprefix("@"), places.zones(fight)):
        return member
    table.show(f"{zone} is not on the map, so {member.name} is in {fight.map[0][0]}.")
    return replace(member, sheet={key: text for key, text in member.sheet.items() if key != "zone"})


def _give_statuses(fight: Fight[Any], table: Table, who: Id, lines: Sequence[str]) -> Fight[Any]:
    """Give each stored status, unless their sheet or an earlier one has brought it already."""
    was_secret, targeted, given = table.secret, table.chain.targeted, set[str]()
    for text in lines:
        name = unquote(tokenize(text)[0].raw).lower() if text.strip() else ""
        if name not in given and fight[who].has(name):
            continue
        given.add(name)
        command = parse(_STATUS, f"status {fight[who].tag} {_without_strangers(fight, text)}")
        fight = run_command(fight, command._replace(secret=was_secret), table)
    table.secret, table.chain.targeted = was_secret, targeted
    return fight


def _without_strangers(fight: Fight[Any], text: str) -> str:
    """A status's line without a giver who is not in this fight."""
    for token in tokenize(text):
        key, giver = token.setting or ("", "")
        if key == "from" and not is_exactly(fight, unquote(giver)):
            return text[: token.start] + text[token.end :]
    return text


def numbered_afresh(fight: Fight[Any], kinds: Iterable[str]) -> Fight[Any]:
    """Numbers start again from 1 for each of these kinds of which nobody is left."""
    gone = set(map(fold, kinds)) - {fold(who.base_name) for who in fight}
    return replace(fight, numbers={k: n for k, n in fight.numbers.items() if k not in gone})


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
        table.show(f"Already here, and left as they are: {listed(there)}.")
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
            table.show(f"Round {reminder.round} has gone by; its reminder was: {reminder.text}")
            continue
        if reminder.round == fight.round:
            reminder = replace(reminder, at="end")
        if reminder not in fight.reminders:
            new.append(reminder)
    if new:
        table.say(f"Added {counted(len(new), 'reminder')}", tone="note")
    return replace(fight, reminders=(*fight.reminders, *new))
