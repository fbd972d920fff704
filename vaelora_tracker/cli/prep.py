"""`prep`: building an encounter for later, beside a copy of the party."""

import io
import sys
from argparse import Namespace

from vaelora_tracker.cli import run
from vaelora_tracker.cli.terminal import has_terminal
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Unavailable
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.library.party import game_for, named_party, usual_party
from vaelora_tracker.library.preparing import Preparation
from vaelora_tracker.storage import games


def prep(options: Namespace) -> int:
    whose = options.party or ""
    ruleset = games.load(options.ruleset or game_for(options.name, whose)).ruleset
    library = load_library(ruleset)
    party = named_party(ruleset, library, whose) if whose else usual_party(ruleset, library, None)
    draft = Preparation(ruleset, library, options.name, party)
    if not options.ruleset and ruleset.name != games.DEFAULT:
        draft.notices.insert(0, f"Preparing for {ruleset.title}; `--ruleset` picks another game.")
    if has_terminal():
        from vaelora_tracker.cli.screen import play

        status = play(draft)
    else:
        status = run.play(draft, sys.stdin.buffer if sys.stdin else io.BytesIO(), "input")
    if draft.problem:
        raise Unavailable(f"{draft.group.name} is NOT STORED: {draft.problem}")
    print(printable(draft.summary()))
    return status
