"""How someone fights in a d20 game when the app decides."""

from collections.abc import Sequence
from functools import lru_cache

from vaelora_tracker.engine import places
from vaelora_tracker.kit.d20 import conditions, turn, weapons
from vaelora_tracker.kit.d20.declaring import by_type
from vaelora_tracker.kit.d20.ruleset import D20Ruleset
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.kit.d20.weapons import Weapon
from vaelora_tracker.kit.usual import Aim, UsualPlay, attack_on
from vaelora_tracker.language.action import Action, read_action


@lru_cache(maxsize=1024)
def _strongest(attacks: tuple[Weapon, ...]) -> Weapon:
    def strength(attack: Weapon) -> int:
        return sum(sum(expr.span) + 2 * expr.modifier for expr, _ in by_type(attack.damage))

    return max(attacks, key=strength)


class D20Play(UsualPlay[Fighter]):
    text = (
        "Each stands up if prone, and makes all their attacks, with their most damaging weapon and "
        "their off hand."
    )

    def __init__(self, game: D20Ruleset) -> None:
        self.game = game

    def recovery(self, fight: Fight, who: Fighter) -> str:
        """The line with which they first deal with a status; empty if there is none."""
        can_stand = not who.movement_spent and turn.feet_left(fight, who, standing=True)
        return "stand" if who.has(conditions.PRONE) and can_stand else ""

    def may_attack(self, who: Fighter, foe: Fighter) -> bool:
        return foe.id not in conditions.sources(who, conditions.CHARMED)

    def action(
        self, fight: Fight, who: Fighter, foes: Sequence[Fighter], aim: Aim[Fighter]
    ) -> Action | None:
        is_hindered = who.statuses and not turn.barred(fight, who, "action")
        if is_hindered and (line := self.recovery(fight, who)):
            return read_action(line)
        is_main = who.action or who.attacks_left > 0
        if not (is_main or self.game.has_offhand_attack(fight, who)):
            return None
        foes = [foe for foe in foes if not self.is_barred(fight, who, foe)]
        if not foes or turn.barred(fight, who, "action"):
            return None
        if not is_main:
            return attack_on(aim(foes), "offhand")
        attacks = who.all_attacks
        if places.is_hampered(self.game, fight, who):
            attacks = tuple(one for one in attacks if not one.ranged) or attacks
        return attack_on(aim(foes), weapons.quoted(_strongest(attacks).name))

    def is_barred(self, fight: Fight, who: Fighter, foe: Fighter) -> bool:
        return bool(who.statuses or foe.statuses) and not self.may_attack(who, foe)

    def weapon(self, who: Fighter) -> str:
        return weapons.quoted(_strongest(who.all_attacks).name)

    def attacks(self, who: Fighter) -> int:
        return 0 if turn.barred(Fight(), who, "action") else who.attacks_per_action
