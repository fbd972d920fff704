"""Laying the view out for a terminal of any size."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from vaelora_tracker.core.fight import TURNS
from vaelora_tracker.core.text import printable
from vaelora_tracker.players.letters import big
from vaelora_tracker.players.plain import STALE, heading
from vaelora_tracker.players.rolls import PublicRoll
from vaelora_tracker.players.view import Figure, View

GROUND, INK = "#12141a", "#ece9e2"
_SOFT, _LINE, _GOLD = "#a0a7b5", "#4a5266", "#f0c262"
_PARTY, _FOE = "#9ccaf0", "#eba199"
_TONES = {"well": "#8fce9b", "hurt": "#f0a860", "grave": "#f27d72", "down": "#f27d72"}
_MARKS = {"up": "▶", "next": "›", "": " "}
_SIDE_BY_SIDE = 110
"""From this width on, the rolls stand beside the order."""


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def _fitted(text: Text, width: int) -> Text:
    fitted = Text().append_text(text)
    fitted.truncate(width, overflow="ellipsis", pad=True)
    return fitted


def _centred(text: Text, width: int) -> Text:
    return Text(" " * max((width - text.cell_len) // 2, 0)) + text


def _rule(title: str, width: int) -> Text:
    return Text.assemble((f"{title} ", _SOFT), ("─" * (width - len(title) - 1), _LINE))


def _banner(view: View, width: int, height: int) -> list[Text]:
    """As tall for one name as for another, so that nothing below it jumps."""
    phase = view.phase_title if view.phase != TURNS else ""
    headline = view.active or phase or (f"Round {view.round}" if view.round else "Getting ready")
    scales = (3, 2, 1) if height >= 50 else (2, 1) if height >= 30 else (1,) * (height >= 18)
    drawn = (big(headline, scale) for scale in scales)
    rows = next((rows for rows in drawn if rows and len(rows[0]) <= width), [headline])
    spare = len(big("A", scales[0])) - len(rows) if scales else 0
    rows = [*[""] * (spare // 2), *rows, *[""] * (spare - spare // 2)]
    top = _text(heading(view).upper() if view.round else "", _SOFT)
    if view.stale:
        top = _text(f" {STALE} ", f"bold reverse {_GOLD}")
    coming = _text("Next: ", _SOFT) + _text(view.next, f"bold {INK}") if view.next else Text()
    air = [Text()] * (height >= 22)
    more_air = [Text()] * (height >= 30)
    name = [_text(row, f"bold {_GOLD}") for row in rows]
    lines = [*more_air, top, *air, *name, *more_air, coming, *air]
    return [_centred(line, width) for line in lines]


def _rows(everyone: Sequence[Figure], width: int) -> list[Text]:
    names = min(max(cell_len(who.name) for who in everyone), max(width // 3, 10)) + 2
    tracks = max(cell_len(who.track) for who in everyone)
    figures = max(cell_len(who.figures) for who in everyone)
    rows = []
    for who in everyone:
        colour = _GOLD if who.turn == "up" else _FOE if who.side == "foe" else _PARTY
        is_beaten = who.tone == "down" and who.side == "foe"
        row = Text.assemble((f"{_MARKS[who.turn]} ", _GOLD))
        row += _fitted(_text(who.name, _SOFT if is_beaten else f"bold {colour}"), names - 2)
        row += "  "
        if who.side == "foe":
            row += _text(who.state, f"italic {_SOFT}")
        else:
            if width >= 50:
                row += _fitted(_text(who.track, _TONES[who.tone]), tracks + 1)
            row += _fitted(_text(who.figures), figures + 2)
            row += _text(who.state and f"{who.state}  ", _TONES[who.tone])
            row += _text(", ".join(who.statuses))
        rows.append(row)
    return rows


def _order(view: View, width: int, height: int) -> list[Text]:
    """When space is short the beaten foes go first, and then those furthest from the turn."""
    everyone = list(view.combatants)
    if len(everyone) > height:
        everyone = [c for c in everyone if c.turn or c.side != "foe" or c.tone != "down"]
    if not everyone or height < 1:
        return []
    if len(everyone) > height:
        up = next((place for place, who in enumerate(everyone) if who.turn == "up"), 0)
        room = max(height - 1, 1)
        first = min(max(up - room // 4, 0), len(everyone) - room)
        more = _text(f"  and {len(view.combatants) - room} more", _SOFT)
        return [*_rows(everyone[first : first + room], width), more][:height]
    rows = _rows(everyone, width)
    if 2 * len(rows) - 1 <= height:
        return [line for row in rows for line in (row, Text())][:-1]
    return rows


def _roll(roll: PublicRoll, is_newest: bool) -> tuple[Text, Text, Text]:
    who = _text(roll.who and f"{roll.who} ") + _text(roll.kind, _SOFT)
    dice = Text(" ").join(
        _text(f"[{die.face}]", "bold") if die.counts else _text(str(die.face), _SOFT)
        for die in roll.dice
    )
    return who, _text(roll.result, f"bold {_GOLD}" if is_newest else "bold"), dice


def _rolls(view: View, width: int, height: int, *, stacked: bool) -> list[Text]:
    rolls = [_roll(roll, place == 0) for place, roll in enumerate(view.rolls)]
    lines: list[Text] = []
    for who, result, dice in rolls:
        if stacked:
            first = _fitted(who, max(width - result.cell_len - 1, 1)) + " " + result
            entry = [first, *[dice] * bool(dice)]
        else:
            whos = min(max(one.cell_len for one, _, _ in rolls), width // 2)
            results = max(one.cell_len for _, one, _ in rolls)
            entry = [_fitted(who, whos) + "  " + _fitted(result, results + 2) + dice]
        if len(lines) + len(entry) > height:
            break
        lines += entry + [Text()] * stacked
    return lines


def draw(view: View, width: int, height: int) -> list[Text]:
    """At most `height` lines, each at most `width` cells."""
    if width < 1:
        return []
    margin = max((width - 140) // 2, min(width // 30, 4))
    inner = max(width - 2 * margin, 1)
    lines = _banner(view, inner, height)
    room = height - len(lines) - (height >= 30)
    if width >= _SIDE_BY_SIDE:
        side = inner // 3
        left = inner - side - 4
        order = [_rule("Order", left), Text(), *_order(view, left, room - 2)]
        rolls = [_rule("Rolls", side), Text(), *_rolls(view, side, room - 2, stacked=True)]
        for one, other in zip_longest(order, rolls, fillvalue=Text()):
            lines.append(_fitted(one, left) + "    " + other)
    else:
        kept = 5 if room - len(view.combatants) > 6 else 3 if room > 9 else 0
        lines += [_rule("Order", inner)] * (room > 5)
        lines += _order(view, inner, height - len(lines) - kept)
        if view.rolls and (left := height - len(lines)) > 1:
            lines += [*[Text()] * (left > 3), _rule("Rolls", inner)]
            lines += _rolls(view, inner, height - len(lines), stacked=False)
    return [_fitted(Text(" " * margin) + _fitted(line, inner), width) for line in lines[:height]]
