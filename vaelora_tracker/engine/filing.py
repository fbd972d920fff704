"""Combatants filed under labels, so that no turn has to look through everyone.

A fight keeps each filing that it has been asked for, and `Fight.put` refiles whoever changes.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
Labels = tuple[Hashable, ...]


class _Someone(Protocol):
    @property
    def id(self) -> int: ...


class Filing(dict[Any, tuple[int, ...]]):
    """For each label that anyone has, their ids in rising order. It is never changed."""

    __slots__ = ("_summaries", "labels", "labels_of")

    def __init__(self, labels_of: Callable[[Any], Labels], labels: Mapping[int, Labels]) -> None:
        self.labels_of, self.labels = labels_of, labels
        self._summaries: dict[object, Any] = {}

    @classmethod
    def of(cls, everyone: Mapping[int, Any], labels_of: Callable[[Any], Labels]) -> "Filing":
        found = {who: labels for who in sorted(everyone) if (labels := labels_of(everyone[who]))}
        drawers: dict[Hashable, list[int]] = {}
        for who, labels in found.items():
            for label in set(labels):
                drawers.setdefault(label, []).append(who)
        filing = cls(labels_of, found)
        filing.update({label: tuple(ids) for label, ids in drawers.items()})
        return filing

    def moved(self, who: int, labels: Labels) -> "Filing":
        """A copy in which someone has these labels instead."""
        filing = Filing(self.labels_of, {**self.labels, who: labels})
        filing.update(self)
        old = self.labels.get(who, ())
        for label in set(old).symmetric_difference(labels):
            ids = filing.pop(label, ())
            at = bisect_left(ids, who)
            if ids := ids[:at] + (ids[at + 1 :] if label in old else (who, *ids[at:])):
                filing[label] = ids
        return filing

    def summary(self, summarize: Callable[["Filing"], T]) -> T:
        """What a named function makes of it, worked out once."""
        if summarize not in self._summaries:
            self._summaries[summarize] = summarize(self)
        summary: T = self._summaries[summarize]
        return summary


class Filings(dict[object, Filing]):
    """By the function that labels for each."""

    lacks_powers = False
    """It has been found that no power is in play. Every moment asks, so the answer is kept."""

    def renewed(self) -> "Filings":
        """For a fight in which someone has changed, but none of their labels."""
        same = Filings(self)
        same.lacks_powers = self.lacks_powers
        return same


def refiled(filings: Filings, who: _Someone) -> Filings:
    after = Filings(filings)
    for key, filing in after.items():
        labels = filing.labels_of(who)
        if labels != filing.labels.get(who.id, ()):
            after[key] = filing.moved(who.id, labels)
    return after
