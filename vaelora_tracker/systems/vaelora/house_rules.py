"""The house rules, for where the chapter is silent or at odds with itself, and tables differ."""

from vaelora_tracker.engine.house_rules import HouseRule

INITIATIVE = HouseRule(
    "initiative",
    ("score", "roll"),
    "Initiative is the score alone, or the score plus the successes of that many dice.",
)
PAUSE = HouseRule(
    "pause",
    ("always", "needed"),
    "Stop at every round's start and end, or only when there is something to show.",
)
BACKLASH = HouseRule(
    "backlash",
    ("flat", "margin", "instead", "none"),
    "What it costs to leave a simple enemy standing: what it deals, the DR still missing, "
    "what it deals in place of its own attack, or nothing.",
)
SIMPLE_DAMAGE = HouseRule(
    "simple_damage",
    ("flat", "margin"),
    "A simple enemy's attack deals what its card says, or the margin over the defence.",
)
TRAIT_DR = HouseRule(
    "trait_dr",
    ("2", "1", "3", "4", "5", "6"),
    "The successes needed in the check that a simple enemy's trait calls for.",
)
ARMOR = HouseRule(
    "armor",
    ("instead", "also"),
    "Armour soaks instead of an active defence, or also soaks what gets past one.",
)
VICIOUS_EXPLODES = HouseRule(
    "vicious_explodes", ("yes", "no"), "Every 6 in an attack with a Vicious weapon adds a die."
)

ALL = (INITIATIVE, PAUSE, BACKLASH, SIMPLE_DAMAGE, TRAIT_DR, ARMOR, VICIOUS_EXPLODES)
