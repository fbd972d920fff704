"""Reads one content file's entries, and names the line of each that is at fault."""

import re
from typing import Any, NamedTuple

from vaelora_tracker.engine.library import Entry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, suggest
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.library.layout import FORMAT, as_list, as_typed
from vaelora_tracker.library.migrations import upgraded_entry


class FoundEntry(NamedTuple):
    kind: str
    entry: Entry
    place: int
    """Counted from 0, among the file's tables of this kind."""


class Document:
    """One content file. A faulty entry goes to `faults`, and the others to `found`."""

    def __init__(
        self,
        ruleset: Ruleset[Any],
        name: str,
        text: str,
        data: dict[str, Any],
        *,
        format: int = 1,
    ) -> None:
        """Read the entries.

        `format` is assumed if the file names none, as format 1 did not have to.
        """
        self.name = name
        self.found: list[FoundEntry] = []
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self._ruleset = ruleset
        self._text = text
        self._lines: dict[str, list[int]] | None = None
        self._format = _format_in(name, data.get("format", format))
        self._says_format = "format" in data
        for key, value in data.items():
            if key not in ("format", "ruleset"):
                self._read_kind(key, value)

    def _kind(self, key: str) -> str | None:
        word = fold(key).replace("armour", "armor")
        return next((k for k in self._ruleset.kinds if word in (fold(k), f"{fold(k)}s")), None)

    def _read_kind(self, key: str, value: object) -> None:
        kind = self._kind(key)
        if kind is None:
            near = suggest(key, self._ruleset.kinds) or " Start each entry as in [[creature]]."
            cause = f"{self._ruleset.title} has no kind of entry called `{key[:60]}`.{near}"
            self.faults.append(f"{self.name}: {cause}")
            return
        for index, table in enumerate(as_list(value)):
            name = str(table.get("name", "")) if isinstance(table, dict) else ""
            upgraded = upgraded_entry(self._ruleset, self._format, kind, table)
            try:
                self.found.append(
                    FoundEntry(kind, read_entry(self._ruleset, kind, upgraded), index)
                )
            except Refusal as refusal:
                self.faults.append(f"{self.where(kind, index, name)}: {refusal}")
            if not self._says_format and (texts := _first_difference(table, upgraded)):
                self.warnings.append(
                    f"{self.where(kind, index, name)}: without a `format` line, `{texts[0]}` is "
                    f"read as release 1 did, as `{texts[1]}`. Begin the file with `format = 1` "
                    f"to keep that, or with `format = {FORMAT}` to have it read as it stands."
                )

    def where(self, kind: str, index: int, name: str) -> str:
        """Return an entry's file, line and name.

        The parser keeps no lines, so headers are counted.
        """
        if self._lines is None:
            self._lines = {}
            for number, line in enumerate(self._text.split("\n"), 1):
                if header := re.match(r"\s*\[\[?\s*([\w-]+)\s*\]", line):
                    self._lines.setdefault(self._kind(header[1]) or "", []).append(number)
        lines = self._lines.get(kind, [])
        at = f", line {lines[index]}" if index < len(lines) else ""
        return f"{self.name}{at}: {kind} {name[:60] or index + 1}"


def read_entry(ruleset: Ruleset[Any], kind: str, table: object) -> Entry:
    """Return the entry, or refuse it, naming the key at fault."""
    # The screen's first frame does not wait for pydantic.
    from vaelora_tracker.library import models

    if not isinstance(table, dict):
        raise Malformed("An entry is a table with a `name`, under a header such as [[creature]].")
    entry: Entry = models.validated(ruleset, ruleset.kinds[kind], table)
    return entry


def _format_in(name: str, value: object) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", text := as_typed(value, f"{name}: `format`")):
        raise Malformed(f"{name}: `format` must be a whole number, such as {FORMAT}.")
    if int(text) > FORMAT:
        raise Malformed(
            f"{name} is in content format {text}, and this version reads format {FORMAT}. "
            "Upgrade the tracker to use it."
        )
    return int(text)


def _first_difference(old: Any, new: Any) -> tuple[str, str] | None:
    """Return the first text that an upgrade respelt, as it was and as it is."""
    if isinstance(old, str) and isinstance(new, str):
        return (old, new) if old != new else None
    pairs = []
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(value, new.get(key)) for key, value in old.items()]
    elif isinstance(old, list) and isinstance(new, list):
        pairs = list(zip(old, new, strict=False))
    return next(filter(None, (_first_difference(*pair) for pair in pairs)), None)
