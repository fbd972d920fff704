"""What an effect is worth to the one who causes it, in points of health."""

from functools import lru_cache

from vaelora_tracker.autoplay.policy.effects import TAGS, Effect, Effects, Role, lasting_statuses
from vaelora_tracker.autoplay.policy.orders import usable
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fight import Combatant, Status
from vaelora_tracker.kit.usual import usual_play
from vaelora_tracker.language.action import Action
from vaelora_tracker.powers import costs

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
        self._boons: dict[tuple[object, ...], float] = {}

    def attack(self, who: Combatant, foe: Combatant, action: Action | None = None) -> Effect:
        """Return the effect on its target of one attack: their usual one, unless it is given."""
        roles = Role(who, lasting_statuses(who)), Role(foe, lasting_statuses(foe))
        if action is None:
            return self._attack(*roles)[0]
        trials = self.effects.of(action.aimed_at(TAGS[1]), *roles)
        return trials.effects[1] if trials else Effect()

    def threat(self, who: Combatant, foe: Combatant) -> float:
        """Return the harm that their usual attacks do in a turn."""
        return self._attack(Role(who), Role(foe))[1]

    def _attack(self, who: Role, foe: Role) -> tuple[Effect, float]:
        key = self.effects.key(who), self.effects.key(foe)
        if key not in self._attacks:
            stand_in = self.effects.stand_in(who)
            action = Action.of("attack", TAGS[1], self._usual.weapon(stand_in))
            trials = self.effects.of(action, who, foe)
            effect = trials.effects[1] if trials else Effect()
            self._attacks[key] = effect, effect.harm * self._usual.attacks(stand_in)
        return self._attacks[key]

    def to_side(self, effect: Effect, who: Combatant, opponent: Combatant) -> float:
        """Return its worth to `who`'s own side, so harm is negative. They fight `opponent`."""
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
            worth += turns * self.threat(who, opponent)
        for status, chance in effect.gained.items():
            if left and not who.has(status.name):
                worth += chance * _lasts(status) * self._boon(status, who, opponent)
        for status, chance in effect.lost.items() if left else ():
            worth -= chance * (ROUNDS - 1) * self._boon(status, who, opponent)
        return worth

    def need(self, who: Combatant) -> str:
        """Say how much they need healing. In some games half is lost before they are wounded."""
        left, full = self._ruleset.health(who)
        if left * 3 <= full:
            return "in danger" if left > 0 else "down"
        return "bloodied" if left * 2 <= full or self._ruleset.is_bloodied(who) else "well"

    def _boon(self, status: Status, who: Combatant, opponent: Combatant) -> float:
        """Return what a status does for its bearer in a round."""
        bare, other = Role(who), Role(opponent)
        key = status, self.effects.key(bare), self.effects.key(other)
        if key not in self._boons:
            boon = _middle(status.heal) / 2 - _middle(status.damage)
            if status.effects or status.dice or not (status.damage or status.holds):
                bearer = Role(who, (status,))
                boon += self._attack(bearer, other)[1] - self._attack(bare, other)[1]
                boon -= self._attack(other, bearer)[1] - self._attack(other, bare)[1]
                boon += self._lent_harm(status, bearer, other)
            self._boons[key] = boon
        return self._boons[key]

    def _lent_harm(self, status: Status, bearer: Role, other: Role) -> float:
        """Return the harm of the best power that a status lends, beside its bearer's attacks."""
        harms = [0.0]
        for name, text in status.powers.items():
            _, outline, use = usable(self._ruleset, name, text)
            price = costs.price(self._ruleset, bearer.who, outline.power)
            is_each_round = all(trigger.is_timed for trigger in outline.power.triggers)
            if outline.needs_target and is_each_round:
                trials = self.effects.of(use.with_words(TAGS[1]), bearer, other)
                is_main = any(word == self._ruleset.main_action for _, word in price)
                instead = self._attack(bearer, other)[1] if is_main else 0
                harms.append(trials.effects[1].harm - instead if trials else 0)
        return max(harms)


@lru_cache(maxsize=256)
def _middle(dice: str) -> float:
    expr = parse_expr(dice or "0")
    return sum(expr.span) / 2 + expr.modifier


def _lasts(status: Status) -> float:
    if status.until or {"used", "round", "harmed"}.intersection(status.ends):
        return 1
    most = ROUNDS - any(":" in end for end in status.ends)
    return min(status.rounds or most, most)
