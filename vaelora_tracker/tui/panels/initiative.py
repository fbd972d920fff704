"""The initiative panel: the order, and then those who act outside it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from rich.cells import cell_len
from textual.content import Content

from vaelora_tracker.engine.fight import SETUP, TURNS, Combatant, Fight, Id
from vaelora_tracker.engine.order import can_act, order
from vaelora_tracker.engine.report import is_gone
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import QueuedAttack, Ruleset
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.text import (
    cell,
    clickable,
    fit,
    name_cell,
    pad,
    rule,
)


def _mark(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> tuple[str, str]:
    """Return the sign before someone's name, and its style."""
    if who.id == fight.active or who.id in fight.sharing:
        return "▶", "$title"
    if who.id == fight.triggered or who.id in fight.called:
        return "»", "$title"
    if who.id in fight.waiting:
        return "…", "$status"
    if not can_act(ruleset, fight, who):
        return "✗" if ruleset.is_down(who) else "–", "$muted"
    return ("✓", "$muted") if who.id in fight.passed else (" ", "")


def _row(line: Content, who: Id, width: int, *, is_active: bool = False) -> Content:
    return clickable(fit(line, width).stylize_before("$active" if is_active else ""), "who", who)


def _kin(name: str, members: list[Combatant], is_done: bool, width: int) -> Content:
    count = f" ×{len(members)}" if len(members) > 1 else ""
    label = cell(name, min(cell_len(name), width - 2 - len(count))), f"${members[0].side}"
    line = Content.assemble(("✓ " if is_done else "  ", "$muted"), label, (count, "$muted"))
    return _row(line, members[0].id, width)


class InitiativePanel(Panel):
    """The order. Its rows are worded only when they come into view."""

    BORDER_TITLE = "Initiative"

    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], row_of: Callable[[Id], Row]) -> None:
        self.ruleset, self.fight, self._row_of = ruleset, fight, row_of
        self.ranked = [who for who in order(ruleset, fight) if not is_gone(ruleset, fight, who)]
        placed = {who.id for who in self.ranked}
        rest = [c for c in fight if not (c.id in placed or c.out or ruleset.is_down(c))]
        self.tags = max([len(who.tag) for who in fight], default=1)
        self.queued_attacks = ruleset.queued_attacks(fight)
        self.tail: list[Callable[[int], Content]] = [
            partial(self._queued, queued) for queued in self.queued_attacks
        ]
        busy = {queued.who for queued in self.queued_attacks}
        idle = sorted((c for c in rest if c.id not in busy), key=lambda c: c.base_name)
        is_over = fight.phase not in (SETUP, "start", TURNS)
        for name, members in groupby(idle, lambda c: c.base_name):
            self.tail.append(partial(_kin, name, list(members), is_over))
        if self.tail:
            self.tail.insert(0, self._divider)
        self.width_wanted = self._measure()
        self.redraw()

    @property
    def rows_wanted(self) -> int:
        return len(self.ranked) + len(self.tail)

    def _measure(self) -> int:
        """Return the width that shows every name whole."""
        names = max([len(who.name) for who in self.ranked], default=0)
        spend = ""
        # If a row cannot be made, `draw` reports it.
        with suppress(Exception):
            spend = self._row_of(self.ranked[0].id).resources
        return self.tags + names + 9 + (len(spend) and max(len(spend), 3) + 1)

    def _queued(self, queued: QueuedAttack, width: int) -> Content:
        is_next, tag = queued is self.queued_attacks[0], self.fight[queued.who].tag
        sign = "▶ " if is_next else "  ", "$title"
        line = Content.assemble(sign, (pad(tag, self.tags + 1), "$typed"), queued.text)
        return _row(line, queued.who, width, is_active=is_next)

    def _divider(self, width: int) -> Content:
        phases = list(self.ruleset.phases)
        later = [phase for phase in phases[phases.index(TURNS) + 1 :] if phase != "end"]
        title = self.ruleset.phases[later[0]] if later else "No initiative"
        style = "$title" if later and self.fight.phase == later[0] else "$muted"
        return rule(Content.assemble(("─ ", "$line"), (title, style), " "), width)

    def draw(self, width: int, height: int) -> list[Content]:
        ruleset, fight = self.ruleset, self.fight
        ids = [who.id for who in self.ranked]
        follow = ids.index(fight.active) if fight.active in ids else 0
        if self.queued_attacks:
            follow = len(ids) + min(len(self.queued_attacks), max(height - 3, 1))
        shown = self.window(self.rows_wanted, height, follow, fight.round)
        ranked = self.ranked[shown.start : shown.stop]
        facts = [
            (c, ruleset.initiative_text(fight, c), self._row_of(c.id).resources) for c in ranked
        ]
        scores = max([len(score) for _, score, _ in facts], default=0)
        spends = max([cell_len(spend) for _, _, spend in facts], default=0)
        lines = []
        for who, score, spend in facts:
            mark = _mark(ruleset, fight, who)
            styles = (
                ["$muted"] * 4
                if mark[1] == "$muted"
                else ["$typed", f"${who.side}", "bold", "$good"]
            )
            left = Content.assemble(mark, (f" {pad(who.tag, self.tags)} ", styles[0]))
            right = Content.assemble(
                (f" {score:>{scores}}", styles[2]),
                (f" {pad(spend, spends)}" if spends else "", styles[3]),
            )
            name = name_cell(who.name, width - left.cell_length - right.cell_length), styles[1]
            line = Content.assemble(left, name, right)
            lines.append(_row(line, who.id, width, is_active=who.id == fight.active))
        return lines + [self.tail[at - len(ids)](width) for at in shown if at >= len(ids)]
