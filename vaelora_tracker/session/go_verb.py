"""`go` inside the app, and what a face shows of it before Enter is pressed."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy import go, proposing
from vaelora_tracker.autoplay.policy.proposing import Move as Move
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.language.step import perform
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.session.offers import offered
from vaelora_tracker.session.state import SessionState

_BOOKKEEPING = (
    *("add", "set", "rule", "note", "note+", "power", "count", "remind", "journal", "rename"),
    *("back", "out", "remove", "reveal", "order", "load", "clear", "roll", "title"),
    *("hide", "map", "engage"),
)
"""None of these is a player's action, though it is typed in their turn."""


class Proposal(NamedTuple):
    """What `go` would do now."""

    parts: tuple[str, ...] = ()
    """In words, with odds. Empty while no fight is running."""
    plays: bool = False
    """It plays someone's turn, and does not only move on."""
    warning: str = ""
    """What moving on would bring about, such as who would die."""


def _go(fight: Fight[Any], table: Table) -> Fight[Any]:
    table.foresee_all(lambda is_brief: proposing.turn_in_words(table.ruleset, table.library, fight))
    if fight.running:
        table.foresee(lambda: table.ruleset.forecast(fight, False))
    return go.go(fight, table)


GO = Verb(
    "go", _go, "Play a foe's whole turn as proposed, and go on to the next stop that matters."
)


def proposal(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> Proposal:
    if not fight.running:
        return Proposal()
    parts = proposing.turn_in_words(ruleset, library, fight)
    words = parts or [_moving_on(ruleset, library, fight)]
    return Proposal(tuple(words), bool(parts), ruleset.forecast(fight, False))


def proposals(state: SessionState) -> Callable[[object], list[Proposal]]:
    """Return the proposal as work for a thread, since a boss's first turn is slow to weigh."""
    known = state.ruleset, state.library, state.fight
    return lambda is_cancelled: [proposal(*known)]


def moves(state: SessionState) -> list[Move]:
    return proposing.moves(state.ruleset, state.library, state.fight)


def _moving_on(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> str:
    ending = "" if fight.active is None else f"end {fight[fight.active].name}'s turn, and "
    # Dice that are still to be rolled may change who comes next, so the probe stops at them.
    after = probe(ruleset, library, fight, lambda now, table: perform(now, go.move_on, table)).fight
    if after is None:
        return f"{ending}go on"
    stop = ruleset.phases.get(after.phase, "") if after.active is None else after[after.active].name
    new_round = f"round {after.round}: " if after.round != fight.round else ""
    return f"{ending}go on to {new_round}{stop}"


def caution(state: SessionState) -> str:
    """Return what a bare Enter should first warn of, so that it takes a second to go on."""
    ruleset, fight = state.ruleset, state.fight
    if offers := [one for one in offered(ruleset, fight) if not one.is_hint]:
        return "The offer above would lapse" if len(offers) == 1 else "The offers above would lapse"
    if fight.active is None or (who := fight[fight.active]).side == "foe" or ruleset.is_down(who):
        return ""
    if not standing(ruleset, fight, party=False) or _has_acted(state):
        return ""
    return f"{who.name} has not acted"


def _has_acted(state: SessionState) -> bool:
    """Whether anything but bookkeeping has been done since the turn began."""
    for step in state.save.history():
        if any(event.tone == "turn" for event in step.events):
            return False
        verb = read_head(state.verbs, step.line, state.fight).verb
        if verb is None or verb.name not in _BOOKKEEPING:
            return True
    return False
