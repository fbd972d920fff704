"""Checking a newly opened snapshot against its journal, and wording what does not agree."""

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import counted, printable
from vaelora_tracker.storage.saves import backups
from vaelora_tracker.storage.saves.journal import Journal
from vaelora_tracker.storage.saves.save_file import SaveFile
from vaelora_tracker.storage.saves.snapshot import Header, Snapshot


def gap_notice(file: SaveFile) -> str:
    return printable(
        f"Part of the journal {file.journal.name} is damaged or missing. The fight is whole, "
        "but the log lacks those steps and undo stops there."
    )


def cut_notice(file: SaveFile) -> str:
    return printable(
        f"{file.path.name} lacks its last line, and may have been cut short. "
        f"If anything is missing, earlier versions are in {backups.folder_of(file.path)}."
    )


def take_stock(file: SaveFile, found: Snapshot, journal: Journal) -> tuple[Header, list[str]]:
    """The header to go on from, and notices."""
    header, notices = found.header, []
    if found.lacks_its_end:
        notices.append(cut_notice(file))
    elif found.is_edited and header.count:
        notices.append(f"{file.path.name} was edited outside the tracker; the edit stands.")

    if header.step and not journal.last:
        state = "damaged" if journal.is_torn else "missing or empty"
        notices.append(
            f"The journal {file.journal.name} is {state}. The fight is whole, "
            "but its log and undo start afresh from here."
        )
        header = replace(header, step=0, tip=0)
    elif header.step and not journal.get(header.step):
        notices.append(gap_notice(file))
    elif journal.is_torn:
        notices.append(
            f"The end of the journal {file.journal.name} is damaged, and is left out. "
            "The fight is whole."
        )

    # The journal is ahead after a kill between its line and the snapshot, or a restored backup.
    if journal.last > header.count and (ahead := _way_to_last(journal, header.step)):
        header = replace(header, tip=journal.last)
        them = "it" if ahead == 1 else "them"
        notices.append(
            f"The journal has {counted(ahead, 'later step')} that this save lacks; "
            f"`redo` brings {them} back."
        )
    count = max(found.header.count, found.header.step, found.header.tip, journal.highest)
    return replace(header, count=count), [printable(notice) for notice in notices]


def _way_to_last(journal: Journal, step: int) -> int:
    length = 0
    while following := journal.after(step, journal.last):
        step, length = following, length + 1
    return length
