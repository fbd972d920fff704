"""`save` offers the ways out when a write has failed. Otherwise every step saves itself."""

import os
import re
from pathlib import Path

from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.storage.disk.names import name_of
from vaelora_tracker.storage.disk.paths import typed_path
from vaelora_tracker.storage.saves import catalog, managing
from vaelora_tracker.storage.saves.save import Save

_SUFFIXED = re.compile(r".\.[A-Za-z]\w{0,7}$")


def save(session: SessionState, *, how: str = "", file: str = "") -> None:
    if how == "as":
        lines = _save_as(session.save, file)
    elif file:
        raise Malformed(f"`{file[:60]}` is left over. To save elsewhere, type `save as FILE`.")
    elif how == "reload":
        kept = session.save.reload()
        session.reply.rewound = True
        lines = [f"Reloaded {session.save.path}."]
        lines += [f"The fight as it stood here is kept in {kept}."] if kept else []
    elif how == "rescue":
        kept = session.save.take_up_rescue_copy()
        session.save.offer_rescue_copy()
        session.reply.rewound = True
        lines = [f"The fight goes on from the rescue copy. The other version is kept in {kept}."]
    elif how == "discard":
        name = name_of(managing.discard_rescue_copy(session.save).stem)
        session.save.offer_rescue_copy()
        lines = [f"The rescue copy is in the bin. `saves restore {name}` makes a save of it."]
    elif how == "overwrite":
        kept = session.save.overwrite()
        lines = [f"The other version is kept in {kept}."] if kept else []
        lines += _report(session.save)
    else:
        session.save.retry()
        lines = _report(session.save)
    session.reply.shown += map(printable, lines)


def _report(save: Save) -> list[str]:
    if not save.problem:
        return [f"All is saved in {save.path}."]
    elsewhere = "  `save as FILE` writes this fight to a new file, and goes on there."
    if not save.is_changed_outside:
        return [f"NOT SAVED in {save.path}: {save.problem}.", elsewhere]
    return [
        f"NOT SAVED: another program has changed {save.path}. Both versions are kept if you type:",
        "  `save reload` to go on from that version;",
        "  `save overwrite` to go on from this one;",
        elsewhere,
    ]


def _save_as(save: Save, text: str) -> list[str]:
    if not text.strip():
        raise Malformed("Save it as what? Give a name, or a file: `save as FILE`.")
    before = save.path
    save.save_as(_target(typed_path(text), before))
    assert save.path is not None
    if before and _was_last(before):
        catalog.remember(save.path)
    return [f"Saved as {save.path}. The fight goes on there."]


def _was_last(path: Path) -> bool:
    # A last save that has vanished is reported as none.
    return catalog.last() == (path.absolute() if os.path.lexists(path) else None)


def _target(text: str, before: Path | None) -> Path:
    """Return the new file.

    A plain name goes among the saves; a folder takes the present file's name.
    """
    if not (catalog.is_file_name(text) or _SUFFIXED.search(text) or text in ("~", ".", "..")):
        return catalog.path_for(text)
    path = Path(text).absolute()
    if text.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112  (that one can raise)
        return path / (before.name if before else f"fight{catalog.SUFFIX}")
    return path


VERBS = (
    Verb(
        "save",
        save,
        "Every step saves itself. If one could not: try again, write a new file with `as`, "
        "or settle a change from outside with `reload` or `overwrite`. "
        "`rescue` takes up play that an earlier sitting could not save, and `discard` bins it.",
        (
            args.optional(args.one_of("how", "as", "reload", "overwrite", "rescue", "discard")),
            args.optional(args.text("file", "FILE")),
        ),
        example="save as rescue",
        shares=("as", "reload", "overwrite"),
        app=True,
    ),
)
