"""Telling a file's format from its content, and choosing the reader for it."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from vaelora_tracker import systems
from vaelora_tracker.errors import Malformed, OverLimit
from vaelora_tracker.importers import (
    delimited,
    fight_club,
    json_files,
    markdown,
    notes,
    obsidian,
    other_formats,
    own_files,
    printed_blocks,
    safe_xml,
    stat_blocks,
    workbooks,
)
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.library.user_files import ruleset_named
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


class Kind(NamedTuple):
    read: Callable[[Reading], None]
    game: str | None = None
    """The only game that can read it."""
    likely_game: str | None = None
    """The game that some part of it is for."""
    if_empty: str = "It needs a table with a `name` column, and rows."
    """Why it may have held nothing."""
    is_sure: bool = False
    """`likely_game` needs no second opinion."""


def of_archive(data: bytes) -> Kind:
    parts = workbooks.parts_of(data)
    if not workbooks.is_workbook(parts):
        raise other_formats.archive(parts)
    return Kind(partial(workbooks.read, sheets=workbooks.sheets_of(parts)))


def of_text(text: str, path: Path, title: str) -> Kind:
    suffix = path.suffix.lower()
    if fenced := _FENCED.match(text):
        text = f"\n{fenced[1]}"
    if not text.strip():
        raise Malformed("The file is empty.")
    if _JSON.match(text) or (suffix == ".json" and text.lstrip()[0] in "[{/"):
        data = json_files.parse(text)
        if json_files.is_d20(data):
            return Kind(partial(json_files.read, data=data), stat_blocks.GAME)
        other_formats.check_json(data)
        return Kind(partial(json_files.read, data=data), if_empty="Its JSON lists no creatures.")
    if _XML.match(text) or (suffix == ".xml" and text.lstrip()[0] == "<"):
        root = safe_xml.root_of(text)
        if not fight_club.holds_creatures(root):
            raise other_formats.xml(root.tag)
        return Kind(
            partial(fight_club.read, root=root), stat_blocks.GAME, if_empty="It has no <monster>."
        )
    if "```" not in text and (_TOML.search(text[:_SAMPLE]) or (suffix == ".toml" and "=" in text)):
        table = files.parse_toml(text, path)
        named = str(table.get("ruleset", ""))
        game = (ruleset_named(named) or systems.load(named).ruleset.name) if named else None
        return Kind(lambda reading: own_files.read(reading, path, text, table), game)
    return _of_note_or_table(text, title)


def _of_note_or_table(text: str, title: str) -> Kind:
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
    blocks = [piece for piece in first if isinstance(piece, markdown.Block)]
    has_blocks = any(map(obsidian.is_theirs, blocks))
    is_note = printed or has_blocks or any(isinstance(piece, markdown.Grid) for piece in first)

    def read(reading: Reading) -> None:
        if printed and reading.ruleset.name == stat_blocks.GAME:
            printed_blocks.read(reading, printed)
            notes.read(reading, first)
            reading.form = "a stat block" if len(printed) == 1 else "stat blocks"
        elif not is_note and (separator := delimited.separator_of(reading, text)):
            delimited.read(reading, text[:_SAMPLE] if reading.is_sample else text, separator)
        else:
            for block in printed:
                reading.left_out.add(f"Line {block.line_numbers[0]}: {obsidian.ANOTHER_GAME}.")
            notes.read(reading, pieces(with_printed=True))

    likely = stat_blocks.GAME if printed or has_blocks else None
    is_sure = any(map(obsidian.is_stat_block, blocks))
    return Kind(read, None, likely, other_formats.text_seems(text), is_sure)
