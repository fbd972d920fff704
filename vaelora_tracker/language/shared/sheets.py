"""Changing what is written down about someone: their sheet, name and note."""

from collections.abc import Mapping, Sequence
from functools import partial

from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine import roster, sheet_changes
from vaelora_tracker.engine.changes import changed, is_integer, member_meant, split_sign, value_now
from vaelora_tracker.engine.fields import Field
from vaelora_tracker.engine.fight import C, Fight, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Ambiguous, Malformed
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
        if sign and member and not old and not text.isdigit() and not field.takes_any:
            # With nothing to change, the sign is the end of a name, as in `attack.Sword+=1d8`.
            key, member, sign = key + sign, member + sign, ""
        if key in values:
            raise Malformed(f"`{key}` is given twice.")
        if sign and field.key == "note":
            text = _joined(old, text)
        elif sign:
            text = _changed_by(table, fight[who], field, member, old, sign, text)
            relative.add(field.key)
        else:
            text = outright(table, fight[who], field, member, text, old)
            if field.key == "note":
                _warn_of_lost_note(table, fight[who], text)
        values[key] = text
        keys.append((key, field, member, old))
    logged = len(table.events)
    after = roster.edit(fight, table, who, values, relative)
    if after[who].tag != fight[who].tag:
        after = roster.follow_names(after, table, fight)
    news = []
    for key, field, member, old in keys:
        new = _now(after, table, who, field, member)
        was = f"{old} → " if old and old != new else ""
        news.append(f"{_spelled(field, member)} {was}{new or values[key] or 'unset'}")
    table.say(fight[who], f": {', '.join(news)}")
    table.events.insert(logged, table.events.pop())
    return after


def _spelled(field: Field, member: str) -> str:
    """A key as the GM would type it."""
    return member if field.takes_any else f"{field.key}.{member}".rstrip(".")


def _changed_by(
    table: Table, who: C, field: Field, member: str, old: str, sign: str, text: str
) -> str:
    """What `+=` or `-=` makes of a value. Dice are rolled, unless the key itself holds dice."""
    key = _spelled(field, member)
    accepts = partial(sheet_changes.accepts, table, who, field, member)
    if not (is_integer(old) and roster.has_dice(text)):
        return changed(field, key, old, sign, text)
    if not (field.takes_any or field.is_rolled) and accepts("1d6"):
        return changed(field, key, old, sign, text)
    value = changed(field, key, old, sign, str(max(roster.roll_for(table, who, key, text), 0)))
    # The dice must not decide whether the line is refused.
    return next(filter(accepts, (value, "0", "1") if sign == "-" else ()), value)


def _now(fight: Fight[C], table: Table, who: Id, field: Field, member: str) -> str:
    if field.key == "init" and fight[who].init is None:
        initiative = table.ruleset.initiative(fight, fight[who])
        return "" if initiative is None else str(initiative)
    return value_now(field, fight[who], member)


def outright(table: Table, who: C, field: Field, member: str, text: str, old: str) -> str:
    """The value of `key=`, unless a sign after the `=` may have been meant before it.

    `key==` leaves no doubt, and neither does a key that stands at nothing or is written signed.
    """
    key = _spelled(field, member)
    sign, rest = plain_minus(text[:1]), text[1:]
    if sign == "=" and args.is_signed(rest):
        return rest
    if field.is_list and sign in ("+", "-"):
        raise Malformed(f"`{key}=` gives the whole list. To change it, type `{key}{sign}={rest}`.")
    if not args.is_signed(text) or field.is_bonus or old in ("", "0"):
        return text
    if field.takes_any and old[0] in "+-":
        return text
    change = f"`{key}{sign}={rest}` to {'add to' if sign == '+' else 'take from'} {old}"
    if sign == "+":
        raise Ambiguous(f"Type {change}, or `{key}={rest}` to make it {rest}.")
    if sheet_changes.accepts(table, who, field, member, text):
        raise Ambiguous(f"Type {change}, or `{key}=={text}` to make it {text}.")
    raise Malformed(f"`{key}` cannot be {text}. Type {change}.")


def rename(fight: Fight[C], table: Table, *, who: Id, name: str) -> Fight[C]:
    renamed = roster.rename(fight, table, who, name)
    table.say(fight[who], " is now ", renamed[who])
    return roster.follow_names(renamed, table, fight)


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
        "Change anything on a sheet. `key+=` adds, `key-=` takes away, and `key=` unsets. "
        "Dice are rolled, as in `hp-=1d6`.",
        (_ANYONE, args.sheet()),
    ),
    Verb("rename", rename, "Change a name. The tag stays.", (args.who(), args.phrase("name"))),
    Verb("note", note, "Keep a note that only you see.", (_ANYONE, args.optional(args.text()))),
    Verb("note+", add_note, "Add to a note.", (_ANYONE, args.text())),
)
