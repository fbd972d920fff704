"""Playing fights out through the rules, with the lines that `go` would type for everyone."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from vaelora_tracker.autoplay.policy import offers
from vaelora_tracker.autoplay.policy.choosing import Policy
from vaelora_tracker.autoplay.policy.go import Turn
from vaelora_tracker.autoplay.policy.orders import Done, Order, command_for
from vaelora_tracker.autoplay.simulate import deadlock
from vaelora_tracker.autoplay.simulate.cues import with_cues
from vaelora_tracker.autoplay.simulate.encounter import Batch, Encounter
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.waves import PATIENCE, most_newcomers, waves_to_come
from vaelora_tracker.engine.chain import Hurt
from vaelora_tracker.engine.fight import SCENE, Fight, Id, Reaction
from vaelora_tracker.engine.house_rules import NOBODY_CHOOSES
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.moments import Audience
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Script
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.step import step
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.storage import games


def as_simulated(fight: Fight[Any]) -> Fight[Any]:
    """Return the fight as a forecast begins it: with its cues, and nobody there to ask."""
    rules = {**fight.rules, NOBODY_CHOOSES: "yes"}
    # A pending `trigger` would hand the first line to somebody else.
    return replace(with_cues(fight), rules=rules, triggered=None, offers=(), reactions=())


class Simulator:
    """Plays batches, and keeps what the policy has worked out while the encounter is the same."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._original: tuple[str, Fight[Any], str] | None = None
        self._encounter: Encounter | None = None

    def play(self, batch: Batch) -> Tally:
        if batch.encounter != self._encounter:
            self._take_up(batch.encounter)
        self._policy.spreads = {True: batch.spreads[0], False: batch.spreads[1]}
        tally = Tally()
        for number in batch.numbers:
            dice = Random(f"{batch.encounter.seed}/{number}")
            _OneFight(self._policy, self._outset, dice, tally).play(batch.round_limit)
        return tally

    def _take_up(self, encounter: Encounter) -> None:
        self._encounter, self._outset = encounter, as_simulated(encounter.fight)
        original = encounter.ruleset, encounter.original or encounter.fight, encounter.source
        if original != self._original:
            ruleset = games.load(encounter.ruleset, encounter.source).ruleset
            self._original = original
            self._policy = Policy(ruleset, self._library, self._outset.rules)
        # Someone whom a variation has changed is weighed as in the original.
        self._policy.effects.introduce([*self._outset, *original[1]])


def _sides(ruleset: Ruleset[Any], fight: Fight[Any]) -> tuple[list[Id], list[Id]]:
    """Return those who stand: the foes, and the party."""
    sides: tuple[list[Id], list[Id]] = [], []
    for who in fight.combatants.values():
        if not (who.out or ruleset.is_down(who)):
            sides[who.side != "foe"].append(who.id)
    return sides


class _Players(Script):
    """Stands for the players, who call the system's own reactions that help them."""

    def __init__(self, party: Collection[Id], calls: Collection[str]) -> None:
        super().__init__()
        self._party, self._calls = party, calls

    def called(self, reaction: Reaction) -> Reaction | None:
        return reaction if reaction.name in self._calls and reaction.owner in self._party else None


class _Over(Exception):
    """The fight has ended, or has been cut off."""


