"""Finds which recorded result belongs to a roll, when a step goes differently this time."""

from collections.abc import Callable, Sequence

from vaelora_tracker.storage.saves.step_record import RecordedRoll


def _people(result: RecordedRoll) -> set[int | None]:
    return {result.who, *result.about}


class Matcher:
    """Hands out each recorded result once, to the roll that it was for."""

    def __init__(self, recorded: Sequence[RecordedRoll]) -> None:
        self._recorded = recorded
        self._unused = list(range(len(recorded)))
        self._next = 0
        self._previous: RecordedRoll | None = None

    def take(self, wanted: RecordedRoll, *, any_target: bool, any_roller: bool) -> int | None:
        """Returns the place of the roll's recorded result, or None.

        A replaced command may give one to another target or roller.
        """
        tests: list[Callable[[RecordedRoll], bool]] = [
            lambda old: (old.who, old.about) == (wanted.who, wanted.about),
            lambda old: old.who == wanted.who and (any_target or self._overlaps(old, wanted)),
            lambda old: any_roller,
        ]
        places = [at for at in self._within_reach(wanted) if self._recorded[at].kind == wanted.kind]
        place = next((at for fits in tests for at in places if fits(self._recorded[at])), None)
        self._previous = wanted
        if place is not None:
            self._unused.remove(place)
            self._next = place + 1
        return place

    @staticmethod
    def _overlaps(old: RecordedRoll, wanted: RecordedRoll) -> bool:
        """Whether it is the same roll against several, of whom one has gone or come."""
        return bool(set(old.about) & set(wanted.about))

    def _within_reach(self, wanted: RecordedRoll) -> list[int]:
        ahead = [at for at in self._unused if at >= self._next]
        previous = self._previous
        if not previous or previous.kind == wanted.kind or _people(wanted) - _people(previous):
            return ahead + [at for at in self._unused if at < self._next]
        # It follows from the roll before it, as damage does from an attack. When a miss becomes a
        # hit, the damage of the next attack is not its to take.
        again = (at for at in ahead if self._recorded[at].kind == previous.kind)
        limit = next(again, len(self._recorded))
        return [at for at in ahead if at < limit]
