"""Wording what a command would do, from a run without dice."""

from vaelora_tracker.core.requests import Choice, Roll, Throw, question
from vaelora_tracker.core.table import Table
from vaelora_tracker.session.reply import Preview

_EVENTS = 6


def describe(table: Table, request: Roll | Throw | Choice | None, otherwise: str) -> Preview:
    story = [event for event in table.events if event.tone != "warning"]
    parts = [*table.foreseen, *table.warnings, *map(str, story[:_EVENTS])]
    if len(story) > _EVENTS:
        parts.append("…")
    elif request is not None:
        asked = question(request)
        parts += [asked.text, *asked.details]
        parts += [f"{word} {detail}".strip() for word, detail in asked.options]
    is_warned = table.warnings or table.foreseen
    return Preview("warning" if is_warned else "ok", tuple(parts or [otherwise]))
