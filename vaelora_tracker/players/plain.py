"""The view in words, for a pipe or a screen reader."""

from vaelora_tracker.core.text import printable
from vaelora_tracker.players.rolls import PublicRoll
from vaelora_tracker.players.view import Figure, View

STALE = "Stale: waiting for the save…"


def heading(view: View) -> str:
    if not view.round:
        return "Getting ready"
    return " · ".join(filter(None, (f"Round {view.round}", view.phase_title)))


def _figure(who: Figure) -> str:
    facts = ", ".join(filter(None, (who.figures, who.state, *who.statuses)))
    return f"{who.name} ({who.side}): {facts}"


def _roll(roll: PublicRoll) -> str:
    faces = " ".join(f"[{die.face}]" if die.counts else str(die.face) for die in roll.dice)
    return f"{roll.who} {roll.kind}: {faces + ' → ' if faces else ''}{roll.result}".lstrip()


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
