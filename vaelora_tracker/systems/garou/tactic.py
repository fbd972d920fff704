"""How the simulator plays Garou."""

from vaelora_tracker.core.order import opponents
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.systems.garou import actions, attacks, stances
from vaelora_tracker.systems.garou.sheet import Character, Fight

TEXT = (
    "Everyone attacks the opponent who is closest to falling, and spends Rage on every action "
    "that the cap allows, up to ten. A defender takes the defence that is best on a tie, and "
    "relents when they have too few traits to bid. Nobody retests, overbids or shifts shape."
)

_MOST_ACTIONS = 10


def _defence(fight: Fight, who: Character, foe: Character, mode: str) -> str:
    blow = stances.attacking(fight, who, mode)
    merits = {}
    for word in attacks.open_defences(who, foe, mode):
        theirs, own = attacks.facing(fight, who, foe, blow, word, mode)
        if own.bid <= own.traits:
            merits[word] = (stances.tie_goes(theirs, own), own.bid)
    return min(merits, key=merits.__getitem__, default="relent")


def next_line(ruleset: Ruleset[Character], fight: Fight) -> str:
    who = None if fight.active is None else fight[fight.active]
    if who is None or who.down or not actions.can_afford(who):
        return "next"
    foes = opponents(ruleset, fight, who.id)
    if not foes or who.actions + who.hastened >= _MOST_ACTIONS:
        return "next"
    foe = min(foes, key=lambda foe: (foe.id not in who.holds, foe.boxes - foe.marked))
    for mode in dict.fromkeys((attacks.usual_mode(who), "brawl")):
        defence = _defence(fight, who, foe, mode)
        # A blow that meets no resistance needs no bid, so two spent fighters still reach an end.
        if defence == "relent" or stances.attacking(fight, who, mode).bid <= who.left("physical"):
            return f"attack {foe.tag} {mode} {defence}"
    return "next"
