"""Tells whether a step still makes sense in the mended fight, and keeps the turns in step."""

from collections.abc import Mapping
from typing import Any

from vaelora_tracker.engine.fight import SETUP, Fight, Id
from vaelora_tracker.engine.order import can_act
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import matches
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language.parsing import Command
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.storage.saves.step_record import StepRecord


def is_action(command: Command) -> bool:
    """Whether it is done by someone in the fight, and not by the GM."""
    return command.verb.acts or command.verb.name == "use"


class ThenAndNow:
    """The fight as it went, and as it is going now. `ids` leads from the one to the other."""

    def __init__(
        self, ruleset: Ruleset[Any], then: Fight[Any], now: Fight[Any], ids: Mapping[Id, Id]
    ) -> None:
        self._ruleset, self._then, self._now, self._ids = ruleset, then, now, ids
        self._old_ids = {new: old for old, new in ids.items()}

    def _stage(self, fight: Fight[Any]) -> tuple[int, int, int]:
        phases = list(dict.fromkeys((SETUP, "start", *self._ruleset.phases, "end")))
        return fight.number, fight.round, phases.index(fight.phase)

    def _has_turns(self, fight: Fight[Any], who: Id | None) -> bool:
        return who is not None and who in fight and can_act(self._ruleset, fight, fight[who])

    def _has_fallen(self, who: Id) -> bool:
        old, is_down = self._old_ids.get(who), self._ruleset.is_down
        if who not in self._now or old is None or old not in self._then:
            return False
        return is_down(self._now[who]) and not is_down(self._then[old])

    @property
    def is_same_turn(self) -> bool:
        then, now = self._then, self._now
        active = None if then.active is None else self._ids.get(then.active, then.active)
        return (self._stage(then), active) == (self._stage(now), now.active)

    @property
    def has_new_stop(self) -> bool:
        """Whether `next` now stops where it went by: on someone who was down, or in a phase."""
        then, now = self._then, self._now
        if not (then.running and now.running) or self._stage(now) > self._stage(then):
            return False
        if now.active is None:
            return self._stage(now) < self._stage(then)
        old = self._old_ids.get(now.active)
        return not (self.is_same_turn or self._has_turns(then, old))

    def check_turn(self, *, is_in_step: bool) -> None:
        """Refuse a `next` that ends a turn, or leaves a phase, which has already been skipped."""
        then, now = self._then, self._now
        if not (then.running and now.running):
            return
        if then.active is not None:
            who = self._ids.get(then.active)
            if (who is None or who != now.active) and not self._has_turns(now, who):
                raise Illegal(f"{then[then.active].name} no longer has that turn")
        elif is_in_step and self._stage(now) > self._stage(then):
            raise Illegal("that phase is now passed without a stop")

    def check_offer(self, command: Command, after: Fight[Any]) -> None:
        """Refuse a `use` that took an offer which is no longer made."""
        if command.verb.name != "use":
            return
        made = {(self._old_ids.get(one.owner, one.owner), one.power) for one in self._now.offers}
        for offer in self._then.offers:
            is_named = matches(unquote(command.rest.partition(" ")[0]), [offer.power])
            if is_named and offer not in after.offers and (offer.owner, offer.power) not in made:
                raise Illegal(f"{offer.power} is no longer on offer")

    def check_action(self, command: Command, record: StepRecord) -> None:
        """Refuse an action by someone who is now down, or against nobody who still stands."""
        actor, now = record.actor, self._now
        if not (is_action(command) or record.plans) or actor is None or actor not in now:
            return
        if record.plans and actor != now.active:
            raise Illegal(f"it is not {now[actor].name}'s turn by then")
        if self._has_fallen(actor):
            raise Illegal(f"{now[actor].name} is down by then")
        named = {who for meant in record.names.values() for who in meant}
        named |= {choice.target for choice in record.choices if choice.target}
        targets = [who for who in named if who in now and now[who].in_party != now[actor].in_party]
        if targets and all(map(self._has_fallen, targets)):
            raise Illegal(f"{now[targets[0]].name} is down by then")


def match_newcomers(
    then: tuple[Fight[Any], Fight[Any]], now: tuple[Fight[Any], Fight[Any]]
) -> dict[Id, Id]:
    """Maps those whom a step added to those whom it adds now, given the fights around it."""
    old, new = ([who for who in after if who.id not in before] for before, after in (then, now))
    by_name = {who.name: who.id for who in new}
    is_renumbered = [who.base_name for who in old] == [who.base_name for who in new]
    ids = {} if is_renumbered else {c.id: by_name[c.name] for c in old if c.name in by_name}
    unmatched = [who.id for who in new if who.id not in ids.values()]
    return ids | dict(zip([who.id for who in old if who.id not in ids], unmatched, strict=False))
