"""Laying out lines of Textual's `Content` in terminal cells. Nothing here is read as markup."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from textual.content import Content
from textual.style import Style

BLANK = Content()
DOT = Content.styled(" · ", "$muted")


def pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def cell(text: str, width: int) -> str:
    """Pad the text to this width, or cut it with an ellipsis."""
    if width <= 0:
        return ""
    return set_cell_size(text, width - 1) + "…" if cell_len(text) > width else pad(text, width)


def name_cell(name: str, width: int) -> str:
    """As `cell`, but keep a number at the end, as of `Bonejackal 2` or `legendary 2/3`."""
    stem, _, number = name.rpartition(" ")
    if cell_len(name) > width > len(number) + 2 and stem and number[-1:].isdigit():
        return f"{cell(f'{stem} ', width - len(number) - 1)} {number}"
    return cell(name, width)


def fit(line: Content, width: int) -> Content:
    """Pad the line to this width, or cut it with an ellipsis."""
    return line.truncate(max(width, 0), ellipsis=True, pad=True)


def spread(left: Content, right: Content, width: int) -> Content:
    """Put one part at each edge. The left one gives way."""
    room = width - right.cell_length
    return fit(left, room) + right if room > 0 else fit(right, width)


def rule(start: Content, width: int) -> Content:
    """Run a horizontal line from the end of `start` to this width."""
    return start.append_text("─" * (width - start.cell_length), "$line")


def clickable(line: Content, kind: str, value: object) -> Content:
    """Say what a click on the line means, wherever a part of it does not say otherwise."""
    return line.stylize_before(Style.from_meta({"click": (kind, str(value))}))


def ticked(text: str, style: str = "") -> Content:
    """Style our own wording, in which `backticks` hold something to type."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return Content.assemble((text, style))
    return Content.assemble(*((part, "$typed" if n % 2 else style) for n, part in enumerate(parts)))


def joined(parts: Iterable[Content], between: Content = DOT) -> Content:
    return between.join([part for part in parts if part])


def wrap(line: Content, width: int, indent: int = 0) -> list[Content]:
    """Break the line at spaces, and indent the rows after the first."""
    if line.cell_length <= width:
        return [line]
    width = max(width, 2)
    indent = min(indent, width // 2 - 1)
    first = line.wrap(width)[0].rstrip()
    rest = line.plain[len(first) :].lstrip(" ")
    rows = line[len(line) - len(rest) :].wrap(width - indent) if rest else []
    return [first, *(row.pad_left(indent) for row in rows)]


def flow(parts: Iterable[Content], width: int) -> list[Content]:
    """Put parts side by side, and break between them rather than within one."""
    rows: list[Content] = []
    for part in parts:
        if rows and rows[-1].cell_length + DOT.cell_length + part.cell_length <= width:
            rows[-1] += DOT + part
        else:
            rows += wrap(part, width)
    return rows


def at_most(lines: list[Content], rows: int, width: int) -> list[Content]:
    """Keep this many rows, and mark the last if there were more."""
    if len(lines) <= rows or rows < 1:
        return lines[: max(rows, 0)]
    return [*lines[: rows - 1], fit(lines[rows - 1].append_text(" …", "$muted"), width)]
