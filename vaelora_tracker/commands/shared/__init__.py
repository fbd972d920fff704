"""The verbs that all systems share."""

from vaelora_tracker.commands.shared import effects, rolls, roster, turns

SHARED_VERBS = (*roster.VERBS, *turns.VERBS, *effects.VERBS, *rolls.VERBS)
