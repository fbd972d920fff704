"""What kind of file it is, and for which game, from its content alone."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from vaelora_tracker import limits, systems
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.text import fold, listed
from vaelora_tracker.disk import files
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, OverLimit, Refusal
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
from vaelora_tracker.library.importers.reading import Reading
from vaelora_tracker.library.importers.refusals import (
    placed,
)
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
_MOST_LINES = 500_000


class Source:
    """A file, read once and then offered to one game or several."""

    def __init__(self, path: Path, encoding: str = "") -> None:
        """Without an `encoding`, it is detected."""
        self.path = path
        self.game: str | None = None
        """The game that its format, or its own word, ties it to."""
        self.encoding = encoding
        self._is_encoding_guessed = False
        self._has_stat_blocks = self._has_blocks = False
        self._text = self._decode(files.read_bytes(path))
        if fenced := _FENCED.match(self._text):
            self._text = f"\n{fenced[1]}"
        try:
            self._read = self._recognise()
        except Refusal as refusal:
            raise self._refusal(refusal) from None

    def _decode(self, data: bytes) -> str:
        if data.startswith(_WORKBOOKS):
            raise Malformed(
                f"{self.path}: that is a workbook or an archive. Save the sheet as CSV."
            )
        encoding = self.encoding or files.encoding_of(data)
        self._is_encoding_guessed = not self.encoding and encoding not in ("ascii", *files.UNICODE)
        self.encoding = encoding.removesuffix("-sig").replace("ascii", "utf-8")
        return files.decode(data, self.path, encoding)

    def _refusal(self, refusal: Refusal) -> Refusal:
        return refusal if str(self.path) in str(refusal) else placed(self.path, refusal)

    def _recognise(self) -> Callable[[Reading], None]:
        text, suffix = self._text, self.path.suffix.lower()
        if not text.strip():
            raise Malformed("The file is empty.")
        if _JSON.match(text) or (suffix == ".json" and text.lstrip()[0] in "[{/"):
            data = json_files.parse(text)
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
        # A spreadsheet may be saved with a million empty rows after its last.
        text = text.rstrip(",;\t\n ") + "\n"
        if text.count("\n") > _MOST_LINES:
            raise OverLimit(f"It is over the limit of {_MOST_LINES:,} lines in one file.")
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
            raise Illegal(f"{self.path}: It is for the ruleset {self.game}, not {ruleset.name}.")
        reading = Reading(ruleset, library, self.title)
        if self._is_encoding_guessed:
            reading.guessed.add(
                f"The text is read as {self.encoding}. If names look wrong, name its encoding, "
                "as in `--encoding cp1252`."
            )
        try:
            self._read(reading)
        except Refusal as refusal:
            raise self._refusal(refusal) from None
        if not (reading.roster or reading.others or reading.groups):
            causes = reading.left_out.lines()
            more = [f"And {len(causes) - 10} more."] * (len(causes) > 10)
            causes = causes[:10] or ["It needs a table with a `name` column, and rows."]
            verdict = f"{self.path}: Nothing in it could be read for {ruleset.title}."
            raise Malformed(" ".join((verdict, *causes, *more)))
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
        raise Ambiguous(f"{self.path}: Its keys fit more than one game. Add {flags}.")

    def _score(self, name: str) -> float:
        ruleset = systems.load(name).ruleset
        reading = Reading(ruleset, recent_library(ruleset), self.title)
        reading.is_sample = True
        with suppress(Refusal):
            self._read(reading)
        return reading.fit
