"""`simulate`: how dangerous a saved encounter is."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import SystemRandom

from vaelora_tracker.simulate import report, running
from vaelora_tracker.storage import shelf
from vaelora_tracker.storage.content import load_library
from vaelora_tracker.storage.save import Save


def simulate(options: Namespace) -> int:
    save = Save.open(shelf.find(options.save), read_only=True)
    ruleset = save.system.ruleset
    library = load_library(ruleset)
    for notice in (*library.faults, *save.notices):
        print(notice, file=sys.stderr)
    seed = SystemRandom().randrange(running.SEEDS) if options.seed is None else options.seed
    with _progress_line() as progress:
        forecast = running.simulate(
            ruleset, library, save.fight, fights=options.fights, seed=seed, progress=progress
        )
    if options.json:
        print(json.dumps(report.as_json(forecast)))
    else:
        print("\n".join(report.as_lines(forecast)))
    return 0


@contextmanager
def _progress_line() -> Iterator[Callable[[str], None]]:
    """One line on a terminal, rewritten in place and wiped at the end."""
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if text != shown and sys.stderr.isatty():
            # Two more spaces cover the `^C` that a terminal echoes.
            print(f"\r{text:<{len(shown) + 2}}\r", end="", file=sys.stderr, flush=True)
            shown = text

    try:
        yield show
    finally:
        show("")
