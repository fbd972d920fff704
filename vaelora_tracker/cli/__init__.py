"""The command line. Each command's module is imported only when that command runs."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from vaelora_tracker.cli import streams
from vaelora_tracker.cli.arguments import build_parser
from vaelora_tracker.errors import Refusal


def main(argv: Sequence[str] | None = None) -> int:
    streams.prepare()
    try:
        status = _run(argv)
        sys.stdout.flush()
        return status
    except Refusal as refusal:
        from vaelora_tracker.engine.text import printable

        streams.complain("\n".join(map(printable, str(refusal).split("\n"))))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        pass  # A reader that has gone, as `head` does, needs no message.
    except OSError as error:
        streams.complain(f"{error.filename or 'The output'}: {error.strerror}.")
    finally:
        streams.finish()
    return 1


def _run(argv: Sequence[str] | None) -> int:
    options = build_parser().parse_args(argv)
    module, _, function = options.handler.partition(":")
    # Importing makes many objects and no garbage.
    gc.disable()
    handler = getattr(import_module(f"{__name__}.{module}"), function)
    gc.enable()
    status: int = handler(options)
    return status
