"""Looks after the standard streams, which a shell may have closed and a pipe's reader may leave."""

import io
import os
import sys
from contextlib import suppress


def prepare() -> None:
    """Make the streams UTF-8, and a closed one the null device, or a save takes its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def complain(message: str) -> None:
    with suppress(OSError):
        print(message, file=sys.stderr)


def finish() -> None:
    """Drop what cannot be written, or Python would try again at exit and print that it failed."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
