"""Runs a command of the fight, which may turn out to be a reaction to an earlier step.

A reaction that is called after the dice plays its step again, as `mend` does. One that is called
while its own step waits at a question starts that step over, with all that it has rolled so far.
"""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from random import Random

from vaelora_tracker.engine.fight import Reaction
from vaelora_tracker.engine.questions import question
from vaelora_tracker.engine.reactions import CalledLate
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.sources import Asked, DryRun
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language.parsing import Command
from vaelora_tracker.language.step import Change
from vaelora_tracker.session.mend.amendment import MOST_STEPS
from vaelora_tracker.session.mend.past import Past, walk_back
from vaelora_tracker.session.mend.replay import Replay
from vaelora_tracker.session.mend.retelling import Retelling
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.session.work import Attempt, Finished, Work, played
from vaelora_tracker.storage.saves.step_record import StepRecord


def as_work(command: Command, change: Change) -> Work:
    return Work(partial(_attempt, command, change, None, None))


def _attempt(
    command: Command,
    change: Change,
    so_far: StepRecord | None,
    reaction: Reaction | None,
    run: Attempt,
) -> Finished:
    source = run.source
    if so_far:
        source = Replay(so_far, source, Random(run.seed), reaction=reaction)
    table = run.new_table(source, f"/{len(so_far.called)}" if so_far else "")
    run.so_far = lambda called: Work(
        partial(_attempt, command, change, StepRecord.of(command.text, table, asked=True), called)
    )
    try:
        fight = change(run.state.fight, table)
    except CalledLate as call:
        return _call(command.text, _steps_since(run.state, call.reaction), call.reaction, None, run)
    step = played(fight, command.text, table, asked=run.source.asks)
    return Finished(step, table.events, table.warnings, table.shown)


def _call(
    line: str, past: Sequence[Past], reaction: Reaction, so_far: StepRecord | None, run: Attempt
) -> Finished:
    """Play the first of these steps again with the reaction, and then the others."""
    first = past[0]
    told = Retelling(run, first.before)

    def go_on(called: Reaction) -> Work:
        assert run.table is not None and first.step.record is not None
        record = StepRecord.of(first.step.record.command, run.table, asked=True)
        return Work(partial(_call, line, past, called, record))

    run.so_far = go_on
    told.react(first, reaction, so_far)
    run.so_far = None
    for later in past[1:]:
        told.play_again(later)
    return told.finish(line, first, f"With {reaction.name}:")


def _steps_since(state: SessionState, reaction: Reaction) -> list[Past]:
    """Returns the step that offered a reaction, and those that have followed it."""
    offered = replace(reaction, words="")
    for number, step in enumerate(islice(state.save.history(), MOST_STEPS), 1):
        if step.record and offered in step.record.offered:
            return walk_back(state, number)
    raise Illegal(f"The journal lacks the step that {reaction.name} would answer.")


def preview(state: SessionState, reaction: Reaction, results: Sequence[str]) -> Preview:
    """Says what calling a reaction would change, as far as can be told without new dice."""
    past = _steps_since(state, reaction)
    heading = f"{reaction.name} goes into `{past[0].step.line[:60]}`"
    try:
        outcome = _call("", past, reaction, None, Attempt(state, DryRun(results), None))
    except Asked as asked:
        then = question(asked.request)
        return Preview("ok", (heading, then.text, *then.details))
    parts = (heading, *outcome.warnings, *outcome.shown)
    return Preview("warning" if outcome.warnings else "ok", parts)
