"""How someone fights in Vaelora when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.kit.usual import Aim, UsualPlay, attack_on
from vaelora_tracker.language.action import Action, read_action
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.systems.vaelora import SYSTEM, actions, pools, simple_attacks
from vaelora_tracker.systems.vaelora.content import EnemyTrait
from vaelora_tracker.systems.vaelora.hooks import has_function
from vaelora_tracker.systems.vaelora.manoeuvres import SHIELDLESS
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter
from vaelora_tracker.systems.vaelora.strikes import strike_with, usual_strike


def _recovering(fight: Fight, who: Character) -> Action | None:
    """The Minor action with which they get up, re-arm or pull free, if they have one to spare."""
    if "minor" not in actions.left(who) or who.state == "overwhelmed":
        return None
    lines = {"disarmed": "draw", "prone": "stand", SHIELDLESS: "draw shield"}
    if "Pull Free" in who.all_powers:
        lines["pinned"] = 'use "Pull Free"'
    needed = (read_action(line) for status, line in lines.items() if who.has(status))
    return next(needed, None) or _drawing_for_melee(fight, who)


def _drawing_for_melee(fight: Fight, who: Character) -> Action | None:
    """An archer who is caught in a melee draws a weapon that then has more dice than the bow."""
    if len(who.weapons) < 2 or "major" not in actions.left(who):
        return None
    held = usual_strike(who)
    if not (held.ranged and pools.is_in_melee(fight, who)):
        return None
    strikes = [strike_with(who, weapon) for weapon in who.weapons]
    dice = {
        one.item.name: pools.striking(who, one).size for one in strikes if one.item and one.melee
    }
    best = max(dice, key=dice.__getitem__, default="")
    is_better = best and dice[best] >= pools.striking(who, held).size
    return Action.of("draw", quote(best)) if is_better else None


class _Usual(UsualPlay[Fighter]):
    text = (
        "Simple enemies pick their targets by the rules. A defender takes their standing choice, "
        "else their largest pool among dodge, block and soak, keeping the Major action for a turn "
        "that is still to come. Foes also counter, as at the table."
    )

    def action(
        self, fight: Fight, who: Fighter, foes: Sequence[Fighter], aim: Aim[Fighter]
    ) -> Action | None:
        if isinstance(who, Character):
            if "major" not in actions.left(who):
                foes = [foe for foe in foes if is_nearby(who, foe)] if who.cleaves else ()
            return _recovering(fight, who) or (attack_on(aim(foes)) if foes else None)
        planned = () if who.done else simple_attacks.plan(SYSTEM.ruleset, fight)
        return next((read_action(one.line) for one in planned if one.enemy.id == who.id), None)

    def health_name(self, who: Fighter) -> str:
        return "Health" if isinstance(who, Character) else "DR"

    def with_health(self, who: Fighter, left: int, full: int) -> str:
        return f"health={full - 1}" if isinstance(who, Character) else f"dr={full}"

    def unplayed(self, who: Fighter, library: Library) -> list[tuple[str, str]]:
        names = () if isinstance(who, Character) else who.traits
        own = {name: library.get(EnemyTrait, name) for name in names if not has_function(name)}
        return [(name, "text only") for name, known in own.items() if not (known and known.power)]


USUAL = _Usual()
