"""Laying the view out for a terminal of any size."""

from itertools import zip_longest

from rich.text import Text

from vaelora_tracker.engine.fight import TURNS
from vaelora_tracker.players.plain import STALE, deed, heading, result
from vaelora_tracker.players.rolls import PublicRoll
from vaelora_tracker.players.terminal.field import field_lines
from vaelora_tracker.players.terminal.letters import big
from vaelora_tracker.players.terminal.order import order_lines
from vaelora_tracker.players.terminal.style import GOLD, INK, LINE, SOFT, fitted, styled
from vaelora_tracker.players.view import View

_SIDE_BY_SIDE = 110
"""From this width on, the rolls stand beside the order."""


def _centred(text: Text, width: int) -> Text:
    return Text(" " * max((width - text.cell_len) // 2, 0)) + text


def _rule(title: str, width: int) -> Text:
    return Text.assemble((f"{title} ", SOFT), ("─" * (width - len(title) - 1), LINE))


def _banner(view: View, width: int, height: int) -> list[Text]:
    """Draw who is up, as tall for one name as for another, so that nothing below it jumps."""
    phase = view.phase_title if view.phase != TURNS else ""
    headline = view.active or phase or (f"Round {view.round}" if view.round else heading(view))
    scales = [scale for scale, least in ((3, 50), (2, 30), (1, 18)) if height >= least]
    drawn = (big(headline, scale) for scale in scales)
    rows = next((rows for rows in drawn if rows and len(rows[0]) <= width), [headline])
    spare = len(big("A", scales[0])) - len(rows) if scales else 0
    rows = [*[""] * (spare // 2), *rows, *[""] * (spare - spare // 2)]
    top = styled(heading(view).upper() if view.round else "", SOFT)
    if view.stale:
        top = styled(f" {STALE} ", f"bold reverse {GOLD}")
    coming = styled("Next: ", SOFT) + styled(view.next, f"bold {INK}") if view.next else Text()
    air = [Text()] if height >= 22 else []
    more_air = [Text()] if height >= 30 else []
    name = [styled(row, f"bold {GOLD}") for row in rows]
    lines = [*more_air, top, *air, *name, *more_air, coming, *air]
    return [_centred(line, width) for line in lines]


def _roll(roll: PublicRoll, is_newest: bool) -> tuple[Text, Text, Text]:
    who = styled(roll.who and f"{roll.who} ") + styled(deed(roll), SOFT)
    dice = Text(" ").join(
        styled(f"[{die.face}]", "bold") if die.counts else styled(str(die.face), SOFT)
        for die in roll.dice
    )
    return who, styled(result(roll), f"bold {GOLD}" if is_newest else "bold"), dice


def _rolls(view: View, width: int, height: int, *, stacked: bool) -> list[Text]:
    rolls = [_roll(roll, place == 0) for place, roll in enumerate(view.rolls)]
    lines: list[Text] = []
    for who, outcome, dice in rolls:
        if stacked:
            is_short = outcome.cell_len + dice.cell_len + 4 <= width
            entry = (
                [who, Text("  ") + outcome + "  " + dice]
                if is_short
                else [who, Text("  ") + outcome, Text("  ") + dice]
            )
            entry = [line for line in entry if line.plain.strip()]
        else:
            whos = min(max(one.cell_len for one, _, _ in rolls), width // 2)
            results = max(one.cell_len for _, one, _ in rolls)
            entry = [fitted(who, whos) + "  " + fitted(outcome, results + 2) + dice]
        if len(lines) + len(entry) > height:
            break
        lines += [*entry, Text()] if stacked else entry
    return lines


def draw(view: View, width: int, height: int) -> list[Text]:
    """Draw the view in at most `height` lines of at most `width` cells."""
    if width < 1:
        return []
    margin = max((width - 140) // 2, min(width // 30, 4))
    inner = max(width - 2 * margin, 1)
    side = inner // 3 if width >= _SIDE_BY_SIDE else 0
    left = inner - side - 4 if side else inner
    field = field_lines(view, left, height // 3)
    if field:
        field = [_rule("Field", left), *field, *([Text()] if height >= 30 else [])]
    lines = _banner(view, inner, height - len(field))
    room = height - len(lines) - len(field) - (height >= 30)
    if side:
        title, order = order_lines(view, left, room - 2)
        order = [*field, _rule(title, left), Text(), *order]
        rolls = _rolls(view, side, room + len(field) - 2, stacked=True)
        rolls = [_rule("Rolls", side), Text(), *rolls]
        for one, other in zip_longest(order, rolls, fillvalue=Text()):
            lines.append(fitted(one, left) + "    " + other)
    else:
        kept = 5 if room - len(view.combatants) > 6 else 3 if room > 9 else 0
        has_title = room > 5
        lines += field
        title, order = order_lines(view, inner, height - len(lines) - kept - has_title)
        lines += [_rule(title, inner), *order] if has_title else order
        if view.rolls and (spare := height - len(lines)) > 1:
            lines += [Text(), _rule("Rolls", inner)] if spare > 3 else [_rule("Rolls", inner)]
            lines += _rolls(view, inner, height - len(lines), stacked=False)
    return [fitted(Text(" " * margin) + fitted(line, inner), width) for line in lines[:height]]
