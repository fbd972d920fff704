"""Writes and reads the whole state as one TOML file.

The first line holds a checksum of the rest. While it matches, the file is as the app wrote it and
opens unquestioned, so that no check meant for hand edits can lock a GM out of their own fight.
"""

import json
import re
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tomli_w
from msgspec import Struct

from vaelora_tracker import __version__, limits
from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.language.step import System
from vaelora_tracker.storage import games
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.disk.records import given, plain, validated
from vaelora_tracker.storage.disk.schemas import LARGEST
from vaelora_tracker.storage.saves import hand_edits, migrations
from vaelora_tracker.storage.saves.coherence import fight_type
from vaelora_tracker.storage.saves.migrations import FORMAT, OLDEST
from vaelora_tracker.storage.saves.refusals import TooNew

MOST_BYTES = 5 * limits.FILE_BYTES
"""Room for the most combatants with the longest notes."""

_OPENING = "# A Vaelora Tracker save. You may edit it by hand. Checksum: "
_CLOSING = "\n# End of the save.\n"
_FIGHT = "\n[fight]\n"
_COMBATANT = "\n[[combatant]]\n"
_FORMAT = re.compile(r"^[ \t]*format[ \t]*=[ \t]*([0-9]{1,20})\b", re.MULTILINE)


class Header(Struct, frozen=True, kw_only=True):
    format: int
    ruleset: str
    seed: int = 0
    count: int = 0
    """Commands begun so far. Undo never lowers it, so no two commands share their dice."""
    step: int = 0
    """The journal's step that the state stands at."""
    tip: int = 0
    """The last step that redo could reach."""
    sittings: str = ""
    """Which sittings made the latest steps. See `sittings`."""
    game: str = ""
    """The text of the game's file, for a game that is one."""


class Snapshot(NamedTuple):
    header: Header
    fight: Fight[Any]
    text: str
    is_edited: bool
    is_migrated: bool
    """The text is in an earlier format. The header and the fight are in the present one."""

    @property
    def backup_kind(self) -> Literal["edited", "upgraded"] | None:
        """Why the file is worth keeping as it is, before it is written over."""
        return "edited" if self.is_edited else "upgraded" if self.is_migrated else None

    @property
    def lacks_its_end(self) -> bool:
        """A file cut short can still be good TOML, with fewer combatants."""
        return self.text.startswith(_OPENING) and _CLOSING.strip() not in self.text


def system_of(header: Header) -> System:
    """Return the rules that a save is played by."""
    return games.load(header.ruleset, header.game)


def _first_line(body: bytes) -> str:
    return f"{_OPENING}{zlib.crc32(body):08x}"


class _Text(NamedTuple):
    record: Struct
    whole: bytes
    entries: Mapping[str, str] = {}
    """By key."""


def _text_of(record: Struct, known: _Text | None, heading: str) -> _Text:
    """Return a record as a table. `known` is how it was last written."""
    if known and known.record is record:
        return known
    table, entries = heading.strip("\n[]"), {}
    for key, value in given(record).items():
        entry = known and getattr(known.record, key, None) is value and known.entries.get(key)
        entries[key] = entry or _entry(table, key, json.dumps(plain(value)))
    # In TOML a table's own keys come before the tables within it.
    ordered = sorted(entries.values(), key=lambda entry: entry[0] == "\n")
    return _Text(record, "".join((heading, *ordered)).encode("utf-8"), entries)


@lru_cache(maxsize=4096)
def _entry(table: str, key: str, as_json: str) -> str:
    """Return one key of a table. A new round changes everyone, but hardly any of their keys."""
    text = tomli_w.dumps({table: {key: json.loads(as_json)}}).removeprefix(f"[{table}]\n")
    return f"\n{text}" if text.startswith("[") else text


