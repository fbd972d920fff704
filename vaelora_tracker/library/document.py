"""One content file: its entries, and the line of each that is at fault."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from vaelora_tracker.engine.library import Entry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, suggest
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.library import trusted
from vaelora_tracker.library.layout import FORMAT, as_list, as_typed


class Found(NamedTuple):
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
        is_ours: bool = False,
    ) -> None:
        self.name = name
        self.found: list[Found] = []
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self._ruleset = ruleset
        self._text = text
        self._is_ours = is_ours
        self._lines: dict[str, list[int]] | None = None
        _check_format(name, data.get("format", FORMAT))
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
            try:
                self.found.append(Found(kind, self._entry(kind, table), index))
            except Refusal as refusal:
                name = table.get("name", "") if isinstance(table, dict) else ""
                self.faults.append(f"{self.where(kind, index, str(name))}: {refusal}")

    def _entry(self, kind: str, table: Any) -> Entry:
        if self._is_ours:
            # If it no longer fits, as when a key has gone, the models say why.
            with suppress(Refusal):
                entry: Entry = trusted.read_entry(self._ruleset, self._ruleset.kinds[kind], table)
                return entry
        return read_entry(self._ruleset, kind, table)

    def where(self, kind: str, index: int, name: str) -> str:
        """An entry's file, line and name. The parser keeps no lines, so headers are counted."""
        if self._lines is None:
            self._lines = {}
            for number, line in enumerate(self._text.split("\n"), 1):
                if header := re.match(r"\s*\[\[?\s*([\w-]+)\s*\]", line):
                    self._lines.setdefault(self._kind(header[1]) or "", []).append(number)
        lines = self._lines.get(kind, [])
        at = f", line {lines[index]}" if index < len(lines) else ""
        return f"{self.name}{at}: {kind} {name[:60] or index + 1}"


def _check_format(name: str, number: object) -> None:
    if not re.fullmatch("[1-9][0-9]{0,8}", as_typed(number, f"{name}: `format`")):
        raise Malformed(f"{name}: `format` must be a whole number, such as {FORMAT}.")
    if int(as_typed(number, f"{name}: `format`")) > FORMAT:
        raise Malformed(
            f"{name} is in content format {number}, and this version reads format {FORMAT}. "
            "Upgrade the tracker to use it."
        )


def read_entry(ruleset: Ruleset[Any], kind: str, table: object) -> Entry:
    """An entry as a GM wrote it."""
    from vaelora_tracker.library import models

    if not isinstance(table, dict):
        raise Malformed("An entry is a table with a `name`, under a header such as [[creature]].")
    entry: Entry = models.read_entry(ruleset, ruleset.kinds[kind], table)
    return entry
