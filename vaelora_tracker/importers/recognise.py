"""A file that is to be imported: its bytes, its format, and the game that it is for."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from vaelora_tracker import limits, systems
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, listed
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Refusal
from vaelora_tracker.importers import (
    cells,
    file_kinds,
    other_formats,
    stat_blocks,
)
from vaelora_tracker.importers.columns import takes_any_key
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.refusals import (
    placed,
)
from vaelora_tracker.library.loading import recent_library
from vaelora_tracker.storage.disk import files


class Source:
    """A file, read once and then offered to one game or several."""

    def __init__(self, path: Path, encoding: str = "", *, pasted: str | None = None) -> None:
        """Without an `encoding`, it is detected. With `pasted` text, the path is only a label."""
        self.path = path
        self.encoding = encoding
        self._is_encoding_guessed = False
        self._is_pasted = pasted is not None
        try:
            self._kind = (
                self._open() if pasted is None else file_kinds.of_text(pasted, path, self.title)
            )
        except Refusal as refusal:
            raise self._refusal(refusal) from None

    def _open(self) -> file_kinds.Kind:
        data = files.read_bytes(self.path)
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            self.encoding = ""
            return file_kinds.of_archive(data)
        other_formats.check_start(data)
        encoding = self.encoding or files.encoding_of(data)
        self._is_encoding_guessed = not self.encoding and encoding not in ("ascii", *files.UNICODE)
        self.encoding = encoding.removesuffix("-sig").replace("ascii", "utf-8")
        return file_kinds.of_text(files.decode(data, self.path, encoding), self.path, self.title)

    def _refusal(self, refusal: Refusal) -> Refusal:
        return refusal if str(self.path) in str(refusal) else placed(self.path, refusal)

    @property
    def has_stat_blocks(self) -> bool:
        return stat_blocks.GAME in (self._kind.game, self._kind.likely_game)

    @property
    def title(self) -> str:
        stem = cells.tidy(self.path.stem)[: limits.NAME - 20]
        return stem if fold(stem) else "Imported"

    def read(self, ruleset: Ruleset[Any], library: Library) -> Reading:
        if self._kind.game not in (None, ruleset.name):
            raise Illegal(
                f"{self.path}: It is for the ruleset {self._kind.game}, not {ruleset.name}."
            )
        reading = Reading(ruleset, library, self.title)
        reading.is_pasted = self._is_pasted
        if self._is_encoding_guessed:
            reading.guessed.add(
                f"The text is read as {self.encoding}. If names look wrong, name its encoding, "
                "as in `--encoding cp1252`."
            )
        try:
            self._kind.read(reading)
        except Refusal as refusal:
            raise self._refusal(refusal) from None
        if not (reading.roster or reading.others or reading.groups):
            causes = reading.left_out.lines()
            more = [f"And {len(causes) - 10} more."] * (len(causes) > 10)
            causes = causes[:10] or [self._kind.if_empty]
            verdict = f"{self.path}: Nothing in it could be read for {ruleset.title}."
            raise Malformed(" ".join((verdict, *causes, *more)))
        return reading

    def guess_game(self, usual: str) -> tuple[str, str]:
        """The game, and why. `usual` breaks a tie."""
        likely = self._kind.likely_game
        if sure := self._kind.game or (self._kind.is_sure and likely):
            return sure, "the file's format says so"
        # A game that takes any key fits every file, so it is guessed only for those who play it.
        names = [
            n for n in systems.NAMES if n == usual or not takes_any_key(systems.load(n).ruleset)
        ]
        scores = {name: self._score(name) for name in names}
        best = [name for name, score in scores.items() if score == max(scores.values())]
        if likely and likely in best:
            return likely, "the file's format says so"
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
            self._kind.read(reading)
        return reading.fit
