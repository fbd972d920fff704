"""The word for how dangerous a fight is, and how sure a tally makes it."""

from itertools import pairwise
from math import sqrt

from vaelora_tracker.autoplay.simulate.tally import Tally

RATINGS = ("trivial", "easy", "fair", "hard", "deadly", "hopeless")
"""The ratings, from the safest. A fight that mostly does not end is a `stalemate` instead."""

_LOST = (0, 0, 0.02, 0.1, 0.4, 0.9, 1)
_COSTLY = (0, 0.01, 0.15, 0.5, 1.5)
"""Where each rating begins, in the share of fights not won and of those that were costly."""
_Z = 1.96
"""Standard deviations that cover 95%."""


def interval(count: int, fights: int) -> tuple[float, float]:
    """Return Wilson's 95% interval, which is not empty even at 0% or 100%."""
    rate, pull = count / fights, _Z**2 / fights
    centre = (rate + pull / 2) / (1 + pull)
    reach = _Z * sqrt((rate * (1 - rate) + pull / 4) / fights) / (1 + pull)
    return max(centre - reach, 0), min(centre + reach, 1)


def margin(tally: Tally) -> float:
    """Return how far off the chance to win may be: to the farther end of its interval."""
    return max(abs(end - tally.wins / tally.fights) for end in interval(tally.wins, tally.fights))


def _word(wins: float, costly: float) -> str:
    ratings = {
        "hopeless": wins < 0.1,
        "deadly": wins < 0.6,
        "hard": wins < 0.9 or costly >= 0.5,
        "fair": wins < 0.98 or costly >= 0.15,
        "easy": wins < 1 or costly >= 0.01,
    }
    return next((word for word, holds in ratings.items() if holds), "trivial")


def rating_of(tally: Tally) -> str:
    if tally.unfinished * 2 >= tally.fights:
        return "stalemate"
    return _word(tally.wins / tally.fights, tally.costly / tally.fights)


def is_sure(tally: Tally) -> bool:
    """Whether the rating is the same at both ends of the margins of error.

    No number of wins proves that a fight cannot be lost, so `trivial` goes by the costly ones.
    """
    if interval(tally.unfinished, tally.fights)[0] >= 0.5:
        return True
    wins, costly = interval(tally.wins, tally.fights), interval(tally.costly, tally.fights)
    least = 1 if tally.wins == tally.fights and wins[0] >= 0.98 else wins[0]
    return _word(least, costly[1]) == _word(wins[1], costly[0])


def _along(share: float, edges: tuple[float, ...]) -> float:
    for place, (low, high) in enumerate(pairwise(edges)):
        if share <= high:
            return place + ((share - low) / (high - low) if high > low else 0)
    return len(edges) - 1


def danger(tally: Tally) -> float:
    """Return the rating as a number: from 0 to 1 is trivial, so 3.5 is the middle of hard."""
    lost, costly = 1 - tally.wins / tally.fights, tally.costly / tally.fights
    return max(_along(lost, _LOST), _along(costly, _COSTLY))


def danger_range(tally: Tally) -> tuple[float, float]:
    wins, costly = interval(tally.wins, tally.fights), interval(tally.costly, tally.fights)
    low, high = (
        max(_along(1 - wins[1 - end], _LOST), _along(costly[end], _COSTLY)) for end in (0, 1)
    )
    return low, high
