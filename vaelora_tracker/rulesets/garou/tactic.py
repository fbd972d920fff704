"""How the simulator plays Garou."""

from vaelora_tracker.core.order import opponents
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.rulesets.garou import actions
from vaelora_tracker.rulesets.garou.sheet import Character, Fight

TEXT = (
    "Everyone attacks the opponent who is closest to falling, and spends Rage on every action "
    "that the cap allows, up to ten. Defenders dodge. Nobody retests, overbids or shifts shape, "
    "and those who run out of traits fight on."
)

_MOST_ACTIONS = 10


def next_line(ruleset: Ruleset[Character], fight: Fight) -> str:
    who = None if fight.active is None else fight[fight.active]
    if who is None or who.down or not actions.can_afford(who):
        return "next"
    foes = opponents(ruleset, fight, who.id)
    if not foes or who.actions + who.hastened >= _MOST_ACTIONS:
        return "next"
    foe = min(foes, key=lambda foe: (foe.id not in who.holds, foe.boxes - foe.marked))
    return f"attack {foe.tag}"
