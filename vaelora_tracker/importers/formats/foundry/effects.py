"""Applies an actor's active effects and its items' enchantments, as Foundry does on loading."""

import re
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from typing import Any

from vaelora_tracker.importers.records import list_of, text_of

_MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade"}
_FORMULAS = {
    "add": "{} + {}",
    "subtract": "{} - ({})",
    "multiply": "({}) * ({})",
    "downgrade": "min({}, {})",
    "upgrade": "max({}, {})",
}
_LISTS = re.compile(r"system\.(?:traits\.\w+\.(?:value|bypasses)|properties|.*\.types)")
_ON_ACTORS = re.compile(
    r"system\.(?:abilities\.\w+\.(?:value|max|proficient|bonuses\.\w+)"
    r"|attributes\.(?:(?:ac|movement|senses)\..*|hp\.(?:max|bonuses\.\w+)|init\.(?:bonus|ability))"
    r"|bonuses\.(?:[mr][ws]ak\.\w+|spell\.dc|abilities\.\w+)|skills\.\w+\.(?:value|bonuses\.\w+)"
    r"|traits\.(?:size|(?:d[irv]|ci|languages|\w+Prof)\..*))"
    r"|flags\.dnd5e\.(?:initiativeAlert|weaponCriticalThreshold)"
)
_ON_ITEMS = re.compile(r"system\.(?:properties|magicalBonus|damage\.base\..*|armor\..*)|name|img")
_AN_HOUR = 3_600


def dig(record: object, path: str) -> Any:
    """Return the value at a dotted path, or None. Before Foundry 10, `system` was `data`."""
    for key in path.split("."):
        if not isinstance(record, Mapping):
            return None
        record = record.get(key, record.get("data") if key == "system" else None)
    return record


def tables_in(value: object) -> list[dict[str, Any]]:
    """Return the records of a list, or of a mapping by their ids."""
    found = value.values() if isinstance(value, dict) else list_of(value)
    return [one for one in found if isinstance(one, dict)]


def is_attuned(item: Mapping[str, Any]) -> bool:
    """Return whether the item's magic works: it is attuned, or does not need to be."""
    needs = text_of(dig(item, "system.attunement")) in ("required", "1")
    return not needs or bool(dig(item, "system.attuned"))


def _is_in_use(item: Mapping[str, Any]) -> bool:
    is_worn = item.get("type") in ("weapon", "equipment", "consumable", "tool", "container")
    return is_attuned(item) and (not is_worn or bool(dig(item, "system.equipped")))


def apply(actor: dict[str, Any], items: Sequence[dict[str, Any]]) -> list[str]:
    """Change the actor and its items in place. Returns the names of the effects left out."""
    left = []
    for item in items:
        is_source = any(
            one.get("type") == "enchant" for one in tables_in(dig(item, "system.activities"))
        )
        for effect in _enabled(item) if item.get("type") in ("weapon", "equipment") else ():
            is_applied = effect.get("type") == "enchantment" and not is_source
            keys = [text_of(change.get("key")) for change in _changes(effect)]
            if is_applied and all(map(_ON_ITEMS.fullmatch, keys)) and not _is_brief(effect):
                _change(item, effect, _ON_ITEMS)
            elif is_applied:
                left.append(text_of(effect))
    for one in _on_the_actor(actor, items):
        if _is_brief(one) or not _change(actor, one, _ON_ACTORS):
            left.append(text_of(one.get("name") or one.get("label")))
    return list(dict.fromkeys(left))


def _enabled(record: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [one for one in tables_in(list_of(record.get("effects"))) if not one.get("disabled")]


def _on_the_actor(
    actor: Mapping[str, Any], items: Sequence[Mapping[str, Any]]
) -> Iterator[Mapping[str, Any]]:
    def origin(effect: Mapping[str, Any]) -> str:
        return text_of(effect.get("origin")).rpartition(".")[2]

    idle = {text_of(item.get("_id")) for item in items if not _is_in_use(item)} - {""}
    yield from (effect for effect in _enabled(actor) if origin(effect) not in idle)
    # Older versions copied an item's effects onto its owner.
    copied = set(map(origin, tables_in(list_of(actor.get("effects"))))) - {""}
    for item in filter(_is_in_use, items):
        for effect in _enabled(item) if text_of(item.get("_id")) not in copied else ():
            if effect.get("transfer") and effect.get("type") != "enchantment":
                yield effect


def _is_brief(effect: Mapping[str, Any]) -> bool:
    """Return whether it ends before the next fight, as Bless does and Mage Armor does not."""
    seconds = dig(effect, "duration.seconds")
    if isinstance(seconds, int) and seconds:
        return seconds < _AN_HOUR
    return bool(dig(effect, "duration.rounds") or dig(effect, "duration.turns"))


def _changes(effect: Mapping[str, Any]) -> list[dict[str, Any]]:
    return tables_in(effect.get("changes") or dig(effect, "system.changes"))[:100]


def _change(record: dict[str, Any], effect: Mapping[str, Any], known: re.Pattern[str]) -> bool:
    """Make those of the effect's changes that a sheet can show, and return whether that is all."""
    is_whole = True
    for change in _changes(effect):
        key = re.sub(r"^data\.", "system.", text_of(change.get("key")))
        if not known.fullmatch(key):
            is_whole = False
        elif "." in key:
            mode = text_of(change.get("type")) or _MODES.get(text_of(change.get("mode")), "")
            value = text_of(change.get("value")).strip('"')
            put(record, key, _changed(key, dig(record, key), mode, value))
    return is_whole


def _changed(key: str, old: object, mode: str, value: str) -> object:
    if _LISTS.fullmatch(key):
        kept = [one for one in list_of(old) if one != value.removeprefix("-") and mode == "add"]
        return kept if value.startswith("-") else [*kept, value]
    if value in ("true", "false"):
        return value == "true"
    if mode not in _FORMULAS or key.endswith(".custom"):
        return value
    return _FORMULAS[mode].format(text_of(old) or "0", value)


def put(record: MutableMapping[str, Any], path: str, value: object) -> None:
    *parents, last = path.split(".")
    for key in parents:
        key = "data" if key == "system" and key not in record and "data" in record else key
        if not isinstance(record.get(key), dict):
            record[key] = {}
        record = record[key]
    record[last] = value
