"""The roster: who gets a row, under which zone, and which rows are in view."""

from collections.abc import Callable, Sequence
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
    """The party's rows and the zones' names stay in view, and the foes scroll among them."""

    BORDER_TITLE = "Roster"
    _fight: Fight[Any] | None = None
    _library = Library()
    _named: Id | None = None

    def show(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        fight: Fight[Any],
        row_of: Callable[[Id], Row],
        named: Id | None,
    ) -> None:
        """Show the fight. `named` is whoever the GM is typing about, or has clicked."""
        if fight is self._fight and library is self._library and named == self._named:
            return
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
        self.rows_needed = sum(who.in_party for who in there) + headings + 1
        """The rows for the party, the zones and one foe."""
        # Two spare rows take statuses that overflow.
        rows = len(there) + headings + bool(gone) + bool(self._scene) + 2
        self.rows_wanted = max(rows, len(_WELCOME))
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
        if (
            len(self._gone) == 1
            and self.rows_wanted - 2 < height
            and not self._zones(self._everyone)
        ):
            folded = []
        left_out = {who.id for who in folded}
        listed = [who for who in self._everyone if who.id not in left_out]
        zones = self._zones(listed)
        foot = [line for line in (_gone_row(folded), self._scene) if line]

        # When rows are short the foot goes first, and then the zones' own rows.
        party = [who for who in listed if who.in_party]
        least = min(len(party) + 1, len(listed))
        if len(party) > height + 2:
            party, least = [], 1
        headings = len(zones) if least + len(zones) <= height else 0
        foot = foot[: max(height - least - headings, 0)]
        pinned = {who.id for who in party} if len(party) < height else set()
        others = [who.id for who in listed if who.id not in pinned]
        focus = named if named in others else fight.active
        room = height - len(foot) - headings
        follow = others.index(focus) if focus in others else None
        if len(party) == height and named not in others:
            in_view = {who.id for who in party}
        else:
            window = self.window(len(others), room - len(pinned), follow)
            in_view = pinned | {others[place] for place in window}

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
