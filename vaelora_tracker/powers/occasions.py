"""Tells whether a command could bring about the moment of a power that its `using=` names."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.requests import Throw
from vaelora_tracker.engine.rigged_dice import EvenDice
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed, pick
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language.parsing import Command
from vaelora_tracker.language.step import conclude, run_typed
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.runner import MOST_TRIED
from vaelora_tracker.powers.text import Trigger, read_power

_MOVES_THE_TURN = ("start", "next", "go", "delay", "out", "remove")
_USES = ("use", "cast", "feat")
_OF_A_BLOW = (
    *("attacks", "is attacked", "would hit", "would be hit"),
    *("hits", "misses", "is hit", "is missed"),
)
_TRIALS = (0, 4, 10, 15, 19, 24, 35, 39)
"""Those of the even dice that it is tried with: from the worst first roll to the best."""


def check_using(fight: Fight[Any], table: Table, command: Command) -> None:
    """Refuses a power for another moment. One whose moment only may not come is accepted."""
    occasions, holders = _Occasions(fight, table, command), (fight.scene, *fight)
    for word in command.using:
        name = pick(word, {name: None for who in holders for name in who.all_powers}, "power")
        owners = [who for who in holders if name in who.all_powers]
        waits = [(who, one) for who in owners for one in read_power(who.all_powers[name]).triggers]
        if not waits:
            raise Illegal(
                f"{name} has no trigger, so `using=` cannot take it. Type `use {quote(name)}`."
            )
        if not any(occasions.may_bring(who, trigger) for who, trigger in waits):
            terms = read_power(owners[0].all_powers[name]).terms
            moments = listed([f"`{term}`" for term in terms if term.startswith("when ")], "or")
            raise Illegal(
                f"{owners[0].name}'s {name} is for {moments}, which this command cannot bring."
            )


class _Occasions:
    """What one command could lead to. Where that cannot be told, it could be anything."""

    def __init__(self, fight: Fight[Any], table: Table, command: Command) -> None:
        self._fight, self._table, self._command = fight, table, command

    def may_bring(self, owner: Combatant, trigger: Trigger) -> bool:
        verb, when = self._command.verb, trigger.when
        if verb.name in _MOVES_THE_TURN or trigger.is_timed:
            return verb.name in _MOVES_THE_TURN
        verbs = [verb, *self._set_off()]
        if any(one.name in _USES for one in verbs) or self._trials is None:
            return True
        if when == "uses":
            return any(one.chain.fired for one in self._trials)
        if when == "healed":
            return any(one.effect == "helps" or not (one.test or one.effect) for one in verbs)
        if when == "fails":
            return any(one.test == "check" for one in verbs) or self._rolls_a_check()
        if when not in _OF_A_BLOW or any(one.test == "attack" for one in verbs[1:]):
            return True
        if verb.test != "attack":
            return verb.acts and not verb.test
        return trigger.whose != "own" or self._is_involved(owner.id)

    def _set_off(self) -> Iterator[Verb]:
        """The verbs of the steps that could follow from it, by a trigger or by a `using=`."""
        for who in (self._fight.scene, *self._fight):
            for power in map(read_power, who.all_powers.values()):
                is_taken = not power.is_offer or len(self._command.using) > 1
                if is_taken and not all(trigger.is_timed for trigger in power.triggers):
                    yield from (step.verb for step in outline_of(self._table.ruleset, power).steps)

    @cached_property
    def _trials(self) -> list[Table] | None:
        """The command played with several kinds of luck; None if it is refused anyway."""
        ruleset, library, command = self._table.ruleset, self._table.library, self._command

        def change(fight: Fight[Any], table: Table) -> Fight[Any]:
            table.chain.seen, table.chain.most_fired = fight, MOST_TRIED
            return conclude(run_typed(fight, command, table), table)

        sources = [EvenDice(trial, command.results) for trial in _TRIALS]
        trials = [
            probe(ruleset, library, self._fight, change, source=one, dice=one.dice, is_read=False)
            for one in sources
        ]
        return None if any(one.refusal for one in trials) else [one.table for one in trials]

    def _rolls_a_check(self) -> bool:
        requests = (request for one in self._trials or () for request, _ in one.results)
        return any(isinstance(one, Throw) or one.kind in ("check", "save") for one in requests)

    def _is_involved(self, who: Id) -> bool:
        for one in self._trials or ():
            named = [other for some in one.names.values() for other in some]
            rollers = [request.who.id for request, _ in one.results if request.who]
            if not one.names or who in (one.actor, *named, *rollers, *one.chain.targeted):
                return True
        return any(verb.name == "redirect" for verb in self._set_off())
