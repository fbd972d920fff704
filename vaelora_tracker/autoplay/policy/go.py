"""`go`: play a foe's whole turn and move on, or just move on, past stops with nothing to show."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import RLock
from typing import Any

from vaelora_tracker.autoplay.policy import offers
from vaelora_tracker.autoplay.policy.choosing import MOST_LINES, Done, Policy
from vaelora_tracker.autoplay.policy.effects import command_for
from vaelora_tracker.autoplay.policy.even_dice import trial_table
from vaelora_tracker.engine import rounds
from vaelora_tracker.engine.fight import TURNS, Fight, Id, Reaction
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sight import is_seen
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.step import conclude, run_typed, step

_latest: list[Policy] = []
_in_use = RLock()


@contextmanager
def using_policy() -> Iterator[None]:
    """Hold this while using what `policy_for` gives: the screen weighs a turn in another thread."""
    with _in_use:
        yield


def policy_for(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> Policy:
    """The same one from turn to turn, as it remembers what each power does to each sheet."""
    kept = _latest[0].effects if _latest else None
    if not (
        kept and kept.ruleset is ruleset and kept.library is library and kept.rules == fight.rules
    ):
        _latest[:] = [Policy(ruleset, library, fight.rules)]
    _latest[0].effects.forget_who_is_who()
    return _latest[0]


def played_by_app(ruleset: Ruleset[Any], fight: Fight[Any]) -> list[Id]:
    """Those whose turn `go` plays: a foe and their mob, or all who act in this phase."""
    if fight.triggered is not None:
        return []
    if fight.active is None:
        return [queued.who for queued in ruleset.queued_attacks(fight)]
    return [fight.active, *fight.sharing] if fight[fight.active].side == "foe" else []


class Turn:
    """Gives the lines of a turn one at a time, each for the fight as the last one left it."""

    def __init__(self, policy: Policy, fight: Fight[Any], actors: list[Id]) -> None:
        self._policy, self._actors, self._stop = policy, list(actors), stop_of(fight)
        self._done: Done = set()
        self._lines = 0

    def next_line(self, fight: Fight[Any]) -> str:
        while self._actors and stop_of(fight) == self._stop:
            who = self._actors[0]
            self._lines += 1
            line = self._choose(fight, who) if who in fight and self._lines <= MOST_LINES else ""
            if not line:
                del self._actors[0]
                self._lines = 0
            elif self._is_playable(fight, whole := f"{fight[who].tag}: {line}", line):
                return whole
            else:
                self._done.add((who, line))
        return ""

    def _choose(self, fight: Fight[Any], who: Id) -> str:
        taken = fight.offers and offers.best(self._policy, fight, self._done, [who])
        return taken.line if taken else self._policy.line(fight, fight[who], self._done)

    def _is_playable(self, fight: Fight[Any], whole: str, line: str) -> bool:
        """A power may name someone who has gone, and must not hold up the fight."""
        ruleset = self._policy.ruleset
        try:
            if line.startswith("use "):
                step(fight, command_for(ruleset, whole), trial_table(ruleset, self._policy.library))
        except Refusal:
            return False
        return True


def stop_of(fight: Fight[Any]) -> tuple[object, ...]:
    return fight.round, fight.phase, fight.active


def rehearse(
    policy: Policy, fight: Fight[Any], actors: list[Id]
) -> Iterator[tuple[Fight[Any], str]]:
    """The turn as it would go with middling dice: each line, and the fight that it is played on."""
    ruleset, turn = policy.ruleset, Turn(policy, fight, actors)
    fight = replace(fight, offers=())
    while line := turn.next_line(fight):
        yield fight, line
        fight = step(fight, command_for(ruleset, line), trial_table(ruleset, policy.library))


def go(fight: Fight[Any], table: Table) -> Fight[Any]:
    ruleset, stop, active = table.ruleset, stop_of(fight), fight.active
    is_held = False
    if actors := played_by_app(ruleset, fight):
        fight, is_held = _play(replace(fight, offers=()), table, actors)
        table.actor = active
    if stop_of(fight) == stop and not is_held:
        fight = move_on(fight, table)
    # The recalled line is `go` and its results; a defence or a target is no word of it.
    table.keep_out_of_history()
    return fight


@using_policy()
def _play(fight: Fight[Any], table: Table, actors: list[Id]) -> tuple[Fight[Any], bool]:
    """Also says whether it stopped short, after a fall that a reaction could undo."""
    ruleset, chain, secret, is_held = table.ruleset, table.chain, table.secret, False
    turn = Turn(policy_for(ruleset, table.library, fight), fight, actors)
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
    return fight, is_held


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
    """As `next`, but on past any phase in which nothing happened and nobody has anything to do."""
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
