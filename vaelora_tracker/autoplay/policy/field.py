"""Whom someone goes for in a fight with zones, and how they get there.

They choose someone with whom they are engaged, else someone in their zone, else anyone whom a shot
reaches. Failing those, they move toward the nearest, and attack if they arrive with the action.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy.effects import TAGS
from vaelora_tracker.autoplay.policy.orders import Order, objection
from vaelora_tracker.autoplay.policy.worth import Worth
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.kit.usual import Aim, attack_on, usual_play
from vaelora_tracker.language.action import Action


class Intent(NamedTuple):
    """What someone would do next if they used no power."""

    action: Action | None = None
    target: Combatant | None = None
    """Whom they mean to attack, if they have an attack left and nothing comes before it."""
    is_afar: bool = False
    """They cannot strike that target from where they stand."""


def by_distance(
    ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, foes: Sequence[Combatant]
) -> tuple[Sequence[Combatant], ...]:
    """Split foes into the engaged, the rest of the zone, and those farther off."""
    if not places.has_zones(fight):
        return (), foes, ()
    tiers: tuple[list[Combatant], ...] = [], [], []
    for foe in foes:
        is_near = places.steps_to(ruleset, fight, who, foe) == 0
        tiers[0 if foe.id in who.engaged else 1 if is_near else 2].append(foe)
    return tiers


class Battlefield:
    def __init__(self, worth: Worth) -> None:
        self._worth, self._effects = worth, worth.effects
        self._ruleset, self._usual = worth.effects.ruleset, usual_play(worth.effects.ruleset)

    def intent(
        self, fight: Fight[Any], who: Combatant, foes: Sequence[Combatant], aim: Aim[Any]
    ) -> Intent:
        engaged, near, afar = by_distance(self._ruleset, fight, who, foes)
        for some in (engaged, near):
            if some and (action := self._usual.action(fight, who, some, aim)):
                return self._as_intent(action, foes)
        if not afar or not (action := self._usual.action(fight, who, afar, aim)):
            return Intent()
        foe = _named(action, foes)
        if foe is None or not self.closes_in(action, who, foe):
            return self._as_intent(action, foes)
        if shot := self._shot(fight, who, foe):
            return Intent(shot, foe)
        nearest = places.nearest(self._ruleset, fight, who, afar)
        action = self._usual.action(fight, who, nearest, aim) or action
        return self._approach(fight, who, action, _named(action, foes) or foe)

    def _as_intent(self, action: Action, foes: Sequence[Combatant]) -> Intent:
        if action.verb in ("move", "skip"):
            # The system has rules of its own for how this one closes in.
            return Intent(action, foes[0], is_afar=True)
        return Intent(action, _named(action, foes) if action.verb == "attack" else None)

    def closes_in(self, attack: Action, who: Combatant, foe: Combatant) -> bool:
        return self._effects.closes_in(attack.aimed_at(TAGS[1]), who, foe)

    def _is_allowed(self, fight: Fight[Any], who: Combatant, action: Action) -> bool:
        return not objection(self._ruleset, self._effects.library, fight, Order(who, action))

    def _shot(self, fight: Fight[Any], who: Combatant, foe: Combatant) -> Action | None:
        """Return the most harmful of their named attacks that needs no step, if they have any."""
        attacks = [attack_on(foe, word) for word in self._ruleset.named_attacks(who).values()]
        shots = [one for one in attacks if not self.closes_in(one, who, foe)]
        if len(shots) > 1:
            shots.sort(key=lambda shot: -self._worth.attack(who, foe, shot).harm)
        return next((shot for shot in shots if self._is_allowed(fight, who, shot)), None)

    def _approach(
        self, fight: Fight[Any], who: Combatant, attack: Action, foe: Combatant
    ) -> Intent:
        way = places.path(fight, who.zone, foe.zone) or ()
        steps = min(self._ruleset.steps_left(fight, who), len(way))
        if steps == len(way) == 1 and self._is_allowed(fight, who, attack):
            return Intent(attack, foe, is_afar=True)
        # No command names the zone of those who have none.
        goal = way[steps - 1] if steps else ""
        move = Action("move", (places.zone_word(goal),)) if goal else None
        return Intent(move, foe, is_afar=True)


def _named(action: Action, foes: Sequence[Combatant]) -> Combatant | None:
    tag = action.words[0] if action.words else ""
    return next((foe for foe in foes if foe.tag == tag), None)
