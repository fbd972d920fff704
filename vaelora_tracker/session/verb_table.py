"""Assembles every verb that a session understands."""

from collections.abc import Iterable

from vaelora_tracker.language.shared import SHARED_VERBS
from vaelora_tracker.language.step import System
from vaelora_tracker.language.verb import Verb, Verbs
from vaelora_tracker.session import (
    export_verb,
    library_verbs,
    manage_verb,
    prep_verb,
    save_verbs,
    simulate_verb,
    verbs,
)
from vaelora_tracker.session.game_verb import GAME
from vaelora_tracker.session.go_verb import GO
from vaelora_tracker.session.mend.verb import MEND

SESSION_VERBS = (
    *library_verbs.VERBS,
    *prep_verb.VERBS,
    *manage_verb.VERBS,
    *export_verb.VERBS,
    *simulate_verb.VERBS,
    *save_verbs.VERBS,
    GAME,
    GO,
    MEND,
    *verbs.VERBS,
)


def verb_table(system: System, extra: Iterable[Verb] = ()) -> Verbs:
    """Returns the verbs. `extra` are a face's own, which may replace the session's."""
    return Verbs((*SHARED_VERBS, *system.verbs, *SESSION_VERBS, *extra))
