"""The top line: which fight, where it stands, and whether it is safe."""

from collections.abc import Sequence
from typing import Any

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.tui.lines import Line, Piece, cell, joined, marked, plain, spread, width_of
from vaelora_tracker.tui.panels.panel import Panel

_DOT = Piece(" · ", "muted")
_SHORTEST_TITLE = 12


def _safety(save: Save) -> Piece:
    if save.read_only:
        return Piece(" READ-ONLY ", "chosen status")
    if save.problem:
        return Piece(" NOT SAVED ", "alarm")
    return Piece("saved " if save.path else "", "muted")


def _line(
    ruleset: Ruleset[Any], fight: Fight[Any], save: Save, notices: Sequence[str], width: int
) -> Line:
    """As the terminal narrows, the other phases go first, then the system, then the title."""
    title = fight.title or "Untitled"
    when = [plain(f"Round {fight.round}" if fight.running else "Setting up", "bold")]
    when += [plain(clock)] if (clock := ruleset.clock_text(fight)) else []
    phases = [
        plain(name.upper(), "title") if phase == fight.phase else plain(name, "muted")
        for phase, name in ruleset.phases.items()
        if fight.running and len(ruleset.phases) > 1
    ]
    now = [phase for phase in phases if phase[0].role == "title"]
    right = [*(Piece(f"{text}  ", "status") for text in notices if text), _safety(save)]
    if save.problem:
        right = [_safety(save), Piece(f" {cell(save.problem, width // 2).rstrip()} ", "error")]
    room = width - width_of(right) - 2

    def left(title: str, system: str, phases: list[Line]) -> Line:
        names = [plain(text, role) for text, role in ((title, "title"), (system, "")) if text]
        track = joined(phases, Piece(" › ", "muted"))
        return (Piece(" "), *joined([joined([*names, *when], _DOT), track], Piece("   ")))

    for line in (left(title, ruleset.title, phases), left(title, ruleset.title, now)):
        if width_of(line) <= room:
            break
    else:
        spare = room - width_of(left("", "", now)) - len(_DOT.text)
        line = left(cell(title, spare).rstrip() if spare >= _SHORTEST_TITLE else "", "", now)
    return marked(spread(line, right, width), "bar")


class FightHeader(Panel):
    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], save: Save, *notices: str) -> None:
        self._values = ruleset, fight, save, notices
        when = fight.title, fight.round, fight.phase, ruleset.clock_text(fight)
        self.redraw_for(save, when, save.path, save.read_only, save.problem, notices)

    def draw(self, width: int, height: int) -> list[Line]:
        return [_line(*self._values, width)]
