"""The one step: a fight and a command in, the next fight out."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vaelora_tracker.commands.names import find_one
from vaelora_tracker.commands.parsing import Command, bind
from vaelora_tracker.commands.verb import Scope, Verb
from vaelora_tracker.core import sight
from vaelora_tracker.core.fight import Fight
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.rounds import readmit
from vaelora_tracker.core.ruleset import ROLLS, Ruleset
from vaelora_tracker.core.table import Table
from vaelora_tracker.errors import Refusal

Action = Callable[[Fight[Any], Table], Fight[Any]]


class System(NamedTuple):
    """A game: its rules, and its own verbs, which may replace shared ones."""

    ruleset: Ruleset[Any]
    verbs: tuple[Verb, ...]


def step(fight: Fight[Any], command: Command, table: Table) -> Fight[Any]:
    return perform(fight, lambda fight, table: _run(fight, command, table), table)


def perform(fight: Fight[Any], action: Action, table: Table) -> Fight[Any]:
    """Run any change as a whole command: with its consequences drawn, and its harm tallied."""
    table.real_dice = ROLLS.of(fight)
    after = action(fight, table)
    if after is not fight:
        after = sight.remember(fight, readmit(table.ruleset.settle(after, table), table))
    table.close()
    return _tally(after, table)


def _run(fight: Fight[Any], command: Command, table: Table) -> Fight[Any]:
    verb = command.verb
    if command.actor:
        table.actor = find_one(fight, command.actor)
    elif verb.name != "roll":
        table.actor = fight.active if fight.triggered is None else fight.triggered
    values = bind(command, Scope(fight, table))
    if verb.acts:
        if table.actor is None:
            example = next((c.tag for c in fight.present), "WHO")
            raise Refusal(f"It is nobody's turn. Say who acts, as in `{example}: {command.text}`.")
        if fight[table.actor].out:
            raise Refusal(f"{fight[table.actor].name} is out; `back` brings them in.")
        values["actor"] = table.actor
    after: Fight[Any] = verb.run(fight, table, **values)
    is_spent = after is not fight or (verb.acts and table.events)
    if is_spent and verb.name != "trigger" and table.actor == after.triggered is not None:
        after = replace(after, triggered=None)
    return after


def _tally(fight: Fight[Any], table: Table) -> Fight[Any]:
    for event in table.events:
        if (harm := event.harm) and fight.running:
            if harm.target.id in fight:
                target = fight[harm.target.id]
                fight = fight.put(replace(target, taken=target.taken + harm.amount))
            if harm.source and harm.source.id in fight:
                source = fight[harm.source.id]
                fight = fight.put(replace(source, dealt=source.dealt + harm.amount))
    return fight
