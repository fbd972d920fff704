"""Finding the values on an imported sheet that its game refuses, so that the rest can be kept."""

from collections.abc import Mapping
from typing import Any

from vaelora_tracker.engine import roster
from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.trying import scratch_table


def odd_values(ruleset: Ruleset[Any], library: Library, creature: Creature) -> dict[str, str]:
    """The keys without which the creature could be added, each with what is wrong with it."""

    def fault(sheet: Mapping[str, str]) -> str:
        try:
            roster.build(scratch_table(ruleset, library), replace(creature, sheet=sheet))
        except Refusal as refusal:
            return str(refusal)
        return ""

    if not fault(creature.sheet) or fault({}):
        return {}
    odd = {key: cause for key, text in creature.sheet.items() if (cause := fault({key: text}))}
    if odd and not fault({k: text for k, text in creature.sheet.items() if k not in odd}):
        return odd
    # Each is sound alone, but some do not go together: the earlier key is kept.
    kept: dict[str, str] = {}
    for key, text in creature.sheet.items():
        if cause := odd.get(key) or fault({**kept, key: text}):
            odd[key] = cause
        else:
            kept[key] = text
    return odd
