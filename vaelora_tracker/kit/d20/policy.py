"""How someone fights in a d20 game when the app decides."""

from collections.abc import Sequence
from functools import lru_cache

from vaelora_tracker.engine import places
from vaelora_tracker.kit.d20 import conditions, effects, turn, weapons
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
        "their off hand. At another zone they shoot if they can, and else they close in."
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
        is_dashing = who.dashes and self.game.steps_left(fight, who)
        if not (is_main or is_dashing or self.game.has_offhand_attack(fight, who)):
            return ""
        foes = [c for c in foes if not (who.statuses or c.statuses) or self.may_attack(who, c)]
        if not foes:
            return ""
        foe = aim(foes)
        if is_dashing and not is_main:
            return self._approach(fight, who, foe)
        attacks = who.all_attacks if is_main or not who.second_weapon else (who.second_weapon,)
        if places.has_zones(fight) and not (attacks := self._reaching(fight, who, foe, attacks)):
            return self._approach(fight, who, foe)
        weapon = _strongest(attacks)
        how = weapons.quoted(weapon.name) if is_main else "offhand"
        return f"attack {foe.tag} {how} {self.defence(fight, foe, weapon) if defends else ''}"

    def _reaching(
        self, fight: Fight, who: Fighter, foe: Fighter, attacks: tuple[Weapon, ...]
    ) -> tuple[Weapon, ...]:
        """The attacks that suit the distance: none that is hampered, and none that must walk."""
        melee = tuple(one for one in attacks if not one.ranged)
        steps = places.steps_to(self.game, fight, who, foe)
        if steps == 0:
            return (melee or attacks) if who.engaged else attacks
        shots = tuple(one for one in attacks if one.ranged or one.thrown or one.remote)
        return shots or (melee if steps == 1 and self.game.steps_left(fight, who) else ())

    def _approach(self, fight: Fight, who: Fighter, foe: Fighter) -> str:
        """Take a step toward a foe who is out of reach, and dash once the movement is spent."""
        way = places.path(fight, who.zone, foe.zone)
        if not way or not way[0] or not (who.action or who.dashes) or not effects.speed(fight, who):
            return ""
        if self.game.steps_left(fight, who):
            return f"move {places.zone_word(way[0])}"
        return "dash" if who.action else ""

    def defence(self, fight: Fight, foe: Fighter, weapon: Weapon) -> str:
        """The word of `attack` for the reaction that its target would call; empty for none."""
        return ""

    def is_done(self, who: Fighter) -> bool:
        has_attack = who.action or who.attacks_left or (who.offhand_left and who.second_weapon)
        return not (has_attack or who.statuses or who.dashes)

    def weapon(self, who: Fighter) -> str:
        return weapons.quoted(_strongest(who.all_attacks).name)

    def attacks(self, who: Fighter) -> int:
        return 0 if turn.barred(Fight(), who, "action") else who.attacks_per_action
