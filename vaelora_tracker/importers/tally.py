"""How much of each stat block's and spell's entries the tracker runs."""

from collections import Counter
from typing import Literal

from vaelora_tracker.engine.text import counted, listed, printable

Extent = Literal["whole", "part", "text"]


class Tally:
    def __init__(self) -> None:
        self._entries: dict[str, list[tuple[str, Extent]]] = {}
        self._aliases: dict[str, str] = {}

    def count(self, owner: str, entries: list[tuple[str, Extent]]) -> None:
        """A stat block that a file repeats, as an encounter does, counts once."""
        self._entries[owner] = entries

    def also_called(self, owner: str, alias: str) -> None:
        self._aliases[alias] = owner

    def unread(self, owner: str) -> list[str]:
        """The names of their entries that leave something to the GM."""
        entries = self._entries.get(self._aliases.get(owner, owner), ())
        return [name for name, extent in entries if extent != "whole"]

    def lines(self) -> list[str]:
        totals = Counter(extent for entries in self._entries.values() for _, extent in entries)
        if not totals:
            return []
        lines = [
            f"{counted(totals.total(), 'entry', 'entries')}: {totals['whole']} run whole, "
            f"{totals['part']} in part, {totals['text']} as text"
        ]
        for extent, label in (("part", "In part"), ("text", "As text")):
            names = [
                name if name == owner else f"{owner}'s {name}"
                for owner, entries in self._entries.items()
                for name, its in entries
                if its == extent
            ]
            lines += [printable(f"{label}: {listed(names, most=20)}")] * bool(names)
        return lines
