"""Refuses a step whose save would not open again.

Every typed value is within its limit, but what they add up to may not be. One touch of an editor
has the whole file checked, so it must pass that check whenever it is written.
"""

import re
from collections.abc import Mapping
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import OverLimit
from vaelora_tracker.storage.saves import hand_edits, snapshot
from vaelora_tracker.storage.saves.steps import FIGHT, Change

_LARGE = re.compile(r"(?<![.0-9])[0-9]{4}")
_PLACE = re.compile(r"'(place|reached)': \[[^]]*")
"""A place in the order holds a large lot for ties, which never grows."""


def check_values(
    ruleset: Ruleset[Any], before: Fight[Any], after: Fight[Any], changes: Mapping[str, Change]
) -> None:
    for key, (_, new) in changes.items():
        # Checking a sheet is too slow for every step, and hardly any comes near a limit.
        text = _PLACE.sub("", str(new))
        if len(text) <= limits.LINE and not _LARGE.search(text):
            continue
        # What an earlier release let through must not hold up play.
        if (fault := _fault(ruleset, after, key)) and not _fault(ruleset, before, key):
            raise OverLimit(f"That would go past what a save can hold. See {fault}")


def _fault(ruleset: Ruleset[Any], fight: Fight[Any], key: str) -> str:
    try:
        if key == FIGHT or int(key) in fight:
            hand_edits.check_limits(ruleset, fight, None if key == FIGHT else fight[int(key)])
    except OverLimit as refusal:
        return str(refusal)
    return ""


def check_size(content: bytes) -> bytes:
    if len(content) > snapshot.MOST_BYTES:
        most = snapshot.MOST_BYTES // 1_000_000
        raise OverLimit(f"The save would be over the limit of {most} MB. Remove someone first.")
    return content
