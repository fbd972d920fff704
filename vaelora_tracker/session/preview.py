"""Wording what a command would do, from a run without dice."""

from vaelora_tracker.core.questions import question
from vaelora_tracker.core.requests import Request
from vaelora_tracker.core.sources import DryRun
from vaelora_tracker.core.table import Table
from vaelora_tracker.session.reply import Preview

_EVENTS = 6


def describe(table: Table, dry_run: DryRun, request: Request | None, otherwise: str) -> Preview:
    story = [event for event in table.events if event.tone != "warning"]
    parts = [*dry_run.foreseen, *table.warnings, *map(str, story[:_EVENTS])]
    if len(story) > _EVENTS:
        parts.append("…")
    elif request is not None:
        asked = question(request)
        parts += [asked.text, *asked.details]
        parts += [f"{word} {detail}".strip() for word, detail in asked.options]
    is_warned = table.warnings or dry_run.warns
    return Preview("warning" if is_warned else "ok", tuple(parts or [otherwise]))
