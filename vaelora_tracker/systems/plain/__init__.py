"""A system for any other game: hit points, initiative, statuses and powers, and no rules beside."""

from vaelora_tracker.language.step import System
from vaelora_tracker.systems.plain.ruleset import Plain
from vaelora_tracker.systems.plain.verbs import VERBS

SYSTEM = System(Plain(), VERBS)
