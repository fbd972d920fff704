"""Words what a mend changes, as in `Ogre 4 → 7 Injuries`."""

from collections.abc import Iterator, Mapping
from typing import Any

from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.report import combatant_json, situation
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import listed


def differences(
    ruleset: Ruleset[Any], old: Fight[Any], new: Fight[Any], ids: Mapping[Id, Id]
) -> list[str]:
    same = {was: now for was, now in ids.items() if was in old and now in new}
    lines = []
    for was, now in same.items():
        if old[was] != new[now] and (found := list(_of_one(ruleset, old, new, was, now))):
            lines.append(f"{old[was].name} {', '.join(found)}")
    if gone := [who.name for who in old if who.id not in same]:
        lines.append(f"Without {listed(gone)}")
    if come := [who.name for who in new if who.id not in same.values()]:
        lines.append(f"With {listed(come)}")
    old_order = [same[who.id] for who in order(ruleset, old) if who.id in same]
    new_order = [who.id for who in order(ruleset, new)]
    if new.running and old_order != [who for who in new_order if who in old_order]:
        lines.append(f"Order: {listed([new[who].name for who in new_order], 'then')}")
    if (old.round, old.phase, same.get(old.active or 0)) != (new.round, new.phase, new.active):
        lines.append(situation(ruleset, new)[0].rstrip(".") if new.running else "No fight runs")
    return lines or (["No sheet changes"] if old != new else ["Nothing in the fight changes"])


def _of_one(
    ruleset: Ruleset[Any], old: Fight[Any], new: Fight[Any], was: Id, now: Id
) -> Iterator[str]:
    before, after = combatant_json(ruleset, old, old[was]), combatant_json(ruleset, new, new[now])
    for key, value in after.items():
        earlier = before.get(key)
        if value == earlier or key == "tag":
            continue
        if key in ("name", "state"):
            yield f"is {value}"
        elif isinstance(value, bool):
            yield f"{_label(ruleset, key)} {'yes' if value else 'no'}"
        elif isinstance(value, int | str) and earlier is not None:
            yield f"{earlier} → {value} {_label(ruleset, key)}"
        elif isinstance(value, dict) and isinstance(earlier, dict):
            changed = [n for n in value if value[n] != earlier.get(n) and n not in after]
            yield from (f"{earlier.get(name, 0)} → {value[name]} {name}" for name in changed)
    had, has = ([status.name for status in who.statuses] for who in (old[was], new[now]))
    yield from (f"gains {name}" for name in has if name not in had)
    yield from (f"loses {name}" for name in had if name not in has)


def _label(ruleset: Ruleset[Any], key: str) -> str:
    return ruleset.harm_name if key == ruleset.harm_name.lower() else key.replace("_", " ")
