"""Upgrades what an earlier release stored to the present format, as it is read.

Data passes through one step for each format since its own. A step is what all systems share, and
then any of these functions in the system's `migrations.py`:

- `from_format_N(keys)` upgrades a combatant;
- `rules_from_format_N(rules)` upgrades the house rules, and the settings of a recorded `rule`;
- `line_from_format_N(line)` respells a recorded command, for `mend` to play again.

Each gets a copy of plain data and returns it. Keys that have their default are left out, and from
a journal come only the keys that one step changed, so each new key must come from a single old
one. To gather several into a table, return each as `TABLE.MEMBER`. A snapshot and its journal are
upgraded at different times and must agree, so a function may look at nothing but its argument.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from vaelora_tracker import systems
from vaelora_tracker.dice.migration import upgraded_dice
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.powers.migration import upgraded, upgraded_line
from vaelora_tracker.storage import game_migrations, games
from vaelora_tracker.storage.saves.steps import with_keys

FORMAT = 3
OLDEST = 1

Data = dict[str, Any]

_PROSE = frozenset(
    ("name", "added_as", "called", "tag", "title", "zone", "holds", "giveaways", "power", "help")
) | {"note", "text", "readied", "out", "out_because", "reminder"}
"""The keys whose text is never dice, whatever it looks like."""
_ROLLED_KEYS = ("hp", "max_hp", "temp", "health")
"""Format 2 named the roll for a key of the sheet after that key."""
_GIVES_POWER = re.compile(r"((?:[^:]*:\s*)??(?:secret\s+)?pow\w*\s+\S+\s+)([^:]*)(:\s*)(.*)", re.I)
_SETS_RULE = re.compile(r"House rule: (\w+)=(.*)")


def snapshot(ruleset: Ruleset[Any], format: int, fight: Any, combatants: Any) -> tuple[Any, Any]:
    """Return a snapshot's `[fight]` and its list of combatants in the present format."""
    for old in range(format, FORMAT):
        if isinstance(fight, dict):
            fight = _fight(ruleset, old, {"rules": {}} | fight)
        if isinstance(combatants, list):
            combatants = [_whole(ruleset, old, keys) for keys in combatants]
    return fight, combatants


def step(ruleset: Ruleset[Any], data: Any) -> Any:
    """Return a line of the journal in the present format. Its `format` still tells its age."""
    # A damaged line may hold anything, and is left for validation to refuse.
    with suppress(TypeError, ValueError, LookupError, AttributeError):
        for old in range(max(data.get("format", OLDEST), OLDEST), FORMAT):
            data = _step(ruleset, old, data)
    return data


def by_system(ruleset: Ruleset[Any], hook: str, *arguments: Any) -> Any:
    """Return the last argument as the system's function of this name upgrades it, if it has one."""
    if upgrade := getattr(_migrations_of(ruleset.name), hook, None):
        # A hand edit may have left anything here, and validation will name the field.
        with suppress(TypeError, ValueError, LookupError, AttributeError):
            return upgrade(*deepcopy(arguments))
    return arguments[-1]


def added_fields(ruleset: Ruleset[Any]) -> tuple[str, ...]:
    """Return the fields of a combatant that steps before format 3 kept no track of."""
    own = getattr(_migrations_of(ruleset.name), "ADDED_IN_FORMAT_3", ())
    return ("engaged", "attacked", *own)


@cache
def _migrations_of(ruleset: str) -> ModuleType | None:
    if ruleset == games.PLAIN:
        return game_migrations
    name = f"{systems.PACKAGES.get(ruleset)}.migrations"
    return import_module(name) if ruleset in systems.PACKAGES and find_spec(name) else None


def _combatant(ruleset: Ruleset[Any], old: int, keys: Any) -> Any:
    if not isinstance(keys, dict):
        return keys
    if old == 2:
        keys = respelt(ruleset, keys)
    return by_system(ruleset, f"from_format_{old}", keys)


def _whole(ruleset: Ruleset[Any], old: int, keys: Any) -> Any:
    """Upgrade all of a combatant, whose dotted keys can then be made into tables."""
    keys = _combatant(ruleset, old, keys)
    return with_keys({}, {}, keys) if isinstance(keys, dict) else keys


