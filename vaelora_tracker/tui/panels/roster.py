"""The roster: who gets a row, under which zone, and which rows are in view."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from textual.content import Content

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.report import is_gone
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.panels.roster_rows import COMMA, roster_entry, table
from vaelora_tracker.tui.text import BLANK, clickable, joined, rule, ticked

_WELCOME = (
    "Nobody is here yet.",
    "",
    "`edit`    make a character in a form",
    "`browse`  find creatures in the library",
    "`load`    bring in a party that you kept",
    "`saves`   open a demo or another save",
    "`?`       everything else, on one page",
)


def _gone_row(gone: Sequence[Combatant]) -> Content:
    groups = {"down": [c for c in gone if not c.out], "out": [c for c in gone if c.out]}
    return joined(
        Content.assemble(
            f"{len(members)} {word}:",
            *(clickable(Content(f" {who.tag}"), "who", who.id) for who in members[:40]),
        ).stylize("$muted")
        for word, members in groups.items()
        if members
    )


def _scene_row(ruleset: Ruleset[Any], scene: Combatant) -> Content:
    """Word the scene's clocks, and then its other powers by name. Empty if it has neither."""
    notes = ruleset.powers.roster_notes(scene)
    names = [name for name in scene.powers if not any(note.startswith(name) for note in notes)]
    parts = [*map(Content, notes), *(Content.styled(name, "$muted") for name in names)]
    line = Content.assemble(("scene ", "$typed"), joined(parts, COMMA))
    return clickable(line, "who", SCENE) if parts else BLANK


def _heading(zone: str, unshown: int, width: int) -> Content:
    more = f"{unshown} more " if unshown else ""
    return rule(Content.assemble((f"{places.zone_name(zone)} ", "$title"), (more, "$muted")), width)


class Roster(Panel):
    """The roster. The involved, the party and the zones' names stay, and other foes scroll."""

    BORDER_TITLE = "Roster"
    _fight: Fight[Any] | None = None
    _library = Library()
    _named: Id | None = None
    _involved: Sequence[Id] = ()

    def show(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        fight: Fight[Any],
        row_of: Callable[[Id], Row],
        named: Id | None,
        involved: Sequence[Id],
    ) -> None:
        """Show the fight.

        `named` is whoever the GM is typing about, or has clicked. `involved` are those who act or
        are acted on, who come before everyone else.
        """
        is_same = (named, involved) == (self._named, self._involved)
        if fight is self._fight and library is self._library and is_same:
            return
        self._involved = involved
        self._ruleset, self._library, self._fight, self._named = ruleset, library, fight, named
        self._row_of = row_of
        ranks = {fold(zone): rank for rank, zone in enumerate(places.zones(fight))}
        self._everyone = sorted(
            fight, key=lambda who: (ranks.get(fold(who.zone), len(ranks)), not who.in_party)
        )
        self._gone = [who for who in self._everyone if is_gone(ruleset, fight, who)]
        self._scene = _scene_row(ruleset, fight.scene)
        gone = {who.id for who in self._gone}
        there = [who for who in self._everyone if who.id not in gone]
        self.headings = headings = len(self._zones(there))
        foes = sum(not who.in_party for who in there if who.id in involved)
        self.rows_needed = sum(who.in_party for who in there) + headings + max(foes, 1)
        """The rows for the party, the zones, and the foes who are involved or else any one."""
        self._rows = len(there) + headings + bool(gone) + bool(self._scene)
        # Spare rows take the statuses and counters that overflow.
        spare = max(sum(bool(who.counters) for who in there), 2)
        self.rows_wanted = max(self._rows + spare, len(_WELCOME))
        self.redraw()

    def _zones(self, some: Sequence[Combatant]) -> dict[str, list[Combatant]]:
        """Group them by zone, in a fight that has more than one."""
        groups: dict[str, list[Combatant]] = {}
        for who in some:
            groups.setdefault(fold(who.zone), []).append(who)
        is_mapped = self._fight is not None and len(places.zones(self._fight)) > 1
        return groups if len(groups) > 1 or is_mapped else {}

    def draw(self, width: int, height: int) -> list[Content]:
        fight, named = self._fight, self._named
        if fight is None or not fight.combatants:
            return self.windowed([ticked(text) for text in _WELCOME], height)
        folded = [who for who in self._gone if who.id != named]
        if len(self._gone) == 1 and self._rows < height and not self._zones(self._everyone):
            folded = []
        left_out = {who.id for who in folded}
        listed = [who for who in self._everyone if who.id not in left_out]
        zones = self._zones(listed)
        foot = [line for line in (_gone_row(folded), self._scene) if line]

        # When rows are short the foot goes first, and then the zones' own rows.
        involved = {who.id for who in listed if who.id in self._involved}
        pinned = involved | {who.id for who in listed if who.in_party}
        least = max(len(pinned), min(sum(who.in_party for who in listed) + 1, len(listed)))
        headings = len(zones) if least + len(zones) <= height else 0
        foot = foot[: max(height - least - headings, 0)]
        room = height - len(foot) - headings
        if len(pinned) > room:
            pinned = set(islice((who for who in self._involved if who in involved), room))
        others = sorted(
            (who for who in listed if who.id not in pinned), key=lambda c: not c.in_party
        )
        window = self.window(len(others), room - len(pinned))
        in_view = pinned | {others[place].id for place in window}

        entries = [
            roster_entry(
                self._ruleset,
                self._library,
                fight,
                who,
                self._row_of(who.id),
                names_zone=bool(zones) and not headings,
            )
            for who in listed
            if who.id in in_view
        ]
        rows = table(entries, fight.active, named, width, room) if entries else {}
        lines = []
        for members in zones.values() if headings else [listed]:
            if headings:
                unshown = sum(who.id not in rows for who in members)
                lines.append(_heading(members[0].zone, unshown, width))
            lines += [line for who in members for line in rows.get(who.id, ())]
        return lines + foot
