"""The view in words, for a pipe or a screen reader."""

from vaelora_tracker.engine.text import listed, printable
from vaelora_tracker.players.rolls import PublicRoll
from vaelora_tracker.players.view import Figure, View

STALE = "Stale: waiting for the save…"


def heading(view: View) -> str:
    if not view.round:
        return "The fight is over" if view.over else "Getting ready"
    return " · ".join(filter(None, (f"Round {view.round}", view.phase_title)))


def health(who: Figure) -> str:
    return f"{who.measure} {who.figures}".strip()


def supplies(who: Figure) -> list[str]:
    """And then their powers."""
    powers = (f"{one.name} ({one.state})" if one.state else one.name for one in who.powers)
    return [*(f"{supply.label} {supply.value}" for supply in who.supplies), *powers]


def deed(roll: PublicRoll) -> str:
    return f"{roll.kind} against {listed(roll.against)}" if roll.against else roll.kind


def result(roll: PublicRoll) -> str:
    return f"{roll.result}, {roll.outcome}" if roll.outcome else roll.result


def _figure(who: Figure) -> str:
    facts = ", ".join(filter(None, (health(who), who.state, *who.statuses, *supplies(who))))
    return f"{who.name} ({who.side}): {facts}"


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
        view.rolls and "Rolls, newest first:",
        *map(_roll, view.rolls),
    )
    return [printable(part) for part in parts if part and isinstance(part, str)]
