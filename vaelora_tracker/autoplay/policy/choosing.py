"""Choosing a combatant's next line: the power or the attack with the best expected effect."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from vaelora_tracker.autoplay.policy.effects import Effects
from vaelora_tracker.autoplay.policy.even_dice import trial_table
from vaelora_tracker.autoplay.policy.reach import Reach, reach_of
from vaelora_tracker.autoplay.policy.weighing import Weighing
from vaelora_tracker.autoplay.policy.worth import Worth
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.kit.usual import usual_play
from vaelora_tracker.powers import costs, limits
from vaelora_tracker.powers.running import CONCENTRATING
from vaelora_tracker.powers.text import Cost, read_power

Done = set[tuple[Id, str]]
"""The powers that each has used this round, and the actions other than the main one that they
have spent. Some games count neither, and a free power would be used without end. Also
the lines that the rules have refused."""

NOTHING = 1e-9
MOST_LINES = 30
"""For one combatant in one turn."""
_ROUTINE = "multiattack"
"""A power so named says which attacks go together, so their best is not simply repeated."""


class Policy:
    def __init__(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        rules: Mapping[str, str],
        *,
        defends: bool = False,
    ) -> None:
        """With `defends`, an attack names its target's defence, as nobody is there to choose."""
        self.ruleset, self.library, self.usual = ruleset, library, usual_play(ruleset)
        self.effects = Effects(ruleset, library, rules)
        self.worth = Worth(self.effects)
        self.spreads = {True: False, False: False}
        """Whether the party, and the foes, spread their attacks instead of focusing them."""
        self._defends = defends
        self._aims = partial(min, key=self._left), partial(min, key=self._share_lost)

    def _left(self, who: Combatant) -> int:
        return self.ruleset.health(who)[0]

    def _share_lost(self, who: Combatant) -> tuple[float, int]:
        left, full = self.ruleset.health(who)
        return 1 - left / max(full, 1), -left

    def usual_line(self, fight: Fight[Any], who: Combatant, foes: Sequence[Combatant]) -> str:
        aim = self._aims[self.spreads[who.in_party]]
        return self.usual.line(fight, who, foes, aim, self._defends).strip()

    def line(
        self, fight: Fight[Any], who: Combatant, done: Done, foes: Sequence[Combatant] | None = None
    ) -> str:
        """Their next command, without their name; empty when they are done. It adds to `done`."""
        ruleset = self.ruleset
        if not who.all_powers and self.usual.is_done(who):
            return ""
        if foes is None:
            foes = standing(ruleset, fight, party=not who.in_party)
        if not foes or who.out or ruleset.is_down(who):
            return ""
        usual = self.usual_line(fight, who, foes)
        if not (texts := who.all_powers) or not (names := _usable(tuple(texts.items()))):
            return usual
        if (usual and not self.usual.is_attack(usual)) or not self.usual.attacks(who):
            return usual
        return self._with_powers(fight, who, done, foes, names, usual)

    def _with_powers(
        self,
        fight: Fight[Any],
        who: Combatant,
        done: Done,
        foes: Sequence[Combatant],
        names: Collection[str],
        usual: str,
    ) -> str:
        """What leaves the attack to come goes first, as it may help it. The rest must beat it."""
        ruleset, texts = self.ruleset, who.all_powers
        weighing, attacks = self.weighing(fight, who, foes, usual), self.usual.attacks(who)
        if any(name.lower().startswith(_ROUTINE) for name in names):
            attacks = 1
        best: tuple[bool, float] = (False, NOTHING)
        chosen, spent, attack = usual, [], None
        for name in names:
            reach = reach_of(ruleset, name, texts[name])
            price = costs.price(ruleset, who, reach.power)
            main, others = self.actions(who, price)
            marks = [(who.id, word) for word in (*others, *[name] * (not main))]
            if (main and not usual) or not done.isdisjoint(marks):
                continue
            if not self.is_ready(fight, who, name, reach, price):
                continue
            plan = weighing.best(reach)
            if plan.worth <= NOTHING or (who.id, plan.line) in done:
                continue
            is_extra = not main and not (
                usual and others and self._displaces(fight, who, price, foes)
            )
            worth = plan.worth
            if not is_extra:
                attack = weighing.attack() * attacks if attack is None else attack
                worth = worth * (attacks if name in ruleset.named_attacks(who) else 1)
                worth = worth / max(main, 1) - max(attack, 0)
            if worth > NOTHING and (is_extra, worth) > best:
                best, chosen, spent = (is_extra, worth), plan.line, marks
        done.update(spent)
        return chosen

    def weighing(
        self, fight: Fight[Any], who: Combatant, foes: Sequence[Combatant], usual: str = ""
    ) -> Weighing:
        key: Any = self._share_lost if self.spreads[who.in_party] else self._left
        aimed = usual.split()[1:2]
        ranked = sorted(foes, key=lambda foe: (foe.tag not in aimed, key(foe)))
        return Weighing(self.worth, fight, who, ranked)

    def actions(self, who: Combatant, price: Sequence[Cost]) -> tuple[int, list[str]]:
        """How many main actions it takes, and which other actions."""
        ruleset, main, others = self.ruleset, 0, []
        for amount, word in price:
            resource = costs.resource_of(ruleset, who, word)
            if resource is ruleset.resources.get(ruleset.main_action):
                main += amount
            elif resource and resource.is_action:
                others.append(resource.name)
        return main, others

    def is_ready(
        self, fight: Fight[Any], who: Combatant, name: str, reach: Reach, price: Sequence[Cost]
    ) -> bool:
        power = reach.power
        if not reach.acts or (power.concentration and who.has(CONCENTRATING)):
            return False
        for other in reach.includes:
            text = who.all_powers.get(other)
            if text and limits.why_unready(who, other, read_power(text)):
                return False
        return not (
            limits.why_unready(who, name, power) or costs.lack(self.ruleset, fight, who, price)
        )

    def _displaces(
        self, fight: Fight[Any], who: Combatant, price: Sequence[Cost], foes: Sequence[Combatant]
    ) -> bool:
        """Whether paying would leave no attack, as when a lesser action is paid with the main."""
        paid = costs.pay(fight, trial_table(self.ruleset, self.library), who.id, price)
        return not self.usual_line(paid, paid[who.id], foes)


@lru_cache(maxsize=4096)
def _usable(texts: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    """The names of those that are used on one's turn."""
    powers = [(name, read_power(text)) for name, text in texts]
    return tuple(name for name, power in powers if power.steps and not power.triggers)
