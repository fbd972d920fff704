"""The World of Vala's combat rules: a layer on the shared d20 rules. docs/vala.md has them all."""

from vaelora_tracker.language.step import System
from vaelora_tracker.systems.vala.ruleset import VALA
from vaelora_tracker.systems.vala.verbs import VERBS

SYSTEM = System(VALA, VERBS)
