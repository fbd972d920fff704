"""Putting statuses' keys, such as `ac=+2`, onto a sheet, and taking them off again.

The sheet itself is changed, so that every rule and every derived value follows unaided. What each
key was is kept beside it.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.changes import changed, is_integer, value_now
from vaelora_tracker.engine.fields import Field, Value, find_field
from vaelora_tracker.engine.fight import C, Combatant, Fight, Id, Status
from vaelora_tracker.engine.order import place_of
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.status_keys import sheet_keys
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal


def try_on(table: Table, who: Combatant, status: Status) -> None:
    """Refuse a status whose keys cannot go onto this sheet, and tell of those that it lacks."""
    for key, text in sheet_keys(table.ruleset, status):
        field, member = find_field(key, table.ruleset.fields)
        if isinstance(who, field.of):
            _changed(table, who, field, member, text)
        else:
            table.say(who, f" has no `{key}` for {status.name} to change", tone="note")


def rewrite(fight: Fight[C], table: Table, who: Id, changes: Sequence[tuple[str, str]]) -> Fight[C]:
    """Give someone exactly these changes, and say so if that puts them down."""
    ruleset, after = table.ruleset, _rewritten(fight, table, who, changes)
    if ruleset.is_down(after[who]) and not ruleset.is_down(fight[who]):
        table.say(after[who], f" is {ruleset.row(after, after[who]).state or 'down'}", tone="harm")
    return after


def _rewritten(
    fight: Fight[C], table: Table, who: Id, changes: Sequence[tuple[str, str]]
) -> Fight[C]:
    """Derived values follow the changes, but the bearer's place in the order stays."""
    before = after = fight[who]
    for key in dict.fromkeys(key for key, _ in (*before.changes, *changes)):
        old, new = ([text for k, text in some if k == key] for some in (before.changes, changes))
        field = find_field(key, table.ruleset.fields)[0]
        if not isinstance(after, field.of):
            continue
        if new[: len(old)] == old:
            after = _put_on(table, after, key, new[len(old) :])
        elif track := _track_of(table, after, field):
            after = _with_maximum(table, after, key, track, new)
        else:
            after = _put_on(table, _keeping_spent(table, after, key, old), key, new)
    after = replace(after, changes=tuple(changes), place=())
    place = place_of(table.ruleset, fight, before)
    return fight.put(
        after if place_of(table.ruleset, fight, after) == place else replace(after, place=place)
    )


def _put_on(table: Table, who: C, key: str, texts: Sequence[str]) -> C:
    """Apply changes to one key, and note what it was before the first."""
    field, member = find_field(key, table.ruleset.fields)
    for text in texts:
        # It was checked when it was given, but the sheet may since have lost what it adds to.
        with suppress(Refusal):
            old, who = who, _changed(table, who, field, member, text)
            if key not in who.unchanged:
                way_back = _way_back(table, old, who, field, member)
                who = replace(who, unchanged={**who.unchanged, key: way_back})
    return who


def _restored(table: Table, who: C, key: str) -> C:
    """Put one key back to what it was before any status."""
    if key not in who.unchanged:
        return who
    field, member = find_field(key, table.ruleset.fields)
    others = {other: text for other, text in who.unchanged.items() if other != key}
    return _written(table, replace(who, unchanged=others), field, member, who.unchanged[key])


def _keeping_spent(table: Table, who: C, key: str, texts: Sequence[str]) -> C:
    """Restore a key, less whatever was spent of it while these changes were on."""
    field, member = find_field(key, table.ruleset.fields)
    restored = _restored(table, who, key)
    now = value_now(field, who, member)
    if not (is_integer(who.unchanged.get(key, "")) and is_integer(now)):
        return restored
    unspent = value_now(field, _put_on(table, restored, key, texts), member)
    if not is_integer(unspent) or unspent == now:
        return restored
    was = int(who.unchanged[key])
    left = max(was + int(now) - int(unspent), min(was, 0))
    return _lowered(table, restored, field, member, str(left))


def _track_of(table: Table, who: Combatant, maximum: Field) -> Field | None:
    """The key for what is left of something, if this is the key of its maximum."""
    tracks = (
        field
        for field in table.ruleset.fields
        if field is not maximum and fold(field.in_status) == fold(maximum.key)
    )
    return next((field for field in tracks if isinstance(who, field.of)), None)


def _with_maximum(table: Table, who: C, key: str, track: Field, texts: Sequence[str]) -> C:
    """Leave only these changes on a maximum. What is left may fall with it, but never rises."""
    field, member = find_field(key, table.ruleset.fields)
    trial = _put_on(table, _restored(table, who, key), key, texts)
    top = value_now(field, trial, member) if texts else who.unchanged.get(key)
    after = replace(who, unchanged=trial.unchanged)
    if top is not None:
        after = _written(table, after, field, member, top)
    left = value_now(track, who, "")
    if int(value_now(track, after, "") or 0) > int(left or 0):
        return _written(table, after, track, "", left)
    return after


def take_off(fight: Fight[C], table: Table, who: Id, keys: Collection[str]) -> Fight[C]:
    """Lift statuses' changes off these keys, so that `set` can change what lies beneath them."""
    if not fight[who].changes:
        return fight
    if fight[who].place:
        # A place that a status pinned goes only with all changes; a maximum does not bear on it.
        fields = {key: find_field(key, table.ruleset.fields)[0] for key, _ in fight[who].changes}
        keys = [*keys, *(key for key in fields if not _track_of(table, fight[who], fields[key]))]
    return _rewritten(fight, table, who, [one for one in fight[who].changes if one[0] not in keys])


def _written(table: Table, who: C, field: Field, member: str, text: str) -> C:
    written: C = field.write(who, Value(text, member, table.library, lambda text: None, True))
    return written


def _changed(table: Table, who: C, field: Field, member: str, text: str) -> C:
    """A signed number is added, and so is a list. Any other value takes the place of the old."""
    sign = plain_minus(text[0]) if plain_minus(text[0]) in "+-" else ""
    if not sign and not field.is_list:
        return _written(table, who, field, member, text)
    old = value_now(field, who, member)
    value = changed(field, field.key, old, sign or "+", text[len(sign) :])
    if sign == "-" and not field.is_list:
        return _lowered(table, who, field, member, value)
    return _written(table, who, field, member, value)


def _lowered(table: Table, who: C, field: Field, member: str, value: str) -> C:
    """A penalty takes a value as low as it goes, and no further."""
    for text in (value, "0"):
        with suppress(Refusal):
            return _written(table, who, field, member, text)
    return _written(table, who, field, member, "1")


def accepts(table: Table, who: Combatant, field: Field, member: str, text: str) -> bool:
    """Whether a key of theirs could be set to this."""
    try:
        _written(table, who, field, member, text)
    except Refusal:
        return False
    return True


def _way_back(table: Table, old: C, new: C, field: Field, member: str) -> str:
    """The text that undoes the change. A key that reads as unset may still need its number."""
    text = field.read(old)
    if isinstance(text, Mapping):
        text = next((held for name, held in text.items() if fold(name) == fold(member)), "")
    was = value_now(field, old, member)
    is_enough = value_now(field, _written(table, new, field, member, text), member) == was
    return text if is_enough and not _track_of(table, old, field) else was
