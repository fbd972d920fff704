"""Finding the best targets for a power, and what using it on them is worth."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy.effects import (
    TAGS,
    Role,
    Shape,
    command_for,
    effect_on,
    role_of,
)
from vaelora_tracker.autoplay.policy.even_dice import trial_table
from vaelora_tracker.autoplay.policy.reach import Reach
from vaelora_tracker.autoplay.policy.worth import RECRUIT, Worth
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.step import step

_MOST_TRIED = 4
"""Targets for one power, beyond those that it takes."""
_MOST_BYSTANDERS = 12


class Plan(NamedTuple):
    line: str
    """Without its actor."""
    worth: float
    targets: tuple[Combatant, ...] = ()
    harm: float = 0
    """Expected, on the other side."""


class Weighing:
    """One combatant's choices at one moment. `foes` stand, and the first is the usual target."""

    def __init__(
        self, worth: Worth, fight: Fight[Any], who: Combatant, foes: Sequence[Combatant]
    ) -> None:
        self._worth, self._ruleset = worth, worth.effects.ruleset
        self._fight, self._who, self._foes = fight, who, foes

    def attack(self) -> float:
        """What one usual attack is worth."""
        who, foe = self._who, self._foes[0]
        return -self._worth.to_side(self._worth.attack(who, foe), foe, who)

    def best(self, reach: Reach, given: Sequence[Combatant] = ()) -> Plan:
        """`given` are its targets, if they are not for choosing."""
        if not reach.targets:
            return self._weigh(reach, None, is_first=True)
        plans: list[Plan] = []
        for target in given or self._candidates(reach)[: reach.targets + _MOST_TRIED - 1]:
            if plans and not given and not is_nearby(plans[0].targets[0], target):
                continue
            plan = self._weigh(reach, target, is_first=not plans)
            if given or plan.worth > 0:
                plans.append(plan)
            if len(plans) == reach.targets and not given:
                break
        if not plans:
            return Plan(reach.use, 0)
        targets = tuple(plan.targets[0] for plan in plans)
        line = f"{reach.use} {','.join(target.tag for target in targets)}"
        return Plan(line, sum(p.worth for p in plans), targets, sum(p.harm for p in plans))

    def _candidates(self, reach: Reach) -> Sequence[Combatant]:
        if not reach.is_for_friends:
            return self._foes
        ruleset, who = self._ruleset, self._who
        friends = [
            one
            for one in self._fight.present
            if one.in_party == who.in_party and not ruleset.is_dead(one)
        ]
        if reach.minds_health:
            return sorted(
                friends, key=lambda c: ruleset.health(c)[0] / max(ruleset.health(c)[1], 1)
            )
        standing = [one for one in friends[:_MOST_BYSTANDERS] if not ruleset.is_down(one)]
        if any(step.verb == "clear" for step in reach.power.steps):
            return [one for one in standing if one.statuses]
        return sorted(standing, key=lambda one: -self._worth.threat(one, self._foes[0]))

    def _role(self, reach: Reach, who: Combatant, target: Combatant | None) -> Role:
        is_own = who.id == self._who.id and target is not who
        shape: Shape = "well"
        if reach.minds_own_health if is_own else reach.minds_health:
            is_needy = "heal" in reach.text and self._worth.need(who) != "well"
            if is_needy or self._ruleset.is_bloodied(who):
                shape = "down" if self._ruleset.is_down(who) else "bloodied"
        return role_of(who, shape, reach.text)

    def _weigh(self, reach: Reach, target: Combatant | None, *, is_first: bool) -> Plan:
        """What it does to its owner and to bystanders counts with the first target alone."""
        who, effects = self._who, self._worth.effects
        cast = [who] if target is None or target.id == who.id else [who, target]
        line = f"{reach.use} {TAGS[len(cast) - 1]}" if target else reach.use
        roles = [self._role(reach, one, target) for one in cast]
        outcome = effects.of(line, *roles, counts=reach.reads_counters)
        if outcome is None:
            return self._weigh_in_place(reach, target)
        touched = list(zip(cast, outcome.effects, strict=True))[0 if is_first else -1 :]
        if reach.has_bystanders and is_first:
            ids = [one.id for one in cast]
            others = [
                c for c in self._fight.present if not (c.id in ids or self._ruleset.is_dead(c))
            ]
            for other in others[:_MOST_BYSTANDERS]:
                if wider := effects.of(
                    line, *roles, self._role(reach, other, target), counts=reach.reads_counters
                ):
                    touched.append((other, wider.effects[-1]))
        return self._plan(reach, target, touched, outcome.joined * is_first)

    def _weigh_in_place(self, reach: Reach, target: Combatant | None) -> Plan:
        """A power that names others, such as `back wolf1`, is tried once on the fight itself."""
        ruleset, fight, who = self._ruleset, self._fight, self._who
        line = f"{who.tag}: {reach.use} {target.tag if target else ''}"
        try:
            table = trial_table(ruleset, self._worth.effects.library)
            after = step(fight, command_for(ruleset, line), table)
        except Refusal:
            return self._plan(reach, target, [], 0)
        present = {one.id: one for one in fight.present}
        changed = [one for one in present.values() if after.combatants.get(one.id) is not one]
        joined = [c for c in after.present if c.id not in present and c.in_party == who.in_party]
        touched = [(one, effect_on(ruleset, one, [after])) for one in changed]
        return self._plan(reach, target, touched, sum(ruleset.health(c)[0] for c in joined))

    def _plan(
        self, reach: Reach, target: Combatant | None, touched: Sequence[Any], joined: float
    ) -> Plan:
        who, worth, harm = self._who, joined * RECRUIT, 0.0
        for one, effect in touched:
            if one.in_party == who.in_party:
                worth += self._worth.to_side(effect, one, self._foes[0])
            else:
                worth -= self._worth.to_side(effect, one, who)
                harm += max(effect.harm, 0)
        return Plan(reach.use, worth, (target,) if target else (), harm)
