"""How someone fights in Vaelora when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.engine.house_rules import takes_best_defence
from vaelora_tracker.engine.library import Library
from vaelora_tracker.kit.usual import Aim, UsualPlay
from vaelora_tracker.systems.vaelora import SYSTEM, actions, defences, pools, simple_attacks
from vaelora_tracker.systems.vaelora.content import EnemyTrait
from vaelora_tracker.systems.vaelora.hearing import is_heard
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter
from vaelora_tracker.systems.vaelora.strikes import PLAIN, Strike, usual_strike


def _defence(fight: Fight, who: Fighter, strike: Strike) -> str:
    if not isinstance(who, Character) or who.defend or takes_best_defence(fight, who):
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


class _Usual(UsualPlay[Fighter]):
    text = (
        "Simple enemies pick their targets by the rules. A defender takes their standing choice, "
        "else their largest pool among dodge, block and soak, keeping the Major action for a turn "
        "that is still to come. With `rule defend=best`, foes also counter, as at the table."
    )

    def line(
        self, fight: Fight, who: Fighter, foes: Sequence[Fighter], aim: Aim[Fighter], defends: bool
    ) -> str:
        if isinstance(who, Character):
            if not (who.cleaves or "major" in actions.left(who)):
                return ""
            foe, strike = aim(foes), usual_strike(who)
        else:
            planned = () if who.done else simple_attacks.plan(SYSTEM.ruleset, fight)
            target = next((target for enemy, target in planned if enemy == who.id), None)
            if target is None:
                return ""
            foe, strike = fight[target], PLAIN
        return f"attack {foe.tag} {_defence(fight, foe, strike) if defends else ''}"

    def is_done(self, who: Fighter) -> bool:
        return not (who.major or who.cleaves) if isinstance(who, Character) else who.done

    def with_health(self, who: Fighter, left: int, full: int) -> str:
        return f"health={full - 1}" if isinstance(who, Character) else f"dr={full}"

    def unplayed(self, who: Fighter, library: Library) -> list[tuple[str, str]]:
        names = () if isinstance(who, Character) else who.traits
        own = {name: library.get(EnemyTrait, name) for name in names if not is_heard(name)}
        return [(name, "text only") for name, known in own.items() if not (known and known.power)]


USUAL = _Usual()
