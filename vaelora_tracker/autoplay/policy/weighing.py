"""Finding the best targets for a power, and what using it on them is worth."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy.effects import (
    TAGS,
    Effect,
    Role,
    Shape,
    effect_on,
    lasting_statuses,
)
from vaelora_tracker.autoplay.policy.even_dice import trial_table
from vaelora_tracker.autoplay.policy.field import Intent, by_distance
from vaelora_tracker.autoplay.policy.orders import Order, Usable, command_for
from vaelora_tracker.autoplay.policy.worth import RECRUIT, Worth
from vaelora_tracker.engine.fight import Combatant, Counter, Fight
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.errors import Refusal
from vaelora_tracker.kit.usual import usual_play
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.step import step
from vaelora_tracker.powers import costs, counters
from vaelora_tracker.powers.outline import Outline

_MOST_TRIED = 4
"""How many targets are tried for one power, beyond those that it takes."""
_MOST_BYSTANDERS = 12

Touched = list[tuple[Combatant, Effect]]


class Plan(NamedTuple):
    """A use of a power, with its targets, and what it is worth."""

    action: Action
    worth: float
    target: Combatant | None = None
    """The first, if it has any."""


class Weighing:
    """One combatant's choices at one moment. `foes` stand, and `rank` is lower for a better aim."""

    def __init__(
        self,
        worth: Worth,
        fight: Fight[Any],
        who: Combatant,
        foes: Sequence[Combatant],
        rank: Callable[[Combatant], Any],
        intent: Intent,
    ) -> None:
        self._worth, self._ruleset = worth, worth.effects.ruleset
        self._fight, self._who, self._intent = fight, who, intent
        aimed = None if intent.is_afar else intent.target
        engaged, near, afar = (
            sorted(some, key=lambda foe: (foe is not aimed, rank(foe)))
            for some in by_distance(self._ruleset, fight, who, foes)
        )
        self._near, self._afar = [*engaged, *near], afar
        self._rival = intent.target or (self._near or afar)[0]

    def attack(self) -> float:
        """Return what one usual attack is worth."""
        who, foe, action = self._who, self._rival, self._intent.action
        made = action if action and action.verb == "attack" else None
        return -self._worth.to_side(self._worth.attack(who, foe, made), foe, who)

    def closes_in(self, power: Usable, foe: Combatant) -> bool:
        return self._worth.effects.closes_in(power.use.with_words(TAGS[1]), self._who, foe)

    def best(self, power: Usable, given: Sequence[Combatant] = ()) -> Plan:
        """Aim a power. `given` are its targets, if they are not for choosing."""
        most = power.outline.targets
        if not most:
            return Plan(power.use, self._weigh(power, None, is_first=True))
        targets: list[Combatant] = []
        total, tries = 0.0, most + _MOST_TRIED - 1
        for target in given or self._candidates(power):
            if targets and not given and not is_nearby(targets[0], target):
                continue
            worth = self._weigh(power, target, is_first=not targets)
            if given or worth > 0:
                targets.append(target)
                total += worth
            tries -= 1
            if not given and (len(targets) == most or not tries):
                break
        if not targets:
            return Plan(power.use, 0)
        return Plan(power.use.with_words(",".join(one.tag for one in targets)), total, targets[0])

    def likely(self, power: Usable) -> Action:
        """Aim a power at the first who come to mind, without weighing it."""
        some = list(islice(self._candidates(power), power.outline.targets))
        tags = [one.tag for one in some if is_nearby(one, some[0])]
        return power.use.with_words(",".join(tags)) if tags else power.use

    def _candidates(self, power: Usable) -> Iterator[Combatant]:
        if power.outline.helps:
            yield from self._friends(power.outline)
            return
        usual, intent = usual_play(self._ruleset), self._intent
        # A melee power may take the one step that their usual attack would.
        steps_in = intent.is_afar and intent.action and intent.action.verb == "attack"
        for foe in self._near:
            if not (usual.is_barred(self._fight, self._who, foe) and self.closes_in(power, foe)):
                yield foe
        for foe in self._afar:
            is_reached = steps_in and is_nearby(foe, self._rival)
            if is_reached or not self.closes_in(power, foe):
                yield foe

    def _friends(self, outline: Outline) -> Sequence[Combatant]:
        ruleset, who = self._ruleset, self._who
        friends = [
            one
            for one in self._fight.present
            if one.in_party == who.in_party and not ruleset.is_dead(one)
        ]
        if outline.minds_health:
            if outline.has_verb("heal") and not outline.has_verb("status"):
                friends = [one for one in friends if self._worth.need(one) != "well"]
            return sorted(
                friends, key=lambda c: ruleset.health(c)[0] / max(ruleset.health(c)[1], 1)
            )
        standing = [one for one in friends[:_MOST_BYSTANDERS] if not ruleset.is_down(one)]
        if outline.has_verb("clear"):
            return [one for one in standing if one.statuses]
        return sorted(standing, key=lambda one: -self._worth.threat(one, self._rival))

    def _role(self, power: Usable, one: Combatant, target: Combatant | None) -> Role:
        """Describe someone for a trial, by no more of their state than the power minds."""
        outline, is_owner = power.outline, one.id == self._who.id
        is_only_owner = is_owner and not (target and target.id == one.id)
        shape: Shape = "well"
        if outline.minds_own_health if is_only_owner else outline.minds_health:
            is_needy = outline.has_verb("heal") and self._worth.need(one) != "well"
            if is_needy or self._ruleset.is_bloodied(one):
                shape = "down" if self._ruleset.is_down(one) else "bloodied"
        role = Role(one, lasting_statuses(one, power), shape)
        if outline.reaches_groups:
            role = role._replace(zone=one.zone, is_engaged=one.id in self._who.engaged)
        if outline.reads_counters and one.counters:
            role = role._replace(counters=_read_counters(outline, one))
        return role

    def _weigh(self, power: Usable, target: Combatant | None, *, is_first: bool) -> float:
        """What it does to its owner and to bystanders counts with the first target alone."""
        who, effects, outline = self._who, self._worth.effects, power.outline
        cast = [who] if target is None or target.id == who.id else [who, target]
        action = power.use.with_words(TAGS[len(cast) - 1]) if target else power.use
        if "slot" in outline.reads:
            level = costs.slot_level(costs.price(self._ruleset, who, outline.power))
            action = action.with_words(costs.SLOTS[level - 1]) if level else action
        roles = [self._role(power, one, target) for one in cast]
        trials, touched = effects.of(action, *roles), Touched()
        if outline.reaches_groups and is_first:
            for other in self._bystanders(cast):
                if wider := effects.of(action, *roles, self._role(power, other, target)):
                    touched.append((other, wider.effects[-1]))
                    trials = trials or wider
        if trials is None:
            return self._weigh_in_place(power, target)
        touched += list(zip(cast, trials.effects, strict=False))[0 if is_first else -1 :]
        return self._sum(touched, trials.joined if is_first else 0)

    def _bystanders(self, cast: Sequence[Combatant]) -> Iterator[Combatant]:
        ids, is_dead = [one.id for one in cast], self._ruleset.is_dead
        others = [one for one in self._fight.present if not (one.id in ids or is_dead(one))]
        others.sort(key=lambda one: not is_nearby(one, cast[-1]))
        return islice(others, _MOST_BYSTANDERS)

    def _weigh_in_place(self, power: Usable, target: Combatant | None) -> float:
        """Try a power that names others, such as `back wolf1`, once on the fight itself."""
        ruleset, who = self._ruleset, self._who
        after = self.after(power.use.with_words(target.tag) if target else power.use)
        if after is None:
            return 0
        present = {one.id: one for one in self._fight.present}
        changed = [one for one in present.values() if after.combatants.get(one.id) is not one]
        joined = [c for c in after.present if c.id not in present and c.in_party == who.in_party]
        touched = [(one, effect_on(ruleset, one, [after])) for one in changed]
        return self._sum(touched, sum(ruleset.health(c)[0] for c in joined))

    def after(self, action: Action) -> Fight[Any] | None:
        """Return the fight after an action with middling dice, or None if it is refused."""
        command = command_for(self._ruleset, str(Order(self._who, action)))
        try:
            table = trial_table(self._ruleset, self._worth.effects.library)
            return step(self._fight, command, table)
        except Refusal:
            return None

    def _sum(self, touched: Touched, joined: float) -> float:
        who, worth = self._who, joined * RECRUIT
        for one, effect in touched:
            if one.in_party == who.in_party:
                worth += self._worth.to_side(effect, one, self._rival)
            else:
                worth -= self._worth.to_side(effect, one, who)
        return worth


def _read_counters(outline: Outline, who: Combatant) -> tuple[tuple[str, Counter], ...]:
    words = (*[name.removeprefix("target ") for name in outline.reads], *outline.statuses)
    names = {counters.find(who, word, whole=True) for word in words}
    return tuple([(name, one) for name, one in who.counters.items() if name in names])