class _OneFight:
    def __init__(self, policy: Policy, outset: Fight[Any], dice: Random, tally: Tally) -> None:
        self.policy, self.ruleset, self.tally = policy, policy.ruleset, tally
        self.outset = self.fight = outset
        self._dice = lambda place: dice
        self._players = _Players([c.id for c in outset if c.in_party], policy.usual.party_calls)
        self._audience = Audience(self.ruleset)
        self._done: Done = set()
        self._harm: Counter[Id] = Counter()
        self._bygone = max(outset.round - 1, 0)
        self._foes, self._party = _sides(self.ruleset, outset)
        self._fit, self._unbowed = set(self._party), set(self._party)
        self._cut_off = ""
        """Why the fight was stopped while both sides stood."""
        self._last_round = 0
        """The round in which the last line began."""
        self._cleared_in = 0
        """The round in which the last foe fell."""
        self._is_quiet = False
        """The sides began this round apart, and nobody has been harmed or aimed at since."""

    def play(self, round_limit: int) -> None:
        self._final_round = self._bygone + round_limit
        try:
            if not self.fight.running:
                self._run("start")
            while True:
                self._play_stop()
        except _Over:
            self._count()

    def _play_stop(self) -> None:
        stop = self.fight
        if stop.active is None:
            actors = [one.who for one in self.ruleset.queued_attacks(stop)]
        else:
            actors = [stop.active, *stop.sharing]
        turn = Turn(self.policy, stop, actors, self._done)
        while order := turn.next_order(self.fight):
            self._run(order)
        if turn.is_on(self.fight):
            self._run("next")

    def _run(self, line: Order | str) -> None:
        self._last_round = self.fight.round
        self._step(line)
        is_new_round = self.fight.round != self._last_round
        if is_new_round:
            self._done.clear()
        owners = {offer.owner for offer in self.fight.offers}
        while owners and (taken := offers.best(self.policy, self.fight, self._done, owners)):
            owners.remove(taken.actor.id)
            self._step(taken)
        if not self._party or (not self._foes and self._is_won()):
            raise _Over
        if self._foes:
            self._cleared_in = 0
        if is_new_round:
            self._begin_round()
        if self._cut_off:
            raise _Over

    def _is_won(self) -> bool:
        """Whether the party, with no foe standing, has no wave to wait for."""
        self._cleared_in = self._cleared_in or max(self._last_round, 1)
        is_patient = self.fight.round < self._cleared_in + PATIENCE
        return not any(wave.round or is_patient for wave in waves_to_come(self.ruleset, self.fight))

    def _begin_round(self) -> None:
        are_apart = deadlock.are_apart(self.ruleset, self.fight)
        if are_apart and self._is_quiet:
            self._cut_off = deadlock.APART
        elif self.fight.round > self._final_round:
            self._cut_off = deadlock.TOO_LONG
        self._is_quiet = are_apart

    def _step(self, line: Order | str) -> None:
        before, order = self.fight, line if isinstance(line, Order) else None
        is_active = order and order.actor.id == before.active and not before.offers
        text = str(order.action if order and is_active else line)
        table = Table(self.ruleset, self.policy.library, self._dice, self._players, is_read=False)
        table.chain.accepts, table.audience = self._accepts, self._audience
        self.tally.commands += 1
        try:
            self.fight = step(before, command_for(self.ruleset, text), table)
        except Refusal as refusal:
            if order is None or order.action.verb != "use":
                raise type(refusal)(f"The simulator cannot play `{text}`: {refusal}") from None
            self._done.add((order.actor.id, order.action))
            return
        if order and order.action.verb == "use":
            self.tally.uses[order.actor.base_name, unquote(order.action.words[0])] += 1
        if self._is_quiet and (table.chain.all_hurts or deadlock.is_hostile(before, order)):
            self._is_quiet = False
        if self.fight.combatants is not before.combatants:
            self._blame(table.chain.all_hurts)
            self._foes, self._party = _sides(self.ruleset, self.fight)
            self._unbowed.intersection_update(self._party)
            if self.fight.last_id != before.last_id:
                self._meet_newcomers(before)

    def _meet_newcomers(self, before: Fight[Any]) -> None:
        self.policy.effects.introduce(who for who in self.fight if who.id > before.last_id)
        if self.fight.last_id - self.outset.last_id > most_newcomers(self.outset):
            self._cut_off = deadlock.OVERRUN

    def _accepts(self, fight: Fight[Any], owner: Id, name: str) -> bool:
        return offers.accepts(self.policy, fight, self._done, owner, name)

    def _blame(self, hurts: Sequence[Hurt]) -> None:
        everyone = self.fight.combatants
        for hurt in hurts:
            if (victim := everyone.get(hurt.who)) and victim.in_party:
                self._harm[hurt.who] += hurt.amount
                source, power = hurt.power or (hurt.source, "")
                by = self.fight.scene if source == SCENE else everyone.get(source or 0)
                self.tally.sources[by.base_name if by else "", power] += hurt.amount

    def _count(self) -> None:
        tally, party, foes = self.tally, bool(self._party), bool(self._foes)
        if party and self._cut_off:
            tally.cut_off[self._cut_off] += 1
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
