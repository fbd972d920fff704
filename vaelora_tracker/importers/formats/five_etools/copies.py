"""Resolves 5etools' `_copy`: a monster that is another one, found by name and source, changed.

A copy often names a monster of another book, and changes it in ways that a finished sheet cannot
follow. So the monsters of each imported file are also kept as they came, one file to a source.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.importers.records import list_of, text_of
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.settings import folders

Record = dict[str, Any]
_DEEPEST = 10
_MOST_EDITS = 100
_ADDS = ("appendArr", "insertArr", "appendIfNotExistsArr", "prependArr")
_SCALARS = {"scalarAddHit": "hit", "scalarAddDc": "dc"}
_HARMLESS = ("addSenses", "maxSize", "scalarMultXp")
_WITH_TEXT = ("trait", "action", "bonus", "reaction", "legendary", "mythic", "spellcasting")


class Copy(NamedTuple):
    record: Record
    """It still has `_copy` if the monster that it copies was not found."""
    unmade: list[tuple[str, str]]
    """The changes that were not made: the key of each, and its mode."""


def _key(record: Mapping[str, Any]) -> str:
    return f"{fold(text_of(record.get('name')))}|{fold(text_of(record.get('source')))}"


def _path(source: object) -> Path:
    stem = re.sub(r"\W", "_", fold(text_of(source)))[:60]
    return folders.data() / "imported" / f"5etools-{stem}.json"


def _kept(path: Path) -> dict[str, Any]:
    """Return the monsters kept from one source. If the file is lost, they are imported again."""
    try:
        kept = json.loads(files.read_bytes(path))
    except (Refusal, ValueError):
        return {}
    return kept if isinstance(kept, dict) else {}


def keep(records: Iterable[Record]) -> None:
    """Store monsters for the copies that later files may make of them."""
    by_path: dict[Path, dict[str, Record]] = {}
    for record in records:
        by_path.setdefault(_path(record.get("source")), {})[_key(record)] = record
    for path, new in by_path.items():
        files.write_atomically(path, json.dumps(_kept(path) | new))


class Originals:
    """The monsters that a copy may name: those of its own file, and of files imported earlier."""

    def __init__(self, items: Iterable[object]) -> None:
        self._own = [item for item in items if isinstance(item, dict)]
        self._by_key = {_key(item): item for item in reversed(self._own)}
        self._kept: dict[Path, dict[str, Any]] = {}

    def _find(self, wanted: Record, copier: Record) -> Record | None:
        if not wanted.get("source"):
            name = fold(text_of(wanted))
            alike = (one for one in self._own if one is not copier and fold(text_of(one)) == name)
            if found := next(alike, None):
                return found
        if (own := self._by_key.get(_key(wanted), copier)) is not copier:
            return own
        if (path := _path(wanted.get("source"))) not in self._kept:
            self._kept[path] = _kept(path)
        kept = self._kept[path].get(_key(wanted))
        return kept if isinstance(kept, dict) else None

    def resolve(self, record: Record, depth: int = 0) -> Copy:
        wanted = record.get("_copy")
        base = self._find(wanted, record) if isinstance(wanted, dict) and depth < _DEEPEST else None
        if base is None or not isinstance(wanted, dict):
            return Copy(record, [])
        under, unmade = self.resolve(base, depth + 1)
        # A key that is null in the copy takes the original's away.
        whole = {key: value for key, value in (under | record).items() if value is not None}
        del whole["_copy"]
        if "_copy" in under:
            whole["_copy"] = under["_copy"]
        return Copy(whole, [*unmade, *change(whole, wanted)])


def change(record: Record, copy: Record) -> list[tuple[str, str]]:
    """Make the changes that a `_copy` lists, and return those that could not be made."""
    unmade = [("*", "template")] if copy.get("_templates") or copy.get("_trait") else []
    mods = copy.get("_mod")
    for where, edits in mods.items() if isinstance(mods, dict) else ():
        for edit in list_of(edits)[:_MOST_EDITS]:
            edit = edit if isinstance(edit, dict) else {"mode": edit}
            keys = [key for key in _WITH_TEXT if key in record] if where == "*" else [where]
            made = [_edit(record, key, edit) for key in keys]
            if not all(made):
                unmade.append((where, text_of(edit.get("mode"))))
    return unmade


def _edit(record: Record, key: str, edit: Record) -> bool:
    mode, items = text_of(edit.get("mode")), list_of(edit.get("items"))
    entries = list(list_of(record.get(key)))
    if mode == "remove":
        record.pop(key, None)
    elif mode in _ADDS:
        at = 0 if mode == "prependArr" else edit.get("index")
        at = at if isinstance(at, int) and at >= 0 else len(entries)
        record[key] = [*entries[:at], *(one for one in items if one not in entries), *entries[at:]]
    elif mode == "removeArr":
        gone = set(map(text_of, list_of(edit.get("names")) or items))
        record[key] = [
            one for one in entries if one not in items and text_of(one) not in gone - {""}
        ]
    elif mode in ("replaceArr", "replaceOrAppendArr"):
        at = _place(entries, edit.get("replace"))
        if at is None and mode == "replaceArr":
            return False
        at = len(entries) if at is None else at
        record[key] = [*entries[:at], *items, *entries[at + 1 :]]
    elif mode == "renameArr":
        renames = [one for one in list_of(edit.get("renames")) if isinstance(one, dict)]
        names = {text_of(one.get("rename")): one.get("with") for one in renames}
        record[key] = [
            {**one, "name": names[text_of(one)]}
            if isinstance(one, dict) and text_of(one) in names
            else one
            for one in entries
        ]
    elif mode in _SCALARS and isinstance(by := edit.get("scalar"), int):
        tag = re.compile(rf"(?<=\{{@{_SCALARS[mode]} )[-+]?[0-9]{{1,3}}")
        record[key] = _reworded(entries, lambda text: tag.sub(lambda n: str(int(n[0]) + by), text))
    elif (
        mode == "replaceTxt"
        and (old := _literal(edit))
        and len(new := text_of(edit.get("with"))) < 200
    ):
        if "$" in new:
            return False
        record[key] = _reworded(entries, lambda text: old.sub(lambda _: new, text)[: limits.LINE])
    elif mode == "setProp" and "." not in (prop := text_of(edit.get("prop")) or key):
        record[prop] = edit.get("value")
    else:
        return mode in _HARMLESS
    return True


def _literal(edit: Record) -> re.Pattern[str] | None:
    """Return the pattern of a `replaceTxt` if it is plain words; any other could run for ever."""
    pattern = text_of(edit.get("replace"))
    if not re.fullmatch(r"(?:[\w ,'’:|-]|\\[b.+()])+", pattern) or re.search(
        r"^\||\|\||\|$", pattern
    ):
        return None
    return re.compile(pattern, re.IGNORECASE if "i" in text_of(edit.get("flags")) else 0)


def _place(entries: list[Any], wanted: object) -> int | None:
    if isinstance(wanted, dict) and isinstance(index := wanted.get("index"), int):
        return index if 0 <= index < len(entries) else None
    if isinstance(wanted, dict) and (
        pattern := _literal({**wanted, "replace": wanted.get("regex")})
    ):
        return next((at for at, one in enumerate(entries) if pattern.search(text_of(one))), None)
    return next((at for at, one in enumerate(entries) if text_of(one) == wanted), None)


def _reworded(value: Any, reword: Callable[[str], str]) -> Any:
    """Return entries with their text changed, and their names as they were."""
    if isinstance(value, list):
        return [_reworded(one, reword) for one in value]
    if isinstance(value, dict):
        return {
            key: _reworded(one, reword) if "entr" in key.lower() or key == "items" else one
            for key, one in value.items()
        }
    return reword(value) if isinstance(value, str) else value
