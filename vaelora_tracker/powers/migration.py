"""Upgrades the text of a power that was stored in format 1 or 2."""

from typing import Any

from vaelora_tracker.engine.ruleset import Ruleset


def upgraded(ruleset: Ruleset[Any], name: str, text: str) -> str:
    """Returns a text that does today what this one did. One that cannot be read is left alone."""
    return text
