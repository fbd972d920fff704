"""Works out what Tab offers after `mend`: the last steps, and then a command."""

import re
from itertools import islice

from vaelora_tracker.language import completion
from vaelora_tracker.language.completion import Completion
from vaelora_tracker.language.verb import Scope, Suggestion
from vaelora_tracker.session.mend.listing import LISTED
from vaelora_tracker.session.state import SessionState

_OPENING = re.compile(r"\s*mend\s+([0-9]+\s+)?", re.IGNORECASE)


def complete(state: SessionState, line: str) -> Completion | None:
    """Returns the suggestions for a `mend`, and None for any other line."""
    found = _OPENING.match(line)
    if found is None:
        return None
    start, typed = found.end(), line[found.end() :]
    if not (typed or found[1]):
        steps = enumerate(islice(state.save.history(), LISTED), 1)
        return Completion(start, [Suggestion(str(number), step.line) for number, step in steps])
    inner = completion.complete(state.verbs, Scope(state.fight, state.table()), typed)
    drop = [Suggestion("none", "Drop the step.")] * "none".startswith(typed.lower())
    not_steps = {verb.name for verb in state.verbs if verb.app} if " " not in typed else ()
    offered = [one for one in inner.suggestions if one.text not in not_steps]
    return Completion(start + inner.start, drop + offered)
