"""What a tally says about an encounter."""

from dataclasses import dataclass
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

from vaelora_tracker.core.fight import Combatant, Fight
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.simulate.tally import Tally

ROUND_LIMIT = 100
"""A fight that is undecided after this many rounds is a draw."""
TRIAL = 20
SHORT_LIMIT = 2
"""The limit once each of the first `TRIAL` fights has run into the long one."""

_Z = 1.96
"""Standard deviations that cover 95%."""


class Fate(NamedTuple):
    who: Combatant
    harm: float
    down_rate: float


@dataclass(frozen=True)
class Forecast:
    ruleset: Ruleset[Any]
    fight: Fight[Any]
    seed: int
    round_limit: int
    tally: Tally

    def share(self, count: int) -> float:
        return count / self.tally.fights

    @property
    def win_rate(self) -> float:
        return self.share(self.tally.wins)

    @property
    def margin(self) -> float:
        """To the far end of Wilson's 95% interval, which is not empty even at 0% or 100%."""
        rate, fights = self.win_rate, self.tally.fights
        pull = _Z**2 / fights
        centre = (rate + pull / 2) / (1 + pull)
        reach = _Z * sqrt((rate * (1 - rate) + pull / 4) / fights) / (1 + pull)
        return abs(centre - rate) + reach

    @property
    def mean_rounds(self) -> float | None:
        """Of the fights that ended, if any did."""
        rounds = self.tally.rounds
        return sum(rounds.elements()) / rounds.total() if rounds else None

    def rounds_within(self, share: float) -> int:
        """The number of rounds by which this share of the fights that ended had done so."""
        rounds = self.tally.rounds
        ended = accumulate(rounds[length] for length in range(max(rounds) + 1))
        return next(length for length, count in enumerate(ended) if count >= share * rounds.total())

    @property
    def fates(self) -> list[Fate]:
        harm, downs = self.tally.harm, self.tally.downs
        party = [who for who in self.fight.present if who.in_party]
        return [Fate(who, self.share(harm[who.id]), self.share(downs[who.id])) for who in party]

    @property
    def rating(self) -> str:
        wins, costly = self.win_rate, self.share(self.tally.costly)
        ratings = {
            "stalemate": self.share(self.tally.unfinished) >= 0.5,
            "hopeless": wins < 0.1,
            "deadly": wins < 0.6,
            "hard": wins < 0.9 or costly >= 0.5,
            "fair": wins < 0.98 or costly >= 0.15,
            "easy": wins < 1 or costly >= 0.01,
        }
        return next((word for word, holds in ratings.items() if holds), "trivial")
