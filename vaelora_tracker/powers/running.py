"""Names that have moved to `runner.py` and `statuses.py`."""

from vaelora_tracker.powers.statuses import CONCENTRATING

__all__ = ["CONCENTRATING"]
