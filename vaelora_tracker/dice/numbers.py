"""Whole numbers and minus signs, as people type and paste them."""

from vaelora_tracker import limits
from vaelora_tracker.errors import OverLimit

_MINUS = {ord(dash): "-" for dash in "−–—‐‑"}


def plain_minus(text: str) -> str:
    return text.translate(_MINUS)


def parse_digits(digits: str) -> int:
    if len(digits) > 12 or int(digits) > limits.NUMBER:
        shown = digits if len(digits) <= 12 else f"{digits[:12]}…"
        raise OverLimit(f"{shown} is over the limit of {limits.NUMBER:,} for a number.")
    return int(digits)
