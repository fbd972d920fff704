"""The verbs that all systems share."""

from vaelora_tracker.commands.shared import effects, harm, rolls, roster, turns

SHARED_VERBS = (*roster.VERBS, *turns.VERBS, *harm.VERBS, *effects.VERBS, *rolls.VERBS)
