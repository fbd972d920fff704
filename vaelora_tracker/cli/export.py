"""`export`: a save's fights as Markdown or CSV."""

import sys
from argparse import Namespace

from vaelora_tracker.export import markdown, spreadsheet
from vaelora_tracker.export.chronicle import chronicles
from vaelora_tracker.saves import catalog
from vaelora_tracker.saves.save import Save


def export(options: Namespace) -> int:
    save = Save.open(catalog.find(options.save), read_only=True)
    fights = chronicles(save, options.fight)
    for notice in save.notices:
        print(notice, file=sys.stderr)
    if options.format == "csv":
        sys.stdout.write(spreadsheet.write(save.fight.title, fights))
    else:
        sys.stdout.write(markdown.write(save.fight.title, save.system.ruleset, fights))
    return 0
