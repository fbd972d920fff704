"""Running one step of a power, as the command that it is."""

from functools import lru_cache
from typing import Any

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import SCENE, C, Fight
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Asked
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.language.parsing import Command, parse
from vaelora_tracker.language.roles import GIVEN
from vaelora_tracker.language.step import run_command
from vaelora_tracker.language.tokens import items, tokenize
from vaelora_tracker.powers.branches import State
from vaelora_tracker.powers.text import Step
from vaelora_tracker.powers.values import filled


@lru_cache(maxsize=8192)
def command_of(ruleset: Ruleset[Any], line: str) -> Command:
    return parse(ruleset.powers.verbs, line)


@lru_cache(maxsize=8192)
def roles_in(ruleset: Ruleset[Any], step: Step) -> frozenset[str]:
    """Which of `target` and `ally` the step cannot do without."""
    command = command_of(ruleset, step.line)
    named = {branch.subject for branch in step.branches if isinstance(branch, State)}
    tokens = tokenize(command.rest, partial=True)
    if command.verb.name == "use":
        tokens = tokens[1:]
    elif any(arg.form == "text" for arg in command.verb.args):
        tokens = tokens[: len(command.verb.args) - 1]
    for token in tokens:
        value = token.setting[1].rpartition(":")[2] if token.setting else token.raw
        named |= set(map(fold, items(value)))
    return frozenset(
        named.intersection(GIVEN) - ({"ally"} if command.verb.name == "add" else set())
    )


def stand_in(table: Table) -> Any:
    """The scene has no sheet, so for one attack of its own it borrows a blank one."""
    ruleset = table.ruleset
    blank = ruleset.edited(None, ruleset.blank(SCENE, "The scene", (), table), (), table)
    return replace(blank, tag="scene", hidden=True, init=0)


def run_line(fight: Fight[C], table: Table, line: str) -> Fight[C]:
    """The innermost frame says who makes it, and whom its roles mean."""
    frame = table.chain.frames[-1]
    owner, command = frame.owner, command_of(table.ruleset, filled(fight, table, frame, line))
    if table.secret:
        command = command._replace(secret=True)
    outer = table.actor, table.secret
    try:
        if owner != SCENE or not command.verb.acts or SCENE in fight:
            table.actor = owner if owner in fight else None
            return run_command(fight, command, table)
        table.actor = SCENE
        fight = run_command(fight.put(stand_in(table)), command, table)
        fight = statuses.owner_leaves(fight, table, SCENE)
        return replace(fight, combatants={c.id: c for c in fight if c.id != SCENE})
    except Asked:
        outer = table.actor, table.secret  # They tell whose question it is, and whether secret.
        raise
    finally:
        table.actor, table.secret = outer
