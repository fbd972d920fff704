"""The lines above the prompt: what Enter will do, what is being asked, or what to try next."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from vaelora_tracker.commands.verb import Suggestion
from vaelora_tracker.core.questions import Question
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


def _menu(menu: Menu, width: int) -> list[Line]:
    """A grid of the suggestions, with what each means if there are few enough."""
    found = menu.suggestions
    size = min(max(cell_len(one.text) for one in found) + 2, width - 3)
    across = max((width - 3) // size, 1)
    needed = -(-len(found) // _MENU_ROWS)
    if any(one.detail for one in found) and (width - 3) // needed >= size + 10:
        across = needed
    column = (width - 3) // across
    rows = []
    for start in range(0, len(found), across):
        row = [Piece("   ")]
        for at, one in enumerate(found[start : start + across], start):
            target = f"suggestion:{at}"
            text = cell(one.text, min(cell_len(one.text), column))
            detail = one.detail if column >= size + 10 else ""
            row.append(Piece(text, "chosen" if at == menu.chosen else "typed", target))
            rest = " " * (size - cell_len(text)) + cell(detail, column - size - 1)
            row.append(Piece(pad(rest, column - cell_len(text)), "muted", target))
        rows.append(tuple(row))
    first = max(menu.chosen // across - _MENU_ROWS + 1, 0)
    if len(rows) > _MENU_ROWS:
        count = plain(f"{menu.chosen + 1} of {len(found)} ", "muted")
        return [*rows[first : first + _MENU_ROWS], spread((), count, width)]
    return rows


def _list(menu: Menu, width: int, rows: int) -> list[Line]:
    found = menu.suggestions
    size = min(max(cell_len(one.text) for one in found), width // 3)
    first = max(menu.chosen - rows + 1, 0)
    lines = []
    for at, one in enumerate(found[first : first + rows], first):
        text = Piece(cell(one.text, size), "chosen" if at == menu.chosen else "typed")
        is_last = at == first + rows - 1 and at < len(found) - 1
        more = plain(f" ↓{len(found) - at - 1} " * is_last, "muted")
        line = spread((Piece("   "), text, Piece("  "), Piece(one.detail)), more, width)
        lines.append(marked(line, target=f"suggestion:{at}"))
    return lines


def _lines(guide: Guide, width: int, rows: int) -> list[Line]:
    lines = _preview(guide.preview, guide.completions, width) if guide.preview else []
    for sign, text, role, line in guide.notices:
        rows_said = _message(sign, text, role, width)
        lines += [marked(row, target=f"line:{line}") for row in rows_said] if line else rows_said
    if guide.question:
        lines = at_most(lines, max(rows // 3, 1), width)
        return [*_question(guide.question, width, rows - len(lines)), *lines]
    if guide.menu and guide.menu.is_list:
        lines = [
            *_list(guide.menu, width, max(rows - 2, 1)),
            *(*at_most(lines, 2, width), (), ())[:2],
        ]
    elif guide.menu:
        lines = [*_menu(guide.menu, width), *(*at_most(lines, 2, width), (), ())[:2]]
    return at_most(lines, rows, width)


class Guidance(Panel):
    _said: Sequence[Line] = ()

    def show(self, guide: Guide, width: int, room: int) -> int:
        """Takes up to half of `room` rows, and returns how many."""
        if (guide, width, room) != self._given:
            self._given = guide, width, room
            lines = _lines(guide, max(width, 8), max(room // 2, min(room, _LEAST_ROWS)))
            if (spare := min(_LEAST_ROWS, room) - len(lines)) > 0:
                lines = [plain("─" * width, "border"), *[()] * (spare - 1), *lines]
            if len(lines) != len(self._said):
                self.styles.height = len(lines)
            self._said = lines
            self.redraw()
        return len(self._said)

    def draw(self, width: int, height: int) -> Sequence[Line]:
        return self._said
