"""Turns a command into work that can be attempted: it asks a question or gives a result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker.engine import rolls, sight
from vaelora_tracker.engine.chain import Hurt
from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Fight, Reaction
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Roll, Throw
from vaelora_tracker.engine.sources import Given, Script
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import Command, bind
from vaelora_tracker.language.step import Change, perform, step
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.storage.saves.history import Mending, Played
from vaelora_tracker.storage.saves.step_record import StepRecord


@dataclass
class Attempt:
    """One run of a command, with the answers given so far."""

    state: SessionState
    source: Script
    seed: str | None
    """What seeds its dice. A preview has none."""
    table: Table | None = None
    """The latest, which tells what had happened when a question arose."""
    so_far: Callable[[Reaction], "Work"] | None = None
    """Gives the work that goes on from the question at hand with one of its reactions called."""

    def new_table(self, source: Script, part: str = "") -> Table:
        """Returns a table with seeded dice. `part` keeps several steps' dice apart."""
        seed, state = f"{self.seed}{part}", self.state
        self.table = Table(state.ruleset, state.library, lambda n: Random(f"{seed}/{n}"), source)
        return self.table


class Finished(NamedTuple):
    """What a command has come to, once it has nothing left to ask."""

    played: Played
    events: Sequence[Event]
    """What the GM is shown of the log."""
    warnings: Sequence[str]
    shown: Sequence[str]
    mending: Mending | None = None


class Work(NamedTuple):
    attempt: Callable[[Attempt], Finished]


def prepare(state: SessionState, command: Command) -> Change | Work | None:
    """Returns the change that a command makes to the fight, if any. An app verb acts now."""
    if not command.verb.app:
        return lambda fight, table: _closed(fight, step(fight, command, table), table)
    values = bind(command, Scope(state.fight, state.table()))
    change: Change | Work | None = command.verb.run(state, **values)
    if change is None or isinstance(change, Work):
        return change
    return lambda fight, table: _closed(fight, perform(fight, change, table), table)


def _closed(before: Fight[Any], after: Fight[Any], table: Table) -> Fight[Any]:
    """Finish a step that the GM will see and the save will keep."""
    if after is not before:
        after = _tallied(sight.remember(before, after), table.chain.all_hurts)
    table.close()
    return _with_reactions(before, after, table)


def _tallied(fight: Fight[Any], hurts: Sequence[Hurt]) -> Fight[Any]:
    """Count harm dealt and taken, for the fight's summary."""
    for who, amount, source, *_ in hurts if fight.running else ():
        if who in fight.combatants:
            fight = fight.put(replace(fight[who], taken=fight[who].taken + amount))
        if source is not None and source in fight.combatants:
            fight = fight.put(replace(fight[source], dealt=fight[source].dealt + amount))
    return fight


def _with_reactions(before: Fight[Any], after: Fight[Any], table: Table) -> Fight[Any]:
    """Leave the step's reactions waiting. Older ones lapse once it changes the fight."""
    chain = table.chain
    older = before.reactions if after is before or chain.keeps_offers else ()
    waiting = (*older, *[one for one in chain.reactions if one not in older])
    return after if waiting == after.reactions else replace(after, reactions=waiting)


def played(fight: Fight[Any], command: str, table: Table, *, asked: bool) -> Played:
    record = StepRecord.of(command, table, asked=asked)
    return Played(fight, _filled_in(command, table, asked), table.events, record)


def _filled_in(command: str, table: Table, asked: bool) -> str:
    """Returns the line that would do the same again, without questions or new dice."""
    choices = table.choices if asked else []
    words = [command, *_agreed_words([one for one in choices if one[0].fills == "word"])]
    if all(len(named) == 1 for named in table.names.values()):
        words += [word for choice, word in choices if choice.fills == "next word"]
    results = [_as_typed(request, given) for request, given in table.results]
    for choice, word in choices:
        if isinstance(choice.fills, int):
            results[choice.fills] += f" {word}"
    called = [one.name for one in table.called if not one.is_hint]
    if taken := [*table.chain.taken, *called]:
        words.append(f"using={','.join(map(quote, taken))}")
    if table.called:
        # Taken ahead of time, a reaction has its dice in other places among the results.
        return " ".join(words)
    return " ".join((*words, "=", " / ".join(results)) if results else words)


def _as_typed(request: Roll | Throw, given: Given) -> str:
    """Returns a result as it is typed. One with added dice that were thrown apart is a total."""
    if isinstance(request, Roll) and any(given.extra.get(name) for name, _ in request.joined):
        return f"t{rolls.settle(request, given, Random(0)).value}"
    return given.text or "-"


def _agreed_words(choices: Sequence[tuple[Choice, str]]) -> list[str]:
    """Returns the answers that never differed, since a line's word holds for all its attacks."""
    offered = [
        ({option.word for option in choice.options} | {word}, word) for choice, word in choices
    ]
    answers = dict.fromkeys(word for _, word in offered)
    disputed = {one for options, word in offered for one in options & answers.keys() - {word}}
    disputed |= {word for options, word in offered if options & disputed}
    return [word for word in answers if word not in disputed]
