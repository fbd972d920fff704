"""Chooses an export's format, and puts it in a file."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from vaelora_tracker.errors import Illegal, Unavailable
from vaelora_tracker.session.export import markdown, spreadsheet, story
from vaelora_tracker.session.export.chronicle import Fights, chronicles
from vaelora_tracker.storage.disk.files import reason, replace_file
from vaelora_tracker.storage.saves.save import Save

T = TypeVar("T")
Progress = Callable[[float], None]
"""Hears what share of the work is done. It stops the work by raising."""


def format_for(file: str) -> str:
    """Return the format that a file's name suggests."""
    return "csv" if file.lower().endswith(".csv") else "md"


def text_of(save: Save, format: str, fights: Fights, progress: Progress = lambda done: None) -> str:
    passes = 3 if format == "story" else 2

    def watched(items: Iterable[T], size: int, passes_done: int) -> Iterator[T]:
        for done, item in enumerate(items):
            progress((passes_done + min(done / max(size, 1), 1)) / passes)
            yield item

    steps = save.header.step
    wanted = fights or ("all" if format == "story" else None)
    found = chronicles(save, wanted, watched(save.history(), steps, 0))
    each = watched(found, len(found), passes - 1)
    if format == "story":
        return story.write(save, each, watched(save.history(), steps, 1))
    if format == "csv":
        return spreadsheet.write(save.fight.title, each)
    return markdown.write(save.fight.title, save.system.ruleset, each)


def check_target(save: Path | None, path: Path, *, overwrite: bool, option: str) -> None:
    """Refuse a save's file, and any other that exists unless `option` was given to overwrite it."""
    is_this_save = save and os.path.realpath(path) == os.path.realpath(save)
    if is_this_save or path.suffix.lower() in (".toml", ".journal"):
        raise Illegal(f"{path}: that is a name for a save. Export to a .md or .csv file.")
    if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir can raise)
        raise Illegal(f"{path} is a folder. Give the name of a file.")
    if os.path.isfile(path) and not overwrite:  # noqa: PTH113
        raise Illegal(f"{path} exists already. Add `{option}`, or choose another name.")


def write_file(path: Path, text: str) -> None:
    """Write all of the text, or leave the file as it was."""
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, takes the text but cannot be replaced.
            path.write_bytes(text.encode("utf-8"))
        elif path.exists() and not os.access(path, os.W_OK):
            raise Unavailable(f"{path} cannot be written: it is read-only.")
        else:
            replace_file(path.resolve(), text.encode("utf-8"), owner=str(os.getpid()))
    except (OSError, ValueError) as error:
        raise Unavailable(f"{path} cannot be written: {reason(error)}.") from None
