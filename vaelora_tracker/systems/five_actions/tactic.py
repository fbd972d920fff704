"""How the simulator plays five actions."""

from vaelora_tracker.core.order import opponents
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.systems.five_actions.sheet import DISARMED, PRONE, Fight, Unit

TEXT = (
    "Everyone stands up, picks up their weapon, and attacks the opponent with the fewest hit "
    "points, keeping two actions to defend with. They use their better skill and a second weapon, "
    "fight unarmed once Stamina runs out, and use no feats or Inspiration."
)

_KEPT_FOR_DEFENCE = 2


def next_line(ruleset: Ruleset[Unit], fight: Fight) -> str:
    who = None if fight.active is None else fight[fight.active]
    if who is None or who.helpless or not (foes := opponents(ruleset, fight, who.id)):
        return "next"
    if who.has(PRONE) and who.actions:
        return "stand"
    if who.has(DISARMED):
        return f"clear {who.tag} {DISARMED}"
    foe = min(foes, key=lambda unit: unit.hp)
    can_pay = who.stamina >= who.cost
    how = "unarmed" if not can_pay else "shoot" if who.is_shooter else ""
    if who.follow_up is not None and who.dual_wields and can_pay:
        return f"offhand {foe.tag} {how}"
    if who.actions - (who.attacks + 1) >= _KEPT_FOR_DEFENCE:
        return f"attack {foe.tag} {how}"
    return "next"
