"""`simulate`: how dangerous a saved encounter is."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import SystemRandom

from vaelora_tracker import systems
from vaelora_tracker.core.library import Group
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.library.party import game_for, usual_party
from vaelora_tracker.library.preparing import Preparation
from vaelora_tracker.saves import catalog
from vaelora_tracker.saves.save import Save
from vaelora_tracker.simulate import report, running


def simulate(options: Namespace) -> int:
    save = _encounter(options.save)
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


def _encounter(name: str) -> Save:
    """A save, or else what `prep` stored under this name, beside a copy of the party."""
    try:
        path = catalog.find(name)
    except Refusal:
        ruleset = systems.load(game_for(name)).ruleset
        library = load_library(ruleset)
        if not library.get(Group, name):
            raise
        return Preparation(ruleset, library, name, usual_party(ruleset, library, None))
    return Save.open(path, read_only=True)


@contextmanager
def _progress_line() -> Iterator[Callable[[str], None]]:
    """One line on a terminal, rewritten in place and wiped at the end."""
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if text != shown and sys.stderr.isatty():
            # Two more spaces cover the `^C` that a terminal echoes.
            # It is noted first, so that an interruption here still gets it wiped.
            width, shown = len(shown) + 2, text
            print(f"\r{text:<{width}}\r", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")
