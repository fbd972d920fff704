"""Fifth edition, by SRD 5.1: a layer on the shared d20 rules. docs/5e.md has them all."""

from vaelora_tracker.language.step import System
from vaelora_tracker.systems.fifth_edition.ruleset import FIFTH_EDITION
from vaelora_tracker.systems.fifth_edition.verbs import VERBS

SYSTEM = System(FIFTH_EDITION, VERBS)
