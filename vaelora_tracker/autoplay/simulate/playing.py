"""Playing fights out through the rules, a line of the policy at a time."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

from vaelora_tracker.autoplay.policy import offers
from vaelora_tracker.autoplay.policy.choosing import MOST_LINES, Done, Policy
from vaelora_tracker.autoplay.policy.effects import command_for
from vaelora_tracker.autoplay.simulate.cues import with_cues
from vaelora_tracker.autoplay.simulate.encounter import Batch, Encounter
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.waves import PATIENCE, waves_to_come
from vaelora_tracker.engine.chain import Hurt
from vaelora_tracker.engine.fight import SCENE, Fight, Id
from vaelora_tracker.engine.house_rules import NOBODY_CHOOSES
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.step import Change, perform, repeatable, run_typed
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.storage import games

_LINES = range(MOST_LINES)
_Bound = tuple[Change, str]
"""What a line does, and the power that it uses, if any."""


def as_simulated(fight: Fight[Any]) -> Fight[Any]:
    """Nobody is there to choose a defence."""
    rules = {**fight.rules, NOBODY_CHOOSES: "yes"}
    # A pending `trigger` would hand the first line to somebody else.
    return replace(with_cues(fight), rules=rules, triggered=None, offers=())


class Simulator:
    """Plays batches, and keeps what the policy has worked out while the encounter is the same."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._original: tuple[str, Fight[Any]] | None = None
        self._encounter: Encounter | None = None

    def play(self, batch: Batch) -> Tally:
        if batch.encounter != self._encounter:
            self._take_up(batch.encounter)
        self._policy.spreads = {True: batch.spreads[0], False: batch.spreads[1]}
        tally = Tally()
        for number in batch.numbers:
            dice = Random(f"{batch.encounter.seed}/{number}")
            _OneFight(self._policy, self._outset, self._bound, dice, tally).play(batch.round_limit)
        return tally

    def _take_up(self, encounter: Encounter) -> None:
        self._encounter, self._outset = encounter, as_simulated(encounter.fight)
        original = encounter.ruleset, encounter.original or encounter.fight, encounter.source
        if original != self._original:
            ruleset = games.load(encounter.ruleset, encounter.source).ruleset
            self._original = original
            self._policy = Policy(ruleset, self._library, self._outset.rules, defends=True)
        self._policy.effects.introduce([*original[1], *self._outset])
        self._bound: dict[tuple[Id | None, str], _Bound] = {}


@lru_cache(maxsize=4096)
def _name_in(line: str) -> str:
    return unquote(tokenize(line)[1].raw)


def _sides(ruleset: Ruleset[Any], fight: Fight[Any]) -> dict[bool, list[Id]]:
    """Those who stand, by whether they are in the party. A beaten side is left out."""
    sides: dict[bool, list[Id]] = {}
    for who in fight:
        if not (who.out or ruleset.is_down(who)):
            sides.setdefault(who.in_party, []).append(who.id)
    return sides


class _Over(Exception):
    """The fight has ended, or has run into the limit on rounds."""


