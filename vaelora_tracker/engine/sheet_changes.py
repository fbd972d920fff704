"""Putting statuses' keys, such as `ac=+2`, onto a sheet, and taking them off again.

The sheet itself is changed, so that every rule and every derived value follows unaided. What each
key was is kept beside it.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.changes import changed, value_now
from vaelora_tracker.engine.fields import Field, Value, find_field
from vaelora_tracker.engine.fight import C, Combatant, Fight, Id, Status
from vaelora_tracker.engine.order import place_of
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.status_keys import sheet_keys
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal


def try_on(table: Table, who: Combatant, status: Status) -> None:
    """Refuse a status whose keys cannot go onto this sheet, and warn of those that it lacks."""
    for key, text in sheet_keys(table.ruleset, status):
        field, member = find_field(key, table.ruleset.fields)
        if isinstance(who, field.of):
            _changed(table, who, field, member, text)
        else:
            table.warn(f"`{key}` is not on the sheet of {who.name}, so it changes nothing.")


def rewrite(fight: Fight[C], table: Table, who: Id, changes: Sequence[tuple[str, str]]) -> Fight[C]:
    """Give someone exactly these changes. Derived values follow, but their place stays."""
    before = after = fight[who]
    unchanged = dict(before.unchanged)
    for key in dict.fromkeys(key for key, _ in (*before.changes, *changes)):
        texts = [text for other, text in changes if other == key]
        field, member = find_field(key, table.ruleset.fields)
        is_same = texts == [text for other, text in before.changes if other == key]
        if is_same or not isinstance(after, field.of):
            continue
        if key in unchanged:
            after = _written(table, after, field, member, unchanged.pop(key))
        for text in texts:
            # It was checked when it was given, but the sheet may since have lost what it adds to.
            with suppress(Refusal):
                old, after = after, _changed(table, after, field, member, text)
                unchanged.setdefault(key, _way_back(table, old, after, field, member))
    after = replace(after, changes=tuple(changes), unchanged=unchanged, place=())
    place = place_of(table.ruleset, fight, before)
    return fight.put(
        after if place_of(table.ruleset, fight, after) == place else replace(after, place=place)
    )


def take_off(fight: Fight[C], table: Table, who: Id, keys: Collection[str]) -> Fight[C]:
    """For `set`, which changes what lies beneath. The statuses put their changes back after it."""
    if not fight[who].changes:
        return fight
    if fight[who].place:
        keys = [key for key, _ in fight[who].changes]
    return rewrite(fight, table, who, [one for one in fight[who].changes if one[0] not in keys])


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
    # A penalty takes a value as low as it goes, and no further.
    *earlier, last = (value, "0", "1") if sign == "-" and not field.is_list else (value,)
    for text in earlier:
        with suppress(Refusal):
            return _written(table, who, field, member, text)
    return _written(table, who, field, member, last)


def _way_back(table: Table, old: C, new: C, field: Field, member: str) -> str:
    """The text that undoes the change. A key that reads as unset may still need its number."""
    text = field.read(old)
    if isinstance(text, Mapping):
        text = next((held for name, held in text.items() if fold(name) == fold(member)), "")
    was = value_now(field, old, member)
    return (
        text if value_now(field, _written(table, new, field, member, text), member) == was else was
    )
