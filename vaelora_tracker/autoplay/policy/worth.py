"""What an effect is worth to the one who causes it, in points of health."""

from functools import lru_cache

from vaelora_tracker.autoplay.policy.effects import TAGS, Effect, Effects, Role, role_of
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fight import Combatant, Status
from vaelora_tracker.kit.usual import usual_play

ROUNDS = 3
"""How long a lasting status is taken to matter."""
RECRUIT = 0.5
"""What a point of a newcomer's health is worth."""
_HEALING = {"down": 1.5, "in danger": 1.5, "bloodied": 0.5, "well": 0}


class Worth:
    def __init__(self, effects: Effects) -> None:
        self.effects, self._ruleset = effects, effects.ruleset
        self._usual = usual_play(effects.ruleset)
        self._attacks: dict[tuple[object, ...], tuple[Effect, float]] = {}

    def attack(self, who: Combatant, foe: Combatant) -> Effect:
        """Of one usual attack, on its target."""
        return self._attack(role_of(who), role_of(foe))[0]

    def threat(self, who: Combatant, foe: Combatant) -> float:
        """The harm that their usual attacks do in a turn."""
        return self._attack(role_of(who), role_of(foe))[1]

    def _attack(self, who: Role, foe: Role) -> tuple[Effect, float]:
        key = self.effects.key(who), self.effects.key(foe)
        if key not in self._attacks:
            stand_in = self.effects.stand_in(who)
            outcome = self.effects.of(f"attack {TAGS[1]} {self._usual.weapon(stand_in)}", who, foe)
            effect = outcome.effects[1] if outcome else Effect()
            self._attacks[key] = effect, effect.harm * self._usual.attacks(stand_in)
        return self._attacks[key]

    def to_side(self, effect: Effect, who: Combatant, opponent: Combatant) -> float:
        """For `who`'s own side, so harm is negative. `opponent` is someone whom they fight."""
        left, full = self._ruleset.health(who)
        left, trials = max(left, 0), len(effect.harms)
        harm = sum([min(amount, left) for amount in effect.harms if amount > 0]) / trials
        healed = sum([min(-amount, full - left) for amount in effect.harms if amount < 0]) / trials
        worth = (healed and healed * _HEALING[self.need(who)]) - harm - effect.leaves * left
        if left:
            turns = -sum([amount >= left for amount in effect.harms]) / trials - effect.leaves
        else:
            turns = 2 * sum([amount < 0 for amount in effect.harms]) / trials
        if turns:
            worth += turns * self._attack(Role(who, ()), Role(opponent, ()))[1]
        for status, chance in effect.gained.items():
            if left and not who.has(status.name):
                worth += chance * _lasts(status) * self._boon(status, who, opponent)
        for status, chance in effect.lost.items() if left else ():
            worth -= chance * (ROUNDS - 1) * self._boon(status, who, opponent)
        return worth

    def need(self, who: Combatant) -> str:
        """Of healing. In some games one is past half before the rules call them wounded."""
        left, full = self._ruleset.health(who)
        if left * 3 <= full:
            return "in danger" if left > 0 else "down"
        return "bloodied" if left * 2 <= full or self._ruleset.is_bloodied(who) else "well"

    def _boon(self, status: Status, who: Combatant, opponent: Combatant) -> float:
        """What a status does for its bearer in a round: to their attacks, and to those on them."""
        boon = _middle(status.heal) / 2 - _middle(status.damage)
        if status.damage and not (status.effects or status.dice):
            return boon
        bare, bearer, other = Role(who, ()), Role(who, (status,)), Role(opponent, ())
        dealt = self._attack(bearer, other)[1] - self._attack(bare, other)[1]
        taken = self._attack(other, bearer)[1] - self._attack(other, bare)[1]
        return boon + dealt - taken


@lru_cache(maxsize=256)
def _middle(dice: str) -> float:
    expr = parse_expr(dice or "0")
    return sum(expr.span) / 2 + expr.modifier


def _lasts(status: Status) -> float:
    if status.until or {"used", "round", "harmed"}.intersection(status.ends):
        return 1
    most = ROUNDS - any(":" in end for end in status.ends)
    return min(status.rounds or most, most)
