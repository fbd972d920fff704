"""Measuring a workbook's XML first, as a few bytes of it can ask for billions of cells."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from vaelora_tracker import limits
from vaelora_tracker.importers.refusals import (
    FileOverLimit,
)

_MOST_CELLS = 1_000_000


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _number(element: Element, attribute: str, least: int) -> int:
    for name, value in element.attrib.items():
        if _local(name) == attribute:
            least = max(least, int(re.sub("[^0-9]", "", value).lstrip("0")[:12] or 0))
    return least


class WorkbookSize:
    """What calamine will hold: each sheet as a full rectangle, and each cell's own text."""

    def __init__(self) -> None:
        self.cells = self.text = 0
        self._row = self._column = self._height = self._width = self._row_text = 0
        self._row_is_filled = False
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
                self._row = self._height = self._width = 0
        self.check()

    def _cell(self, cell: Element) -> None:
        repeats = _number(cell, "number-columns-repeated", 1)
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
