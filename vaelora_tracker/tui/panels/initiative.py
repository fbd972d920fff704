"""The initiative panel: the order, and then those who act outside it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from vaelora_tracker.core.fight import SETUP, TURNS, Combatant, Fight
from vaelora_tracker.core.order import can_act, order
from vaelora_tracker.core.report import is_gone
from vaelora_tracker.core.ruleset import QueuedAttack, Ruleset
from vaelora_tracker.tui.lines import Line, Piece, cell, fit, marked, name_cell, pad, width_of
from vaelora_tracker.tui.panels.panel import Panel


def _mark(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> Piece:
    if who.id == fight.active or who.id in fight.sharing:
        return Piece("▶", "title")
    if who.id == fight.triggered or who.id in fight.called:
        return Piece("»", "title")
    if who.id in fight.waiting:
        return Piece("…", "status")
    if not can_act(ruleset, fight, who):
        return Piece("✗" if ruleset.is_down(who) else "–", "muted")
    return Piece("✓", "muted") if who.id in fight.passed else Piece(" ")


def _kin(name: str, members: list[Combatant], is_done: bool, width: int) -> Line:
    count = f" ×{len(members)}" if len(members) > 1 else ""
    label = Piece(cell(name, min(cell_len(name), width - 2 - len(count))), members[0].side)
    line = (Piece("✓ " if is_done else "  ", "muted"), label, Piece(count, "muted"))
    return marked(line, target=f"who:{members[0].id}")


class InitiativePanel(Panel):
    """Rows are worded only when they come into view."""

    BORDER_TITLE = "Initiative"
    fight: Fight[Any] = None  # type: ignore[assignment]

    def show(self, ruleset: Ruleset[Any], fight: Fight[Any]) -> None:
        if fight is self.fight:
            return
        self.ruleset, self.fight = ruleset, fight
        self.ranked = [who for who in order(ruleset, fight) if not is_gone(ruleset, fight, who)]
        placed = {who.id for who in self.ranked}
        rest = [c for c in fight if not (c.id in placed or c.out or ruleset.is_down(c))]
        self.tags = max([len(who.tag) for who in fight], default=1)
        self.queued_attacks = ruleset.queued_attacks(fight)
        self.tail: list[Callable[[int], Line]] = [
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
        """The width that shows every name whole."""
        names = max([len(who.name) for who in self.ranked], default=0)
        spend = ""
        # If a row cannot be made, `draw` reports it.
        with suppress(Exception):
            spend = self.ruleset.row(self.fight, self.ranked[0]).resources
        return self.tags + names + 9 + (len(spend) and max(len(spend), 3) + 1)

    def _queued(self, queued: QueuedAttack, width: int) -> Line:
        is_next, tag = queued is self.queued_attacks[0], self.fight[queued.who].tag
        sign = Piece("▶ " if is_next else "  ", "title")
        line = (sign, Piece(pad(tag, self.tags + 1), "typed"), Piece(queued.text))
        return marked(fit(line, width), "active" * is_next, f"who:{queued.who}")

    def _divider(self, width: int) -> Line:
        phases = list(self.ruleset.phases)
        later = [phase for phase in phases[phases.index(TURNS) + 1 :] if phase != "end"]
        title = self.ruleset.phases[later[0]] if later else "No initiative"
        role = "title" if later and self.fight.phase == later[0] else "muted"
        rule = Piece(" " + "─" * (width - len(title) - 3), "border")
        return Piece("─ ", "border"), Piece(title, role), rule

    def draw(self, width: int, height: int) -> list[Line]:
        ruleset, fight = self.ruleset, self.fight
        ids = [who.id for who in self.ranked]
        follow = ids.index(fight.active) if fight.active in ids else 0
        if self.queued_attacks:
            follow = len(ids) + min(len(self.queued_attacks), max(height - 3, 1))
        shown = self.window(self.rows_wanted, height, follow, fight.round)
        ranked = self.ranked[shown.start : shown.stop]
        scores = ["" if (n := ruleset.initiative(fight, c)) is None else str(n) for c in ranked]
        spends = [ruleset.row(fight, who).resources for who in ranked]
        score_width = max(map(len, scores), default=0)
        spend_width = max(map(cell_len, spends), default=0)
        lines = []
        for who, score, spend in zip(ranked, scores, spends, strict=True):
            mark = _mark(ruleset, fight, who)
            is_spent = mark.role == "muted"
            left = (mark, Piece(f" {pad(who.tag, self.tags)} ", "muted" if is_spent else "typed"))
            right = [Piece(f" {score:>{score_width}}", "muted" if is_spent else "bold")]
            if spend_width:
                right.append(Piece(f" {pad(spend, spend_width)}", "muted" if is_spent else "good"))
            name = name_cell(who.name, width - width_of((*left, *right)))
            line = fit((*left, Piece(name, "muted" if is_spent else who.side), *right), width)
            role = "active" if who.id == fight.active else ""
            lines.append(marked(line, role, f"who:{who.id}"))
        return lines + [self.tail[at - len(ids)](width) for at in shown if at >= len(ids)]
