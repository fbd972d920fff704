"""The lines above the prompt: what Enter will do, what is being asked, or what to try next."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from vaelora_tracker.engine.questions import Question
from vaelora_tracker.language.verb import Suggestion
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.panels.prompt import CompletionList
from vaelora_tracker.tui.text import (
    BLANK,
    at_most,
    cell,
    clickable,
    fit,
    flow,
    name_cell,
    pad,
    rule,
    spread,
    ticked,
    wrap,
)

_LEAST_ROWS = 3
"""Kept free, so that most previews move no panel."""
_MENU_ROWS = 4
_PREVIEW_ROWS = 6


class Notice(NamedTuple):
    sign: str
    text: str
    style: str = ""


class OfferNotice(NamedTuple):
    owner: str
    name: str
    text: str
    line: str
    """The command that takes it, which a click puts in the prompt."""


class Guide(NamedTuple):
    """All that there is to say, from the top down."""

    question: Question | None = None
    menu: CompletionList | None = None
    preview: Preview | None = None
    completions: Sequence[Suggestion] = ()
    offers: Sequence[OfferNotice] = ()
    notices: Sequence[Notice] = ()
    table: Sequence[Sequence[str]] = ()
    """The attacks that Enter would make together, a row of cells for each, under headings."""


def _signed(sign: str, style: str, lines: list[Content]) -> list[Content]:
    return [
        Content.assemble(("   " if n else f" {sign} ", style), line) for n, line in enumerate(lines)
    ]


def _message(sign: str, text: str, style: str, width: int) -> list[Content]:
    return _signed(sign, style, wrap(ticked(text, style), width - 4))


def _preview(preview: Preview, found: Sequence[Suggestion], width: int) -> list[Content]:
    if preview.kind == "refused":
        # Most lines are refusable half-way through, so this stays quiet until Enter.
        lines = at_most(_message("✗", preview.parts[0], "$muted", width), 2, width)
        if found and len(lines) < 2:
            words = "  ".join(suggestion.text for suggestion in found[:30])
            detail = f"  {found[0].detail}" if len(found) == 1 else ""
            lines.append(Content.assemble(("   Tab: ", "$muted"), words, (detail, "$muted")))
        return lines
    is_warning = preview.kind == "warning"
    parts = [
        ticked(part, "$warning" if is_warning and not n else "bold" if "%" in part else "")
        for n, part in enumerate(preview.parts)
    ]
    lines = at_most(flow(parts, width - 4), _PREVIEW_ROWS, width - 4)
    return _signed("!", "$warning", lines) if is_warning else _signed("→", "$good", lines)


def _offers(offers: Sequence[OfferNotice], width: int) -> list[Content]:
    """Word a lone offer in full. Several share a row, by name; Tab lists them with their costs."""
    if len(offers) == 1:
        lines = _message("◆", f"{offers[0].text}: `{offers[0].line}`", "bold", width)
        return [clickable(line, "line", offers[0].line) for line in lines]
    parts = []
    for owner, own in groupby(offers, lambda offer: offer.owner):
        for place, offer in enumerate(own):
            lead = "" if place else f"{owner} may `use` "
            parts.append(clickable(ticked(lead + offer.name, "bold"), "line", offer.line))
    return _signed("◆", "bold", at_most(flow(parts, width - 4), 2, width - 4))


def _table(cells: Sequence[Sequence[str]], width: int, rows: int) -> list[Content]:
    """Line the cells up in columns. The widest column gives way, and then the last rows."""
    shown = cells if len(cells) <= rows else cells[: max(rows - 1, 0)]
    sizes = [max(map(cell_len, column)) for column in zip_longest(*shown, fillvalue="")]
    while sum(sizes) + 2 * len(sizes) + 1 > width and max(sizes, default=0) > 4:
        sizes[sizes.index(max(sizes))] -= 1
    lines = [
        Content.assemble(
            " ",
            *(
                (f"  {name_cell(text, size)}", "bold" if "%" in text else "" if place else "$muted")
                for text, size in zip(row, sizes, strict=False)
            ),
        )
        for place, row in enumerate(shown)
    ]
    if len(shown) < len(cells) and rows > 0:
        lines.append(Content.styled(f"   {len(cells) - len(shown)} more after these", "$muted"))
    return lines


def _question(question: Question, width: int, rows: int) -> list[Content]:
    """Word the question. When rows are short the hint goes first, then the options share rows."""
    width -= 4
    asked = wrap(Content.styled(question.text, "bold"), width)
    details = flow([ticked(d, "bold" if "%" in d else "") for d in question.details], width)
    size = max([cell_len(word) for word, _ in question.options], default=0)
    options: list[Content] = []
    for word, detail in question.options:
        sign = "▸ " if word == question.default else "  ", "$title"
        line = Content.assemble(sign, (pad(word, size + 2), "$typed"), ticked(detail))
        options += [clickable(row, "option", word) for row in wrap(line, width, size + 4)]
    hint = wrap(ticked(question.hint, "$muted"), width)
    if len(asked) + len(details) + len(options) > rows:
        words = [
            clickable(Content.styled(word, "$typed"), "option", word)
            for word, _ in question.options
        ]
        options = flow(words, width)
    lines = [*asked, *details, *options]
    lines = at_most([*lines, *hint] if len(lines) < rows else lines, rows, width)
    edges = [(" ? ", "$status bold"), *[(" ┃ ", "$status")] * len(lines)]
    return [
        fit(Content.assemble(edge, line), width + 4).stylize_before("$bar")
        for edge, line in zip(edges, lines, strict=False)
    ]


def _menu(menu: CompletionList, width: int, rows: int) -> list[Content]:
    """Lay the suggestions out in a grid, with what each means if there are few enough."""
    found, room = menu.suggestions, width - 3
    size = min(max(cell_len(one.text) for one in found) + 2, room // 2 if menu.is_list else room)
    rows = rows if menu.is_list else _MENU_ROWS
    needed = 1 if menu.is_list else ceil(len(found) / rows)
    has_details = any(one.detail for one in found) and room // needed >= size + 10
    across = needed if has_details or menu.is_list else max(room // size, 1)
    lines, first = [], max(menu.chosen // across - rows + 1, 0) * across
    for start in range(first, min(len(found), first + rows * across), across):
        line = Content("   ")
        for at, one in enumerate(found[start : start + across], start):
            text = cell(one.text, size - 2), "$chosen" if at == menu.chosen else "$typed"
            detail = cell(f"  {one.detail}" if has_details else "", room // across - size + 1)
            line += clickable(Content.assemble(text, (detail, "$muted"), " "), "suggestion", at)
        lines.append(line)
    if len(found) > rows * across:
        count = Content.styled(f"{menu.chosen + 1} of {len(found)} ", "$muted")
        lines.append(spread(BLANK, count, width))
    return lines


def _lines(guide: Guide, width: int, rows: int) -> list[Content]:
    lines = _preview(guide.preview, guide.completions, width) if guide.preview else []
    lines += _offers(guide.offers, width) if guide.offers else []
    for sign, text, style in guide.notices:
        lines += _message(sign, text, style, width)
    if guide.question:
        lines = at_most(lines, max(rows // 3, 1), width)
        return [*_question(guide.question, width, rows - len(lines)), *lines]
    if guide.menu:
        # Two rows are always kept, so that stepping through the menu does not move it.
        below = (*at_most(lines, 2, width), BLANK, BLANK)[:2]
        lines = [*_menu(guide.menu, width, max(rows - 3, 1)), *below]
    elif guide.table:
        lines += _table(guide.table, width, rows - len(lines))
    return at_most(lines, rows, width)


class Guidance(Panel):
    _said: Sequence[Content] = ()

    def show(self, guide: Guide, width: int, room: int) -> int:
        """Take up to half of `room` rows, and return how many."""
        lines = _lines(guide, max(width, 8), max(room // 2, min(room, _LEAST_ROWS)))
        spare = min(_LEAST_ROWS, room) - len(lines)
        if spare > 0 or (spare < 0 and not guide.question):
            lines = [rule(BLANK, width), *[BLANK] * (spare - 1), *lines]
        if len(lines) != len(self._said):
            self.styles.height = len(lines)
        self._said = lines
        self.redraw()
        return len(lines)

    def draw(self, width: int, height: int) -> Sequence[Content]:
        return self._said
