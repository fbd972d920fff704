"""Reads `.xlsx` and `.ods` with python-calamine, once their size has been measured."""

import io
import re
import zipfile
import zlib
from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import chain, repeat
from typing import NamedTuple
from xml.etree.ElementTree import Element

from vaelora_tracker import limits
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import CellRow
from vaelora_tracker.importers.formats import delimited
from vaelora_tracker.importers.markup import safe_xml
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import text_of
from vaelora_tracker.importers.refusals import FileMalformed, FileOverLimit, check_size

_MOST_CELLS = 1_000_000


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _number(element: Element, attribute: str, least: int) -> int:
    for name, value in element.attrib.items():
        if _local(name) == attribute:
            least = max(least, int(re.sub("[^0-9]", "", value).lstrip("0")[:12] or 0))
    return least


class Span(NamedTuple):
    """A merged cell: its first and last line, and the index of its column."""

    first: int
    last: int
    column: int


class WorkbookSize:
    """Measures a workbook's XML, of which a few bytes can ask for billions of cells."""

    def __init__(self) -> None:
        self.cells = self.text = 0
        self._row = self._column = self._height = self._width = self._row_text = 0
        self._row_is_filled = False
        self.spans: list[list[Span]] = [[]]
        """For each sheet of an `.ods`, its merged cells, of which calamine does not tell."""
        self._shared_uses: list[int] = []
        self._shared_lengths: list[int] = []

    def add(self, part: Iterable[Element]) -> None:
        for element in part:
            tag = _local(element.tag)
            if tag in ("c", "table-cell", "covered-table-cell"):
                self._cell(element)
            elif tag in ("row", "table-row"):
                self._end_row(element)
            elif tag == "si":
                self._shared_lengths.append(sum(map(len, element.itertext())))
            elif tag == "sst":
                self.cells += max(_number(element, "uniqueCount", 0) - len(self._shared_lengths), 0)
            elif tag in ("table", "sheetData"):
                self.cells += self._height * self._width
                self.spans.append([])
                self._row = self._height = self._width = 0
        self.check()

    def _cell(self, cell: Element) -> None:
        repeats = _number(cell, "number-columns-repeated", 1)
        if (rows := _number(cell, "number-rows-spanned", 1)) > 1:
            self.spans[-1].append(Span(self._row + 1, self._row + rows, self._column))
        self._column += repeats
        if place := re.fullmatch("([A-Z]+)([0-9]+)", cell.get("r", "")[:20].upper()):
            self._column = sum((ord(c) - 64) * 26**at for at, c in enumerate(place[1][::-1]))
            self._row = int(place[2]) - 1
        if len(cell) or any("value" in name or "formula" in name for name in cell.attrib):
            self._width, self._row_is_filled = max(self._width, self._column), True
            self._height = max(self._height, self._row + 1)
            spaces = sum(_number(run, "c", 1) for run in cell.iterfind(".//{*}s"))
            texts = (*cell.itertext(), *cell.attrib.values())
            self._row_text += repeats * (spaces + sum(map(len, texts)))
            if (
                cell.get("t") == "s"
                and (index := (cell.findtext("{*}v") or "").strip()[:9]).isdecimal()
            ):
                self._shared_uses.append(int(index))

    def _end_row(self, row: Element) -> None:
        repeats = _number(row, "number-rows-repeated", 1)
        self._row = max(self._row, _number(row, "r", 0) - 1) + repeats
        if self._row_is_filled:
            self._height = max(self._height, self._row)
        self.text += self._row_text * repeats
        self._column, self._row_text, self._row_is_filled = 0, 0, False
        row.clear()
        self._refuse_past(self.text)

    def check(self) -> None:
        known = len(self._shared_lengths)
        self._refuse_past(
            self.text + sum(self._shared_lengths[at] for at in self._shared_uses if at < known)
        )

    def _refuse_past(self, text: int) -> None:
        if self.cells + self._height * self._width > _MOST_CELLS:
            raise FileOverLimit(f"Its sheets are over the limit of {_MOST_CELLS:,} cells.")
        if text > limits.FILE_BYTES:
            raise FileOverLimit(
                f"Its text is over the limit of {limits.FILE_BYTES // 1_000_000} MB."
            )


_MOST_SHEETS = 100
_MOST_PARTS = 1_000
_MOST_UNPACKED = 50_000_000
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class Sheet(NamedTuple):
    name: str
    rows: list[CellRow]
    is_hidden: bool


