"""Checks a newly opened snapshot against its journal, and words what does not agree."""

from pathlib import Path
from typing import Any

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, printable
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.saves import backups, sittings, snapshot, steps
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


def foreign_notice(file: SaveFile, kept: Path | None) -> str:
    fate = f"is set aside as {kept}" if kept else "is not used"
    return printable(
        f"The journal {file.journal.name} belongs to another copy of this save, and {fate}. "
        "The fight is whole, but its log and undo start afresh from here."
    )


def rescue_notice(copy: Path, *, read_only: bool) -> str:
    try:
        held = f" ({snapshot.summary(*snapshot.read(copy))})"
    except Refusal:
        held = ""
    offer = (
        "Open the save to take it up."
        if read_only
        else "`save rescue` goes on from it, and keeps this version as a backup. "
        "`save discard` keeps this version, and moves the copy to the bin."
    )
    return printable(f"Play that could not be saved is in the rescue copy {copy}{held}. {offer}")


def is_foreign(header: Header, journal: Journal) -> bool:
    """Return whether the journal is that of a copy of the save that was played on elsewhere."""
    step = journal.latest_up_to(header.tip)
    return step is not None and sittings.disowns(header.sittings, step)


def snapshot_notices(file: SaveFile, found: Snapshot) -> list[str]:
    if found.lacks_its_end:
        return [cut_notice(file)]
    if found.is_edited and found.header.count:
        return [printable(f"{file.path.name} was edited outside the tracker; the edit stands.")]
    return []


def journal_notices(file: SaveFile, header: Header, journal: Journal) -> list[str]:
    name = printable(file.journal.name)
    if header.step and not journal.last:
        state = "damaged" if journal.is_torn else "missing or empty"
        return [
            f"The journal {name} is {state}. The fight is whole, "
            "but its log and undo start afresh from here."
        ]
    if header.step and not journal.get(header.step):
        return [gap_notice(file)]
    if journal.is_torn:
        return [f"The end of the journal {name} is damaged, and is left out. The fight is whole."]
    return []


def caught_up(
    ruleset: Ruleset[Any], header: Header, fight: Fight[Any], journal: Journal
) -> tuple[Header, Fight[Any], list[str]]:
    """Return the state at the journal's last step if the snapshot is older, with a notice.

    That is so after a kill between the two writes, a restored backup, or a late sync.
    """
    if journal.last <= max(header.tip, header.step) or (way := _way(journal, header.step)) is None:
        return header, fight, []
    back, forward = way
    marks = header.sittings
    for step in forward:
        if step.id > header.tip:
            marks = sittings.with_step(marks, step)
    ahead = replace(header, tip=journal.last, sittings=marks)
    later = f"The journal has {counted(len(forward), 'later step')} than the save"
    newer = fight
    try:
        for step in back:
            newer = steps.apply(ruleset, newer, step, back=True)
        for step in forward:
            newer = steps.apply(ruleset, newer, step, back=False)
    except Refusal:
        if back:
            return header, fight, [f"{later}, made on another version of it. They are left out."]
        return ahead, fight, [f"{later}, made on another version of it. `redo` tries each."]
    return replace(ahead, step=journal.last), newer, [f"{later}. The fight goes on from there."]


def _way(
    journal: Journal, start: int
) -> tuple[list[steps.JournalStep], list[steps.JournalStep]] | None:
    """Return the steps to undo and then to redo, from this one to the last; None if one is lost."""
    back, forward, end = [], [], journal.last
    while start != end:
        if (step := journal.get(max(start, end))) is None:
            return None
        if start > end:
            back.append(step)
            start = step.parent
        else:
            forward.append(step)
            end = step.parent
    return back, forward[::-1]
