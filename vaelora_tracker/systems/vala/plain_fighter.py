"""How the simulator plays Vala."""

from vaelora_tracker.core.order import opponents
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.systems.vala import conditions, turn, weapons
from vaelora_tracker.systems.vala.sheet import Attack, Fight, Fighter

TEXT = (
    "Everyone stands up if prone, puts out a fire that has grown, and otherwise makes all their "
    "attacks, with their most damaging weapon and their off hand, on the opponent with the fewest "
    "hit points. A defender parries when it helps. Nobody casts, heals or keeps their distance."
)


def _strength(attack: Attack) -> int:
    exprs = [weapons.dice_of(part.dice) for part in attack.damage]
    return sum(sum(expr.span) + 2 * expr.modifier for expr in exprs)


def next_line(ruleset: Ruleset[Fighter], fight: Fight) -> str:
    if fight.active is None or fight.triggered is not None:
        return "next"
    who = fight[fight.active]
    if turn.barred(who, "action"):
        return "next"
    if who.statuses:
        if who.has("prone") and not who.movement_spent and turn.feet_left(who, standing=True):
            return "stand"
        if who.has(conditions.DISARMED) and who.interaction:
            return "interact"
        if who.action and any(s.name == "burning" and s.count for s in who.statuses):
            return "extinguish"
    is_main = who.action or who.attacks_left > 0
    if not is_main and not (who.offhand_left and conditions.holds_two_weapons(who)):
        return "next"
    charmers = conditions.sources(who, "charmed")
    foes = [
        foe
        for foe in opponents(ruleset, fight, who.id)
        if foe.id not in charmers and not foe.has(conditions.SURROUNDED)
    ]
    if not foes:
        return "next"
    foe = min(foes, key=lambda c: c.hp + c.temp)
    weapon = max(weapons.attacks_of(who), key=_strength) if is_main else who.offhand
    assert weapon is not None
    # Always in quotes, or an attack called Lunge would read as the tactic.
    name = weapon.name and '"' + weapon.name.replace('"', '""') + '"'
    parries = not weapon.ranged and foe.modifier("dex") > 0 and turn.can(foe, "reaction")
    return f"attack {foe.tag} {name if is_main else 'offhand'} {'parry' * parries}"
