"""Sizes past which input is refused at once."""

DICE = 1_000
DICE_FOR_ODDS = 200
ODDS_STEPS = 20_000_000
ODDS_STEPS_FOR_A_KEY = 250_000
REPEATS = 100
SIDES = 10_000
COMBATANTS = 1_000
NAME = 200
LINE = 10_000
FILE_BYTES = 20_000_000
NESTING = 50
NUMBER = 1_000_000
ROUNDS = 10_000
POWERS = 500
"""For one combatant."""
CHAIN = 35
"""Powers running within one another. Each link takes up to 21 of Python's 1,000 frames."""
POWERS_SET_OFF = 2_000
"""By one power, directly or not."""


ZONES = 100
