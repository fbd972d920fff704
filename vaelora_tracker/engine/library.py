"""The read-only content of one ruleset: creatures, conditions, gear and help."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, TypeVar

from msgspec import Meta, Struct, field

from vaelora_tracker import limits
from vaelora_tracker.engine.fight import Beat, Reminder, Side
from vaelora_tracker.engine.text import fold, pick

ON_THE_SHEET = " (on the sheet)"
"""In an imported creature's note, it follows an entry that is worked into its attacks."""


DiceText = Annotated[str, Meta(extra={"dice": True})]
"""Text in dice notation."""


class Entry(Struct, frozen=True, kw_only=True):
    name: str
    help: Annotated[str, Meta(description="What `help NAME` shows")] = ""

    def __hash__(self) -> int:
        return hash(self.name)

    def facts(self) -> str:
        """Its numbers, in one line."""
        return ""


class Topic(Entry, frozen=True, kw_only=True):
    """A rule, explained for `help`."""


class Condition(Entry, frozen=True, kw_only=True):
    """A status that the system knows. The numbers are the defaults of `status`."""

    dice: Annotated[int, Meta(ge=-limits.DICE, le=limits.DICE)] = 0
    damage: DiceText = ""
    type: str = ""
    at: Beat = "end"
    rounds: Annotated[int | None, Meta(ge=1, le=limits.ROUNDS)] = None
    whole: bool = False
    """Its name must be typed in full."""
    harms: bool = False
    """A rule of the system deals its harm, so dice after its name are not taken for rounds."""
    sheet: Mapping[str, str] = field(default_factory=dict)
    """The other keys of `status`, such as `attack` or `ac`, and its powers as `power.NAME`."""


class PowerEntry(Entry, frozen=True, kw_only=True):
    """A power of which `power WHO NAME` gives a copy."""

    does: Annotated[str, Meta(description="Its text, as in `minor, 2 uses; heal target 2`")]

    def facts(self) -> str:
        return self.does


class Creature(Entry, frozen=True, kw_only=True):
    """Someone who can be added. `sheet` holds what would be typed as `key=value` after `add`."""

    side: Side = "foe"
    count: Annotated[int, Meta(ge=1, le=limits.COMBATANTS)] = 1
    hidden: bool = False
    out: bool = False
    sheet: Mapping[str, str] = field(default_factory=dict)

    def facts(self) -> str:
        return " · ".join(f"{key} {value}" for key, value in self.sheet.items())


class Group(Entry, frozen=True, kw_only=True):
    """A party or a prepared encounter."""

    members: tuple[Creature, ...] = ()
    reminders: tuple[Reminder, ...] = ()
    scene: Annotated[
        Mapping[str, str], Meta(description="The scene's `power.NAME` and `counter.NAME`")
    ] = field(default_factory=dict)
    map: Annotated[str, Meta(description="As after `map`: `gate yard tower, yard well`")] = ""
    rules: Annotated[Mapping[str, str], Meta(description="The house rules that it sets")] = field(
        default_factory=dict
    )

    @property
    def is_empty(self) -> bool:
        return not (self.members or self.reminders or self.scene or self.map or self.rules)

    def facts(self) -> str:
        return ", ".join(f"{m.count} {m.name}" if m.count > 1 else m.name for m in self.members)


COMMON_KINDS: Mapping[str, type[Entry]] = {
    "creature": Creature,
    "group": Group,
    "condition": Condition,
    "power": PowerEntry,
    "rule": Topic,
}

E = TypeVar("E", bound=Entry)


class Library:
    """Entries by kind and name. A later entry replaces an earlier one of its kind and name."""

    def __init__(self, entries: Iterable[tuple[str, Entry]] = (), faults: Iterable[str] = ()):
        self.faults = tuple(faults)
        """What was wrong with users' files, each naming its file."""
        self._kinds: dict[type[Entry], str] = {}
        self._entries: dict[type[Entry], dict[str, Entry]] = {}
        self._first: dict[tuple[type[Entry], str], Entry] = {}
        for kind, entry in entries:
            self._kinds[type(entry)] = kind
            self._first.setdefault((type(entry), fold(entry.name)), entry)
            self._entries.setdefault(type(entry), {})[fold(entry.name)] = entry

    def __iter__(self) -> Iterator[tuple[str, Entry]]:
        for of_type, entries in self._entries.items():
            yield from ((self._kinds[of_type], entry) for entry in entries.values())

    def all(self, of_type: type[E]) -> list[E]:
        return [e for e in self._entries.get(of_type, {}).values() if isinstance(e, of_type)]

    def names(self, of_type: type[Entry]) -> list[str]:
        return [entry.name for entry in self.all(of_type)]

    def get(self, of_type: type[E], name: str) -> E | None:
        """The entry with this whole name."""
        entry = self._entries.get(of_type, {}).get(fold(name))
        return entry if isinstance(entry, of_type) else None

    def original(self, of_type: type[E], name: str) -> E | None:
        """The first entry with this whole name: the shipped one, though a user's replaces it."""
        entry = self._first.get((of_type, fold(name)))
        return entry if isinstance(entry, of_type) else None

    def find(self, of_type: type[E], word: str) -> E:
        """The entry that the word means, matched as names are; else a refusal."""
        what = self._kinds.get(of_type, of_type.__name__.lower())
        return self.get(of_type, word) or pick(word, self.all(of_type), what, lambda e: e.name)
