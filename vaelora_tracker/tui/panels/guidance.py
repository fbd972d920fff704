"""The lines above the prompt: what Enter will do, what is being asked, or what to try next."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from vaelora_tracker.engine.questions import Question
from vaelora_tracker.language.verb import Suggestion
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.tui.lines import (
    Line,
    Piece,
    at_most,
    cell,
    fit,
    flow,
    marked,
    pad,
    plain,
    spread,
    ticked,
    wrap,
)
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.panels.prompt import Menu

_LEAST_ROWS = 3
"""Kept free, so that most previews move no panel."""
_DOT = Piece(" · ", "muted")
_MENU_ROWS = 4
_PREVIEW_ROWS = 6


class Notice(NamedTuple):
    sign: str
    text: str
    role: str = ""
    line: str = ""
    """What a click on it puts in the prompt."""


class Guide(NamedTuple):
    """All that there is to say, from the top down."""

    question: Question | None = None
    menu: Menu | None = None
    preview: Preview | None = None
    completions: Sequence[Suggestion] = ()
    notices: Sequence[Notice] = ()


def _signed(sign: str, role: str, lines: list[Line]) -> list[Line]:
    return [(Piece("   " if n else f" {sign} ", role), *line) for n, line in enumerate(lines)]


def _message(sign: str, text: str, role: str, width: int) -> list[Line]:
    return _signed(sign, role, wrap(ticked(text, role), width - 4))


def _preview(preview: Preview, found: Sequence[Suggestion], width: int) -> list[Line]:
    if preview.kind == "refused":
        # Most lines are refusable half-way through, so this stays quiet until Enter.
        lines = at_most(_message("✗", preview.parts[0], "muted", width), 2, width)
        if found and len(lines) < 2:
            words = "  ".join(suggestion.text for suggestion in found[:30])
            detail = f"  {found[0].detail}" if len(found) == 1 else ""
            lines.append((Piece("   Tab: ", "muted"), Piece(words), Piece(detail, "muted")))
        return lines
    is_warning = preview.kind == "warning"
    parts = [
        ticked(part, "warning" if is_warning and not n else "bold" if "%" in part else "")
        for n, part in enumerate(preview.parts)
    ]
    lines = at_most(flow(parts, width - 4, _DOT), _PREVIEW_ROWS, width - 4)
    return _signed("!", "warning", lines) if is_warning else _signed("→", "good", lines)


def _question(question: Question, width: int, rows: int) -> list[Line]:
    """When rows are short the hint goes first, then the options share rows."""
    width -= 4
    asked = wrap(plain(question.text, "bold"), width)
    details = flow([ticked(d, "bold" if "%" in d else "") for d in question.details], width, _DOT)
    size = max([cell_len(word) for word, _ in question.options], default=0)
    options: list[Line] = []
    for word, detail in question.options:
        sign = Piece("▸ " if word == question.default else "  ", "title")
        line = (sign, Piece(pad(word, size + 2), "typed"), Piece(detail))
        options += [marked(row, target=f"option:{word}") for row in wrap(line, width, size + 4)]
    hint = wrap(ticked(question.hint, "muted"), width)
    if len(asked) + len(details) + len(options) > rows:
        words = [plain(word, "typed", f"option:{word}") for word, _ in question.options]
        options = flow(words, width, _DOT)
    lines = [*asked, *details, *options]
    lines = at_most([*lines, *hint] if len(lines) < rows else lines, rows, width)
    bar = Piece(" ┃ ", "status")
    lines = [(bar if n else Piece(" ? ", "status bold"), *line) for n, line in enumerate(lines)]
    return [marked(fit(line, width + 4), "bar") for line in lines]


def _menu(menu: Menu, width: int, rows: int) -> list[Line]:
    """A grid of the suggestions, with what each means if there are few enough."""
    found, room = menu.suggestions, width - 3
    size = min(max(cell_len(one.text) for one in found) + 2, room // 2 if menu.is_list else room)
    rows = rows if menu.is_list else _MENU_ROWS
    needed = 1 if menu.is_list else -(-len(found) // rows)
    has_details = any(one.detail for one in found) and room // needed >= size + 10
    across = needed if has_details or menu.is_list else max(room // size, 1)
    lines, first = [], max(menu.chosen // across - rows + 1, 0) * across
    for start in range(first, min(len(found), first + rows * across), across):
        line = [Piece("   ")]
        for at, one in enumerate(found[start : start + across], start):
            text = Piece(cell(one.text, size - 2), "chosen" if at == menu.chosen else "typed")
            detail = Piece(
                cell(f"  {one.detail * has_details}", room // across - size + 1), "muted"
            )
            line += marked((text, detail, Piece(" ")), target=f"suggestion:{at}")
        lines.append(tuple(line))
    count = spread((), plain(f"{menu.chosen + 1} of {len(found)} ", "muted"), width)
    return lines + [count] * (len(found) > rows * across)


def _lines(guide: Guide, width: int, rows: int) -> list[Line]:
    lines = _preview(guide.preview, guide.completions, width) if guide.preview else []
    for sign, text, role, line in guide.notices:
        rows_said = _message(sign, text, role, width)
        lines += [marked(row, target=f"line:{line}") for row in rows_said] if line else rows_said
    if guide.question:
        lines = at_most(lines, max(rows // 3, 1), width)
        return [*_question(guide.question, width, rows - len(lines)), *lines]
    if guide.menu:
        # Two rows are always kept, so that stepping through the menu does not move it.
        below = (*at_most(lines, 2, width), (), ())[:2]
        lines = [*_menu(guide.menu, width, max(rows - 3, 1)), *below]
    return at_most(lines, rows, width)


class Guidance(Panel):
    _said: Sequence[Line] = ()

    def show(self, guide: Guide, width: int, room: int) -> int:
        """Takes up to half of `room` rows, and returns how many."""
        if (guide, width, room) != self._given:
            self._given = guide, width, room
            lines = _lines(guide, max(width, 8), max(room // 2, min(room, _LEAST_ROWS)))
            spare = min(_LEAST_ROWS, room) - len(lines)
            if spare > 0 or (spare < 0 and not guide.question):
                lines = [plain("─" * width, "border"), *[()] * (spare - 1), *lines]
            if len(lines) != len(self._said):
                self.styles.height = len(lines)
            self._said = lines
            self.redraw()
        return len(self._said)

    def draw(self, width: int, height: int) -> Sequence[Line]:
        return self._said
