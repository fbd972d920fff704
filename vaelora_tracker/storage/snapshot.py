"""The whole state as one TOML file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from vaelora_tracker import rulesets
from vaelora_tracker.core.fight import Fight, Record
from vaelora_tracker.storage.files import read_toml
from vaelora_tracker.storage.records import plain, validated

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Header(Record):
    format: int
    ruleset: str
    seed: int = 0
    count: int = 0
    """Commands begun so far. Undo never lowers it, so no two commands share their dice."""
    step: int = 0
    """The journal's step that the state stands at."""
    tip: int = 0
    """The last step that redo could reach."""


def fight_data(fight: Fight[Any]) -> dict[str, Any]:
    """Everything but the combatants."""
    data: dict[str, Any] = plain(replace(fight, combatants={}))
    return data


def write(header: Header, fight: Fight[Any]) -> str:
    combatants = [plain(who) for who in fight]
    return tomli_w.dumps({**plain(header), "fight": fight_data(fight), "combatant": combatants})


def read(path: Path) -> tuple[Header, Fight[Any]]:
    data = read_toml(path)
    state, combatants = data.pop("fight", {}), data.pop("combatant", [])
    header = validated(Header, data, str(path), ours=True)
    ruleset = rulesets.load(header.ruleset).ruleset
    fight = validated(Fight, state, f"{path}: fight")
    return header, fight.put(*(validated(ruleset.combatant_type, c, str(path)) for c in combatants))
