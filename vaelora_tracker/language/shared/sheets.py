"""Changing what is written down about someone: their sheet, name and note."""

from collections.abc import Mapping, Sequence

from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine import roster, sheet_changes
from vaelora_tracker.engine.changes import changed, member_meant, split_sign, value_now
from vaelora_tracker.engine.fields import Field
from vaelora_tracker.engine.fight import C, Fight, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb


def edit(fight: Fight[C], table: Table, *, who: Sequence[Id], sheet: Mapping[str, str]) -> Fight[C]:
    if not sheet:
        raise Malformed("Say what to set, as in `init=3`. `help keys` lists the keys.")
    for one in who:
        fight = _edit_one(fight, table, one, sheet)
    return fight


def _edit_one(fight: Fight[C], table: Table, who: Id, sheet: Mapping[str, str]) -> Fight[C]:
    typed_keys = (roster.field_of(table, fight[who], split_sign(key)[0]) for key in sheet)
    beneath = [f"{field.key}.{member}".rstrip(".") for field, member in typed_keys]
    fight = sheet_changes.take_off(fight, table, who, beneath)
    values, relative, keys = {}, set(), []
    for typed, text in sheet.items():
        key, sign = split_sign(typed)
        field, member = roster.field_of(table, fight[who], key)
        member = member_meant(field, fight[who], member) if sign else member
        key = f"{field.key}.{member}" if member else field.key
        old = _now(fight, table, who, field, member)
        if sign and member and not old and not text.isdigit():
            # With nothing to change, the sign is the end of a name, as in `attack.Sword+=1d8`.
            key, member, sign = key + sign, member + sign, ""
        if key in values:
            raise Malformed(f"`{key}` is given twice.")
        if sign and field.key == "note":
            text = _joined(old, text)
        elif sign:
            text = changed(field, key, old, sign, roster.rolled(table, fight[who], field, text))
            relative.add(field.key)
        else:
            check_outright(table, field, key, text)
            if field.key == "note":
                _warn_of_lost_note(table, fight[who], text)
        values[key] = text
        keys.append((key, field, member, old))
    logged = len(table.events)
    after = roster.edit(fight, table, who, values, relative)
    news = []
    for key, field, member, old in keys:
        new = _now(after, table, who, field, member)
        was = f"{old} → " if old and old != new else ""
        news.append(f"{key} {was}{new or values[key] or 'unset'}")
    table.say(fight[who], f": {', '.join(news)}")
    table.events.insert(logged, table.events.pop())
    return after


def _now(fight: Fight[C], table: Table, who: Id, field: Field, member: str) -> str:
    if field.key == "init" and fight[who].init is None:
        initiative = table.ruleset.initiative(fight, fight[who])
        return "" if initiative is None else str(initiative)
    return value_now(field, fight[who], member)


def check_outright(table: Table, field: Field, key: str, text: str) -> None:
    """A sign after the `=` may have been meant before it."""
    sign, rest = plain_minus(text[:1]), text[1:]
    if field.is_list and sign in ("+", "-"):
        raise Malformed(f"`{key}=` gives the whole list. To change it, type `{key}{sign}={rest}`.")
    if args.is_signed(text) and not field.is_bonus:
        table.warn(f"`{key}={text}` sets it outright. To change it, type `{key}{sign}={rest}`.")


def rename(fight: Fight[C], table: Table, *, who: Id, name: str) -> Fight[C]:
    renamed = roster.rename(fight, table, who, name)
    table.say(fight[who], " is now ", renamed[who])
    return renamed


def _joined(old: str, text: str) -> str:
    return "; ".join(filter(None, (old, text)))


def _warn_of_lost_note(table: Table, who: C, text: str) -> None:
    if text and who.note not in text:
        table.warn(f"This replaces {who.name}'s note “{who.note}”. `note+` adds to it.")


def note(fight: Fight[C], table: Table, *, who: Sequence[Id], text: str = "") -> Fight[C]:
    for one in [fight[one] for one in who]:
        _warn_of_lost_note(table, one, text)
        removed = f": note “{one.note}” removed" if one.note else " has no note"
        table.say(one, f": note “{text}”" if text else removed, tone="note")
    return fight.put(*(replace(fight[one], note=text) for one in who))


def add_note(fight: Fight[C], table: Table, *, who: Sequence[Id], text: str) -> Fight[C]:
    for one in who:
        fight = roster.edit(fight, table, one, {"note": _joined(fight[one].note, text)})
        table.say(fight[one], f": note “{fight[one].note}”", tone="note")
    return fight


_ANYONE = args.whos(absent=True)

VERBS = (
    Verb(
        "set",
        edit,
        "Change anything on a sheet. `key+=` adds, `key-=` takes away, and `key=` unsets.",
        (_ANYONE, args.sheet()),
    ),
    Verb("rename", rename, "Change a name. The tag stays.", (args.who(), args.phrase("name"))),
    Verb("note", note, "Keep a note that only you see.", (_ANYONE, args.optional(args.text()))),
    Verb("note+", add_note, "Add to a note.", (_ANYONE, args.text())),
)
