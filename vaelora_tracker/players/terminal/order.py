"""The list of combatants, made as tight as it must be for everyone to fit."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from textwrap import wrap

from rich.cells import cell_len
from rich.text import Text

from vaelora_tracker.engine.records import replace
from vaelora_tracker.players.plain import health, melee, supplies
from vaelora_tracker.players.terminal.style import FOE, GOLD, PARTY, SOFT, TONES, fitted, styled
from vaelora_tracker.players.view import PublicCombatant, View

Group = Sequence[PublicCombatant]
"""One row: a character, or foes of a kind."""

_MARKS = {"up": "▶", "next": "›", "": " "}
_FOE_COLUMN = 24
_ORDER, _BY_KIND = "Order", "Combatants, with foes by kind"


def _by_kind(everyone: Sequence[PublicCombatant]) -> list[Group]:
    """Group the foes by kind. Each kind stands where its first member does."""
    groups: dict[object, list[PublicCombatant]] = {}
    for place, who in enumerate(everyone):
        groups.setdefault(who.kind if who.side == "foe" else place, []).append(who)
    return list(groups.values())


def _by_run(everyone: Sequence[PublicCombatant]) -> list[Group]:
    """Group the foes of a kind who follow each other, which keeps the order."""
    runs = groupby(everyone, lambda who: who.kind if who.side == "foe" else id(who))
    return [list(run) for _, run in runs]


def _turn(group: Group) -> str:
    return next((turn for turn in ("up", "next") if any(who.turn == turn for who in group)), "")


def _title(group: Group) -> str:
    return group[0].name if len(group) == 1 else f"{group[0].kind} ×{len(group)}"


def _states(group: Group) -> str:
    """Word a group as `unhurt: #1 #2 · hurt: #3`, with a dot for those who show no number."""
    if len(group) == 1:
        return group[0].state
    parts = []
    for state in dict.fromkeys(who.state for who in group):
        numbers = [
            _MARKS[who.turn].strip() + (who.name.removeprefix(who.kind).replace(" ", "#") or "•")
            for who in group
            if who.state == state
        ]
        is_all = len(numbers) == len(group)
        parts.append(f"all {state}" if is_all else f"{state}: {' '.join(numbers)}")
    return " · ".join(parts)


def _head(group: Group, names: int) -> Text:
    turn, is_foe = _turn(group), group[0].side == "foe"
    colour = GOLD if turn == "up" else FOE if is_foe else PARTY
    is_beaten = is_foe and all(who.tone == "down" for who in group)
    name = styled(_title(group), SOFT if is_beaten else f"bold {colour}")
    return Text.assemble((f"{_MARKS[turn]} ", GOLD), fitted(name, names), "  ")


def _rows(groups: Sequence[Group], width: int, *, roomy: bool = False) -> list[list[Text]]:
    """Draw each group. With room, supplies that do not fit go on lines of their own."""
    names = min(max(cell_len(_title(group)) for group in groups), max(width // 3, 10))
    tracks = max(cell_len(group[0].track) for group in groups)
    figures = max(cell_len(health(group[0])) for group in groups)
    rows = []
    for group in groups:
        who, lines = group[0], [_head(group, names)]
        if who.side == "foe":
            states = _states(group)
            first, *rest = wrap(states, max(width - names - 4, 8)) if roomy and states else [states]
            lines[0] += styled(first, f"italic {SOFT}")
            lines += [styled(" " * (names + 4) + row, f"italic {SOFT}") for row in rest]
        else:
            if width >= 60:
                lines[0] += fitted(styled(who.track, TONES[who.tone]), tracks + 1)
            lines[0] += fitted(styled(health(who)), figures + 2)
            lines[0] += styled(who.state and f"{who.state}  ", TONES[who.tone])
            lines[0] += styled(f"{', '.join(who.statuses)}  " if who.statuses else "")
            for supply in filter(None, (melee(who), *supplies(who))):
                if roomy and lines[-1].cell_len + cell_len(supply) > width:
                    lines.append(Text(" " * (names + 4)))
                lines[-1] += styled(f"{supply}  ", SOFT)
        rows.append(lines)
    return rows


def _flat(rows: Sequence[Sequence[Text]]) -> list[Text]:
    return [line for lines in rows for line in lines]


def _in_columns(groups: Sequence[Group], width: int) -> list[Text]:
    """Put lone foes who follow each other side by side. Everyone else keeps the whole width."""
    across = max(width // _FOE_COLUMN, 1)
    cell = width // across
    lines: list[Text] = []
    rows = zip(groups, _rows(groups, width), strict=True)
    for is_lone, run in groupby(rows, lambda row: row[0][0].side == "foe" and len(row[0]) == 1):
        if not is_lone:
            lines += _flat([row for _, row in run])
            continue
        foes = [group for group, _ in run]
        names = max(cell - max(cell_len(group[0].state) for group in foes) - 5, 6)
        cells = (_head(one, names) + styled(one[0].state, f"italic {SOFT}") for one in foes)
        for line in zip_longest(*[cells] * across, fillvalue=Text()):
            lines.append(Text().join(fitted(one, cell) for one in line))
    return lines


def _ever_tighter(
    everyone: Sequence[PublicCombatant], width: int
) -> Iterator[tuple[str, list[Text]]]:
    """Yield each layout with its title. Those that lose the order come last, and say so."""
    single, runs, kinds = [[who] for who in everyone], _by_run(everyone), _by_kind(everyone)
    rows = _rows(single, width, roomy=True)
    yield _ORDER, _flat([[*lines, Text()] for lines in rows])[:-1]
    yield _ORDER, _flat(rows)
    for groups in (runs, kinds):
        title = _ORDER if len(groups) == len(runs) else _BY_KIND
        yield title, _flat(_rows(groups, width, roomy=True))
        yield title, _flat(_rows(groups, width))
        yield title, _in_columns(groups, width)
    by_size = sorted(kinds, key=lambda group: (group[0].side == "foe", -len(group)))
    yield _BY_KIND, _in_columns(by_size, width)


def order_lines(view: View, width: int, height: int) -> tuple[str, list[Text]]:
    """Lay out the combatants, and return the list's title and its lines.

    When nothing else helps, the beaten foes go, and then those furthest from the turn.
    """
    # The field, where there is one, shows the melees.
    everyone = [replace(who, engaged=()) if view.zones else who for who in view.combatants]
    standing = [who for who in everyone if who.turn or who.side != "foe" or who.tone != "down"]
    if not standing:
        standing = list(everyone)
    if not everyone or height < 1:
        return _ORDER, []
    for shown in (everyone, standing):
        for title, lines in _ever_tighter(shown, width):
            if len(lines) <= height:
                return title, lines
    groups = _by_kind(standing)
    up = next((place for place, group in enumerate(groups) if _turn(group) == "up"), 0)
    room = max(height - 1, 1)
    first = min(max(up - room // 4, 0), len(groups) - room)
    kept = groups[first : first + room]
    more = styled(f"  and {len(everyone) - sum(map(len, kept))} more", SOFT)
    title = _ORDER if len(groups) == len(_by_run(standing)) else _BY_KIND
    return title, [*_flat(_rows(kept, width)), more][:height]
