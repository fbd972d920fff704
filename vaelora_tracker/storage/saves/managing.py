"""Renames and copies saves, and keeps the bin that deleted ones wait in."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from vaelora_tracker.engine.text import fold, listed, printable
from vaelora_tracker.errors import Illegal, Refusal, Unavailable, Unknown
from vaelora_tracker.storage.disk.files import reason, replace_file
from vaelora_tracker.storage.disk.names import file_name, name_of
from vaelora_tracker.storage.saves import backups, catalog, rescue, snapshot
from vaelora_tracker.storage.saves.lock import Lock
from vaelora_tracker.storage.saves.save import Save, rescued_path
from vaelora_tracker.storage.saves.save_file import SaveFile, journal_of
from vaelora_tracker.storage.settings import folders


@contextmanager
def _doing(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"{what}: {reason(error)}.") from None


def _free(name: str) -> Path:
    path = catalog.path_for(name)
    if os.path.lexists(path):
        raise Illegal(f"A save called {name_of(path.stem)} exists already.")
    return path


def copy(path: Path, name: str) -> Path:
    """Copy a save, with its log and undo, to a new name among the user's saves."""
    target = _free(name)
    with closing(Save.open(path, read_only=True)) as save:
        save.save_as(target)
        save.retitle(catalog.bare(name))
    return target


def rename(save: Save, name: str) -> Path:
    """Rename an open save where it lies. The new files are whole before the old ones go."""
    save.retry()
    old, title = save.path, save.fight.title
    if save.problem or old is None:
        raise Illegal(f"It is NOT SAVED: {save.problem}. `save` says what to do first.")
    target = old.with_name(f"{file_name(catalog.bare(name))}{old.suffix}")
    is_same_file = target.name.casefold() == old.name.casefold()
    if not is_same_file and old.parent == folders.saves():
        _free(name)
    was_last = catalog.last() == old.absolute()
    save.retitle(catalog.bare(name))
    try:
        # Where case makes no difference to a file's name, changing it takes two moves.
        if is_same_file and target != old:
            _move_open(save, old.with_name(f"{old.stem} (renaming){old.suffix}"))
        if target != old:
            _move_open(save, target)
    except Refusal:
        save.retitle(title)
        raise
    if was_last:
        catalog.remember(target)
    return target


def _move_open(save: Save, target: Path) -> None:
    old = save.path
    assert old is not None
    save.save_as(target)
    with _doing(f"It is now {target}, but {old} cannot be removed"):
        backups.copy_all(old, target)
        _remove(old)
    Lock(old).discard()


def _move(source: Path, target: Path) -> None:
    """Move a save with its journal and backups. Its snapshot is never anywhere without them."""
    try:
        if journal_of(source).is_file():
            replace_file(journal_of(target), journal_of(source).read_bytes())
        backups.copy_all(source, target)
        times = source.stat()
        replace_file(target, source.read_bytes())
        os.utime(target, ns=(times.st_atime_ns, times.st_mtime_ns))
        source.unlink()
    except OSError:
        with suppress(OSError):
            target.unlink(missing_ok=True)
            journal_of(target).unlink(missing_ok=True)
        raise
    with suppress(OSError):
        _remove(source)


def _remove(save: Path) -> None:
    save.unlink(missing_ok=True)
    journal_of(save).unlink(missing_ok=True)
    backups.remove_all(save)


def bin_folder() -> Path:
    return folders.data() / "bin"


def delete(path: Path) -> None:
    """Move a save, with its journal and backups, to a numbered folder in the bin."""
    if path.absolute().parent != folders.saves() or path.suffix.lower() != catalog.SUFFIX:
        # Among the saves even a damaged one may go, but elsewhere it could be any file.
        snapshot.read(path)
    real = Path(os.path.realpath(path))
    lock = Lock(real)
    lock.take()
    try:
        with _doing(f"{path} cannot be deleted"):
            _move(real, _place_in_bin(path.stem))
            if path.is_symlink():
                path.unlink()
    finally:
        lock.release()
    lock.discard()


def _place_in_bin(stem: str) -> Path:
    folder = bin_folder() / str(max(_numbers(), default=0) + 1)
    folder.mkdir(parents=True)
    return folder / f"{stem}{catalog.SUFFIX}"


def _numbers() -> list[int]:
    names = (folder.name for folder in bin_folder().glob("*"))
    return sorted(int(name) for name in names if name.isascii() and name.isdigit())


def binned() -> list[Path]:
    """Return the saves in the bin, the last to be deleted first."""
    places = (bin_folder() / str(number) for number in reversed(_numbers()))
    return [path for place in places for path in place.glob(f"*{catalog.SUFFIX}")]


def in_bin() -> list[catalog.Listing]:
    return catalog.described(binned())


def find_in_bin(name: str) -> Path:
    """Return the save of this name in the bin; of several, the last to be deleted."""
    paths = binned()
    for path in paths:
        if fold(name_of(path.stem)) == fold(catalog.bare(name)):
            return path
    names = listed(list(dict.fromkeys(name_of(path.stem) for path in paths))) or "nothing"
    raise Unknown(printable(f"No save in the bin is called `{name[:200]}`. It holds {names}."))


def restore(path: Path) -> Path:
    """Put a save from the bin among the saves. If its name is taken by now, it is numbered."""
    name = name_of(path.stem)
    names = (name if n == 1 else f"{name[:190]} {n}" for n in count(1))
    target = next(p for p in map(catalog.path_for, names) if not os.path.lexists(p))
    with _doing(f"{name} cannot be restored"):
        _move_among_saves(path, target)
    with suppress(OSError):
        path.parent.rmdir()
    return target


def _move_among_saves(source: Path, target: Path) -> None:
    with closing(SaveFile(target)) as file:
        file.claim()
        _move(source, target)


def discard_rescue_copy(save: Save) -> Path:
    """Move the rescue copy that waits for this save to the bin, and return where it is."""
    copy = save.waiting_rescue_copy()
    assert save.path is not None
    with _doing(f"{copy} cannot be moved to the bin"):
        _move(copy, target := _place_in_bin(f"{save.path.stem} (rescued)"))
    rescue.remove(copy)
    return target


def adopt_rescue_copies() -> list[str]:
    """Make saves of the rescue copies whose own saves have gone, and return what to tell the GM."""
    notices = []
    for copy, origin in rescue.orphans():
        with suppress(Refusal, OSError):
            _move_among_saves(copy, target := rescued_path(origin))
            rescue.remove(copy)
            if catalog.last() is None:
                catalog.remember(target)
            notices.append(
                f"{origin} has gone. The play that could not be saved in it is now the save "
                f"{name_of(target.stem)}."
            )
    return [printable(notice) for notice in notices]
