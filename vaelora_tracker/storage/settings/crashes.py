"""Logs a bug of ours to a file, instead of showing it on the screen."""

import traceback
from datetime import datetime

from vaelora_tracker import __version__
from vaelora_tracker.storage.settings import folders

_MOST_BYTES = 1_000_000


def report(doing: str) -> str:
    """Log the exception in hand, and return what to tell the GM."""
    path = folders.data() / "errors.log"
    apology = "That hit a bug in the tracker; the fight is as it was."
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_full = path.exists() and path.stat().st_size > _MOST_BYTES
        with path.open("w" if is_full else "a", encoding="utf-8", errors="replace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {__version__} {doing!r}\n")
            log.write(f"{traceback.format_exc()}\n")
    except OSError as error:
        return f"{apology} The details could not be logged: {error.strerror}."
    return f"{apology} The details are in {path}."
