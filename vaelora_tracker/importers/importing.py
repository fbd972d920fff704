"""Runs a whole import: reads a file, stores what it holds, and reports."""

from typing import Any, NamedTuple

from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import printable
from vaelora_tracker.importers import report
from vaelora_tracker.importers.formats.five_etools import copies
from vaelora_tracker.importers.reading import Progress, Reading
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.library import keeping
from vaelora_tracker.library.loading import load_content


class Imported(NamedTuple):
    reading: Reading
    report: list[str]
    library_faults: tuple[str, ...]
    """What was wrong in the user's own content files before the import."""


def import_source(
    source: Source,
    ruleset: Ruleset[Any],
    *,
    dry_run: bool = False,
    why_this_game: str = "",
    progress: Progress | None = None,
) -> Imported:
    """Import a file. Nothing is stored until `progress` has been called for the last time."""
    content = load_content(ruleset)
    reading = source.read(ruleset, content.library, progress)
    if why_this_game:
        reading.guessed.add(
            f"The game is {ruleset.name}: {why_this_game}. If not, add `--ruleset`."
        )
    entries = reading.entries()
    reading.show_progress()
    if dry_run:
        receipt = keeping.Receipt(keeping.plan(content, entries))
    else:
        copies.keep(reading.originals)
        receipt = keeping.store(ruleset, reading.title, entries)
    encoding = f" ({source.encoding})" if source.encoding else ""
    lines = (
        f"{source.path}: {reading.form}{encoding}, for {ruleset.title}",
        *report.losses(reading),
        *report.extents(reading),
        *report.what_was_read(reading),
        *report.guesses(reading),
        *report.what_was_stored(receipt, is_dry=dry_run),
    )
    return Imported(reading, list(map(printable, lines)), content.library.faults)
