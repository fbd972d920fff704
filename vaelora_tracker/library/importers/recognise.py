"""What kind of file it is, and for which game, from its content alone."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from vaelora_tracker import limits, systems
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.text import fold, listed, printable
from vaelora_tracker.disk import files
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.importers import (
    cells,
    delimited,
    json_files,
    markdown,
    notes,
    obsidian,
    own_files,
    stat_blocks,
)
from vaelora_tracker.library.importers.reading import Reading, Unusable
from vaelora_tracker.library.loading import recent_library
from vaelora_tracker.library.user_files import ruleset_named

_JSON = re.compile(r'\s*+(?:\{\s*+["}]|\[[\s\[]*+[{"]|\[\s*+\]\s*+$|\[{3})')
"""Not every opening bracket: TOML starts with `[[creature]]`, and a note with a wiki link."""
_TOML = re.compile(
    r'^ *+(?:\[\[?[\w." -]++\]\]?[^\n]*+\s*+(?:#[^\n]*+\s*+)*+[\w."-]++|format) *+=', re.MULTILINE
)
_FENCED = re.compile(r"\A\s*+```(?:json|toml)?[ ]*\n(.*)\n```\s*\Z", re.DOTALL)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAMPLE = 20_000


class Source:
    """A file, read once and then offered to one game or several."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.game: str | None = None
        """The game that its format, or its own word, ties it to."""
        self._encoding = ""
        self._has_stat_blocks = self._has_blocks = False
        self._text = self._decode(files.read_bytes(path))
        if fenced := _FENCED.match(self._text):
            self._text = f"\n{fenced[1]}"
        try:
            self._read = self._recognise()
        except Unusable as refusal:
            raise self._refusal(refusal) from None

    def _decode(self, data: bytes) -> str:
        if data.startswith(_WORKBOOKS):
            raise Refusal(f"{self.path}: that is a workbook or an archive. Save the sheet as CSV.")
        self._encoding = files.encoding_of(data)
        return files.decode(data, self.path, self._encoding)

    def _refusal(self, cause: object) -> Refusal:
        return Refusal(str(cause) if str(self.path) in str(cause) else f"{self.path}: {cause}")

    def _recognise(self) -> Callable[[Reading], None]:
        text, suffix = self._text, self.path.suffix.lower()
        if not text.strip():
            raise Unusable("The file is empty.")
        if _JSON.match(text) or (suffix == ".json" and text.lstrip()[0] in "[{/"):
            try:
                data = json_files.parse(text)
            except Refusal as refusal:
                raise Unusable(str(refusal)) from None
            self.game = stat_blocks.GAME if json_files.is_d20(data) else None
            return lambda reading: json_files.read(reading, data)
        if "```" not in text and (
            _TOML.search(text[:_SAMPLE]) or (suffix == ".toml" and "=" in text)
        ):
            table = files.parse_toml(text, self.path)
            if "ruleset" in table:
                named = str(table["ruleset"])
                self.game = ruleset_named(named) or systems.load(named).ruleset.name
            return lambda reading: own_files.read(reading, self.path, text, table)
        # A long spreadsheet is spared the search for Markdown, which needs one of these.
        pieces = list(markdown.pieces(text, self.title)) if re.search("[|:`~]", text) else []
        blocks = [piece for piece in pieces if isinstance(piece, markdown.Block)]
        is_note = any(isinstance(piece, markdown.Grid) for piece in pieces)
        is_note = is_note or any(map(obsidian.is_theirs, blocks))
        self._has_stat_blocks = any(map(obsidian.is_stat_block, blocks))
        self._has_blocks = any(map(obsidian.is_theirs, blocks))

        def read(reading: Reading) -> None:
            if not is_note and (separator := delimited.separator_of(reading, text)):
                delimited.read(reading, text[:_SAMPLE] if reading.is_sample else text, separator)
            else:
                notes.read(reading, pieces)

        return read

    @property
    def title(self) -> str:
        stem = cells.tidy(self.path.stem)[: limits.NAME - 20]
        return stem if fold(stem) else "Imported"

    def read(self, ruleset: Ruleset[Any], library: Library) -> Reading:
        if self.game not in (None, ruleset.name):
            raise self._refusal(f"It is for the ruleset {self.game}, not {ruleset.name}.")
        reading = Reading(ruleset, library, self.title)
        if self._encoding not in ("ascii", *files.UNICODE):
            reading.guessed.add(f"The text is not UTF-8, and is read as {self._encoding}.")
        try:
            self._read(reading)
        except Refusal as refusal:
            raise self._refusal(refusal) from None
        if not (reading.roster or reading.others or reading.groups):
            causes = reading.left_out.lines()
            more = [f"And {len(causes) - 10} more."] * (len(causes) > 10)
            raise self._refusal(
                " ".join(
                    (
                        f"Nothing in it could be read for {ruleset.title}.",
                        *(causes[:10] or ["It needs a table with a `name` column, and rows."]),
                        *more,
                    )
                )
            )
        return reading

    def guess_game(self, usual: str) -> tuple[str, str]:
        """The game, and why. `usual` breaks a tie."""
        if self.game or self._has_stat_blocks:
            return self.game or stat_blocks.GAME, "the file's format says so"
        scores = {name: self._score(name) for name in systems.NAMES}
        best = [name for name, score in scores.items() if score == max(scores.values())]
        if self._has_blocks and stat_blocks.GAME in best:
            return stat_blocks.GAME, "the file's format says so"
        # One stray column, such as Level or Stealth, is too little to leave the default for.
        default = scores[systems.DEFAULT]
        is_near = default == scores[best[0]] or 0 < default >= scores[best[0]] - 1
        game = usual if usual in best else systems.DEFAULT if is_near else None
        if len(best) == 1 and game in (None, best[0]):
            return best[0], "its keys fit best"
        if game:
            return game, "its keys would fit another game as well"
        flags = listed([f"`--ruleset {name}`" for name in best], "or")
        raise self._refusal(printable(f"Its keys fit more than one game. Add {flags}."))

    def _score(self, name: str) -> float:
        ruleset = systems.load(name).ruleset
        reading = Reading(ruleset, recent_library(ruleset), self.title)
        reading.is_sample = True
        with suppress(Refusal):
            self._read(reading)
        return reading.fit
