"""Writing entries into the user's library. Whatever they replace can be had back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Entry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import OverLimit, Unavailable
from vaelora_tracker.library import writing
from vaelora_tracker.library.loading import Content, key_of, load_content
from vaelora_tracker.library.user_files import kept_folder, sealed
from vaelora_tracker.storage.disk.files import write_atomically
from vaelora_tracker.storage.disk.names import file_name
from vaelora_tracker.storage.settings import folders

NameState = Literal["new", "same", "shipped", "by hand", "kept"]
"""Whether an entry's name is free, holds just this already, or where what it holds comes from."""


class Change(NamedTuple):
    entry: Entry
    outcome: NameState
    old: Entry | None = None
    old_file: Path | None = None


class Receipt(NamedTuple):
    changes: list[Change]
    file: Path | None = None
    archive: Path | None = None
    """Where the kept entries that were replaced have gone."""


def plan(content: Content, entries: Iterable[Entry]) -> list[Change]:
    """What storing these would do."""
    changes = []
    for entry in entries:
        old = content.library.get(type(entry), entry.name)
        source = content.origins.get(key_of(entry))
        outcome: NameState
        if old is None or old == entry:
            outcome = "new" if old is None else "same"
        else:
            outcome = "shipped" if source is None else "kept" if source.is_ours else "by hand"
        changes.append(Change(entry, outcome, old, source.path if source else None))
    return changes


def store(
    ruleset: Ruleset[Any], title: str, entries: Sequence[Entry], *, draft: Entry | None = None
) -> Receipt:
    """Put the entries in one file named for the title. `draft` may be replaced without a copy."""
    with _locked(ruleset):
        content = load_content(ruleset)
        changes = plan(content, entries)
        fresh = {key_of(c.entry): c.entry for c in changes if c.outcome != "same"}
        if not fresh:
            return Receipt(changes)
        remains, replaced = {}, []
        for source in content.sources:
            held = [found.entry for found in source.document.found]
            is_whole = source.is_ours and not source.document.faults
            if is_whole and any(key_of(entry) in fresh for entry in held):
                remains[source.path] = [entry for entry in held if key_of(entry) not in fresh]
                replaced += [e for e in held if key_of(e) in fresh and e != draft]
        # In this order, a crash between two writes leaves an entry twice and never loses one.
        archive = None
        if replaced:
            archive = _free_path(folders.data() / "replaced" / ruleset.name, title)
            write_atomically(archive, writing.write(ruleset, replaced))
        emptied = [path for path, left in remains.items() if not left]
        file = _free_path(kept_folder(ruleset.name), title, emptied)
        _write(ruleset, file, list(fresh.values()))
        for path, left in remains.items():
            if path != file:
                _write(ruleset, path, left)
        return Receipt(changes, file, archive)


def _write(ruleset: Ruleset[Any], path: Path, entries: Sequence[Entry]) -> None:
    text = sealed(writing.write(ruleset, entries))
    if len(text.encode("utf-8")) > limits.FILE_BYTES:
        raise OverLimit(f"{path} would be over the limit of {limits.FILE_BYTES // 1_000_000} MB.")
    if entries:
        write_atomically(path, text)
    else:
        path.unlink()


def _free_path(folder: Path, title: str, reusable: Sequence[Path] = ()) -> Path:
    stem = file_name(title).lstrip(".") or "kept"
    paths = (folder / (f"{stem}.toml" if n == 1 else f"{stem} {n}.toml") for n in count(1))
    return next(path for path in paths if path in reusable or not path.exists())


@contextmanager
def _locked(ruleset: Ruleset[Any]) -> Iterator[None]:
    """One writer at a time: a fight and next week's preparation may both be open."""
    from filelock import FileLock, Timeout

    folder = kept_folder(ruleset.name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=10):
            yield
    except Timeout:
        raise Unavailable(
            "Another copy of the tracker is writing to the library. Try again."
        ) from None
    except OSError as error:
        cause = f"{error.filename or folder}: {error.strerror}"
        raise Unavailable(f"The library could not be written. {cause}.") from None


def replacement(change: Change, archive: Path | None) -> str:
    """What became of the entry that had this name; empty if nothing did."""
    name = change.entry.name
    if change.outcome == "shipped":
        return f"It takes the place of the game's own {name}, until its file is deleted."
    if change.outcome == "by hand":
        return f"It takes the place of the {name} in {change.old_file}, which is left as it is."
    if change.outcome == "kept":
        way_back = f"; `vaelora import` brings that back from {archive}" if archive else ""
        return f"It replaces the {name} kept earlier{way_back}."
    return ""
