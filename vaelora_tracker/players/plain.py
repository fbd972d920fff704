"""The view in words, for a pipe or a screen reader."""

from collections.abc import Sequence

from vaelora_tracker.engine.text import listed, printable
from vaelora_tracker.players.rolls import PublicRoll
from vaelora_tracker.players.view import Marker, PublicCombatant, PublicZone, View

STALE = "Stale: waiting for the GM's save…"


def heading(view: View) -> str:
    if not view.round:
        return "The fight is over" if view.over else "Getting ready"
    return " · ".join(filter(None, (f"Round {view.round}", view.phase_title)))


def health(who: PublicCombatant) -> str:
    return f"{who.measure} {who.figures}".strip()


def supplies(who: PublicCombatant) -> list[str]:
    """Word what they keep count of, and then their powers."""
    powers = (f"{one.name} ({one.state})" if one.state else one.name for one in who.powers)
    return [*(f"{supply.label} {supply.value}" for supply in who.supplies), *powers]


def deed(roll: PublicRoll) -> str:
    return f"{roll.deed} against {listed(roll.against)}" if roll.against else roll.deed


def result(roll: PublicRoll) -> str:
    return f"{roll.result}, {roll.outcome}" if roll.outcome else roll.result


def melee(who: PublicCombatant) -> str:
    return f"fighting {listed(who.engaged)}" if who.engaged else ""


def zone_title(zone: PublicZone) -> str:
    return zone.name or "Elsewhere"


def zone_links(zone: PublicZone) -> str:
    return f"next to {listed(zone.links)}" if zone.links else ""


def sides(melee: Sequence[Marker]) -> list[list[Marker]]:
    """Return the party's members of a melee, and then the foes."""
    both = [who for who in melee if who.side != "foe"], [who for who in melee if who.side == "foe"]
    return [side for side in both if side]


def _figure(who: PublicCombatant) -> str:
    facts = (health(who), who.state, *who.statuses, *supplies(who), melee(who))
    return f"{who.name} ({who.side}): {', '.join(filter(None, facts))}"


def _zone(zone: PublicZone) -> str:
    groups = [*map(sides, zone.melees), *([[list(zone.others)]] if zone.others else [])]
    there = (" vs ".join(", ".join(who.name for who in side) for side in one) for one in groups)
    links = f" ({zone_links(zone)})" if zone.links else ""
    return f"{zone_title(zone)}{links}: {'; '.join(there) or 'nobody'}"


def _roll(roll: PublicRoll) -> str:
    faces = " ".join(f"[{die.face}]" if die.counts else str(die.face) for die in roll.dice)
    return f"{roll.who} {deed(roll)}: {faces + ' → ' if faces else ''}{result(roll)}".lstrip()


def lines(view: View) -> list[str]:
    parts = (
        view.stale and STALE,
        heading(view),
        view.active and f"Up: {view.active}",
        view.next and f"Next: {view.next}",
        *map(_figure, view.combatants),
        view.zones and "Field:",
        *map(_zone, view.zones),
        view.rolls and "Rolls, newest first:",
        *map(_roll, view.rolls),
    )
    return [printable(part) for part in parts if part and isinstance(part, str)]
