"""Declares the refusals that end an import. Any other costs only its own entry."""

from vaelora_tracker import limits
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit, Refusal

MOST_ENTRIES = 10_000
"""A bestiary may be longer than any fight, but every start has to read it."""


class FileRefusal(Refusal):
    """The whole file is refused. Raise one of the kinds below."""


class FileMalformed(FileRefusal, Malformed):
    """It is not the format that it seems to be, or not one that is read."""


class FileAmbiguous(FileRefusal, Ambiguous):
    """It could be read in more than one way."""


class FileOverLimit(FileRefusal, OverLimit):
    """It is past a limit of size."""


def placed(where: object, refusal: Refusal) -> Refusal:
    """Return the same kind of refusal, saying where it arose."""
    return type(refusal)(f"{where}: {refusal}")


def check_size(entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise FileOverLimit(f"It is over the limit of {MOST_ENTRIES:,} entries in one file.")


def too_deep(what: str = "It") -> FileOverLimit:
    return FileOverLimit(f"{what} is over the limit of {limits.NESTING} levels of nesting.")
