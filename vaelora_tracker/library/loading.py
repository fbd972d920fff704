"""Builds the library from the shipped content and the user's."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vaelora_tracker.engine.library import Entry, Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, printable
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.library import user_files
from vaelora_tracker.library.document import Document
from vaelora_tracker.library.layout import FORMAT
from vaelora_tracker.library.trying import sound_entries
from vaelora_tracker.storage.disk.files import (
    UNICODE,
    decode,
    encoding_of,
    parse_toml,
    read_bytes,
    read_text,
)
from vaelora_tracker.storage.settings import folders

Key = tuple[type[Entry], str]
_MOST_FAULTS = 10
_recent: dict[Ruleset[Any], tuple[object, Library]] = {}


def key_of(entry: Entry) -> Key:
    return type(entry), fold(entry.name)


@dataclass(eq=False)
class ContentFile:
    """One of the user's files."""

    path: Path
    document: Document
    is_ours: bool
    """The tracker wrote it and nobody has edited it, so it may be rewritten."""
    is_kept: bool
    modified: float

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """A later file wins: what was kept comes last, so that `keep` always takes effect."""
        return self.is_kept, self.is_ours, self.modified if self.is_kept else 0


@dataclass
class Content:
    library: Library
    sources: list[ContentFile]
    origins: dict[Key, ContentFile]
    """For each entry that is not shipped, the file that it comes from."""


def load_library(ruleset: Ruleset[Any]) -> Library:
    stamp = user_files.stamp(ruleset.name)
    library = load_content(ruleset).library
    _recent[ruleset] = stamp, library
    return library


def recent_library(ruleset: Ruleset[Any]) -> Library:
    """Return the library as the files now are, at a cost that suits the preview."""
    stamp, library = _recent.get(ruleset, (None, None))
    return library if library and stamp == user_files.stamp(ruleset.name) else load_library(ruleset)


def load_content(ruleset: Ruleset[Any]) -> Content:
    entries = list(ruleset.own_entries)
    faults: list[str] = []
    for path in sorted((folders.shipped("content") / ruleset.name).glob("*.toml")):
        if _is_game_file(ruleset, path):
            continue
        text = read_text(path, "utf-8")
        document = Document(ruleset, str(path), text, parse_toml(text, str(path)), format=FORMAT)
        entries += [(found.kind, found.entry) for found in document.found]
        faults += document.faults
    sources = []
    for path, is_placed in user_files.files(ruleset.name, faults):
        try:
            sources += [] if _is_game_file(ruleset, path) else _read(ruleset, path, is_placed)
        except Refusal as refusal:
            faults.append(str(refusal))
    sources.sort(key=lambda source: source.rank)
    by_document = {source.document: source for source in sources}
    # What the tracker wrote was tried out then, and needs nothing else from the library.
    trusted = [source.document for source in sources if source.is_ours]
    origins: dict[Key, ContentFile] = {}
    for document, found in sound_entries(ruleset, tuple(entries), list(by_document), trusted):
        source, earlier = by_document[document], origins.get(key_of(found.entry))
        # Keeping over a file's entry was announced then; it matters again once that file changes.
        if earlier and not (source.is_kept and source.modified >= earlier.modified):
            where = document.where(found.kind, found.place, found.entry.name)
            other = "earlier in the file" if earlier is source else f"in {earlier.path}"
            document.warnings.append(f"{where}: it hides the one of that name {other}.")
        origins[key_of(found.entry)] = source
        entries.append((found.kind, found.entry))
    for source in sources:
        said = [*source.document.faults, *source.document.warnings]
        faults += said[:_MOST_FAULTS]
        if len(said) > _MOST_FAULTS:
            faults.append(
                f"{source.path}: {len(said) - _MOST_FAULTS} more; "
                "`vaelora import --dry-run` on the file lists them all."
            )
    return Content(Library(entries, map(printable, faults)), sources, origins)


def _is_game_file(ruleset: Ruleset[Any], path: Path) -> bool:
    """Return whether this file holds the game's rules, and so no content."""
    is_at_top = fold(path.parent.name) == fold(ruleset.name)
    return bool(ruleset.source) and is_at_top and path.name.lower() == "game.toml"


def _read(ruleset: Ruleset[Any], path: Path, is_placed: bool) -> list[ContentFile]:
    """Return the file as a source, or nothing if it is for another game."""
    content = read_bytes(path)
    is_kept = path.parent == user_files.kept_folder(ruleset.name)
    is_ours = is_kept and user_files.is_sealed(content.decode("utf-8", "replace"))
    encoding = "utf-8" if is_ours else encoding_of(content)
    text = decode(content, path, encoding)
    data = parse_toml(text, str(path))
    named = data.get("ruleset")
    if named is not None and user_files.ruleset_named(str(named)) != ruleset.name:
        if is_placed or not user_files.ruleset_named(str(named)):
            raise Malformed(f"{path}: its `ruleset` is `{str(named)[:60]}`, not {ruleset.name}.")
        return []
    document = Document(ruleset, str(path), text, data)
    if encoding not in ("ascii", *UNICODE):
        document.warnings.append(
            f"{path} is read as {encoding}. If its letters come out wrong, save it as UTF-8."
        )
    if named is None and not is_placed:
        document.warnings.append(
            f"{path} is in no game's folder, so every game reads it. If it is for "
            f"{ruleset.title}, move it to {folders.content() / ruleset.name}."
        )
    modified = 0.0
    with suppress(OSError):
        modified = path.stat().st_mtime
    return [ContentFile(path, document, is_ours, is_kept, modified)]