def _fight(ruleset: Ruleset[Any], old: int, keys: Data) -> Data:
    if old == 2:
        keys = respelt(ruleset, keys)
    if isinstance(rules := keys.pop("rules", None), dict):
        # Where `defend` was never set, it meant `ask`.
        rules = _rules(ruleset, old, {"defend": "ask"} | rules if old == 2 else rules)
    return keys | {"rules": rules} if rules or not isinstance(rules, dict | None) else keys


def _rules(ruleset: Ruleset[Any], old: int, rules: Data) -> Data:
    if old == 2:
        rules = {key: value for key, value in rules.items() if key != "stat_blocks"}
    upgraded_rules: Data = by_system(ruleset, f"rules_from_format_{old}", rules)
    return upgraded_rules


def respelt(ruleset: Ruleset[Any], value: Any, key: str = "") -> Any:
    """Return the value with all its powers and dice spelt so that they do what they did in 1.1."""
    if isinstance(value, str):
        head, dot, name = key.partition(".")
        if dot and len(head) >= 3 and "powers".startswith(head.lower()):
            return upgraded(ruleset, name, value)
        return value if key.lower() in _PROSE else upgraded_dice(value)
    if isinstance(value, list):
        return [respelt(ruleset, item, key) for item in value]
    if not isinstance(value, dict):
        return value
    if key == "brought":
        return {name: respelt(ruleset, powers, "powers") for name, powers in value.items()}
    prefix = "power." if key.lower() in ("power", "powers", "lent") else ""
    return {name: respelt(ruleset, item, prefix + name) for name, item in value.items()}


def _step(ruleset: Ruleset[Any], old: int, data: Data) -> Data:
    changes = {}
    for key, sides in data.get("changes", {}).items():
        if key == "fight":
            unset: Data = {"rules": {}} if any("rules" in side for side in sides) else {}
            changes[key] = [_fight(ruleset, old, unset | side) for side in sides]
        else:
            upgrade = _whole if None in sides else _combatant
            changes[key] = [upgrade(ruleset, old, side) for side in sides]
    new = data | {"changes": changes, "line": _command(ruleset, old, data, data["line"])}
    if record := data.get("record"):
        new["record"] = record | {
            "command": _command(ruleset, old, data, record["command"]),
            "plans": [_line(ruleset, old, plan) for plan in record.get("plans", ())],
        }
        for result in record.get("results", ()) if old == 2 else ():
            result["dice"] = upgraded_dice(result.get("dice", ""))
            if result.get("kind") in _ROLLED_KEYS:
                result["kind"] = "sheet"
    if again := data.get("again"):
        new["again"] = [_step(ruleset, old, one) for one in again]
    return new


def _command(ruleset: Ruleset[Any], old: int, data: Data, line: str) -> str:
    """Return the step's command, spelt so that playing it again does what it did."""
    # The log spells out the rules that the line may have shortened.
    spans = (span for event in data.get("events", ()) for span in event.get("spans", ())[:1])
    settings = (_SETS_RULE.fullmatch(span) for span in spans if isinstance(span, str))
    if rules := {found[1]: found[2] for found in settings if found}:
        new = _rules(ruleset, old, rules)
        words = (f"{key}={value}" for key, value in new.items())
        return line if new == rules else " ".join(("rule", *words))
    if old == 2 and (found := _GIVES_POWER.fullmatch(line)):
        name = _power_named(found[2], data.get("changes", {}).values())
        return "".join((*found.groups()[:3], upgraded(ruleset, name, found[4])))
    return _line(ruleset, old, line)


def _power_named(words: str, changes: Iterable[list[Any]]) -> str:
    """Return the name of the power that was given. The words may begin with part of its owner's."""
    holders = (after.get("scene", after) for _, after in changes if after)
    names = (name for holder in holders for name in holder.get("powers", ()))
    typed = words.strip(' "').casefold()
    return max((name for name in names if typed.endswith(name.casefold())), key=len, default=words)


def _line(ruleset: Ruleset[Any], old: int, line: str) -> str:
    if old == 2:
        line = upgraded_line(ruleset, line)
    return str(by_system(ruleset, f"line_from_format_{old}", line))
