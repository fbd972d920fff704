"""Reads the text of a game file into a system, and describes the format as a JSON Schema."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

from vaelora_tracker.engine.records import defaults
from vaelora_tracker.engine.text import fold, printable, suggest
from vaelora_tracker.errors import Malformed, OverLimit, Refusal, Unknown
from vaelora_tracker.kit.game.checking import Fault, at, system_of
from vaelora_tracker.kit.game.format import FORMAT, Game, KeyRule, TrackRule
from vaelora_tracker.kit.game.rules import Rules
from vaelora_tracker.language.step import System
from vaelora_tracker.storage.disk.files import parse_toml
from vaelora_tracker.storage.disk.records import validated

MOST_CHARACTERS = 100_000

_TABLES = ("grade", "key", "track", "condition", "power")
_FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_HEADER = re.compile(r"\s*\[+([^\]]+)\]")
_ENTRY = re.compile(r"\s*([^=#]+)=")


def read(name: str, text: str, where: object) -> System:
    """Return the game, or refuse it, naming `where`, the line and the key."""
    if len(text) > MOST_CHARACTERS:
        raise OverLimit(f"{where}: it is over the limit of {MOST_CHARACTERS:,} characters.")
    data = parse_toml(text, where)
    try:
        return system_of(Rules(name, text, _game(data)))
    except Fault as fault:
        line, key = _line_of(text, fault.path), ".".join(part[:60] for part in fault.path)
        place = f"{where}, line {line}" if line else str(where)
        raise type(fault.refusal)(printable(f"{place}: `{key}`: {fault.refusal}")) from None


def _game(data: dict[str, Any]) -> Game:
    with at("format"):
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise Malformed(f"This version reads format {FORMAT}. Upgrade the tracker to use it.")
    table = _spelt(data, defaults(Game), ())
    for kind in [kind for kind in _TABLES if kind in table]:
        with at(kind):
            if not isinstance(table[kind], dict):
                raise Malformed(f"Each needs a name, as in `{kind}.NAME = …`.")
        named = _named(table[kind], kind)
        table[kind] = {name: _entry(kind, name, value) for name, value in named.items()}
    try:
        game: Game = validated(Game, table, "")
    except Refusal as refusal:
        key, _, cause = str(refusal).partition("`")[2].partition("`")
        raise Fault(tuple(key.split(".")), type(refusal)(f"It {cause.lstrip(': ')}")) from None
    return game


def _spelt(table: dict[str, Any], known: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    """Return a table with its keys and values as the format has them, from how people type."""
    spellings = {form: key for key in known for form in (key, f"{key}s")}
    spelt: dict[str, Any] = {}
    for typed, value in table.items():
        with at(*path, typed):
            if not (key := spellings.get(fold(typed))):
                raise Unknown(f"No key is called that.{suggest(typed, known)}")
            if key in spelt:
                raise Malformed("It is given twice.")
        spelt[key] = _like(known[key], value)
    return spelt


def _like(default: object, value: object) -> object:
    """Take `"yes"` for true, `"4"` for 4 and 4 for `"4"`, going by a field's default."""
    if isinstance(default, bool):
        return _FLAGS.get(str(value).strip().lower(), value)
    if default is None or isinstance(default, int):
        return (
            int(value)
            if isinstance(value, str) and re.fullmatch(r" *[0-9]{1,9} *", value)
            else value
        )
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str):
        return " ".join(value.split())
    return str(value) if type(value) is int and not isinstance(default, dict) else value


def _named(table: dict[str, Any], kind: str) -> dict[str, Any]:
    """Return the entries of one kind. Only a power's name keeps its letter case."""
    named: dict[str, Any] = {}
    for typed, value in table.items():
        with at(kind, typed):
            if fold(typed) in map(fold, named):
                raise Malformed("It is given twice.")
        named[typed.strip() if kind == "power" else typed.strip().lower()] = value
    return named


def _entry(kind: str, name: str, value: Any) -> object:
    if kind == "key":
        whole = value if isinstance(value, dict) else {"default": value}
        return _spelt(whole, defaults(KeyRule), (kind, name))
    if kind == "track":
        whole = value if isinstance(value, dict) else {"max": value}
        track = _spelt(whole, defaults(TrackRule), (kind, name))
        return {**track, "per": str(track.get("per", "")).lower()}
    if kind == "condition" and isinstance(value, dict):
        return dict(_status_keys(value.items()))
    return _like("", value)


def _status_keys(items: Iterable[tuple[str, Any]]) -> Iterable[tuple[str, object]]:
    for key, value in items:
        key = key.lower()
        if isinstance(value, dict):
            yield from ((f"{key}.{member}", _like("", text)) for member, text in value.items())
        elif type(value) is int and key not in ("damage", "heal", "rounds"):
            # TOML drops the sign of `ac = +2`, and a condition's number is a change.
            yield key, f"{value:+}"
        else:
            yield key, _like("", value)


def _line_of(text: str, path: tuple[str, ...]) -> int:
    """Return the first line that gives most of this key; 0 if none gives any."""

    def parts(dotted: str) -> list[str]:
        return [fold(part.strip(" \"'")).removesuffix("s") for part in dotted.split(".")]

    wanted, table, best = parts(".".join(path)), list[str](), (0, 0)
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            key = table = parts(header[1])
        elif entry := _ENTRY.match(line):
            key = table + parts(entry[1])
        else:
            continue
        shared = min(len(key), len(wanted))
        if key[:shared] == wanted[:shared] and shared > best[0]:
            best = shared, number
    return best[1]


def json_schema() -> dict[str, Any]:
    """Return the schema from which an editor completes and checks a game file."""
    records = msgspec.json.schema(Game)["$defs"]
    for record in records.values():
        record["additionalProperties"] = False
        for key, value in record["properties"].items():
            if key in ("max", "default", "initiative", "actions", "penalty"):
                value["type"] = ["string", "integer"]
    game = records.pop("Game")
    value = {"type": ["string", "integer"]}
    for kind in ("key", "track"):
        table = game["properties"][kind]
        table["additionalProperties"] = {"anyOf": [table["additionalProperties"], value]}
    keys = {"type": "object", "additionalProperties": {"type": ["string", "integer", "object"]}}
    game["properties"]["condition"]["additionalProperties"] = keys
    game["required"] = ["track"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **game, "$defs": records}
