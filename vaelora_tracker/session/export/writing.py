"""Choosing an export's format, and putting it in a file."""

from pathlib import Path
from typing import Literal

from vaelora_tracker.errors import Illegal, Unavailable
from vaelora_tracker.session.export import markdown, spreadsheet, story
from vaelora_tracker.session.export.chronicle import chronicles
from vaelora_tracker.storage.disk.files import reason
from vaelora_tracker.storage.saves.save import Save


def format_for(file: str) -> str:
    """The format when none is asked for."""
    return "csv" if file.lower().endswith(".csv") else "md"


def text_of(save: Save, format: str, fights: int | Literal["all"] | None) -> str:
    if format == "story":
        return story.write(save, chronicles(save, fights or "all"))
    if format == "csv":
        return spreadsheet.write(save.fight.title, chronicles(save, fights))
    return markdown.write(save.fight.title, save.system.ruleset, chronicles(save, fights))


def write_file(save: Save, path: Path, text: str) -> None:
    try:
        is_this_save = save.path and path.exists() and path.samefile(save.path)
        if is_this_save or path.suffix.lower() in (".toml", ".journal"):
            raise Illegal(f"{path}: that is a name for a save. Export to a .md or .csv file.")
        path.write_bytes(text.encode("utf-8"))
    except (OSError, ValueError) as error:
        raise Unavailable(f"{path} cannot be written: {reason(error)}.") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Unavailable(f"{folder} cannot be made: {reason(error)}.") from None