def parts_of(data: bytes) -> dict[str, bytes]:
    """Return a zip archive's files by name.

    Only those that hold data are unpacked, not its pictures.
    """
    if data.count(b"PK\x01\x02") > _MOST_PARTS:
        raise FileOverLimit(f"It is over the limit of {_MOST_PARTS:,} files in one archive.")
    parts, left = {}, _MOST_UNPACKED
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for part in archive.infolist():
                parts[part.filename] = b""
                if not part.filename.lower().endswith((".xml", ".rels", "mimetype")):
                    continue
                if (left := left - part.file_size) < 0:
                    raise FileOverLimit(
                        f"Unpacked, it is over the limit of {_MOST_UNPACKED // 1_000_000} MB."
                    )
                if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile("no spreadsheet is packed in that way")
                with archive.open(part) as file:
                    parts[part.filename] = file.read(part.file_size)
    except _BROKEN_ZIP as error:
        raise FileMalformed(
            f"It seems to be a workbook or a zip archive, but is damaged: {error}."
        ) from None
    return parts


def is_workbook(parts: Mapping[str, bytes]) -> bool:
    return "xl/workbook.xml" in parts or b"opendocument.spreadsheet" in parts.get("mimetype", b"")


def _cell_text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    return text_of(value)


def _unmerged(rows: Sequence[CellRow], spans: Sequence[Span]) -> list[CellRow]:
    """Give a merged cell's value to each of its rows. Across columns it is only a title."""
    if sum(min(span.last - span.first, len(rows)) for span in spans) > _MOST_CELLS:
        raise FileOverLimit(f"Its merged cells are over the limit of {_MOST_CELLS:,} cells.")
    lines = [row.line for row in rows]
    texts = {row.line: list(row.cells) for row in rows}
    for first, last, column in spans:
        if column < len(texts.get(first, ())):
            for line in lines[bisect(lines, first) : bisect(lines, last)]:
                texts[line][column] = texts[first][column]
    return [CellRow(line, texts[line]) for line in lines]


def sheets_of(parts: Mapping[str, bytes]) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    safe_xml.check_tags(sum(data.count(b"<") for data in parts.values()))
    # Calamine is given only the bytes that were measured, whatever the archive said of itself.
    size, measured = WorkbookSize(), io.BytesIO()
    with zipfile.ZipFile(measured, "w") as archive:
        for name, data in parts.items():
            if data and name != "mimetype":
                size.add(safe_xml.elements(data))
            archive.writestr(name, data)
    measured.seek(0)
    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(measured)
        if len(book.sheet_names) > _MOST_SHEETS:
            raise FileOverLimit(f"It is over the limit of {_MOST_SHEETS} sheets.")
        is_excel = "xl/workbook.xml" in parts
        for about, spans in zip(book.sheets_metadata, chain(size.spans, repeat([])), strict=False):
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=is_excel)
            merged = (sheet.merged_cell_ranges or ()) if is_excel else ()
            spans = [*spans, *(Span(top + 1, end + 1, left) for (top, left), (end, _) in merged)]
            grid = sheet.to_python(skip_empty_area=False)
            filled = ((n, row) for n, row in enumerate(grid, 1) if any(c != "" for c in row))
            rows = [CellRow(number, list(map(_cell_text, row))) for number, row in filled]
            rows = _unmerged(rows, spans)
            is_hidden = about.visible != SheetVisibleEnum.Visible
            sheets.append(
                Sheet(cells.tidy(about.name), [r for r in rows if any(r.cells)], is_hidden)
            )
            check_size(sum(len(sheet.rows) for sheet in sheets) - delimited.HEAD_ROWS)
    except CalamineError as error:
        raise FileMalformed(f"The workbook cannot be read: {error}.") from None
    return sheets


def read(reading: Reading, sheets: Iterable[Sheet]) -> None:
    reading.form, reading.is_roster = "a workbook", True
    for name, rows, is_hidden in sheets:
        if long := next((row for row in rows if sum(map(len, row.cells)) > limits.LINE), None):
            raise FileOverLimit(
                f"Sheet {name}, line {long.line} is over the limit of {limits.LINE:,} characters."
            )
        if rows and (is_hidden or not delimited.likeness_of(reading, rows)):
            cause = "it is hidden" if is_hidden else "it has no table with a `name` column"
            reading.left_out.add(f"Sheet {name[:40]}: {cause}.")
        elif rows:
            is_telling = cells.names_a_party(name) or cells.side_named(name) is not None
            with reading.part(f"Sheet {name[:40]}"):
                delimited.read_rows(
                    reading, rows, name if is_telling else reading.title, f"Sheet {name[:40]}, line"
                )
