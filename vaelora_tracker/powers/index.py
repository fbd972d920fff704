"""Finding who has powers, once a command, and which of those wait for each moment."""

from collections.abc import Mapping
from typing import Any

from vaelora_tracker.core.chain import Index
from vaelora_tracker.core.fight import SCENE, Combatant, Fight, Id, Status
from vaelora_tracker.core.table import Table
from vaelora_tracker.powers.modifiers import acts_by_itself
from vaelora_tracker.powers.text import read_power

_EMPTY = Index((), {})


def _is_lively(status: Status, roll_keys: Mapping[str, object]) -> bool:
    """Keys that only modify rolls are looked up when there is one, and need no upkeep."""
    return (
        bool(status.ends or status.damage or status.heal or status.holds)
        or status.held_by is not None
        or not status.effects.keys() <= roll_keys.keys()
    )


def index_of(fight: Fight[Any], table: Table) -> Index:
    if table.chain.index is None:
        table.chain.index = _build(fight, table.ruleset.status_keys)
    return table.chain.index


def _build(fight: Fight[Any], roll_keys: Mapping[str, object]) -> Index:
    holders: list[Combatant] = [
        who
        for who in fight
        if (
            who.counters
            or who.changes
            or who.all_powers
            or (who.statuses and any(_is_lively(status, roll_keys) for status in who.statuses))
        )
        and who.id != SCENE
    ]
    if fight.scene.powers or fight.scene.counters:
        holders.insert(0, fight.scene)
    if not holders:
        return _EMPTY
    triggers: dict[str, list[tuple[Id, str]]] = {}
    for who in holders:
        for name, text in who.all_powers.items():
            power = read_power(text)
            if power.triggers and power.mode != "off" and acts_by_itself(fight, power):
                for when in {trigger.when for trigger in power.triggers}:
                    triggers.setdefault(when, []).append((who.id, name))
    return Index(tuple(who.id for who in holders), triggers)


def holders(fight: Fight[Any], table: Table) -> list[Id]:
    """The scene first, then as added."""
    return [who for who in index_of(fight, table).holders if who == SCENE or who in fight]


def bearers(fight: Fight[Any], table: Table) -> list[Id]:
    """The holders without the scene."""
    return [who for who in index_of(fight, table).holders if who != SCENE and who in fight]
