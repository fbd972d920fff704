"""Who has anything for the listeners to do, and at which moment, so that the rest cost nothing."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.status_keys import sheet_keys
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers.modifiers import in_force
from vaelora_tracker.powers.text import read_power


def triggers_of(who: Combatant) -> Mapping[str, Sequence[str]]:
    """For each moment, the names of their powers that wait for it."""
    return _triggers(who.power_texts)


@lru_cache(maxsize=4096)
def _triggers(texts: tuple[tuple[str, str], ...]) -> Mapping[str, Sequence[str]]:
    names: dict[str, list[str]] = {}
    for name, text in texts:
        if (power := read_power(text)).mode != "off":
            for when in {trigger.when for trigger in power.triggers}:
                names.setdefault(when, []).append(name)
    return names


def sheet_changes_of(
    ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant
) -> tuple[tuple[str, str], ...]:
    """What their statuses should be doing to their sheet."""
    named = {status.name: status for status in in_force(fight, who) if status.effects}
    return tuple([key for status in named.values() for key in sheet_keys(ruleset, status)])


def has_scene(fight: Fight[Any]) -> bool:
    return bool(fight.scene.powers or fight.scene.counters)


def bearers(fight: Fight[Any], table: Table) -> Sequence[Id]:
    """Those who have a status, a counter or a power."""
    return [c.id for c in fight if (c.statuses or c.counters or c.all_powers) and c.id != SCENE]


def holders(fight: Fight[Any], table: Table) -> Sequence[Id]:
    """The scene first, then as added."""
    return (*[SCENE] * has_scene(fight), *bearers(fight, table))


def waiting_for(fight: Fight[Any], table: Table, when: str, whose: Id) -> list[tuple[Id, str]]:
    """Each power and its owner. Whoever the moment is about reacts before those who only see it."""
    owners = [who for who in (fight.scene, *fight) if who.all_powers]
    found = [(who.id, name) for who in owners for name in triggers_of(who).get(when, ())]
    return sorted(found, key=lambda one: one[0] != whose)
