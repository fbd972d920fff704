"""Says what Enter would do, from a run without dice."""

from random import Random

from vaelora_tracker.engine.questions import question
from vaelora_tracker.engine.reactions import CalledLate
from vaelora_tracker.engine.requests import Request
from vaelora_tracker.engine.sources import Asked, DryRun
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import Command, bind
from vaelora_tracker.language.step import step
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers.preview import with_one_mean
from vaelora_tracker.session import reactions
from vaelora_tracker.session.mend import verb as mend
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.session.state import SessionState

_EVENTS = 6


def preview(state: SessionState, command: Command) -> Preview:
    if command.verb is mend.MEND:
        return mend.preview(state, command.rest)
    verb, dry_run = command.verb, DryRun(command.results)
    table = Table(state.ruleset, state.library, Random, dry_run)
    try:
        if verb.app:
            bind(command, Scope(state.fight, table))
        else:
            step(state.fight, command, table)
            table.close()
    except CalledLate as call:
        return reactions.preview(state, call.reaction, command.results)
    except Asked as asked:
        return _describe(table, dry_run, asked.request, verb.help)
    last = state.save.last_step if verb.name == "undo" else None
    return _describe(table, dry_run, None, f"Take back `{last.line}`" if last else verb.help)


def _describe(table: Table, dry_run: DryRun, request: Request | None, otherwise: str) -> Preview:
    if dry_run.whole and request is not None:
        heading, *steps = dry_run.whole
        return Preview("warning" if table.warnings else "ok", (heading, *table.warnings, *steps))
    story = [event for event in table.events if event.tone != "warning" and not event.folded]
    parts = [*dry_run.foreseen, *table.warnings, *map(str, story[:_EVENTS])]
    if len(story) > _EVENTS:
        parts.append("…")
    elif request is not None:
        asked = question(request)
        parts += [asked.text, *asked.details]
        parts += [f"{word} {detail}".strip() for word, detail in asked.options]
    parts = with_one_mean(parts)
    is_warned = table.warnings or dry_run.warns
    return Preview("warning" if is_warned else "ok", tuple(parts or [otherwise]))
