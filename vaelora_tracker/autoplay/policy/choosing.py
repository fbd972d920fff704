"""Choosing a combatant's next action: the power or the attack with the best expected effect."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from vaelora_tracker.autoplay.policy.effects import Effects
from vaelora_tracker.autoplay.policy.field import Battlefield, Intent
from vaelora_tracker.autoplay.policy.orders import Done, Order, Usable, objection, usable
from vaelora_tracker.autoplay.policy.weighing import Weighing
from vaelora_tracker.autoplay.policy.worth import Worth
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.kit.usual import usual_play
from vaelora_tracker.language.action import Action
from vaelora_tracker.powers import costs, limits
from vaelora_tracker.powers.outline import Outline
from vaelora_tracker.powers.statuses import CONCENTRATING
from vaelora_tracker.powers.text import Cost, read_power

NOTHING = 1e-9
"""A worth that is no more than an error of rounding."""


class Policy:
    def __init__(self, ruleset: Ruleset[Any], library: Library, rules: Mapping[str, str]) -> None:
        self.ruleset, self.library, self.usual = ruleset, library, usual_play(ruleset)
        self.effects = Effects(ruleset, library, rules)
        self.worth = Worth(self.effects)
        self.spreads = {True: False, False: False}
        """Whether the party, and the foes, spread their attacks instead of focusing them."""
        self._field = Battlefield(self.worth)

    def _left(self, who: Combatant) -> int:
        return self.ruleset.health(who)[0]

    def _share_lost(self, who: Combatant) -> tuple[float, int]:
        left, full = self.ruleset.health(who)
        return 1 - left / max(full, 1), -left

    def _rank(self, who: Combatant) -> Callable[[Combatant], Any]:
        return self._share_lost if self.spreads[who.in_party] else self._left

    def foes_of(self, fight: Fight[Any], who: Combatant) -> list[Combatant]:
        """Return the opponents who stand, or nobody for someone who cannot fight."""
        if who.out or self.ruleset.is_down(who):
            return []
        return standing(self.ruleset, fight, party=not who.in_party)

    def intent(self, fight: Fight[Any], who: Combatant, foes: Sequence[Combatant]) -> Intent:
        if not foes:
            return Intent()
        return self._field.intent(fight, who, foes, partial(min, key=self._rank(who)))

    def weighing(
        self, fight: Fight[Any], who: Combatant, foes: Sequence[Combatant], intent: Intent
    ) -> Weighing:
        return Weighing(self.worth, fight, who, foes, self._rank(who), intent)

    def choose(self, fight: Fight[Any], who: Combatant, done: Done) -> Action | None:
        """Return their next action, or None when they are done. It adds to `done`."""
        foes = self.foes_of(fight, who)
        intent = self.intent(fight, who, foes)
        if intent.action and (who.id, intent.action) in done:
            intent = intent._replace(action=None)
        powers = _used_on_a_turn(self.ruleset, who.power_texts) if who.all_powers else ()
        comes_first = intent.action and not intent.target
        if not (foes and powers) or comes_first or not self.usual.attacks(who):
            return intent.action
        return self._with_powers(fight, who, done, foes, powers, intent)

    def _with_powers(
        self,
        fight: Fight[Any],
        who: Combatant,
        done: Done,
        foes: Sequence[Combatant],
        powers: Sequence[Usable],
        intent: Intent,
    ) -> Action | None:
        """What leaves the attack to come goes first, as it may help it. The rest must beat it."""
        ruleset, attacks = self.ruleset, self.usual.attacks(who)
        if attacks > 1 and any(_is_routine(power.outline) for power in powers):
            attacks = 1
        best: tuple[bool, bool, float] = (False, False, NOTHING)
        chosen, spent, weighing, attack = intent.action, [], None, None
        included: set[str] = set()
        for power in powers:
            price = costs.price(ruleset, who, power.outline.power)
            main, marks = self.spending(who, price)
            marks = marks if main else [*marks, (who.id, power.name)]
            if (main and not intent.target) or not done.isdisjoint(marks):
                continue
            if power.name in included or not self._is_ready(fight, who, power, price):
                continue
            weighing = weighing or self.weighing(fight, who, foes, intent)
            action, worth, target = weighing.best(power)
            if not intent.target and self._renews_attack(weighing, who, power):
                worth += weighing.attack()
            if worth <= NOTHING or (who.id, action) in done:
                continue
            included.update(power.outline.includes if main else ())
            is_extra = not main and not (
                intent.target and len(marks) > 1 and self.displaces(fight, who, price)
            )
            # A power that reaches from here comes before any step.
            spares_step = bool(
                intent.is_afar
                and target
                and target.in_party != who.in_party
                and not weighing.closes_in(power, target)
            )
            if not (is_extra or spares_step):
                attack = max(weighing.attack() * attacks, 0) if attack is None else attack
                if attacks > 1 and power.name in ruleset.named_attacks(who):
                    worth *= attacks
                worth = worth / max(main, 1) - attack
            if worth <= NOTHING or (is_extra, spares_step, worth) <= best:
                continue
            # A rule may bar one power after another in a turn, or a lesser one in a melee.
            is_plain = main and not any(owner == who.id for owner, _ in done)
            if is_plain or not objection(ruleset, self.library, fight, Order(who, action)):
                best, chosen, spent = (is_extra, spares_step, worth), action, marks
        done.update(spent)
        return chosen

    def spending(self, who: Combatant, price: Sequence[Cost]) -> tuple[int, list[tuple[Id, str]]]:
        """Return how many main actions a price holds, and its other actions as marks for `done`."""
        ruleset, main, others = self.ruleset, 0, []
        for amount, word in price:
            resource = costs.resource_of(ruleset, who, word)
            if resource and resource is ruleset.resources.get(ruleset.main_action):
                main += amount
            elif resource and resource.is_action:
                others.append((who.id, resource.name))
        return main, others

    def _is_ready(
        self, fight: Fight[Any], who: Combatant, power: Usable, price: Sequence[Cost]
    ) -> bool:
        name, outline, _ = power
        if outline.power.concentration and who.has(CONCENTRATING):
            return False
        for one in (name, *outline.includes):
            text = who.all_powers.get(one)
            if text and limits.why_unready(who, one, read_power(text)):
                return False
        return not costs.lack(self.ruleset, fight, who, price)

    def _can_attack(self, fight: Fight[Any] | None, who: Id) -> bool:
        if fight is None or who not in fight:
            return False
        return bool(self.intent(fight, fight[who], self.foes_of(fight, fight[who])).target)

    def displaces(self, fight: Fight[Any], who: Combatant, price: Sequence[Cost]) -> bool:
        """Whether paying would leave no attack, as when a lesser action is paid with the main."""
        pay = partial(costs.pay, owner=who.id, due=price)
        paid = probe(self.ruleset, self.library, fight, pay).fight
        return not self._can_attack(paid, who.id) and self._can_attack(fight, who.id)

    def _renews_attack(self, weighing: Weighing, who: Combatant, power: Usable) -> bool:
        """Whether a power gives its owner, who has no attack left, another one."""
        outline = power.outline
        may_renew = outline.has_verb("set", "regain") and not outline.needs_target
        return may_renew and self._can_attack(weighing.after(power.use), who.id)


@lru_cache(maxsize=4096)
def _used_on_a_turn(ruleset: Ruleset[Any], texts: tuple[tuple[str, str], ...]) -> list[Usable]:
    """Those that use others come first, since what they use is then not worth using alone."""
    powers = [usable(ruleset, name, text) for name, text in texts]
    powers.sort(key=lambda one: not one.outline.includes)
    return [one for one in powers if one.outline.acts and not one.outline.power.triggers]


def _is_routine(outline: Outline) -> bool:
    """Whether a power says which of a sheet's attacks go together in every turn.

    Its owner then makes them as it says, and does not repeat the best one.
    """
    power = outline.power
    made = [
        2 if one.step.times else 1
        for one in outline.steps
        if (one.verb.test == "attack" or one.verb.name == "use") and not one.action.keys
    ]
    is_limited = power.limit or power.cooldown or power.recharge or power.free
    return sum(made) > 1 and not is_limited and all(cost.word == "action" for cost in power.costs)
