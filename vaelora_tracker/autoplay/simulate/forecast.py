"""What a tally says about an encounter."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.simulate.cues import with_cues
from vaelora_tracker.autoplay.simulate.rating import margin, rating_of
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.unplayed import Unplayed
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import read_power

ROUND_LIMIT = 100
"""A fight that is undecided after this many rounds is a draw."""
TRIAL = 20
SHORT_LIMIT = 2
"""The limit once each of the first `TRIAL` fights has run into the long one."""


class Fate(NamedTuple):
    who: Combatant
    harm: float
    down_rate: float


class HarmSource(NamedTuple):
    name: str
    harm: float
    """What all of that name together deal to the party in a fight."""
    powers: list[tuple[str, float]]


@dataclass(frozen=True)
class Forecast:
    ruleset: Ruleset[Any]
    fight: Fight[Any]
    seed: int
    round_limit: int
    tally: Tally
    others: tuple[Tally, ...] = ()
    """The tallies with one side or both spreading their attacks."""
    unplayed: tuple[Unplayed, ...] = ()
    trial: Tally | None = None
    """The first fights, if none of them ended and the rest were cut short for that."""

    def share(self, count: int) -> float:
        return count / self.tally.fights

    @property
    def win_rate(self) -> float:
        return self.share(self.tally.wins)

    @property
    def margin(self) -> float:
        return margin(self.tally)

    @property
    def mean_rounds(self) -> float | None:
        """The mean length of the fights that ended, if any did."""
        rounds = self.tally.rounds
        return sum(rounds.elements()) / rounds.total() if rounds else None

    def rounds_within(self, share: float) -> int:
        """Return the rounds within which this share of the finished fights were over."""
        rounds = self.tally.rounds
        ended = accumulate(rounds[length] for length in range(max(rounds) + 1))
        return next(length for length, count in enumerate(ended) if count >= share * rounds.total())

    @property
    def fates(self) -> list[Fate]:
        harm, downs = self.tally.harm, self.tally.downs
        party = [who for who in with_cues(self.fight).present if who.in_party]
        return [Fate(who, self.share(harm[who.id]), self.share(downs[who.id])) for who in party]

    @property
    def rating(self) -> str:
        return rating_of(self.tally)

    @property
    def win_range(self) -> tuple[float, float]:
        """The lowest and the highest chance to win, as the sides pick their targets."""
        rates = [tally.wins / tally.fights for tally in (self.tally, *self.others)]
        return min(rates), max(rates)

    @property
    def played(self) -> int:
        return sum(tally.fights for tally in (self.tally, *self.others))

    @property
    def unused(self) -> list[tuple[str, str]]:
        """The owner and name of each power for a turn that was never the best choice."""
        known = {*self.tally.uses, *((one.name, one.power) for one in self.unplayed)}
        found = [
            (who.base_name, name)
            for who in self.fight
            if not self.ruleset.is_down(who) and (not who.out or self.tally.arrivals[who.id])
            for name, text in who.powers.items()
            if outline_of(self.ruleset, power := read_power(text)).acts
            and not power.triggers
            and name not in self.ruleset.named_attacks(who)
        ]
        return [one for one in dict.fromkeys(found) if one not in known]

    @property
    def threats(self) -> list[HarmSource]:
        """Who harms the party, the worst first. Harm that nobody dealt has no name."""
        powers: dict[str, Counter[str]] = {}
        for (name, power), amount in sorted(self.tally.sources.items()):
            powers.setdefault(name, Counter())[power] = amount
        found = [
            HarmSource(
                name, self.share(by.total()), [(p, self.share(n)) for p, n in by.most_common() if p]
            )
            for name, by in powers.items()
        ]
        return sorted(found, key=lambda threat: -threat.harm)