class Writer:
    """Remembers the text of each table, so that a command costs only what it changed."""

    def __init__(self, opened: Snapshot | None = None) -> None:
        self._fight: _Text | None = None
        self._texts: dict[Id, _Text] = {}
        if opened and not (opened.is_edited or opened.is_migrated):
            texts = opened.text.removesuffix(_CLOSING).split(_COMBATANT)
            for who, text in zip(reversed(list(opened.fight)), reversed(texts), strict=False):
                self._texts[who.id] = _Text(who, (_COMBATANT + text).encode("utf-8"))

    def write(self, header: Header, fight: Fight[Any]) -> bytes:
        self._fight = _text_of(replace(fight, combatants={}), self._fight, _FIGHT)
        self._texts = {who.id: _text_of(who, self._texts.get(who.id), _COMBATANT) for who in fight}
        head = tomli_w.dumps(plain(header), multiline_strings=True).encode("utf-8")
        texts = [text.whole for text in (self._fight, *self._texts.values())]
        body = b"".join((head, *texts, _CLOSING.encode("utf-8")))
        return f"{_first_line(body)}\n".encode() + body


def content_of(path: Path) -> bytes:
    return files.read_bytes(path, MOST_BYTES)


def read(path: Path) -> tuple[Header, Fight[Any]]:
    found = parse(content_of(path), path)
    return found.header, found.fight


def parse(content: bytes, path: Path) -> Snapshot:
    seal, _, rest = content.partition(b"\n")
    is_ours = seal == _first_line(rest).encode("utf-8")
    encoding = "utf-8" if is_ours else files.encoding_of(content, files.UNICODE)
    text = files.decode(content, path, encoding)
    try:
        data = files.parse_toml(text, path)
    except Refusal:
        # A later format need not be TOML that this release can read.
        if found := _FORMAT.search(text):
            _refuse_newer(int(found[1]), path)
        raise
    if "format" not in data:
        raise Malformed(
            f"{path}: {'`format` is missing' if data else 'it is empty'}. Is it a save?"
        )
    _refuse_newer(data["format"], path)
    first, _, body = text.partition("\n")
    is_edited = first != _first_line(body.encode("utf-8"))
    state, tables = data.pop("fight", {}), data.pop("combatant", [])
    header, ruleset = _header(data, path)
    is_migrated = header.format < FORMAT
    state, tables = migrations.snapshot(ruleset, header.format, state, tables)
    if isinstance(state, dict) and "combatants" in state:
        raise Malformed(f"{path}: [fight] has no `combatants`. Each is a [[combatant]] of its own.")
    fight = validated(fight_type(ruleset), state, f"{path}: [fight]", ours=not is_edited)
    try:
        if is_edited:
            fight = hand_edits.accept(ruleset, fight, tables)
        else:
            of_type = ruleset.combatant_type
            fight = fight.put(*(validated(of_type, t, "[[combatant]]", ours=True) for t in tables))
    except Refusal as refusal:
        raise Malformed(f"{path}: {refusal}") from None
    return Snapshot(replace(header, format=FORMAT), fight, text, is_edited, is_migrated)


def _refuse_newer(number: object, path: Path) -> None:
    if isinstance(number, int) and FORMAT < number < 10**20:
        raise TooNew(
            f"{path} is in save format {number}, which is newer than the format {FORMAT} that "
            f"Vaelora Tracker {__version__} reads. Upgrade to open it; the file is left as it is."
        )


def _header(data: dict[str, Any], path: Path) -> tuple[Header, Ruleset[Any]]:
    # The game's text keeps its line breaks, and is checked as a game.
    game = data.pop("game") if isinstance(data.get("game"), str) else ""
    header: Header = replace(validated(Header, data, str(path), ours=True), game=game)
    if not OLDEST <= header.format <= FORMAT:
        raise Malformed(f"{path}: `format` must be from {OLDEST} to {FORMAT}, not {header.format}.")
    for key in ("count", "step", "tip"):
        if not 0 <= getattr(header, key) <= 2 * LARGEST:
            raise Malformed(f"{path}: `{key}` must be from 0 to {LARGEST:,}.")
    try:
        return header, system_of(header).ruleset
    except Refusal as refusal:
        raise Malformed(f"{path}: `ruleset`: {refusal}") from None


def summary(header: Header, fight: Fight[Any]) -> str:
    """Return its system and where it stands, for a list."""
    stage = f"round {fight.round}" if fight.running else "no fight running"
    if fight.active is not None:
        stage += f", {fight[fight.active].name} is up"
    return f"{header.ruleset}, {counted(len(fight.combatants), 'combatant')}, {stage}"
