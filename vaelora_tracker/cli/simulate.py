"""`simulate` and `tune` tell how dangerous an encounter is, and how to change that."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import SystemRandom
from typing import Any

from vaelora_tracker.autoplay.simulate import report, running, tuning, tuning_report
from vaelora_tracker.autoplay.simulate.rating import RATINGS
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Group, Library
from vaelora_tracker.engine.report import Progress
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import pick, printable
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.library.party import Party, game_for, named_party, usual_party
from vaelora_tracker.library.preparing import Preparation
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.save import Save


def simulate(options: Namespace) -> int:
    known, seed = _open(options)
    with _progress_line() as progress:
        forecast = running.simulate(*known, fights=options.fights, seed=seed, progress=progress)
    if options.json:
        print(json.dumps(report.as_json(forecast)))
    else:
        print("\n".join(report.as_lines(forecast)))
    return 0


def tune(options: Namespace) -> int:
    wanted = pick(options.rating, RATINGS, "rating")
    known, seed = _open(options)
    with _progress_line() as progress:
        found = tuning.tune(*known, wanted, seed=seed, progress=progress)
    if not options.json:
        print("\n".join(tuning_report.as_lines(found)))
        return 0
    for line in filter(
        None, (*report.unplayed_lines(found.unplayed), tuning_report.failure(found))
    ):
        print(printable(line), file=sys.stderr)
    print(json.dumps(tuning_report.as_json(found)))
    return 0


def _open(options: Namespace) -> tuple[tuple[Ruleset[Any], Library, Fight[Any]], int]:
    save = _encounter(options.save, options.party or "")
    ruleset = save.system.ruleset
    library = load_library(ruleset)
    for notice in (*library.faults, *save.notices):
        print(notice, file=sys.stderr)
    seed = SystemRandom().randrange(running.SEEDS) if options.seed is None else options.seed
    return (ruleset, library, save.fight), seed


def _encounter(name: str, whose: str) -> Save:
    """Return a save, or else what `prep` stored under this name, beside a copy of the party."""
    try:
        path = catalog.find(name)
    except Refusal:
        ruleset = games.load(game_for(name, whose)).ruleset
        library = load_library(ruleset)
        if not library.get(Group, name):
            raise
        return Preparation(ruleset, library, name, _party(ruleset, library, whose))
    if whose:
        raise Illegal(f"{name} is a save with its own party; `--party` is for an encounter.")
    return Save.open(path, read_only=True)


def _party(ruleset: Ruleset[Any], library: Library, whose: str) -> Party:
    """Return the party to face it. With no other, a demo's will do, since nothing is stored."""
    if whose:
        return named_party(ruleset, library, whose)
    party = usual_party(ruleset, library, None)
    if party.group.members:
        return party
    if last := catalog.last():
        with suppress(Refusal):
            return named_party(ruleset, library, str(last))
    raise Illegal("There is no party to face it: name a save's with `--party`, or `keep party`.")


@contextmanager
def _progress_line() -> Iterator[Progress]:
    """Show progress on one line of a terminal, rewritten in place and wiped at the end."""
    shown = ""

    def show(text: str, done: float | None = None) -> None:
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
