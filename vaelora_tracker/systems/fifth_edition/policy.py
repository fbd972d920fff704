"""How someone fights in fifth edition when the app decides."""

from vaelora_tracker.kit.d20.policy import D20Play
from vaelora_tracker.systems.fifth_edition.ruleset import FIFTH_EDITION

USUAL = D20Play(FIFTH_EDITION)
