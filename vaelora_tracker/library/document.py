"""Format 1 of a content file: TOML tables to library entries, and back."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.commands.shared.groups import Member
from vaelora_tracker.core.fields import find_field
from vaelora_tracker.core.fight import SIDES, Reminder
from vaelora_tracker.core.library import Creature, Entry, Group
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.text import (
    check_name,
    check_text,
    fold,
    pick,
    read_flag,
    read_list,
    read_number,
    suggest,
)
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.disk.records import validated
from vaelora_tracker.errors import Refusal

FORMAT = 1
_OWN_KEYS = ("name", "help", "side", "count", "hidden", "out")


class Found(NamedTuple):
    kind: str
    entry: Entry
    place: int
    """Counted from 0, among the file's tables of this kind."""


class Document:
    """One content file. A faulty entry goes to `faults`, and the others to `found`."""

    def __init__(self, ruleset: Ruleset[Any], name: str, text: str, data: dict[str, Any]) -> None:
        self.name = name
        self.found: list[Found] = []
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self._ruleset = ruleset
        self._text = text
        self._lines: dict[str, list[int]] | None = None
        _check_format(name, data.get("format", FORMAT))
        for key, value in data.items():
            if key not in ("format", "ruleset"):
                self._read_kind(key, value)

    def _kind(self, key: str) -> str | None:
        word = fold(key).replace("armour", "armor")
        return next((k for k in self._ruleset.kinds if word in (fold(k), f"{fold(k)}s")), None)

    def _read_kind(self, key: str, value: object) -> None:
        kind = self._kind(key)
        if kind is None:
            near = suggest(key, self._ruleset.kinds) or " Start each entry as in [[creature]]."
            cause = f"{self._ruleset.title} has no kind of entry called `{key[:60]}`.{near}"
            self.faults.append(f"{self.name}: {cause}")
            return
        for index, table in enumerate(_tables(value)):
            try:
                self.found.append(Found(kind, read_entry(self._ruleset, kind, table), index))
            except Refusal as refusal:
                name = table.get("name", "") if isinstance(table, dict) else ""
                self.faults.append(f"{self.where(kind, index, str(name))}: {refusal}")

    def where(self, kind: str, index: int, name: str) -> str:
        """An entry's file, line and name. The parser keeps no lines, so headers are counted."""
        if self._lines is None:
            self._lines = {}
            for number, line in enumerate(self._text.split("\n"), 1):
                if header := re.match(r"\s*\[\[?\s*([\w-]+)\s*\]", line):
                    self._lines.setdefault(self._kind(header[1]) or "", []).append(number)
        lines = self._lines.get(kind, [])
        at = f", line {lines[index]}" if index < len(lines) else ""
        return f"{self.name}{at}: {kind} {name[:60] or index + 1}"


def _check_format(name: str, number: object) -> None:
    if not re.fullmatch("[1-9][0-9]{0,8}", as_typed(number, "format")):
        raise Refusal(f"{name}: `format` must be a whole number, such as {FORMAT}.")
    if int(as_typed(number, "format")) > FORMAT:
        raise Refusal(
            f"{name} is in content format {number}, and this version reads format {FORMAT}. "
            "Upgrade the tracker to use it."
        )


def _tables(value: object) -> list[Any]:
    """Beside `[[creature]]`, people write `[creature]` and `[creature.Goblin]`."""
    if isinstance(value, dict) and value and all(isinstance(v, dict) for v in value.values()):
        return [{"name": name, **table} for name, table in value.items()]
    return value if isinstance(value, list) else [value]


