"""The verbs that all systems share."""

from vaelora_tracker.language.shared import (
    effects,
    harm,
    places,
    record,
    reminders,
    rolls,
    roster,
    sheets,
    turns,
)

SHARED_VERBS = (
    *roster.VERBS,
    *sheets.VERBS,
    *turns.VERBS,
    *places.VERBS,
    *reminders.VERBS,
    *harm.VERBS,
    *effects.VERBS,
    *rolls.VERBS,
    *record.VERBS,
)
