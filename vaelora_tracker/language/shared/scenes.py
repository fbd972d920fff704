"""Storing and restoring what goes with a group of foes: the scene, the map and house rules."""

import re
from collections.abc import Mapping
from typing import Any

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fields import Value, find_field, sheet_of
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Group
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, pick
from vaelora_tracker.errors import Unknown
from vaelora_tracker.language.shared.places import read_map, write_map

_KEYS = ("counter", "power")
_NUMBERED = re.compile(r"\b(?!d[rc]?[0-9])([^\W\d]+)[0-9]+\b")


def scene_of(ruleset: Ruleset[Any], fight: Fight[Any]) -> dict[str, str]:
    return sheet_of(fight.scene, [field for field in ruleset.fields if field.key in _KEYS])


def set_scene(fight: Fight[Any], table: Table, keys: Mapping[str, str]) -> Fight[Any]:
    """Add to the scene. What it has already under the same name is left as it stands."""
    there = {fold(key): text for key, text in scene_of(table.ruleset, fight).items()}
    found = [(*find_field(key, table.ruleset.fields), text) for key, text in keys.items()]
    scene, added, clashes = fight.scene, [], []
    for field, name, text in sorted(found, key=lambda setting: setting[0].is_late):
        if field.key not in _KEYS:
            raise Unknown(f"The scene has only `power.NAME` and `counter.NAME`, not `{field.key}`.")
        if (old := there.get(fold(f"{field.key}.{name}"))) is None:
            scene = field.write(scene, Value(text, name, table.library, table.warn))
            added.append(name)
        elif old != text:
            clashes.append(name)
    if added:
        table.say(f"Added to the scene: {listed(added)}", tone="note")
    if clashes:
        table.show(f"The scene has its own already, left as they are: {listed(clashes)}.")
    return replace(fight, scene=scene)


def named_by_number(group: Group) -> set[str]:
    """The kinds that the group's own powers name by number, as in `back wolf1,wolf2`."""
    sheets = (group.scene, *(member.sheet for member in group.members))
    texts = (text for sheet in sheets for key, text in sheet.items() if key.startswith("power."))
    starts = tuple({fold(word) for text in texts for word in _NUMBERED.findall(text)})
    return {member.name for member in group.members if fold(member.name).startswith(starts)}


def set_map(fight: Fight[Any], table: Table, text: str) -> Fight[Any]:
    """Lay a group's map. It joins one that foes are on already, and replaces any other."""
    chains = read_map(text)
    if any(not who.in_party for who in fight):
        chains = (*fight.map, *(chain for chain in chains if chain not in fight.map))
    if not fight.running:
        known = {fold(zone) for chain in chains for zone in chain}
        strays = [who for who in fight if who.in_party and fold(who.zone) not in known]
        fight = fight.put(*(replace(who, zone="") for who in strays))
    after = places.with_map(fight, chains)
    if after.map != fight.map:
        table.say(f"Map: {write_map(after.map)}", tone="note")
    return after


def set_rules(fight: Fight[Any], table: Table, rules: Mapping[str, str]) -> Fight[Any]:
    for key, text in rules.items():
        rule = pick(key, table.ruleset.house_rules, "house rule", lambda rule: rule.key)
        if (value := rule.value(text)) != rule.of(fight):
            table.say(f"House rule: {rule.key}={value} (it was {rule.of(fight)})", tone="note")
        fight = replace(fight, rules={**fight.rules, rule.key: value})
    return fight
