"""Putting on a sheet what follows from its class, level and spells.

Each such key follows a change of level for as long as it has the value that the class gave it, so
whatever the GM has given wins.
"""

from collections.abc import Collection, Mapping, Sequence

from vaelora_tracker.engine.fields import Value, find_field
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.d20.sheet import UNLESS_GIVEN
from vaelora_tracker.powers.values import with_numbers
from vaelora_tracker.systems.fifth_edition.content import CharacterClass, Subclass
from vaelora_tracker.systems.fifth_edition.sheet import Character

_SLOT_LEVELS = (
    (1, 1, 2, 3),
    (3, 3, 4),
    (5, 5, 6),
    (7, 8, 9),
    (9, 10, 18),
    (11, 19),
    (13, 20),
    (15,),
    (17,),
)
"""For each level of slot, the level of a full caster at which each of them comes."""
_PACT_LEVELS = (1, 2, 11, 17)
_CANTRIP_LEVELS = (1, 5, 11, 17)
_FROM = ("class", "subclass", "level", "con", "cha", "spells", "style")
"""The keys from which the others follow."""


def _reached(level: int, levels: Sequence[int]) -> int:
    return sum(level >= one for one in levels)


def _slots(kind: str, level: int) -> dict[str, str]:
    if kind == "pact":
        return {
            f"counter.slot{min((level + 1) // 2, 5)}": f"{_reached(level, _PACT_LEVELS)} per=rest"
        }
    caster = {"full": level, "half": (level + 1) // 2 if level > 1 else 0}.get(kind, 0)
    counts = [_reached(caster, levels) for levels in _SLOT_LEVELS]
    return {f"counter.slot{slot}": f"{n} per=day" for slot, n in enumerate(counts, 1) if n}


def _gains(library: Library, who: Character) -> dict[str, str]:
    """The keys and values that follow from their class, level and spells, with the powers last."""
    keys = {"cantrip_dice": str(max(_reached(who.level, _CANTRIP_LEVELS), 1))}
    if entry := library.get(CharacterClass, who.character_class):
        keys |= _slots(entry.slots, who.level) | entry.gained_by(who.level)
    if subclass := library.get(Subclass, who.subclass):
        keys |= subclass.gained_by(who.level)
    keys |= {f"power.{name}": "library" for name in (*who.style, *who.spells)}
    numbers = {"level": who.level, "cha": max(who.modifier("cha"), 1)}
    ordered = sorted(keys.items(), key=lambda item: item[0].startswith("power."))
    return {key: with_numbers(text, numbers) for key, text in ordered}


def _average_hp(who: Character) -> int:
    """The first hit die at its most, and the others at their average, rounded up."""
    constitution = who.modifier("con")
    later = max(who.hit_die // 2 + 1 + constitution, 1)
    return max(who.hit_die + constitution, 1) + (who.level - 1) * later


def _written(table: Table, who: Character, key: str, text: str) -> Character:
    field, member = find_field(key, table.ruleset.fields)
    written: Character = field.write(who, Value(text, member, table.library, table.warn))
    return written


def _held(table: Table, who: Character, key: str) -> str:
    field, member = find_field(key, table.ruleset.fields)
    held = field.read(who)
    return held.get(member, "") if isinstance(held, Mapping) else held


def _follows(table: Table, who: Character, key: str, text: str) -> bool:
    """Whether a key still has the value that it was given by these rules."""
    held = _held(table, who, key)
    if key.startswith("power."):
        return bool(held) == bool(text)
    return held == _held(table, _written(table, who, key, text), key)


def completed(
    table: Table, before: Character | None, who: Character, given: Collection[str]
) -> Character:
    """The sheet with all that follows from the keys that were just given."""
    if not any(key in given for key in (*_FROM, "hit_die")):
        return who
    if who.character_class and not 1 <= who.level <= 20:
        raise Malformed(f"A class has the levels 1 to 20, and not {who.level}.")
    old, new = _gains(table.library, before) if before else {}, _gains(table.library, who)
    named = set(map(fold, given))
    for key in [*(key for key in old if key not in new), *new]:
        was, now = old.get(key, ""), new.get(key, "")
        if was != now and fold(key) not in named and _follows(table, who, key, was):
            who = _regained(table, who, key, now)
    if not who.character_class or "hp" in given or "max_hp" in given:
        return who
    most = _average_hp(who)
    if before is None:
        return replace(who, max_hp=most, hp=min(who.hp, most) if "current" in given else most)
    if not before.character_class and before.max_hp != UNLESS_GIVEN:
        return who
    more = most - (_average_hp(before) if before.character_class else before.max_hp)
    hp = max(who.hp + more, 1) if who.hp else 0
    if beneath := who.unchanged.get("max_hp"):
        # A status has changed the maximum, and will give this one back.
        who = replace(who, unchanged={**who.unchanged, "max_hp": str(max(int(beneath) + more, 1))})
    return replace(who, max_hp=max(who.max_hp + more, 1), hp=hp)


def _regained(table: Table, who: Character, key: str, text: str) -> Character:
    """Set a key. What was spent of a counter stays spent."""
    after, name = _written(table, who, key, text), key.removeprefix("counter.")
    old, new = who.counters.get(name), after.counters.get(name)
    if name == key or not (old and new and old.top):
        return after
    left = replace(new, left=max(new.left - (old.top - old.left), 0))
    return replace(after, counters={**after.counters, name: left})
