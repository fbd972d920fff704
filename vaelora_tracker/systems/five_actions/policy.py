"""How someone fights in five actions when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.kit.usual import Aim, UsualPlay, attack_on
from vaelora_tracker.language.action import Action
from vaelora_tracker.systems.five_actions.sheet import DISARMED, PRONE, Fight, Unit

_KEPT_FOR_DEFENCE = 2


class _Usual(UsualPlay[Unit]):
    text = (
        "Each stands up, picks up their weapon, and after one attack keeps two actions to defend "
        "with. They use their better skill and a second weapon, fight unarmed once Stamina runs "
        "out, and spend no Inspiration."
    )

    def action(
        self, fight: Fight, who: Unit, foes: Sequence[Unit], aim: Aim[Unit]
    ) -> Action | None:
        if who.helpless:
            return None
        if who.has(PRONE) and who.actions:
            return Action("stand")
        if who.has(DISARMED):
            return Action("pickup") if who.actions else None
        if who.follow_up is not None and who.dual_wields and who.stamina >= who.main_weapon.cost:
            return Action.of("offhand", aim(foes).tag, self.weapon(who))
        can_pay = who.stamina >= who.usual_weapon(self.weapon(who)).cost
        how = self.weapon(who) if can_pay else "unarmed"
        if who.actions - (who.attacks + 1) >= (_KEPT_FOR_DEFENCE if who.attacks else 0):
            return attack_on(aim(foes), how)
        return None

    def weapon(self, who: Unit) -> str:
        return "shoot" if who.is_shooter else ""

    def attacks(self, who: Unit) -> int:
        return not who.helpless

    def with_health(self, who: Unit, left: int, full: int) -> str:
        return f"maxhp={full} hp={left}" if left < full else f"maxhp={full}"


USUAL = _Usual()
