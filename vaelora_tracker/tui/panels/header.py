"""The top line: which fight, where it stands, and whether it is safe."""

from collections.abc import Sequence
from typing import Any

from textual.content import Content

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.text import (
    BLANK,
    DOT,
    cell,
    joined,
    spread,
)

_SHORTEST_TITLE = 12


def _safety(save: Save) -> Content:
    if save.read_only:
        return Content.styled(" READ-ONLY ", "$chosen $status")
    if save.problem:
        return Content.styled(" NOT SAVED ", "$alarm")
    return Content.styled("saved " if save.path else "", "$muted")


def _line(
    ruleset: Ruleset[Any], fight: Fight[Any], save: Save, notices: Sequence[str], width: int
) -> Content:
    """Word the header. As it narrows, the other phases go, then the system, then the title."""
    title = fight.title or "Untitled"
    when = Content.styled(f"Round {fight.round}" if fight.running else "Setting up", "bold")
    when = joined([when, Content(ruleset.clock_text(fight))])
    phases = {
        phase: Content.assemble(
            (name.upper(), "$title") if phase == fight.phase else (name, "$muted")
        )
        for phase, name in ruleset.phases.items()
        if fight.running and len(ruleset.phases) > 1
    }
    track, now = (
        joined(phases.values(), Content.styled(" › ", "$muted")),
        phases.get(fight.phase, BLANK),
    )
    right = Content.assemble(*((f"{text}  ", "$status") for text in notices if text), _safety(save))
    if save.problem:
        right = _safety(save).append_text(f" {cell(save.problem, width // 2).rstrip()} ", "$danger")
    room = width - right.cell_length - 2

    def left(title: str, system: str, phases: Content) -> Content:
        names = joined([Content.styled(title, "$title"), Content(system), when])
        return joined([names, phases], Content("   ")).pad_left(1)

    for line in (left(title, ruleset.title, track), left(title, ruleset.title, now)):
        if line.cell_length <= room:
            break
    else:
        spare = room - left("", "", now).cell_length - DOT.cell_length
        line = left(cell(title, spare).rstrip() if spare >= _SHORTEST_TITLE else "", "", now)
    return spread(line, right, width).stylize_before("$bar")


class FightHeader(Panel):
    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], save: Save, *notices: str) -> None:
        self._values = ruleset, fight, save, notices
        self.redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        return [_line(*self._values, width)]
