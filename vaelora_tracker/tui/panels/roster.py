"""The roster: who gets a row, and which rows are in view."""

from collections.abc import Callable, Sequence
from typing import Any

from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.report import is_gone
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.tui.lines import Line, Piece, joined, marked, ticked
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.panels.roster_rows import Ranked, ranked, table

_WELCOME = (
    "Nobody is here yet.",
    "",
    "`edit`    make a character in a form",
    "`browse`  find creatures in the library",
    "`load`    bring in a party that you kept",
    "`saves`   open a demo or another save",
    "`?`       everything else, on one page",
)


def _fold(folded: Sequence[Combatant]) -> Line:
    groups = {"down": [c for c in folded if not c.out], "out": [c for c in folded if c.out]}
    parts = [
        (
            Piece(f"{len(members)} {word}:", "muted"),
            *(Piece(f" {who.tag}", "muted", f"who:{who.id}") for who in members[:40]),
        )
        for word, members in groups.items()
        if members
    ]
    return joined(parts, Piece(" · ", "muted"))


def _scene_row(ruleset: Ruleset[Any], scene: Combatant) -> Line:
    """Its clocks, and then its other powers by name. Empty if it has neither."""
    notes = ruleset.powers.roster_notes(scene)
    names = [name for name in scene.powers if not any(note.startswith(name) for note in notes)]
    parts = [*((Piece(note),) for note in notes), *((Piece(name, "muted"),) for name in names)]
    line = (Piece("scene ", "typed"), *joined(parts, Piece(", ", "muted")))
    return marked(line, target=f"who:{SCENE}") if parts else ()


class Roster(Panel):
    BORDER_TITLE = "Roster"

    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[Id, tuple[object, Ranked]] = {}

    def show(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        fight: Fight[Any],
        row_of: Callable[[Id], Row],
        named: Id | None,
    ) -> None:
        """`named` is whoever the GM is typing about, or has clicked."""
        if self._given is None or self._given[0] is not fight:
            self._everyone = sorted(fight, key=lambda who: not who.in_party)
            self._gone = [who for who in self._everyone if is_gone(ruleset, fight, who)]
            self._scene = _scene_row(ruleset, fight.scene)
        self._ruleset, self._library, self._fight, self._named = ruleset, library, fight, named
        self._row_of = row_of
        self.redraw_for(fight, library, named)

    @property
    def rows_wanted(self) -> int:
        """Two spare rows take statuses that overflow."""
        rows = len(self._everyone) - max(len(self._gone) - 1, 0) + bool(self._scene)
        return max(rows + 2, len(_WELCOME))

    def draw(self, width: int, height: int) -> list[Line]:
        fight, named = self._fight, self._named
        if not fight.combatants:
            return self.windowed([ticked(text) for text in _WELCOME], height)
        folded = [who for who in self._gone if who.id != named]
        if len(self._gone) == 1 and len(self._everyone) < height:
            folded = []
        foot = [_fold(folded)] if folded else []
        foot += [self._scene] if self._scene else []
        hidden = {who.id for who in folded}
        ids = [who.id for who in self._everyone if who.id not in hidden]
        focus, height = named if named in ids else fight.active, height - len(foot)
        shown = self.window(len(ids), height, ids.index(focus) if focus in ids else None)
        rows = [self._ranked(fight[ids[at]]) for at in shown]
        return [*(table(rows, fight.active, named, width, height) if rows else ()), *foot]

    def _ranked(self, who: Combatant) -> Ranked:
        """A command changes hardly anyone."""
        row, kept = self._row_of(who.id), self._kept.get(who.id)
        sources = who, row, who.id in self._fight.waiting, self._library
        if kept is None or kept[0] != sources:
            made = ranked(self._ruleset, self._library, self._fight, who, row)
            kept = self._kept[who.id] = sources, made
        return kept[1]
