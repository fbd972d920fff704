"""How someone fights in Vaelora when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.engine.library import Library
from vaelora_tracker.kit.usual import Aim, UsualPlay
from vaelora_tracker.systems.vaelora import SYSTEM, actions, simple_attacks
from vaelora_tracker.systems.vaelora.content import EnemyTrait
from vaelora_tracker.systems.vaelora.hooks import has_function
from vaelora_tracker.systems.vaelora.manoeuvres import SHIELDLESS
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter


def _recovering(who: Character) -> str:
    """The Minor action with which they get up, re-arm or pull free, if they have one to spare."""
    if not who.statuses or "minor" not in actions.left(who) or who.state == "overwhelmed":
        return ""
    lines = {"disarmed": "draw", "prone": "stand", SHIELDLESS: "draw shield"}
    line = next((line for status, line in lines.items() if who.has(status)), "")
    is_pinned = who.has("pinned") and "Pull Free" in who.all_powers
    return line or ('use "Pull Free"' if is_pinned else "")


class _Usual(UsualPlay[Fighter]):
    text = (
        "Simple enemies pick their targets by the rules. A defender takes their standing choice, "
        "else their largest pool among dodge, block and soak, keeping the Major action for a turn "
        "that is still to come. Foes also counter, as at the table."
    )

    def line(
        self, fight: Fight, who: Fighter, foes: Sequence[Fighter], aim: Aim[Fighter], defends: bool
    ) -> str:
        if isinstance(who, Character):
            can_attack = who.cleaves or "major" in actions.left(who)
            return _recovering(who) or (f"attack {aim(foes).tag}" if can_attack else "")
        planned = () if who.done else simple_attacks.plan(SYSTEM.ruleset, fight)
        return next((intent.line for intent in planned if intent.enemy.id == who.id), "")

    def is_done(self, who: Fighter) -> bool:
        return not (who.major or who.cleaves) if isinstance(who, Character) else who.done

    def with_health(self, who: Fighter, left: int, full: int) -> str:
        return f"health={full - 1}" if isinstance(who, Character) else f"dr={full}"

    def unplayed(self, who: Fighter, library: Library) -> list[tuple[str, str]]:
        names = () if isinstance(who, Character) else who.traits
        own = {name: library.get(EnemyTrait, name) for name in names if not has_function(name)}
        return [(name, "text only") for name, known in own.items() if not (known and known.power)]


USUAL = _Usual()
