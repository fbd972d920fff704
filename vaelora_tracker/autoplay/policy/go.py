"""`go`: play a foe's whole turn and move on, or just move on, past stops with nothing to show."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import RLock
from typing import Any

from vaelora_tracker.autoplay.policy import offers
from vaelora_tracker.autoplay.policy.choosing import Policy
from vaelora_tracker.autoplay.policy.even_dice import trial_table
from vaelora_tracker.autoplay.policy.orders import Done, Order, command_for
from vaelora_tracker.engine import places, rounds
from vaelora_tracker.engine.fight import TURNS, Combatant, Fight, Id, Reaction
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sight import is_seen
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.step import conclude, run_typed, step

CUT_OFF = " can reach nobody"
_MOST_ORDERS = 30
"""The most orders that one combatant gets in one turn."""

_latest: list[Policy] = []
_in_use = RLock()


@contextmanager
def using_policy() -> Iterator[None]:
    """Hold this while using what `policy_for` gives: the screen weighs a turn in another thread."""
    with _in_use:
        yield


def policy_for(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> Policy:
    """Return the same policy from turn to turn, as it remembers its trials."""
    kept = _latest[0].effects if _latest else None
    if not (
        kept and kept.ruleset is ruleset and kept.library is library and kept.rules == fight.rules
    ):
        _latest[:] = [Policy(ruleset, library, fight.rules)]
    _latest[0].effects.forget_who_is_who()
    return _latest[0]


def played_by_app(ruleset: Ruleset[Any], fight: Fight[Any]) -> list[Id]:
    """Return those whose turn `go` plays: a foe and their mob, or all who act in this phase."""
    if fight.triggered is not None:
        return []
    if fight.active is None:
        return [queued.who for queued in ruleset.queued_attacks(fight)]
    return [fight.active, *fight.sharing] if fight[fight.active].side == "foe" else []


class Turn:
    """Gives the orders of a turn one at a time, each for the fight as the last one left it."""

    def __init__(
        self, policy: Policy, fight: Fight[Any], actors: list[Id], done: Done | None = None
    ) -> None:
        self._policy, self._actors, self._waiting = policy, actors, list(actors)
        self._start, self._done = fight, set() if done is None else done
        self._orders = 0

    def is_on(self, fight: Fight[Any]) -> bool:
        """Whether it is still this turn, which a mob's fallen leader hands on to the next."""
        start = self._start
        is_theirs = fight.active == start.active or fight.active in self._actors
        return is_theirs and fight.round == start.round and fight.phase == start.phase

    def next_order(self, fight: Fight[Any]) -> Order | None:
        while self._waiting and self.is_on(fight):
            who = fight.combatants.get(self._waiting[0])
            self._orders += 1
            if who and self._orders <= _MOST_ORDERS and (order := self._choose(fight, who)):
                return order
            del self._waiting[0]
            self._orders = 0
        return None

    def _choose(self, fight: Fight[Any], who: Combatant) -> Order | None:
        if fight.offers and (taken := offers.best(self._policy, fight, self._done, [who.id])):
            return taken
        action = self._policy.choose(fight, who, self._done)
        return Order(who, action) if action else None

    def next_line(self, fight: Fight[Any]) -> str:
        """Return the next order that the rules would not refuse, as a line; empty at the end."""
        ruleset, library = self._policy.ruleset, self._policy.library
        while order := self.next_order(fight):
            try:
                # A power may name someone who has gone, and must not hold up the fight.
                if order.action.verb == "use":
                    step(fight, command_for(ruleset, str(order)), trial_table(ruleset, library))
            except Refusal:
                self._done.add((order.actor.id, order.action))
            else:
                return str(order)
        return ""


def cut_off(policy: Policy, fight: Fight[Any], actors: list[Id]) -> list[Combatant]:
    """Return those actors who have an attack to make, and can reach nobody with anything."""
    found = []
    for who in [fight[one] for one in actors] if places.has_zones(fight) else ():
        intent = policy.intent(fight, who, policy.foes_of(fight, who))
        if intent.is_afar and not policy.choose(fight, who, set()):
            found.append(who)
    return found


def stop_of(fight: Fight[Any]) -> tuple[object, ...]:
    return fight.round, fight.phase, fight.active


def rehearse(
    policy: Policy, fight: Fight[Any], actors: list[Id]
) -> Iterator[tuple[Fight[Any], str]]:
    """Play the turn with middling dice. Yield each line, with the fight that it is played on."""
    ruleset, turn = policy.ruleset, Turn(policy, fight, actors)
    fight = replace(fight, offers=())
    while line := turn.next_line(fight):
        yield fight, line
        fight = step(fight, command_for(ruleset, line), trial_table(ruleset, policy.library))


def go(fight: Fight[Any], table: Table) -> Fight[Any]:
    active, is_over = fight.active, True
    if actors := played_by_app(table.ruleset, fight):
        fight, is_over = _play(replace(fight, offers=()), table, actors)
        table.actor = active
    if is_over:
        fight = move_on(fight, table)
    # The recalled line is `go` and its results; a defence or a target is no word of it.
    table.keep_out_of_history()
    return fight


@using_policy()
def _play(fight: Fight[Any], table: Table, actors: list[Id]) -> tuple[Fight[Any], bool]:
    """Play a turn, and say whether to move on from it.

    It stays after a fall that a reaction could undo, and where the turn has passed by itself.
    """
    ruleset, chain, secret, is_held = table.ruleset, table.chain, table.secret, False
    policy = policy_for(ruleset, table.library, fight)
    turn = Turn(policy, fight, actors)
    for who in cut_off(policy, fight, actors):
        table.secret = secret or not is_seen(who)
        table.say(who, CUT_OFF, tone="note")
    table.secret = secret
    while not is_held and (line := table.plan(partial(turn.next_line, fight))):
        command = command_for(ruleset, line)._replace(secret=secret, using=tuple(chain.using))
        # A step that is played again keeps its lines, though their maker may have fallen sooner.
        maker = next((who for who in fight if who.tag == command.actor), None)
        if maker and ruleset.is_down(maker):
            continue
        chain.targeted, begun = [], len(table.events)
        before, fight = fight, conclude(run_typed(fight, command, table), table)
        is_held = any(_could_undo_fall(ruleset, before, fight, one) for one in chain.reactions)
        if maker and not is_seen(maker):
            table.keep_secret(begun)
    chain.targeted, table.secret = [], secret
    return fight, turn.is_on(fight) and not is_held


def _could_undo_fall(
    ruleset: Ruleset[Any], before: Fight[Any], after: Fight[Any], reaction: Reaction
) -> bool:
    owner = after.holder(reaction.owner)
    return not reaction.is_hint and any(
        who in before
        and who in after
        and after[who].in_party == owner.in_party
        and ruleset.is_down(after[who])
        and not ruleset.is_down(before[who])
        for who in (reaction.about, reaction.other or reaction.about)
    )


def move_on(fight: Fight[Any], table: Table) -> Fight[Any]:
    """Go on as `next` does, and past any phase in which nothing happened or is left to do."""
    ruleset = table.ruleset
    if fight.running:
        fight = rounds.end_turn(fight, table)
    for _ in range(2 * len(ruleset.phases)):
        logged = len(table.events)
        fight = rounds.advance(fight, table)
        is_eventful = any(not event.begins for event in table.events[logged:])
        if fight.phase == TURNS or is_eventful or fight.offers or ruleset.queued_attacks(fight):
            break
    return fight
