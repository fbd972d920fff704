"""How the simulator plays Vaelora."""

from vaelora_tracker.core.order import opponents
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.systems.vaelora import actions, defences, pools, simple_attacks
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter
from vaelora_tracker.systems.vaelora.strikes import PLAIN, Strike, usual_strike

TEXT = (
    "Everyone attacks the opponent who is closest to falling, and simple enemies pick their "
    "targets by the rules. A defender takes their standing choice, else their largest pool among "
    "dodge, block and soak, keeping the Major action for a turn that is still to come."
)


def _left_in(who: Fighter) -> int:
    if isinstance(who, Character):
        return who.max_health + 1 - who.injuries
    return who.dr - who.successes


def _defence(fight: Fight, who: Fighter, strike: Strike) -> str:
    if not isinstance(who, Character) or who.defend:
        return ""
    paid = actions.paid_with(who, "minor")
    is_saving = (paid == "major" or who.state == "overwhelmed") and who.id not in fight.passed
    if paid is None or is_saving:
        return "soak"
    penalty = defences.penalty(who).value
    dice = {"soak": pools.soaking(who, strike).size}
    dice["dodge"] = pools.dodging(who, strike).size + penalty
    if who.shield or who.block is not None:
        dice["block"] = pools.blocking(who, strike).size + penalty
    return max(dice, key=dice.__getitem__)


def next_line(ruleset: Ruleset[Fighter], fight: Fight) -> str:
    if fight.phase == "simple":
        for enemy, target in simple_attacks.plan(ruleset, fight):
            defence = _defence(fight, fight[target], PLAIN)
            return f"{fight[enemy].tag}: attack {fight[target].tag} {defence}"
    who = None if fight.active is None else fight[fight.active]
    if not isinstance(who, Character) or who.down:
        return "next"
    foes = opponents(ruleset, fight, who.id)
    if not foes or not (who.cleaves or "major" in actions.left(who)):
        return "next"
    foe = min(foes, key=_left_in)
    return f"attack {foe.tag} {_defence(fight, foe, usual_strike(who))}"
