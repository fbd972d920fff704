"""`export` writes a save's fights as Markdown, as CSV or as a story."""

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
    path = None if options.output == "-" else Path(typed_path(options.output))
    if path:
        writing.check_target(save.path, path, overwrite=options.overwrite, option="--overwrite")
    text = writing.text_of(save, format, options.fight)
    for notice in save.notices:
        print(notice, file=sys.stderr)
    if path:
        writing.write_file(path, text)
    else:
        sys.stdout.write(text)
    return 0
