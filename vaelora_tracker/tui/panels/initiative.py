"""The initiative panel: the order, and then those who act outside it."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from vaelora_tracker.engine.fight import SETUP, TURNS, Combatant, Fight, Id
from vaelora_tracker.engine.order import can_act, order
from vaelora_tracker.engine.report import is_gone
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import QueuedAttack, Ruleset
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


@lru_cache(maxsize=256)
def _line(who: Id, side: str, mark: Piece, is_active: bool, width: int, *texts: str) -> Line:
    tag, name, score, spend = texts
    roles = ("muted",) * 4 if mark.role == "muted" else ("typed", side, "bold", "good")
    left = (mark, Piece(f" {tag} ", roles[0]))
    right = (Piece(f" {score}", roles[2]), Piece(spend and f" {spend}", roles[3]))
    middle = Piece(name_cell(name, width - width_of((*left, *right))), roles[1])
    return marked(fit((*left, middle, *right), width), "active" * is_active, f"who:{who}")


def _kin(name: str, members: list[Combatant], is_done: bool, width: int) -> Line:
    count = f" ×{len(members)}" if len(members) > 1 else ""
    label = Piece(cell(name, min(cell_len(name), width - 2 - len(count))), members[0].side)
    line = (Piece("✓ " if is_done else "  ", "muted"), label, Piece(count, "muted"))
    return marked(line, target=f"who:{members[0].id}")


class InitiativePanel(Panel):
    """Rows are worded only when they come into view."""

    BORDER_TITLE = "Initiative"

    def show(self, ruleset: Ruleset[Any], fight: Fight[Any], row_of: Callable[[Id], Row]) -> None:
        self.ruleset, self.fight, self._row_of = ruleset, fight, row_of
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
            spend = self._row_of(self.ranked[0].id).resources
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
        facts = [
            (c, str(ruleset.initiative(fight, c)), self._row_of(c.id).resources) for c in ranked
        ]
        scores = max([len(score) for _, score, _ in facts], default=0)
        spends = max([cell_len(spend) for _, _, spend in facts], default=0)
        lines = []
        for who, score, spend in facts:
            texts = pad(who.tag, self.tags), who.name, score.rjust(scores), pad(spend, spends)
            mark, is_active = _mark(ruleset, fight, who), who.id == fight.active
            lines.append(_line(who.id, who.side, mark, is_active, width, *texts))
        return lines + [self.tail[at - len(ids)](width) for at in shown if at >= len(ids)]
