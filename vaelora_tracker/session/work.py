"""A command as work that can be attempted: it either asks a question or gives its outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.requests import Choice
from vaelora_tracker.engine.sources import Script
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import Command, bind
from vaelora_tracker.language.step import Action, perform, step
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

    def new_table(self, source: Script, part: str = "") -> Table:
        """`part` keeps apart the dice of several steps in one attempt."""
        seed, state = f"{self.seed}{part}", self.state
        self.table = Table(state.ruleset, state.library, lambda n: Random(f"{seed}/{n}"), source)
        return self.table


class Outcome(NamedTuple):
    played: Played
    events: Sequence[Event]
    """What the GM is shown of the log."""
    warnings: Sequence[str]
    shown: Sequence[str]
    mending: Mending | None = None


class Work(NamedTuple):
    attempt: Callable[[Attempt], Outcome]


def prepare(state: SessionState, command: Command) -> Action | Work | None:
    """An app verb does its part now, and may hand back a change to make to the fight."""
    if not command.verb.app:
        return lambda fight, table: step(fight, command, table)
    values = bind(command, Scope(state.fight, state.table()))
    change: Action | Work | None = command.verb.run(state, **values)
    if change is None or isinstance(change, Work):
        return change
    return lambda fight, table: perform(fight, change, table)


def as_work(command: Command, action: Action) -> Work:
    def attempt(run: Attempt) -> Outcome:
        table = run.new_table(run.source)
        fight = action(run.state.fight, table)
        step = played(fight, command.text, table, asked=run.source.asks)
        return Outcome(step, table.events, table.warnings, table.shown)

    return Work(attempt)


def played(fight: Fight[Any], command: str, table: Table, *, asked: bool) -> Played:
    record = StepRecord.of(command, table, asked=asked)
    return Played(fight, _filled_in(command, table, asked), table.events, record)


def _filled_in(command: str, table: Table, asked: bool) -> str:
    """The line that would do the same again, without questions or new dice."""
    choices = table.choices if asked else []
    words = [command, *_agreed_words([one for one in choices if one[0].fills == "word"])]
    if all(len(named) == 1 for named in table.names.values()):
        words += [word for choice, word in choices if choice.fills == "next word"]
    results = [given.text or "-" for _, given in table.results]
    for choice, word in choices:
        if isinstance(choice.fills, int):
            results[choice.fills] += f" {word}"
    if table.chain.taken:
        words.append(f"using={','.join(map(quote, table.chain.taken))}")
    return " ".join((*words, "=", " / ".join(results)) if results else words)


def _agreed_words(choices: Sequence[tuple[Choice, str]]) -> list[str]:
    """A line's word holds for every attack in it, so where answers differed it asks again."""
    offered = [({option.word for option in choice.options}, word) for choice, word in choices]
    answers = dict.fromkeys(word for _, word in offered)
    disputed = {one for options, word in offered for one in options & answers.keys() - {word}}
    disputed |= {word for options, word in offered if options & disputed}
    return [word for word in answers if word not in disputed]
