"""How someone fights in a d20 game when the app decides."""

from collections.abc import Sequence
from functools import lru_cache

from vaelora_tracker.kit.d20 import conditions, turn, weapons
from vaelora_tracker.kit.d20.declaring import by_type
from vaelora_tracker.kit.d20.ruleset import D20Ruleset
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.kit.d20.weapons import Weapon
from vaelora_tracker.kit.usual import Aim, UsualPlay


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

    def line(
        self, fight: Fight, who: Fighter, foes: Sequence[Fighter], aim: Aim[Fighter], defends: bool
    ) -> str:
        if turn.barred(fight, who, "action"):
            return ""
        if who.statuses and (line := self.recovery(fight, who)):
            return line
        is_main = who.action or who.attacks_left > 0
        if not is_main and not self.game.has_offhand_attack(fight, who):
            return ""
        foes = [c for c in foes if not (who.statuses or c.statuses) or self.may_attack(who, c)]
        if not foes:
            return ""
        foe, weapon = aim(foes), _strongest(who.all_attacks) if is_main else who.second_weapon
        assert weapon is not None
        how = weapons.quoted(weapon.name) if is_main else "offhand"
        return f"attack {foe.tag} {how} {self.defence(fight, foe, weapon) if defends else ''}"

    def defence(self, fight: Fight, foe: Fighter, weapon: Weapon) -> str:
        """The word of `attack` for the reaction that its target would call; empty for none."""
        return ""

    def is_done(self, who: Fighter) -> bool:
        has_attack = who.action or who.attacks_left or (who.offhand_left and who.second_weapon)
        return not (has_attack or who.statuses)

    def weapon(self, who: Fighter) -> str:
        return weapons.quoted(_strongest(who.all_attacks).name)

    def attacks(self, who: Fighter) -> int:
        return 0 if turn.barred(Fight(), who, "action") else who.attacks_per_action
