"""Takes a stat block pasted at the prompt into the library, and so into the fight."""

import re
from pathlib import Path
from typing import NamedTuple

from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session.state import SessionState

_MAY_BE_ONE = re.compile(r"(?i)\b(?:armou?r.?class|ac)\b(?!=)|```statblock")
"""Spares pasted commands the time that it takes to load the importers."""
_ADDING = re.compile(r"(?i)\s*(?:add\b|\+)\s*([0-9]*)\s*")


class PastedBlock(NamedTuple):
    report: list[str]
    commands: list[str]
    """They add its creatures. There are none if it could not be read."""
    takes_typed: bool = False
    """What was typed before it, such as `add 3`, is part of the commands."""


def take_stat_block(session: SessionState, text: str, typed: str = "") -> PastedBlock | None:
    """Import pasted text. Returns None if it is no stat block, and so is commands."""
    if not (_MAY_BE_ONE.search(text) and ("\n" in text or text.startswith("{"))):
        return None
    from vaelora_tracker.importers.importing import import_source
    from vaelora_tracker.importers.recognise import Source

    try:
        source = Source(Path("Pasted"), pasted=text)
    except Refusal:
        return None
    if not source.has_stat_blocks:
        return None
    try:
        reading, report, _ = import_source(source, session.ruleset)
    except Refusal as refusal:
        return PastedBlock([printable(str(refusal))], [])
    session.library = load_library(session.ruleset)
    adding = _ADDING.fullmatch(typed)
    add = f"add {adding[1]}".strip() if adding else "add"
    commands = [f"{add} {quote(creature.name)}" for creature in reading.creatures.values()]
    return PastedBlock(report[1:], commands, bool(adding))
