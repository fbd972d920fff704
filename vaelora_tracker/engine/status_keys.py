"""The keys that make a status do things. `status`, `[[condition]]` and `always` share them."""

import re
from collections.abc import Mapping
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fields import find_field
from vaelora_tracker.engine.fight import Beat, Status
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_text, fold, matches, pick, read_list, read_number
from vaelora_tracker.errors import Malformed, Unknown

BEATS: tuple[Beat, ...] = ("start", "end", "turn", "turnend", "giver")
ENDINGS = ("used", "fight", "round", "harmed", "healed", "turn", "attacks", "giverfalls", "apart")
OWN_KEYS = ("heal", "only", "with", "else", "stacks")
_ALSO_SPELLED = {"defense": "defence"}
_TEST = re.compile(r"([^:]+):\s*(?:d[cr])?([0-9]+)", re.IGNORECASE)


def status_of(table: Table, condition: Condition) -> Status:
    """The status that a condition of the library makes, with all of its keys."""
    status = Status(
        name=condition.name.lower(),
        rounds=condition.rounds,
        damage=condition.damage,
        type=condition.type,
        at=condition.at,
        dice=condition.dice,
    )
    return with_keys(table, status, condition.sheet) if condition.sheet else status


def with_keys(table: Table, status: Status, keys: Mapping[str, str]) -> Status:
    """The status with these keys, each checked as far as it can be without a bearer."""
    given = set()
    for typed, text in keys.items():
        key = full_key(table, typed)
        if key in given:
            raise Malformed(f"`{key}` is given twice.")
        given.add(key)
        if not text.strip():
            raise Malformed(f"`{key}=` needs a value.")
        status = _with_key(table, status, key, text.strip())
    return status


def _with_key(table: Table, status: Status, key: str, text: str) -> Status:
    ruleset = table.ruleset
    if key == "until":
        return with_endings(status, text)
    if key == "heal":
        return replace(status, heal=str(parse_expr(text).checked()))
    if key.startswith("power."):
        return replace(status, powers={**status.powers, key.removeprefix("power."): text})
    if key in ("with", "else"):
        begun = matches(text, table.library.names(Condition)) if len(text) > 2 else []
        is_begun = len(begun) == 1 and fold(begun[0]).startswith(fold(text))
        text = (begun[0] if is_begun else text).lower()
    if key == "stacks":
        text = str(read_number(text, "stacks", 1, limits.DICE))
    if key in ruleset.status_keys:
        text = ruleset.status_keys[key](table.library, text)
    return replace(status, effects={**status.effects, key: check_text(text, key, limits.NAME)})


def full_key(table: Table, typed: str) -> str:
    """The key that a typed one means. One of statuses wins over a sheet's of the same name."""
    ruleset = table.ruleset
    own = (*OWN_KEYS, "until", *ruleset.status_keys)
    if (word := _ALSO_SPELLED.get(fold(typed), fold(typed))) in own:
        return word
    try:
        field, member = find_field(typed, ruleset.fields)
    except Unknown:
        if matches(typed, own):
            return pick(typed, own, "key")
        raise
    if field.in_status:
        return field.in_status
    if field.fleeting or field.key == "counter":
        raise Malformed(f"`{field.key}` is not for a status to change and give back; use `set`.")
    return f"{field.key}.{member}" if member else field.key


def with_endings(status: Status, text: str) -> Status:
    """The status with what ends it beside rounds: `used`, `con:10`, or a list of such."""
    ends = list(status.ends)
    for item in read_list(text):
        if test := _TEST.fullmatch(item):
            ends.append(f"{test[1].strip().lower()}:{read_number(test[2], 'The difficulty')}")
        elif (word := pick(item, ("start", "end", *ENDINGS), "ending")) in ENDINGS:
            ends.append(word)
        else:
            status = replace(status, until="start" if word == "start" else "end", rounds=None)
    return replace(status, ends=tuple(dict.fromkeys(ends)))


def read_beat(text: str) -> Beat:
    return pick(text, BEATS, "moment")


def sheet_keys(ruleset: Ruleset[Any], status: Status) -> list[tuple[str, str]]:
    """Those of its effects that change the bearer's sheet."""
    own = ruleset.status_keys
    return [(k, text) for k, text in status.effects.items() if k not in own and k not in OWN_KEYS]
