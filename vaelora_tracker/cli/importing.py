"""`import`: a file of the GM's into the library."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from vaelora_tracker import systems
from vaelora_tracker.cli.saves import tell
from vaelora_tracker.core.text import printable
from vaelora_tracker.library import keeping
from vaelora_tracker.library.importers import report
from vaelora_tracker.library.importers.recognise import Source
from vaelora_tracker.library.loading import load_content
from vaelora_tracker.library.preparing import usual_game


def import_file(options: Namespace) -> int:
    source = Source(Path(options.file))
    game, why = (options.ruleset, "") if options.ruleset else source.guess_game(usual_game())
    ruleset = systems.load(game).ruleset
    content = load_content(ruleset)
    tell(content.library.faults)
    reading = source.read(ruleset, content.library)
    if why:
        reading.guessed.add(f"The game is {game}: {why}. If not, add `--ruleset`.")
    entries = reading.entries()
    combatants = report.combatants_json(reading) if options.json else []
    if options.dry_run:
        receipt = keeping.Receipt(keeping.plan(content, entries))
    else:
        receipt = keeping.store(ruleset, reading.title, entries)
    lines = (
        f"{source.path}: {reading.form}, for {ruleset.title}",
        *report.what_was_read(reading),
        *report.guesses(reading),
        *report.losses(reading),
        *report.what_was_stored(receipt, is_dry=options.dry_run),
    )
    print("\n".join(map(printable, lines)), file=sys.stderr if options.json else sys.stdout)
    if options.json:
        print(json.dumps(combatants))
    return 0
