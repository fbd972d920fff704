"""One troupe's house rules for Mind's Eye Theatre werewolf play; see docs/garou.md."""

from vaelora_tracker.language.step import System
from vaelora_tracker.systems.garou.ruleset import Garou
from vaelora_tracker.systems.garou.verbs import VERBS

SYSTEM = System(Garou(), VERBS)
