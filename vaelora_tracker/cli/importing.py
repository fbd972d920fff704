"""Runs `vaelora import`, which stores a file of the GM's in the library."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from vaelora_tracker.cli.saves import tell
from vaelora_tracker.importers import report
from vaelora_tracker.importers.importing import import_source
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.library.party import usual_game
from vaelora_tracker.storage import games


def import_file(options: Namespace) -> int:
    source = Source(Path(options.file), options.encoding or "")
    game, why = (options.ruleset, "") if options.ruleset else source.guess_game(usual_game())
    ruleset = games.load(game).ruleset
    done = import_source(source, ruleset, dry_run=options.dry_run, why_this_game=why)
    tell(done.library_faults)
    print("\n".join(done.report), file=sys.stderr if options.json else sys.stdout)
    if options.json:
        print(json.dumps(report.combatants_json(done.reading)))
    return 0
