"""A name that has moved to `branches.py`."""

from vaelora_tracker.powers.branches import Use

__all__ = ["Use"]
