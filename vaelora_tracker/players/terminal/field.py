"""The field in a terminal: each zone with its links, its melees and those who stand apart."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from vaelora_tracker.players.plain import sides, zone_links, zone_title
from vaelora_tracker.players.terminal.style import FOE, GOLD, PARTY, SOFT, fitted, styled
from vaelora_tracker.players.view import Marker, PublicZone, View


def _names(some: Sequence[Marker]) -> Text:
    def style(who: Marker) -> str:
        if who.is_down:
            return f"strike {SOFT}"
        return f"bold {GOLD}" if who.turn == "up" else FOE if who.side == "foe" else PARTY

    return styled(", ", SOFT).join(styled(who.name, style(who)) for who in some)


def _contents(zone: PublicZone) -> Text:
    melees = [styled(" vs ", SOFT).join(map(_names, sides(melee))) for melee in zone.melees]
    parts = [*melees, _names(zone.others), styled(zone_links(zone), f"italic {SOFT}")]
    return styled(" · ", SOFT).join(part for part in parts if part)


def field_lines(view: View, width: int, height: int) -> list[Text]:
    """Draw the zones in at most `height` lines: wrapped if there is room, else a line each."""
    zones = view.zones
    if len(zones) > height:
        zones = tuple(zone for zone in zones if zone.melees or zone.others)[:height]
    if not zones:
        return []
    names = max(cell_len(zone_title(zone)) for zone in zones) + 2
    console = Console(width=max(width - names, 8))
    rows = [list(_contents(zone).wrap(console, console.width)) for zone in zones]
    if sum(map(len, rows)) > height:
        rows = [[_contents(zone)] for zone in zones]
    return [
        fitted(styled("" if place else zone_title(zone), "bold"), names) + line
        for zone, lines in zip(zones, rows, strict=True)
        for place, line in enumerate(lines)
    ]
