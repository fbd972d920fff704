"""A unit on the roster and on its sheet."""

from vaelora_tracker.engine.rows import Row, RowTone, bar
from vaelora_tracker.systems.five_actions import rolls, wounds
from vaelora_tracker.systems.five_actions.sheet import ACTIONS, SKILLS, Fight, Unit


def _tone(who: Unit) -> RowTone:
    if who.state != "up":
        return "grave" if who.state == "dying" else "down"
    return "grave" if who.hp * 4 <= who.max_hp else "hurt" if who.hp * 2 <= who.max_hp else "well"


def row(fight: Fight, who: Unit) -> Row:
    notes = []
    if who.state == "dying":
        notes.append(f"stable on {wounds.stabilises_above(who) + 1}+")
    elif who.id == fight.active:
        if who.attacks:
            notes.append(f"next attack costs {who.attacks + 1}")
        if who.moves:
            notes.append(f"next move costs {who.moves + 1}")
        if who.follow_up is not None and who.dual_wields:
            notes.append("off hand ready")
    actions = "Actions" if who.id == fight.active else "Reactions"
    supplies = (
        (actions, who.actions_left, ACTIONS if fight.running else 0),
        ("Stamina", who.stamina, who.max_stamina),
        ("Inspiration", who.inspiration, who.max_inspiration),
    )
    return Row(
        track=bar(who.hp, who.max_hp),
        figures=f"{who.hp}/{who.max_hp}",
        supplies=tuple((label, f"{left}/{most}") for label, left, most in supplies if most),
        state="" if who.state == "up" else who.state.title(),
        tone=_tone(who),
        columns=(
            f"Sta {who.stamina}/{who.max_stamina}" if who.max_stamina else "",
            f"Insp {who.inspiration}" if who.max_inspiration else "",
        ),
        notes=tuple(notes),
        resources=bar(who.actions_left, ACTIONS, "●", "·"),
    )


def glance(who: Unit) -> str:
    if who.state != "up":
        return "dead" if who.state == "dead" else "down"
    return "unhurt" if who.hp >= who.max_hp else "hurt" if who.hp * 2 > who.max_hp else "badly hurt"


def sheet(fight: Fight, who: Unit) -> list[tuple[str, str]]:
    rows = [
        ("Hit points", f"{who.hp}/{who.max_hp}" + ("" if who.state == "up" else f", {who.state}")),
        ("Initiative", str(who.init or 0)),
    ]
    for skill in dict.fromkeys((*SKILLS, *sorted(who.skills))):
        roll = rolls.skill_roll(fight, who, (skill,), rolls.Slant())
        rows.append((skill.title(), f"{who.skill(skill)}, rolls {roll.expr}"))
    rows.append(("Weapon", f"{who.damage} damage, size {who.size}, {who.cost} Stamina"))
    if who.offhand:
        flaw = "" if who.dual_wields else ", too large"
        rows.append(("Off hand", f"{who.offhand} damage, size {who.offsize}{flaw}"))
    if who.id == fight.active:
        costs = f"an attack costs {who.attacks + 1}, a move {who.moves + 1}"
        rows.append(("Actions", f"{who.actions_left}; {costs}"))
    elif fight.running:
        rows.append(("Reactions", str(who.actions_left)))
    return rows
