"""Playing fights out, a line of the ruleset's tactic at a time."""

from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker import systems
from vaelora_tracker.commands.assigning import assign
from vaelora_tracker.commands.parsing import Command, parse
from vaelora_tracker.commands.shared import SHARED_VERBS
from vaelora_tracker.commands.step import step
from vaelora_tracker.commands.verb import Scope, Verbs
from vaelora_tracker.core.fight import Fight
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.order import standing
from vaelora_tracker.core.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.simulate.tally import Tally

_LINES_EACH = 200
"""More lines than this in a round, for each combatant, and the tactic is going in circles."""


class Encounter(NamedTuple):
    """All that another process needs to play the same fights."""

    ruleset: str
    library: Library
    fight: Fight[Any]
    seed: int


class Batch(NamedTuple):
    numbers: range
    """Each fight's dice come from the seed and its number, wherever it is played."""
    round_limit: int


class Arena:
    def __init__(self, encounter: Encounter) -> None:
        system = systems.load(encounter.ruleset)
        self._ruleset = system.ruleset
        self._library = encounter.library
        self._seed = encounter.seed
        self._verbs = Verbs((*SHARED_VERBS, *system.verbs))
        self._commands: dict[str, Command] = {}
        # A pending `trigger` would hand the tactic's first line to somebody else.
        fight = replace(encounter.fight, triggered=None)
        self._outset = fight.put(*(replace(who, taken=0) for who in fight))
        self._party = [who.id for who in fight.present if who.in_party]
        self._fit = {who.id for who in standing(self._ruleset, fight, party=True)}

    def play(self, batch: Batch) -> Tally:
        tally = Tally()
        for number in batch.numbers:
            self._play_one(Random(f"{self._seed}/{number}"), batch.round_limit, tally)
        return tally

    def _play_one(self, dice: Random, round_limit: int, tally: Tally) -> None:
        ruleset, fight = self._ruleset, self._outset
        bygone = max(fight.round - 1, 0)
        unbowed = set(self._fit)
        most_lines = _LINES_EACH * len(fight.combatants)
        lines = 0
        while True:
            line = ruleset.tactic(fight).strip() if fight.running else "start"
            began_in, fight = fight.round, self._step(fight, line, dice)
            tally.commands += 1
            lines = lines + 1 if fight.round == began_in else 0
            if lines > most_lines:
                raise Refusal(f"The simulator is stuck on `{line}` in round {began_in}.")
            party = standing(ruleset, fight, party=True)
            foes = standing(ruleset, fight, party=False)
            if len(party) < len(self._party):
                unbowed.intersection_update([who.id for who in party])
            if not party or not foes or fight.round > bygone + round_limit:
                break
        if party and foes:
            tally.unfinished += 1
        else:
            # One `next` can run through a round's end, where someone bleeds out, into the next.
            tally.rounds[max(began_in - bygone, 1)] += 1
        tally.wins += bool(party and not foes)
        tally.losses += bool(foes and not party)
        tally.draws += bool(party) == bool(foes)
        tally.costly += unbowed != self._fit
        for who in self._party:
            tally.harm[who] += fight[who].taken
            tally.downs[who] += who not in unbowed

    def _step(self, fight: Fight[Any], line: str, dice: Random) -> Fight[Any]:
        table = Table(self._ruleset, self._library, lambda _: dice, is_read=False)
        try:
            if line not in self._commands:
                command = parse(self._verbs, line)
                words = assign(command.verb, command.rest, Scope(fight, table))
                self._commands[line] = command._replace(assigned=words)
            return step(fight, self._commands[line], table)
        except Refusal as refusal:
            raise Refusal(f"The simulator cannot play `{line}`: {refusal}") from None
