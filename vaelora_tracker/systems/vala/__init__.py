"""The World of Vala's combat rules. Rule numbers in this package are those of docs/vala.md."""

from vaelora_tracker.language.step import System
from vaelora_tracker.systems.vala.ruleset import Vala
from vaelora_tracker.systems.vala.verbs import VERBS

SYSTEM = System(Vala(), VERBS)
