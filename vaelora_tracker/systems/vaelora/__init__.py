"""Vaelora, by Daniel Eder. Rule numbers in this package are those of docs/vaelora.md."""

from vaelora_tracker.language.step import System
from vaelora_tracker.systems.vaelora import enemy_traits, gear_traits
from vaelora_tracker.systems.vaelora.ruleset import Vaelora
from vaelora_tracker.systems.vaelora.verbs import VERBS

__all__ = ["SYSTEM", "enemy_traits", "gear_traits"]

SYSTEM = System(Vaelora(), VERBS)