def as_typed(value: object, key: str) -> str:
    """A value as it would be typed after `key=`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(as_typed(item, key) for item in value)
    if isinstance(value, list | dict):
        raise Refusal(f"`{key}` must be a number, a text or a list of them.")
    if isinstance(value, int | float) and abs(value) > limits.NUMBER:
        raise Refusal(f"`{key}` is over the limit of {limits.NUMBER:,}.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = str(value)
    return check_text(text.strip() if text.isprintable() else " ".join(text.split()), f"`{key}`")


def read_entry(ruleset: Ruleset[Any], kind: str, table: object) -> Entry:
    of_type = ruleset.kinds[kind]
    if of_type is Creature:
        return _creature(ruleset, table, Creature)
    own, rest = _split(table, [field.name for field in fields(of_type)])
    if rest:
        key = next(iter(rest))
        near = suggest(key, (field.name for field in fields(of_type)))
        raise Refusal(f"No key is called `{key[:60]}`.{near}")
    if of_type is Group:
        return _group(ruleset, own)
    for field in fields(of_type):
        if field.name in own:
            own[field.name] = _plain_value(field.name, own[field.name], field.default)
    entry: Entry = _validated(of_type, own)
    return entry


def _validated(of_type: Any, data: object) -> Any:
    try:
        return validated(of_type, data, "")
    except Refusal as refusal:
        raise Refusal(str(refusal).lstrip(":, ")) from None


def _split(table: object, keys: Iterable[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """These keys in any letter case, with the name checked; and the other keys."""
    if not isinstance(table, dict):
        raise Refusal("An entry is a table with a `name`, under a header such as [[creature]].")
    known = {fold(key): key for key in keys}
    own = {known[fold(key)]: value for key, value in table.items() if fold(key) in known}
    rest = {key: value for key, value in table.items() if fold(key) not in known}
    if len(own) + len(rest) < len(table):
        raise Refusal("A key is given twice, in different letter case.")
    if "name" not in own:
        raise Refusal("`name` is missing.")
    own["name"] = check_name(as_typed(own["name"], "name"))
    own["help"] = as_typed(own.get("help", ""), "help")
    return own, rest


def _plain_value(key: str, value: Any, default: object, depth: int = 0) -> Any:
    """What the types cannot check: the size of numbers, dice, and control characters."""
    if depth > limits.NESTING:
        raise Refusal(f"`{key}` is over the limit of {limits.NESTING} levels of nesting.")
    if isinstance(value, dict):
        return {check_text(k): _plain_value(k, v, None, depth + 1) for k, v in value.items()}
    if isinstance(value, list):
        return [_plain_value(key, item, None, depth + 1) for item in value]
    text = as_typed(value, key)
    if isinstance(default, tuple):
        return read_list(text)
    if key == "damage" and text and not isinstance(default, int):
        try:
            parse_expr(text)
        except Refusal as refusal:
            raise Refusal(f"`damage`: {refusal}") from None
    if key == "dice" and not isinstance(default, str):
        return read_number(text, "`dice`", -limits.DICE, limits.DICE)
    if key == "rounds":
        return read_number(text, "`rounds`", 1, limits.ROUNDS)
    if isinstance(default, bool):
        return read_flag(text, f"`{key}`")
    if isinstance(default, int):
        return read_number(text, f"`{key}`", -limits.NUMBER)
    return text if isinstance(value, str) or isinstance(default, str) else value


def _creature(ruleset: Ruleset[Any], table: object, of_type: type[Creature]) -> Creature:
    """In a file, the keys of a creature's sheet stand beside its name."""
    own, rest = _split(table, (*_OWN_KEYS, "called") if of_type is Member else _OWN_KEYS)
    own = {key: as_typed(value, key) for key, value in own.items()}
    if "side" in own:
        own["side"] = pick(own["side"], SIDES, "side")
    if "count" in own:
        own["count"] = read_number(own["count"], "`count`", 1, limits.COMBATANTS)
    if own.get("called"):
        own["called"] = check_name(own["called"])
    own |= {key: read_flag(own[key], f"`{key}`") for key in ("hidden", "out") if key in own}
    sheet: dict[str, str] = {}
    for key, value in _flat(rest):
        field, member = find_field(key, ruleset.fields)
        key = f"{field.key}.{member}" if member else field.key
        if key in sheet:
            raise Refusal(f"`{key}` is given twice.")
        sheet[key] = as_typed(value, key)
    return of_type(**own, sheet=sheet)


def _flat(table: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{member}", item) for member, item in value.items())
        else:
            yield key, value


def _group(ruleset: Ruleset[Any], own: dict[str, Any]) -> Group:
    members = []
    for number, table in enumerate(_tables(own.get("members", [])), 1):
        try:
            named = {"name": table} if isinstance(table, str) else table
            members.append(_creature(ruleset, named, Member))
        except Refusal as refusal:
            raise Refusal(f"member {number}: {refusal}") from None
    if sum(member.count for member in members) > limits.COMBATANTS:
        raise Refusal(f"It is over the limit of {limits.COMBATANTS:,} combatants.")
    reminders = _plain_value("reminders", _tables(own.get("reminders", [])), None)
    checked: tuple[Reminder, ...] = tuple(_validated(Reminder, one) for one in reminders)
    for reminder in checked:
        if reminder.round is not None:
            read_number(str(reminder.round), "A reminder's `round`", 1, limits.ROUNDS)
    return Group(name=own["name"], help=own["help"], members=tuple(members), reminders=checked)
