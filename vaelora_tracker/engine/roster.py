"""Making and editing combatants: their sheets, names, numbers and tags."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import DIE, parse_expr
from vaelora_tracker.engine import places, rounds
from vaelora_tracker.engine.fields import Field, Value, find_field
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold
from vaelora_tracker.errors import Illegal, Malformed, OverLimit, Refusal, Unknown

LISTS = ("party", "foes", "all")
_NOT_A_TAG = re.compile(r"d[rc]?[0-9]+|as|vs")

Setting = tuple[Field, str, str]


def _stage(setting: Setting) -> tuple[bool, bool]:
    return setting[0].is_late, setting[0].fleeting


def _settings(sheet: Mapping[str, str], fields: Sequence[Field]) -> list[Setting]:
    found = [(*find_field(key, fields), text) for key, text in sheet.items()]
    return sorted(found, key=_stage)


def has_dice(text: str) -> bool:
    return bool(re.search(DIE, text.lower()))


def roll_for(table: Table, who: Combatant, key: str, dice: str) -> int:
    request = Roll(
        who=None, kind="sheet", says=(f"{who.name}: {key}",), expr=parse_expr(dice), by_app=True
    )
    return table.roll(request).value


def _write(
    who: C,
    table: Table,
    settings: Sequence[Setting],
    before: C | None,
    relative: Collection[str] = (),
    typed: Collection[str] = (),
) -> C:
    keys = _keys_of(settings)
    for field, member, text in settings:
        _check_held(who, field)
        text = text.strip()
        if field.is_rolled and has_dice(text):
            text = str(max(roll_for(table, who, field.key, text), 1))
        is_typed = field.key in typed and not table.chain.frames
        value = Value(
            text,
            member,
            table.library,
            table.warn,
            is_relative=field.key in relative,
            is_typed=is_typed,
            is_new=before is None,
            beside=keys,
        )
        who = field.write(who, value)
    edited: C = table.ruleset.edited(before, who, keys, table)
    return edited


def _keys_of(settings: Sequence[Setting]) -> set[str]:
    """The keys that are set, a family's both with and without its member."""
    members = {f"{field.key}.{member}" for field, member, _ in settings if member}
    return members.union(field.key for field, _, _ in settings)


def _check_held(who: Combatant, field: Field) -> None:
    if not isinstance(who, field.of):
        hint = who.instead_of(field.key)
        raise Unknown(f"`{field.key}` is not on the sheet of {who.name}. {hint}".strip())


def build(table: Table, creature: Creature, who: Id = 0, typed: Collection[str] = ()) -> Any:
    """The combatant that a creature describes, before it is numbered and tagged."""
    settings = _settings(creature.sheet, table.ruleset.fields)
    keys = {field.key for field, _, _ in settings}
    blank = table.ruleset.blank(who, check_name(creature.name), keys, table)
    out = "waiting" if creature.out else ""
    blank = replace(blank, side=creature.side, hidden=creature.hidden, out=out)
    return _write(blank, table, settings, None, typed=typed)


def field_of(table: Table, who: Combatant, key: str) -> tuple[Field, str]:
    """The field of their sheet that a typed key means, and the name after its dot."""
    fields = table.ruleset.fields
    try:
        return find_field(key, [field for field in fields if isinstance(who, field.of)])
    except Refusal:
        _check_held(who, find_field(key, fields)[0])
        raise


def edit(
    fight: Fight[C],
    table: Table,
    who: Id,
    sheet: Mapping[str, str],
    relative: Collection[str] = (),
) -> Fight[C]:
    """`relative` are the keys whose values were worked out from `+=` or `-=`."""
    before = fight[who]
    settings = [(*field_of(table, before, key), text) for key, text in sheet.items()]
    settings.sort(key=_stage)
    after = _write(before, table, settings, before, relative, _keys_of(settings))
    if after.tag != before.tag:
        after = replace(after, tag=_checked_tag(fight, after))
    if after.zone == before.zone:
        return fight.put(after)
    zone = places.read_zone(fight, after.zone)
    return places.relocate(fight.put(replace(after, zone=before.zone)), table, who, zone)


def add(
    fight: Fight[C],
    table: Table,
    creatures: Iterable[Creature],
    *,
    numbered: bool = False,
    typed: Collection[str] = (),
) -> Fight[C]:
    """Add each creature `count` times, without touching anyone who is already there.

    `typed` are the keys whose values the GM has just typed.
    """
    known = set(fight.combatants)
    for creature in creatures:
        if len(fight.combatants) + creature.count > limits.COMBATANTS:
            raise OverLimit(f"That is over the limit of {limits.COMBATANTS:,} combatants.")
        for _ in range(creature.count):
            new = build(table, creature, fight.last_id + 1, typed)
            fight = _enrol(fight, table, new, numbered or creature.count > 1)
    return rounds.admit(fight, table, [c.id for c in fight.present if c.id not in known])


