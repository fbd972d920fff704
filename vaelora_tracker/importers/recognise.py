"""Tells a file's format from its content, and the game that it is for."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, fold, listed
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, OverLimit, Refusal
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.formats import (
    delimited,
    fight_club,
    json_files,
    notes,
    own_files,
    unsupported,
    workbook,
)
from vaelora_tracker.importers.formats.obsidian import blocks as obsidian
from vaelora_tracker.importers.formats.printed import blocks as printed_blocks
from vaelora_tracker.importers.markup import markdown, safe_xml
from vaelora_tracker.importers.reading import Progress, Reading
from vaelora_tracker.importers.refusals import placed
from vaelora_tracker.importers.stat_blocks import USUAL_GAME
from vaelora_tracker.importers.tables import modifiers
from vaelora_tracker.importers.tables.columns import takes_any_key
from vaelora_tracker.library.loading import recent_library
from vaelora_tracker.library.user_files import ruleset_named
from vaelora_tracker.storage import games
from vaelora_tracker.storage.disk import files

_JSON = re.compile(r'\s*+(?:\{\s*+["}]|\[[\s\[]*+[{"]|\[\s*+\]\s*+$|\[{3})')
"""Not every opening bracket: TOML starts with `[[creature]]`, and a note with a wiki link."""
_TOML = re.compile(
    r'^ *+(?:\[\[?[\w." -]++\]\]?[^\n]*+\s*+(?:#[^\n]*+\s*+)*+[\w."-]++|format) *+=', re.MULTILINE
)
_XML = re.compile(r"\s*+<(?:\?xml|!DOCTYPE|(?:compendium|campaign|monster|root)[\s>])")
"""Not every tag: a note for GM Binder may start with `<style>` or `<div>`."""
_FENCED = re.compile(r"\A\s*+```(?:json|toml|xml)?[ ]*\n((?:(?!\n```).)*+)\n```\s*\Z", re.DOTALL)
_SAMPLE = 20_000
_MOST_LINES = 500_000


class Format(NamedTuple):
    read: Callable[[Reading], None]
    game: str | None = None
    """The only game that can read it."""
    needs_d20: bool = False
    """Only a d20 game can read it."""
    has_d20_parts: bool = False
    """Some part of it is for a d20 game."""
    if_empty: str = "It needs a table with a `name` column, and rows."
    """Why it may have held nothing."""
    is_sure: bool = False
    """Those parts leave no doubt that the file is for a d20 game."""


def of_archive(data: bytes) -> Format:
    parts = workbook.parts_of(data)
    if not workbook.is_workbook(parts):
        raise unsupported.archive(parts)
    return Format(partial(workbook.read, sheets=workbook.sheets_of(parts)))


def of_text(text: str, path: Path, title: str) -> Format:
    suffix = path.suffix.lower()
    if fenced := _FENCED.match(text):
        text = f"\n{fenced[1]}"
    if not text.strip():
        raise Malformed("The file is empty.")
    if _JSON.match(text) or (suffix == ".json" and text.lstrip()[0] in "[{/"):
        data = json_files.parse(text)
        if json_files.is_d20(data):
            return Format(partial(json_files.read, data=data), needs_d20=True)
        unsupported.check_json(data)
        return Format(partial(json_files.read, data=data), if_empty="Its JSON lists no creatures.")
    if _XML.match(text) or (suffix == ".xml" and text.lstrip()[0] == "<"):
        root = safe_xml.root_of(text)
        if not fight_club.holds_creatures(root):
            raise unsupported.xml(root.tag)
        return Format(
            partial(fight_club.read, root=root), needs_d20=True, if_empty="It has no <monster>."
        )
    if "```" not in text and (_TOML.search(text[:_SAMPLE]) or (suffix == ".toml" and "=" in text)):
        table = files.parse_toml(text, path)
        named = str(table.get("ruleset", ""))
        game = (ruleset_named(named) or games.load(named).ruleset.name) if named else None
        return Format(lambda reading: own_files.read(reading, path, text, table), game)
    return _of_note_or_table(text, title)


def _of_note_or_table(text: str, title: str) -> Format:
    # A spreadsheet may be saved with a million empty rows after its last.
    text = text.rstrip(",;\t\n ") + "\n"
    if text.count("\n") > _MOST_LINES:
        raise OverLimit(f"It is over the limit of {_MOST_LINES:,} lines in one file.")
    printed = printed_blocks.find(text)

    @cache
    def pieces(*, with_printed: bool) -> list[markdown.Piece]:
        rest = text if with_printed else printed_blocks.without(text, printed)
        # A long spreadsheet is spared the search for Markdown, which needs one of these.
        return list(markdown.pieces(rest, title)) if re.search("[|:`~]", rest) else []

    first = pieces(with_printed=not printed)
    blocks = [piece for piece in first if isinstance(piece, markdown.Fence)]
    has_blocks = any(map(obsidian.is_theirs, blocks))
    is_note = printed or has_blocks or any(isinstance(piece, markdown.Grid) for piece in first)

    def read(reading: Reading) -> None:
        if printed and modifiers.is_d20(reading.ruleset):
            printed_blocks.read(reading, printed)
            notes.read(reading, first)
            reading.form = "a stat block" if len(printed) == 1 else "stat blocks"
        elif not is_note and (separator := delimited.separator_of(reading, text)):
            delimited.read(reading, text[:_SAMPLE] if reading.is_sample else text, separator)
        else:
            for block in printed:
                reading.left_out.add(f"Line {block.line_numbers[0]}: {obsidian.ANOTHER_GAME}.")
            notes.read(reading, pieces(with_printed=True))

    is_sure = any(map(obsidian.is_stat_block, blocks))
    return Format(
        read,
        has_d20_parts=bool(printed) or has_blocks,
        if_empty=unsupported.text_seems(text),
        is_sure=is_sure,
    )


class Source:
    """A file, read once and then offered to one game or several."""

    def __init__(self, path: Path, encoding: str = "", *, pasted: str | None = None) -> None:
        """Open a file, or take `pasted` text, for which the path is only a label."""
        self.path = path
        self.encoding = encoding
        self._is_encoding_guessed = False
        self._is_pasted = pasted is not None
        try:
            self._kind = self._open() if pasted is None else of_text(pasted, path, self.title)
        except Refusal as refusal:
            raise self._refusal(refusal) from None

    def _open(self) -> Format:
        data = files.read_bytes(self.path)
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            self.encoding = ""
            return of_archive(data)
        unsupported.check_start(data)
        encoding = self.encoding or files.encoding_of(data)
        self._is_encoding_guessed = not self.encoding and encoding not in ("ascii", *files.UNICODE)
        self.encoding = encoding.removesuffix("-sig").replace("ascii", "utf-8")
        return of_text(files.decode(data, self.path, encoding), self.path, self.title)

    def _refusal(self, refusal: Refusal) -> Refusal:
        return refusal if str(self.path) in str(refusal) else placed(self.path, refusal)

    @property
    def has_stat_blocks(self) -> bool:
        return self._kind.needs_d20 or self._kind.has_d20_parts

    @property
    def title(self) -> str:
        stem = cells.tidy(self.path.stem)[: limits.NAME - 20]
        return stem if fold(stem) else "Imported"

    def read(
        self, ruleset: Ruleset[Any], library: Library, progress: Progress | None = None
    ) -> Reading:
        if self._kind.game not in (None, ruleset.name):
            raise Illegal(
                f"{self.path}: It is for the ruleset {self._kind.game}, not {ruleset.name}."
            )
        if self._kind.needs_d20 and not modifiers.is_d20(ruleset):
            raise Illegal(f"{self.path}: It is for the ruleset {USUAL_GAME}, not {ruleset.name}.")
        reading = Reading(ruleset, library, self.title)
        reading.progress = progress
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
            causes = reading.left_out.lines() or [
                f"It has only {counted(number, *what)}."
                for what, number in reading.passed_over.items()
            ]
            more = [f"And {len(causes) - 10} more."] if len(causes) > 10 else []
            causes = causes[:10] or [self._kind.if_empty]
            verdict = f"{self.path}: Nothing in it could be read for {ruleset.title}."
            raise Malformed(" ".join((verdict, *causes, *more)))
        return reading

    def guess_game(self, usual: str) -> tuple[str, str]:
        """Return the game, and why. `usual` breaks a tie."""
        if self._kind.game or self._kind.needs_d20 or self._kind.is_sure:
            return self._kind.game or USUAL_GAME, "the file's format says so"
        # A game that takes any key fits every file, so it is guessed only for those who play it.
        names = [
            n for n in games.BUILT_IN if n == usual or not takes_any_key(games.load(n).ruleset)
        ]
        scores = {name: self._score(name) for name in names}
        best = [name for name, score in scores.items() if score == max(scores.values())]
        if self._kind.has_d20_parts and USUAL_GAME in best:
            return USUAL_GAME, "the file's format says so"
        if USUAL_GAME in best and usual not in best:
            # The d20 games have most keys in common.
            alike = [name for name in best if modifiers.is_d20(games.load(name).ruleset)]
            best = [name for name in best if name == USUAL_GAME or name not in alike]
        # One stray column, such as Level or Stealth, is too little to leave the default for.
        default = scores[games.DEFAULT]
        is_near = default == scores[best[0]] or 0 < default >= scores[best[0]] - 1
        game = usual if usual in best else games.DEFAULT if is_near else None
        if len(best) == 1 and game in (None, best[0]):
            return best[0], "its keys fit best"
        if game:
            return game, "its keys would fit another game as well"
        flags = listed([f"`--ruleset {name}`" for name in best], "or")
        raise Ambiguous(f"{self.path}: Its keys fit more than one game. Add {flags}.")

    def _score(self, name: str) -> float:
        ruleset = games.load(name).ruleset
        reading = Reading(ruleset, recent_library(ruleset), self.title)
        reading.is_sample = True
        with suppress(Refusal):
            self._kind.read(reading)
        return reading.fit
