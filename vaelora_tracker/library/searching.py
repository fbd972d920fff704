"""Searching the library by any word, and by a creature's numbers: `undead cr 5`, `hp>100`."""

import operator
import re
from collections.abc import Callable
from functools import cached_property

from vaelora_tracker.engine.library import Creature, Entry, Group, Library
from vaelora_tracker.engine.text import fold
from vaelora_tracker.language.entry_rows import labelled_facts

_NUMBER = r"[0-9]{1,9}(?:/[1-9][0-9]?|\.[0-9]{1,3})?"
_TERM = re.compile(
    rf"(?<!\S)([a-z_.]+) ?(<=|>=|[<>=:]?) ?({_NUMBER})(?:-({_NUMBER})?|(\+)|/)?(?!\S)"
)
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SHORT_FOR = {"cr": "challenge"}

Test = Callable[["SearchResult"], bool]


def _value(text: str) -> float | None:
    found = re.match(rf"\+?({_NUMBER})(?![0-9d])", text)
    if found is None:
        return None
    above, _, below = found[1].partition("/")
    return float(above) / float(below or 1)


class SearchResult:
    def __init__(self, kind: str, entry: Entry) -> None:
        self.kind, self.entry = kind, entry
        self.text = fold(f"{entry.name}|{kind}s|{entry.facts()}|{entry.help}")

    @cached_property
    def numbers(self) -> dict[str, float]:
        """By folded key: those of its sheet, and those that its description labels."""
        if not isinstance(self.entry, Creature):
            return {}
        pairs = (*labelled_facts(self.entry.help[:1000]), *self.entry.sheet.items())
        return {fold(key): number for key, text in pairs if (number := _value(text)) is not None}


class Search:
    def __init__(self, library: Library) -> None:
        every = (SearchResult(kind, entry) for kind, entry in library)
        self.everything = sorted(every, key=lambda one: not isinstance(one.entry, Creature | Group))

    def _test(self, term: re.Match[str]) -> Test | None:
        """None unless the word is a key that some creature has a number for."""
        keys = (fold(term[1]), _SHORT_FOR.get(term[1], ""))
        key = next((k for k in keys if any(k in one.numbers for one in self.everything)), None)
        if key is None:
            return None
        low = _value(term[3]) or 0
        high = float("inf") if term[5] else _value(term[4] or term[3]) or 0
        compare = _COMPARE.get(term[2], lambda number, _: low <= number <= high)
        return lambda one: key in one.numbers and compare(one.numbers[key], low)

    def find(self, typed: str) -> list[SearchResult]:
        """Those that have every word and number, the likeliest first."""
        tests: list[Test] = []

        def taken(term: re.Match[str]) -> str:
            test = self._test(term)
            tests.extend([test] if test else [])
            return "" if test else term[0]

        rest = _TERM.sub(taken, typed.lower())
        words, whole = list(map(fold, rest.split())), fold(rest)

        def rank(one: SearchResult) -> tuple[bool, ...]:
            name = fold(one.entry.name)
            return not name.startswith(whole), whole not in name, whole not in fold(f"{one.kind}s")

        found = (one for one in self.everything if all(word in one.text for word in words))
        return sorted((one for one in found if all(test(one) for test in tests)), key=rank)
