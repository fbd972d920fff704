"""Finds the user's content files, and tells the tracker's own from those written by hand."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from vaelora_tracker.engine.text import fold
from vaelora_tracker.storage import games
from vaelora_tracker.storage.settings import folders

_SEAL = "# Written by the tracker, which never rewrites it once you have edited it. Seal "


def kept_folder(ruleset: str) -> Path:
    """Return where `keep`, `prep` and `import` write."""
    return folders.content() / ruleset / "kept"


def sealed(text: str) -> str:
    return f"{_SEAL}{crc32(text.encode('utf-8', 'replace')):08x}\n{text}"


def is_sealed(text: str) -> bool:
    """Return whether the text is still exactly as the tracker wrote it, line ends apart."""
    text = text.replace("\r\n", "\n")
    return text.startswith(_SEAL) and sealed(text.partition("\n")[2]) == text


def ruleset_named(word: str) -> str | None:
    return next((name for name in games.names() if fold(name) == fold(word)), None)


def files(ruleset: str, faults: list[str]) -> Iterator[tuple[Path, bool]]:
    """Yield every file that may be for this game, and whether it lies in the game's own folder."""
    root, seen = folders.content(), set()

    def unreadable(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            faults.append(f"{error.filename}: {error.strerror}.")

    # People link a folder of their notes in, so links are followed, but each only once.
    for folder, below, names in os.walk(root, onerror=unreadable, followlinks=True):
        parts, real = Path(folder).relative_to(root).parts, Path(folder).resolve()
        owner = ruleset_named(parts[0]) if parts else None
        if real in seen or owner not in (None, ruleset):
            below.clear()
            continue
        seen.add(real)
        below[:] = sorted(name for name in below if not name.startswith("."))
        for name in sorted(names):
            path = Path(folder, name)
            if name.startswith("."):
                continue
            if name.lower().endswith(".toml"):
                yield path, owner is not None
            elif name.lower().endswith(".toml.txt"):
                faults.append(f"{path} is not read: its name must end in .toml.")
            elif path.suffix.lower() in (".csv", ".tsv", ".json") and "schema" not in name.lower():
                faults.append(f"{path} is not read from here: `vaelora import` reads it.")


def stamp(ruleset: str) -> object:
    """Return a value that changes when the files do."""
    marks = []
    for path, _ in files(ruleset, []):
        with suppress(OSError):
            status = path.stat()
            marks.append((path, status.st_mtime_ns, status.st_size, status.st_ino))
    return marks