class _OneFight:
    def __init__(
        self,
        policy: Policy,
        outset: Fight[Any],
        bound: dict[tuple[Id | None, str], _Bound],
        dice: Random,
        tally: Tally,
    ) -> None:
        self.policy, self.ruleset, self.tally = policy, policy.ruleset, tally
        self.outset = self.fight = outset
        self._bound, self._dice = bound, dice
        self._table = self._new_table()
        self._done: Done = set()
        self._harm: Counter[Id] = Counter()
        self._bygone = max(outset.round - 1, 0)
        self._sides = _sides(self.ruleset, outset)
        self._may_be_over = True
        """False while both sides stand as they did, and the round is the same."""
        self._fit = set(self._sides.get(True, ()))
        self._unbowed = set(self._fit)
        self._is_unfinished = False
        self._last_round = self._cleared_in = 0
        """The round in which the last line began, and the one in which the last foe fell."""

    def _new_table(self) -> Table:
        """One serves a whole fight, as one serves all the lines of a `go`."""
        dice = self._dice
        table = Table(self.ruleset, self.policy.library, lambda _: dice, is_read=False)
        table.chain.accepts, table.chain.names_actor = self._accepts, True
        return table

    def play(self, round_limit: int) -> None:
        self._final_round = self._bygone + round_limit
        try:
            if not self.fight.running:
                self._run(None, "start")
            while True:
                self._play_stop()
        except _Over:
            self._count()
        # It holds this object in turn, and would wait for the collector.
        del self._table

    def _play_stop(self) -> None:
        stop = now = self.fight
        if stop.active is None:
            actors = [one.who for one in self.ruleset.queued_attacks(stop)]
        else:
            actors = [stop.active, *stop.sharing]
        for who in actors:
            for _ in _LINES:
                actor = now.combatants.get(who)
                if not (line := actor and self.policy.line(now, actor, self._done)):
                    break
                now = self._run(who, line)
                if now.active != stop.active or now.round != stop.round or now.phase != stop.phase:
                    return
        self._run(None, "next")

    def _run(self, who: Id | None, line: str) -> Fight[Any]:
        began_in = self.fight.round
        fight = self._step(who, line)
        if fight.round != began_in:
            self._done.clear()
            self._may_be_over = True
        if fight.offers:
            fight = self._take_offers()
        if self._may_be_over and self._is_over(began_in):
            raise _Over
        return fight

    def _take_offers(self) -> Fight[Any]:
        owners = {offer.owner for offer in self.fight.offers}
        while owners and (taken := offers.best(self.policy, self.fight, self._done, owners)):
            owners.remove(taken.owner)
            self._step(taken.owner, taken.line)
        return self.fight

    def _step(self, who: Id | None, line: str) -> Fight[Any]:
        before, table = self.fight, self._table
        table.actor, table.chain.keeps_offers = before.active if who is None else who, False
        self.tally.commands += 1
        try:
            action, power = self._bound.get((who, line)) or self._bind(who, line)
            self.fight = after = perform(before, action, table)
        except Refusal as refusal:
            if who is None or not line.startswith("use "):
                raise type(refusal)(f"The simulator cannot play `{line}`: {refusal}") from None
            self._done.add((who, line))
            self._table = self._new_table()
            return before
        if power and who is not None:
            self.tally.uses[before.holder(who).base_name, power] += 1
        if after.combatants is not before.combatants:
            self._take_note(before)
        return after

    def _bind(self, who: Id | None, line: str) -> _Bound:
        if who == SCENE:
            command = command_for(self.ruleset, f"scene: {line}")
            action: Change = lambda fight, table: run_typed(fight, command, table)  # noqa: E731
        else:
            action = repeatable(command_for(self.ruleset, line))
        power = _name_in(line) if line.startswith("use ") else ""
        return self._bound.setdefault((who, line), (action, power))

    def _take_note(self, before: Fight[Any]) -> None:
        """Of who has come, who is harmed and who stands."""
        fight = self.fight
        if fight.last_id != before.last_id:
            # A newcomer's tag may mean another id in the next fight.
            self._bound = {}
            for one in fight:
                if one.id > before.last_id:
                    self.policy.effects.meet(one)
        if hurts := self._table.chain.all_hurts:
            self._blame(hurts)
            hurts.clear()
        if (now := _sides(self.ruleset, fight)) != self._sides:
            self._sides, self._may_be_over = now, True
            self._unbowed.intersection_update(now.get(True, ()))

    def _accepts(self, fight: Fight[Any], owner: Id, name: str) -> bool:
        return offers.accepts(self.policy, fight, self._done, owner, name)

    def _blame(self, hurts: Sequence[Hurt]) -> None:
        everyone = self.fight.combatants
        for hurt in hurts:
            if (victim := everyone.get(hurt.who)) and victim.side != "foe":
                self._harm[hurt.who] += hurt.amount
                source, power = hurt.power or (hurt.source, "")
                by = self.fight.scene if source == SCENE else everyone.get(source or 0)
                self.tally.sources[by.base_name if by else "", power] += hurt.amount

    def _is_over(self, began_in: int) -> bool:
        fight, party, self._last_round = self.fight, True in self._sides, began_in
        if False in self._sides:
            self._cleared_in, self._may_be_over = 0, False
        elif party:
            self._cleared_in = self._cleared_in or max(self._last_round, 1)
            is_patient = fight.round < self._cleared_in + PATIENCE
            if not any(wave.round or is_patient for wave in waves_to_come(self.ruleset, fight)):
                return True
        self._is_unfinished = party and fight.round > self._final_round
        return self._is_unfinished or not party

    def _count(self) -> None:
        tally, party, foes = self.tally, True in self._sides, False in self._sides
        if self._is_unfinished:
            tally.unfinished += 1
            foes = True
        else:
            # One `next` can run through a round's end, where someone bleeds out, into the next.
            ended_in = self._cleared_in if party else self._last_round
            tally.rounds[max(ended_in - self._bygone, 1)] += 1
        tally.wins += party and not foes
        tally.losses += foes and not party
        tally.draws += party == foes
        tally.costly += self._unbowed != self._fit
        for who in self.outset:
            if who.out:
                tally.arrivals[who.id] += who.id in self.fight and self.fight[who.id].out != who.out
            elif who.in_party:
                tally.harm[who.id] += self._harm[who.id] if who.id in self.fight else 0
                tally.downs[who.id] += who.id not in self._unbowed
