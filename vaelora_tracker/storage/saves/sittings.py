"""Tells a save's own journal from that of a copy which was played on elsewhere.

Two copies of a save number their next steps alike, so a number proves nothing. Each sitting
therefore signs its steps with a random mark, and the snapshot lists its latest sittings, each as
`FIRST STEP:MARK`.
"""

import re
from random import SystemRandom

from vaelora_tracker.storage.saves.steps import JournalStep

_KEPT = 12
_SITTING = re.compile(r"([0-9]{1,13}):([0-9a-f]+)")


def new_mark() -> str:
    return f"{SystemRandom().getrandbits(24):06x}"


def with_step(sittings: str, step: JournalStep) -> str:
    """Return the list with the sitting that made this newest step."""
    if not step.sitting or sittings.endswith(f":{step.sitting}"):
        return sittings
    return " ".join([*sittings.split(), f"{step.id}:{step.sitting}"][-_KEPT:])


def disowns(sittings: str, step: JournalStep) -> bool:
    """Return whether the list says that another sitting made the step of this number."""
    marks = [mark for first, mark in _SITTING.findall(sittings) if int(first) <= step.id]
    return bool(marks) and marks[-1] != step.sitting
