"""`export`: a save's fights as Markdown, as CSV or as a story."""

import sys
from argparse import Namespace
from pathlib import Path

from vaelora_tracker.session.export import writing
from vaelora_tracker.storage.disk.paths import typed_path
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.save import Save


def export(options: Namespace) -> int:
    save = Save.open(catalog.find(options.save), read_only=True)
    format = options.format or writing.format_for(options.output)
    text = writing.text_of(save, format, options.fight)
    for notice in save.notices:
        print(notice, file=sys.stderr)
    if options.output == "-":
        sys.stdout.write(text)
    else:
        writing.write_file(save, Path(typed_path(options.output)), text)
    return 0
