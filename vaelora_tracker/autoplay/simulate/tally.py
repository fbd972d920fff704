"""What a number of fights came to."""

from collections import Counter
from dataclasses import dataclass, field, fields

from vaelora_tracker.engine.fight import Id


@dataclass
class Tally:
    """Counts over some fights. They are whole numbers, so parts add up alike in any order."""

    wins: int = 0
    losses: int = 0
    draws: int = 0
    costly: int = 0
    """Fights in which someone in the party, who stood at the outset, went down."""
    commands: int = 0
    cut_off: Counter[str] = field(default_factory=Counter)
    """The draws that did not end, by cause. In the others, both sides fell at once."""
    rounds: Counter[int] = field(default_factory=Counter)
    """How many of the fights that ended took each number of rounds."""
    harm: Counter[Id] = field(default_factory=Counter)
    downs: Counter[Id] = field(default_factory=Counter)
    arrivals: Counter[Id] = field(default_factory=Counter)
    """Of those who were out at the outset, how often each came into the fight."""
    sources: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The party's harm, by the kind of combatant who did it and their power, where there is one."""
    uses: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each kind of combatant chose each power."""

    @property
    def fights(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def unfinished(self) -> int:
        return self.cut_off.total()

    def add(self, other: "Tally") -> None:
        for name in (part.name for part in fields(self)):
            setattr(self, name, getattr(self, name) + getattr(other, name))