def _enrol(fight: Fight[C], table: Table, new: C, numbered: bool) -> Fight[C]:
    new = replace(new, zone=_first_zone(fight, table, new))
    base, key = new.name, fold(new.name)
    names = {fold(c.name) for c in fight}
    is_taken = key in names or key in LISTS or any(fold(c.added_as) == key for c in fight)
    number = 0
    if numbered or is_taken or new.is_always_numbered:
        first = max(fight.numbers.get(key, 0), key in names) + 1
        number = next(n for n in count(first) if f"{key}{n}" not in names)
        new = replace(new, name=check_name(f"{base} {number}"), added_as=base)
        fight = replace(fight, numbers={**fight.numbers, key: number})
    new = replace(new, tag=_checked_tag(fight, new) if new.tag else new_tag(fight, new, number))
    _tell_if_shadowed(fight, table, new)
    return replace(fight, last_id=new.id).put(new)


def _first_zone(fight: Fight[C], table: Table, new: C) -> str:
    """Where a newcomer arrives. Whoever a power adds without a zone appears beside its owner."""
    frame = table.chain.frame
    if not new.zone and frame and frame.owner in fight and fight[frame.owner].zone:
        return fight[frame.owner].zone
    return places.read_zone(fight, new.zone) if new.zone or fight.map else ""


def recall(fight: Fight[C], table: Table, who: C) -> Fight[C]:
    """Put a remembered foe among the combatants again, still out, under a free name and tag."""
    if len(fight.combatants) >= limits.COMBATANTS:
        raise OverLimit(f"That is over the limit of {limits.COMBATANTS:,} combatants.")
    if any(who.tag in (other.tag, fold(other.name)) for other in fight):
        who = replace(who, tag=new_tag(fight, who))
    who = replace(who, zone=_first_zone(fight, table, who))
    everyone = dict(sorted({**fight.combatants, who.id: who}.items()))
    return rename(replace(forget(fight, who), combatants=everyone), table, who.id, who.name)


def forget(fight: Fight[C], who: C) -> Fight[C]:
    return replace(fight, remembered=tuple(c for c in fight.remembered if c.id != who.id))


def rename(fight: Fight[C], table: Table, who: Id, name: str) -> Fight[C]:
    name = check_name(name)
    taken = {*LISTS, *(fold(c.name) for c in fight if c.id != who)}
    if fold(name) in taken:
        stem = re.sub(" [0-9]+$", "", name)
        name = check_name(next(f"{stem} {n}" for n in count(2) if fold(f"{stem}{n}") not in taken))
    renamed = replace(fight[who], name=name)
    _tell_if_shadowed(fight, table, renamed)
    return fight.put(renamed)


def follow_names(
    fight: Fight[C], table: Table, earlier: Fight[C], holders: Iterable[Id] | None = None
) -> Fight[C]:
    """Rewrite powers written for an `earlier` fight, in which some had other names or tags."""
    renamed = partial(table.ruleset.powers.with_names, earlier, fight)

    def rewritten(powers: Mapping[str, str]) -> dict[str, str]:
        return {name: renamed(text) for name, text in powers.items()}

    for who in map(fight.holder, (SCENE, *fight.combatants) if holders is None else holders):
        lent = tuple(replace(one, powers=rewritten(one.powers)) for one in who.statuses)
        changed = replace(who, powers=rewritten(who.powers), statuses=lent)
        fight = fight if changed == who else fight.put_holder(changed)
    return fight


def _tell_if_shadowed(fight: Fight[C], table: Table, who: C) -> None:
    for other in fight:
        if other.tag == fold(who.name) and other.id != who.id:
            table.show(f"`{other.tag}` is {other.name}'s tag; type `{who.tag}` for {who.name}.")


def _is_usable(tag: str) -> bool:
    return tag.isalnum() and tag[0].isalpha() and not (tag in LISTS or _NOT_A_TAG.fullmatch(tag))


def _checked_tag(fight: Fight[C], who: C) -> str:
    tag = fold(who.tag)
    if not tag:
        return new_tag(fight, who)
    if len(tag) > 8 or not _is_usable(tag):
        raise Malformed(
            f"`{who.tag[:40]}` cannot be a tag: use up to 8 letters and digits, a letter first, "
            "that do not read as dice or as a list."
        )
    for other in fight:
        if other.id != who.id and tag in (other.tag, fold(other.name)):
            raise Illegal(f"`{tag}` already means {other.name}.")
    return tag


def new_tag(fight: Fight[Any], who: Combatant, number: int = 0) -> str:
    """The shortest free start of the name. Those added under one name share their letters."""
    others: list[Combatant] = [c for c in fight if c.id != who.id]
    taken = {c.tag for c in others} | {fold(c.name) for c in others}
    stems = {c.tag.rstrip("0123456789"): fold(c.base_name) for c in others if c.tag[-1:].isdigit()}
    key = fold(who.base_name)
    kin = [stem for stem, base in stems.items() if base == key and number]
    for stem in (*kin, *_stems(key)):
        tag = f"{stem}{number or ''}"
        if tag not in taken and _is_usable(tag) and (not number or stems.get(stem, key) == key):
            return tag
    return next(tag for n in count(1) if (tag := f"x{n}") not in taken)


def _stems(key: str) -> Iterator[str]:
    letters = "".join(filter(str.isalpha, key)) or "x"
    yield from (letters[:length] for length in (1, 2, 3))
    yield from (letters[0] + other for other in letters[2:] + "abcdefghijklmnopqrstuvwxyz")
