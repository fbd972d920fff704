"""Finds the user's saves by name, and remembers which was the last."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import check_name, fold, printable, suggest
from vaelora_tracker.errors import Illegal, Refusal, Unavailable, Unknown
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.disk.names import file_name as file_name
from vaelora_tracker.storage.disk.names import name_of, same_file_key
from vaelora_tracker.storage.saves import backups, snapshot
from vaelora_tracker.storage.saves.lock import Lock
from vaelora_tracker.storage.saves.refusals import Backup, TooNew
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import folders

SUFFIX = ".toml"


class Listing(NamedTuple):
    name: str
    path: Path
    modified: float
    summary: str
    """Its system and where it stands, or what is wrong with it."""


def _paths() -> list[Path]:
    try:
        paths = sorted(folders.saves().iterdir())
    except OSError:
        return []
    return [p for p in paths if p.suffix.lower() == SUFFIX and not p.name.startswith(".")]


def bare(name: str) -> str:
    return check_name(name[: -len(SUFFIX)] if name.lower().endswith(SUFFIX) else name)


def path_for(name: str) -> Path:
    """Return where the save of this name is or would be.

    On every system, case makes no difference.
    """
    stem = file_name(bare(name))
    same = [path for path in _paths() if same_file_key(path.stem) == same_file_key(stem)]
    exact = folders.saves() / f"{stem}{SUFFIX}"
    # Compared as text, since paths that differ in case are equal on Windows.
    return same[0] if same and exact.name not in (path.name for path in same) else exact


def is_file_name(text: str) -> bool:
    """Return whether this is written as a file, and not as the name of a save."""
    return "/" in text or os.sep in text or text.lower().endswith(SUFFIX)


def find(name: str) -> Path:
    """Return a save by its name, or by the path of its file."""
    file = Path(os.path.expanduser(name))  # noqa: PTH111  (Path.expanduser raises for `~nobody`)
    candidates = []
    with suppress(Refusal):
        candidates.append(path_for(name))
        alike = [path for path in _paths() if fold(name_of(path.stem)) == fold(bare(name))]
        candidates += alike if len(alike) == 1 else []
    for path in [file, *candidates] if is_file_name(name) else [*candidates, file]:
        if _is_file(path):
            return path
    near = suggest(name, (name_of(path.stem) for path in _paths()))
    raise Unknown(printable(f"No save or file is called `{name[:200]}`.{near}"))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def newest_first() -> list[Path]:
    return sorted(filter(_is_file, _paths()), key=_modified, reverse=True)


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def listing() -> list[Listing]:
    return described(newest_first())


def described(paths: Iterable[Path]) -> list[Listing]:
    found = []
    for path in paths:
        try:
            summary = snapshot.summary(*snapshot.read(path))
        except Refusal as refusal:
            summary = f"cannot be opened: {str(refusal).replace(str(path), path.name)}"
        name = printable(name_of(path.stem))
        found.append(Listing(name, path, _modified(path), printable(summary)))
    return found


def new(name: str, ruleset: str) -> Save:
    path = path_for(name)
    if os.path.lexists(path):
        known = name_of(path.stem)
        raise Illegal(f'A save called {known} exists already. `vaelora open "{known}"` opens it.')
    fight: Fight[Any] = Fight(title=bare(name))
    return Save.create(path, ruleset, fight=fight)


def has_demo(ruleset: str) -> bool:
    return (folders.shipped("saves") / f"{ruleset}{SUFFIX}").is_file()


def further_demos(ruleset: str) -> list[str]:
    """Return the names of a game's demos after its first, such as `boss`."""
    paths = folders.shipped("saves").glob(f"{ruleset}-*{SUFFIX}") if has_demo(ruleset) else ()
    return sorted(path.stem.removeprefix(f"{ruleset}-") for path in paths)


def demo(ruleset: str, which: str = "") -> Save:
    """Make a fresh copy of the game's first demo, or of one of its `further_demos`."""
    if which and which.lower() not in (further := further_demos(ruleset)):
        lines = [f"`vaelora demo {name}`" for name in further] or ["it without a name"]
        raise Unknown(f"{ruleset} has no demo called `{which[:60]}`. Try {' or '.join(lines)}.")
    stem = f"{ruleset}-{which.lower()}" if which else ruleset
    if not has_demo(ruleset):
        raise Unknown(f'{ruleset} has no demo. `vaelora new NAME --ruleset "{ruleset}"` plays it.')
    _, fight = snapshot.read(folders.shipped("saves") / f"{stem}{SUFFIX}")
    names = (fight.title if n == 1 else f"{fight.title} {n}" for n in count(1))
    name = next(name for name in names if not os.path.lexists(path_for(name)))
    return Save.create(path_for(name), ruleset, fight=replace(fight, title=name))


def is_demo(ruleset: str, fight: Fight[Any]) -> bool:
    """Return whether it has just a demo's party, or some of that party under the demo's title."""
    party = {who.name for who in fight if who.side == "pc"}
    for path in folders.shipped("saves").glob(f"{ruleset}*{SUFFIX}") if has_demo(ruleset) else ():
        shipped = snapshot.read(path)[1]
        theirs = {who.name for who in shipped if who.side == "pc"}
        if party & theirs and (party == theirs or fight.title.startswith(shipped.title)):
            return True
    return False


def restore(path: Path, backup: Backup) -> None:
    """Put a backup in the save's place. What was there is kept among the backups."""
    content = snapshot.content_of(backup.path)
    snapshot.parse(content, backup.path)
    path = Path(os.path.realpath(path))
    try:
        snapshot.read(path)
    except Refusal as refusal:
        if isinstance(refusal, TooNew):
            raise
    lock = Lock(path)
    lock.take()
    try:
        if path.exists():
            backups.keep(path, snapshot.content_of(path), "replaced")
        files.replace_file(path, content)
    except OSError as error:
        raise Unavailable(f"{path} cannot be restored: {files.reason(error)}.") from None
    finally:
        lock.release()


def _last_file() -> Path:
    return folders.data() / "last-save"


def last() -> Path | None:
    try:
        path = Path(os.fsdecode(files.read_bytes(_last_file()).rstrip(b"\r\n")))
    except (Refusal, ValueError):
        return None
    return path if _is_file(path) else None


def remember(path: Path) -> None:
    """Note the save that a bare `vaelora` opens. Failing to is no reason to stop."""
    if last() != path.absolute():
        with suppress(OSError):
            folders.data().mkdir(parents=True, exist_ok=True)
            files.replace_file(_last_file(), os.fsencode(path.absolute()), owner=str(os.getpid()))
