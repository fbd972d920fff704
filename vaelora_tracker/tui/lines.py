"""Styled text, measured in terminal cells. Nothing here is ever read as markup."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from vaelora_tracker.engine.text import CONTROL, printable


class Piece(NamedTuple):
    text: str
    role: str = ""
    """Roles from `themes`, with spaces between them."""
    target: str = ""
    """What a click on it means, as `kind:value`."""


Line = tuple[Piece, ...]


def plain(text: str, role: str = "", target: str = "") -> Line:
    return (Piece(text, role, target),)


def width_of(line: Iterable[Piece]) -> int:
    return cell_len(text_of(line))


def text_of(line: Iterable[Piece]) -> str:
    return "".join([piece.text for piece in line])


def printed(line: Line) -> Line:
    """The last gate: nothing from a file or the keyboard may act on the terminal."""
    if CONTROL.search(text_of(line)):
        return tuple(piece._replace(text=printable(piece.text)) for piece in line)
    return line


def cell(text: str, width: int) -> str:
    """The text padded to this width, or cut with an ellipsis."""
    if width <= 0:
        return ""
    return set_cell_size(text, width - 1) + "…" if cell_len(text) > width else pad(text, width)


def name_cell(name: str, width: int) -> str:
    """As `cell`, but a number at the end is what tells two of a kind apart, so it stays."""
    stem, _, number = name.rpartition(" ")
    if cell_len(name) > width > len(number) + 2 and stem and number.isdigit():
        return cell(f"{stem} ", width - len(number)) + number
    return cell(name, width)


def pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def fit(line: Sequence[Piece], width: int) -> Line:
    """The line at exactly this width."""
    spare = width - width_of(line)
    if spare >= 0:
        return (*line, Piece(" " * spare)) if spare else tuple(line)
    kept = []
    for piece in line:
        size = cell_len(piece.text)
        if size >= width:
            kept.append(piece._replace(text=cell(f"{piece.text} ", width)))
            break
        kept.append(piece)
        width -= size
    return tuple(kept)


def spread(left: Sequence[Piece], right: Sequence[Piece], width: int) -> Line:
    """One part at each edge. The left one gives way."""
    room = width - width_of(right)
    return (*fit(left, room), *right) if room > 0 else fit(right, width)


def marked(line: Iterable[Piece], role: str = "", target: str = "") -> Line:
    """The line with one more role, and with a target for clicks."""
    return tuple(
        [Piece(text, f"{own} {role}" if role else own, to or target) for text, own, to in line]
    )


def ticked(text: str, role: str = "") -> Line:
    """Our own wording, in which `backticks` hold something to type."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return plain(text, role)
    return tuple([Piece(part, "typed" if n % 2 else role) for n, part in enumerate(parts) if part])


def joined(parts: Iterable[Sequence[Piece]], between: Piece) -> Line:
    return tuple([piece for part in parts if part for piece in (between, *part)][1:])


def _rows(text: str, width: int, indent: int) -> Iterator[tuple[int, int]]:
    """Where each row of the text starts and ends."""
    start, room = 0, width
    while start < len(text):
        end = start + room
        while end > start + 1 and cell_len(text[start:end]) > room:
            end -= 1
        if end < len(text) and text[start : (gap := text.rfind(" ", start, end + 1)) + 1].strip():
            end = gap
        yield start, end
        start, room = len(text) - len(text[end:].lstrip(" ")), width - indent


def _slice(line: Sequence[Piece], start: int, end: int) -> Iterator[Piece]:
    for piece in line:
        if text := piece.text[max(start, 0) : max(end, 0)]:
            yield Piece(text, piece.role, piece.target)
        start, end = start - len(piece.text), end - len(piece.text)


def restyled(line: Line, role: str, start: int, end: int) -> Line:
    """The line with one more role for some of its characters. An end of -1 is the line's."""
    length = len(text_of(line))
    end = length if end < 0 else end
    middle = marked(_slice(line, start, end), role)
    return (*_slice(line, 0, start), *middle, *_slice(line, end, length))


def wrap(line: Sequence[Piece], width: int, indent: int = 0) -> list[Line]:
    """Break at spaces. Rows after the first are indented."""
    if width_of(line) <= width:
        return [tuple(line)]
    width = max(width, 2)
    indent = min(indent, width // 2 - 1)
    return [
        (Piece(" " * indent if start else ""), *_slice(line, start, end))
        for start, end in _rows(text_of(line), width, indent)
    ]


def flow(parts: Iterable[Line], width: int, between: Piece) -> list[Line]:
    """Put parts side by side, and break between them rather than within one."""
    rows: list[Line] = []
    for part in parts:
        if rows and width_of((*rows[-1], between, *part)) <= width:
            rows[-1] = (*rows[-1], between, *part)
        else:
            rows += wrap(part, width)
    return rows


def at_most(lines: list[Line], rows: int, width: int) -> list[Line]:
    if len(lines) <= rows or rows < 1:
        return lines[: max(rows, 0)]
    return [*lines[: rows - 1], fit((*lines[rows - 1], Piece(" …", "muted")), width)]


def target_at(line: Line, x: int) -> str:
    for piece in line:
        x -= cell_len(piece.text)
        if x < 0:
            return piece.target
    return ""
