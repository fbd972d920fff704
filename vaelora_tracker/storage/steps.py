"""One step of history: its events, and the before and after of what it changed."""

from dataclasses import dataclass, field, replace
from typing import Any

from vaelora_tracker.core.events import Event
from vaelora_tracker.core.fight import Fight, Record
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.records import plain, validated
from vaelora_tracker.storage.snapshot import fight_data

Data = dict[str, Any]
FIGHT = "fight"


@dataclass(frozen=True, kw_only=True)
class Step(Record):
    id: int
    parent: int = 0
    line: str
    fight: int = 0
    """The number of the fight in which it was made; between fights, of the last one."""
    round: int = 0
    events: tuple[Event, ...] = ()
    changes: dict[str, tuple[Data | None, Data | None]] = field(default_factory=dict)
    """Under `fight` or a combatant's id: the keys that differ, before and after. None is absent."""


def _pair(before: Data, after: Data) -> tuple[Data, Data]:
    return (
        {key: value for key, value in before.items() if after.get(key) != value},
        {key: value for key, value in after.items() if before.get(key) != value},
    )


def diff(before: Fight[Any], after: Fight[Any]) -> dict[str, tuple[Data | None, Data | None]]:
    changes: dict[str, tuple[Data | None, Data | None]] = {}
    if before is not after and any(pair := _pair(fight_data(before), fight_data(after))):
        changes[FIGHT] = pair
    for who in {**before.combatants, **after.combatants}:
        old, new = before.combatants.get(who), after.combatants.get(who)
        if old is None or new is None:
            changes[str(who)] = plain(old), plain(new)
        elif old is not new and old != new:
            changes[str(who)] = _pair(plain(old), plain(new))
    return changes


def apply(ruleset: Ruleset[Any], fight: Fight[Any], step: Step, *, back: bool) -> Fight[Any]:
    """Undo or redo a step, but only if the fight is still as that step left or found it."""
    combatants = dict(fight.combatants)
    for key, pair in step.changes.items():
        expected, wanted = reversed(pair) if back else pair
        current = fight_data(fight) if key == FIGHT else plain(combatants.get(int(key)))
        if current is None or expected is None or wanted is None:
            fits, data = current == expected, wanted
        else:
            touched = {*expected, *wanted}
            fits = all(current.get(name) == expected.get(name) for name in touched)
            data = {name: value for name, value in current.items() if name not in touched} | wanted
        if not fits:
            raise Refusal(f"`{step.line}` no longer fits the fight, which was edited since.")
        if key == FIGHT:
            fight = validated(Fight, data, "The journal")
        elif data is None:
            del combatants[int(key)]
        else:
            combatants[int(key)] = validated(ruleset.combatant_type, data, "The journal")
    return replace(fight, combatants=dict(sorted(combatants.items())))
