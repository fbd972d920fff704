"""Five actions: the combat page of Haven. docs/five-actions.md says what we had to assume."""

from vaelora_tracker.language.step import System
from vaelora_tracker.systems.five_actions.ruleset import FiveActions
from vaelora_tracker.systems.five_actions.verbs import VERBS

SYSTEM = System(FiveActions(), VERBS)
