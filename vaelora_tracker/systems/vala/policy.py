"""How someone fights in Vala when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.engine.library import Library
from vaelora_tracker.kit.usual import Aim, UsualPlay
from vaelora_tracker.systems.vala import conditions, turn, weapons
from vaelora_tracker.systems.vala.sheet import NO_FIGHT, Attack, Fight, Fighter


def _strength(attack: Attack) -> int:
    exprs = [weapons.dice_of(part.dice) for part in attack.damage]
    return sum(sum(expr.span) + 2 * expr.modifier for expr in exprs)


def _best(who: Fighter) -> Attack:
    return max(weapons.attacks_of(who), key=_strength)


def _named(attack: Attack) -> str:
    # Always in quotes, or an attack called Lunge would read as the tactic.
    return attack.name and '"' + attack.name.replace('"', '""') + '"'


class _Usual(UsualPlay[Fighter]):
    text = (
        "Each stands up if prone, puts out a fire that has grown, and makes all their attacks, "
        "with their most damaging weapon and their off hand. A defender parries when it helps. "
        "Nobody keeps their distance."
    )

    def line(
        self, fight: Fight, who: Fighter, foes: Sequence[Fighter], aim: Aim[Fighter], defends: bool
    ) -> str:
        is_main = who.action or who.attacks_left > 0
        if turn.barred(fight, who, "action"):
            return ""
        if who.statuses:
            if (
                who.has(conditions.PRONE)
                and not who.movement_spent
                and turn.feet_left(fight, who, standing=True)
            ):
                return "stand"
            if who.has(conditions.DISARMED) and who.interaction:
                return "interact"
            if who.action and any(s.name == conditions.BURNING and s.count for s in who.statuses):
                return "extinguish"
            charmers = conditions.sources(who, conditions.CHARMED)
            foes = [foe for foe in foes if foe.id not in charmers]
        if not is_main and not (who.offhand_left and conditions.holds_two_weapons(fight, who)):
            return ""
        while foes and (foe := aim(foes)).statuses and foe.has(conditions.SURROUNDED):
            foes = [other for other in foes if other is not foe]
        if not foes:
            return ""
        weapon = _best(who) if is_main else who.offhand
        assert weapon is not None
        parries = defends and not weapon.ranged and foe.modifier("dex") > 0
        how = _named(weapon) if is_main else "offhand"
        return f"attack {foe.tag} {how} {'parry' * (parries and turn.can(fight, foe, 'reaction'))}"

    def is_done(self, who: Fighter) -> bool:
        has_attack = who.action or who.attacks_left or (who.offhand_left and who.offhand)
        return not (has_attack or who.statuses)

    def weapon(self, who: Fighter) -> str:
        return _named(_best(who))

    def attacks(self, who: Fighter) -> int:
        # An empty fight will do: only its house rules are read, and only for imported traits.
        is_barred = who.statuses and turn.barred(NO_FIGHT, who, "action")
        return 0 if is_barred else who.attacks_per_action

    def unplayed(self, who: Fighter, library: Library) -> list[tuple[str, str]]:
        has_spells = any("mana" in text for text in who.all_powers.values())
        return [("mana", "no power spends it")] if who.mana and not has_spells else []


USUAL = _Usual()
