"""The command line. Each command's module is imported only when that command runs."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from vaelora_tracker.cli.arguments import build_parser
from vaelora_tracker.errors import Refusal


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = build_parser().parse_args(argv)
    module, _, function = options.handler.partition(":")
    try:
        status: int = getattr(import_module(f"{__name__}.{module}"), function)(options)
        sys.stdout.flush()
    except Refusal as refusal:
        from vaelora_tracker.core.text import printable

        print("\n".join(map(printable, str(refusal).split("\n"))), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # A reader that has gone, as `head` does, needs no message.
        if not isinstance(error, BrokenPipeError):
            print(f"{error.filename or 'The output'}: {error.strerror}.", file=sys.stderr)
        # What is still buffered would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status
