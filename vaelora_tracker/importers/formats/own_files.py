"""Reads the tracker's own TOML: a content file, or the combatants of a save."""

from pathlib import Path
from typing import Any

from vaelora_tracker.engine.library import Creature, Group
from vaelora_tracker.engine.records import replace
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.language.shared.groups import group_of, member_of, with_scene
from vaelora_tracker.library.document import Document
from vaelora_tracker.library.trying import sound_entries
from vaelora_tracker.storage.saves import snapshot


def read(reading: Reading, path: Path, text: str, data: dict[str, Any]) -> None:
    if "fight" in data or "combatant" in data:
        _read_save(reading, path)
        return
    reading.form = "a content file"
    document = Document(reading.ruleset, str(path), text, data)
    sound = [found for _, found in sound_entries(reading.ruleset, reading.library, [document])]
    for kind, entry, _ in sound:
        if not isinstance(entry, Creature | Group):
            reading.add_other(kind, entry)
    reading.learn()
    for _, entry, _ in sound:
        if isinstance(entry, Creature):
            reading.define(entry)
            reading.recognised(entry.sheet)
        elif isinstance(entry, Group):
            reading.add_group(replace(entry, members=tuple(map(reading.member, entry.members))))
            reading.recognised(key for member in entry.members for key in member.sheet)
    for fault in document.faults:
        reading.left_out.add(fault)
    for warning in document.warnings:
        reading.warnings.add(warning)


def _read_save(reading: Reading, path: Path) -> None:
    reading.form = "a save"
    fight = snapshot.read(path)[1]
    members = [member_of(reading.ruleset, who, staged=True) for who in fight]
    group = group_of(reading.title, members, fight.reminders)
    reading.add_group(with_scene(group, reading.ruleset, fight))
    for who in fight:
        if who.statuses:
            reading.left_out.add("statuses.", who.name)
