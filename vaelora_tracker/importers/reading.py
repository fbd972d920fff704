"""Collects what one file holds, and what had to be guessed or left out on the way."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine import roster
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.library import Creature, Entry, Group, Library, PowerEntry
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, listed, printable, suggest
from vaelora_tracker.errors import Refusal, Unknown
from vaelora_tracker.importers.prose.entries import EntryResult
from vaelora_tracker.importers.prose.features import Extent, Feature
from vaelora_tracker.importers.prose.usage import bare_name
from vaelora_tracker.importers.records import number_of
from vaelora_tracker.importers.refusals import FileOverLimit, FileRefusal, check_size, placed
from vaelora_tracker.language.shared.groups import Member, as_member, group_of
from vaelora_tracker.library.loading import key_of, load_content
from vaelora_tracker.library.trying import (
    has_stats,
    like,
    scratch_table,
    try_creature,
)
from vaelora_tracker.powers.checker import Checker


def odd_values(ruleset: Ruleset[Any], library: Library, creature: Creature) -> dict[str, str]:
    """Return the keys that keep the creature from being added, each with its fault."""

    def fault(sheet: Mapping[str, str]) -> str:
        try:
            roster.build(scratch_table(ruleset, library), replace(creature, sheet=sheet))
        except Refusal as refusal:
            return str(refusal)
        return ""

    if not fault(creature.sheet) or fault({}):
        return {}
    odd = {key: cause for key, text in creature.sheet.items() if (cause := fault({key: text}))}
    if odd and not fault({k: text for k, text in creature.sheet.items() if k not in odd}):
        return odd
    # Each is sound alone, but some do not go together: the earlier key is kept.
    kept: dict[str, str] = {}
    for key, text in creature.sheet.items():
        if cause := odd.get(key) or fault({**kept, key: text}):
            odd[key] = cause
        else:
            kept[key] = text
    return odd


class Coverage:
    """How much of each stat block's and spell's entries the tracker runs."""

    def __init__(self) -> None:
        self.results: dict[str, dict[Feature, EntryResult]] = {}
        """By the name of the creature or the spell. An entry that a file repeats counts once."""
        self._aliases: dict[str, str] = {}

    def count(self, owner: str, results: Iterable[EntryResult]) -> None:
        self.results.setdefault(owner, {}).update({one.feature: one for one in results})

    def also_called(self, owner: str, alias: str) -> None:
        self._aliases[alias] = owner

    def _of(self, owner: str) -> dict[Feature, EntryResult]:
        return self.results.get(self._aliases.get(owner, owner), {})

    def lose(self, owner: str, keys: Collection[str]) -> None:
        """Count as less than whole the entries whose keys the game has refused."""
        results = self._of(owner)
        for feature, result in results.items():
            if lost := [key for key in result.keys if key in keys]:
                extent: Extent = "text" if len(lost) == len(result.keys) else "part"
                results[feature] = result._replace(extent=extent)

    def unread(self, owner: str) -> list[str]:
        """Return the names of a creature's entries that leave something to the GM."""
        results = self._of(owner).values()
        return [bare_name(one.feature.name) for one in results if one.extent != "whole"]

    def names(self, extent: Extent) -> list[str]:
        """Return the entries of this extent, each as `Owner's Entry`."""
        return [
            owner if feature.name == owner else f"{owner}'s {bare_name(feature.name)}"
            for owner, results in self.results.items()
            for feature, result in results.items()
            if result.extent == extent
        ]


Progress = Callable[[int, int], None]
"""Is told how many entries are read, and of how many. To stop the import, it raises an exception
that is no `Refusal`."""

_DAMAGE_TYPE = "damage_type"
_UNIVERSAL = (
    *("", "init", "note", "tag", "level", "type", "size", "speed"),
    *("name", "help", "side", "count", "hidden", "out"),
)


class Remarks:
    """Lines of a report. A remark that holds for many creatures is made once, with their names."""

    def __init__(self) -> None:
        self._about: dict[str, dict[str, None]] = {}

    def add(self, text: str, about: str = "") -> None:
        self._about.setdefault(text, {}).update({about: None} if about else {})

    def count(self, texts: Collection[str]) -> int:
        """Return how many times these remarks were made."""
        return sum(len(self._about.get(text, ())) for text in texts)

    def lines(self, most: int = 6, without: Collection[str] = ()) -> list[str]:
        return [
            printable(f"{listed(list(names), most=most)}: {text}" if names else text)
            for text, names in self._about.items()
            if text not in without
        ]


class Reading:
    def __init__(self, ruleset: Ruleset[Any], library: Library, title: str) -> None:
        self.ruleset = ruleset
        self.library = library
        """The user's library, and after `learn` the file's own gear too."""
        self.title = title
        self.form = ""
        """What kind of file it turned out to be."""
        self.roster: list[Member] = []
        """Everyone whom the file lists outside its encounters, in order."""
        self.is_roster = False
        """They belong together, like the rows of a spreadsheet and unlike a bestiary."""
        self.creatures: dict[str, Creature] = {}
        """Those whom the file defines, by folded name."""
        self._others: dict[tuple[str, str], Entry] = {}
        self.is_sample = False
        """It is read only to tell which game it is for."""
        self.is_pasted = False
        """There is no file, so the title says nothing."""
        self._offers = 0
        self.groups: list[Group] = []
        self.guessed = Remarks()
        self.assumed = Remarks()
        """What a stat block's powers take for granted."""
        self.coverage = Coverage()
        self.left_out = Remarks()
        self.warnings = Remarks()
        self.lacking_spells: dict[str, None] = {}
        self.new_damage_types: list[Entry] = []
        self._damage_types: set[str] = set()
        self.unused_fields: dict[str, None] = {}
        """The keys of the file's records that say nothing which a sheet holds."""
        self.passed_over: Counter[tuple[str, str]] = Counter()
        """How many other things the file has, by what one and several of them are called."""
        self.originals: list[dict[str, Any]] = []
        """The monsters of 5etools as the file has them, which later files may copy."""
        self._clues: dict[str, float] = {}
        self._where = ""
        self.progress: Progress | None = None
        self._done = self._expected = 0

    def expect(self, entries: int) -> None:
        """Count entries that are about to be read, so that progress has a total."""
        self._expected += entries

    def show_progress(self) -> None:
        if self.progress:
            self.progress(self._done, max(self._expected, self._done, 1))

    @contextmanager
    def part(self, where: str = "") -> Iterator[None]:
        """Wrap the reading of a sheet or a table. If it is refused, the rest are still read."""
        try:
            yield
        except FileRefusal as refusal:
            raise placed(where, refusal) if where else refusal from None
        except Refusal as refusal:
            self.left_out.add(f"{where}: {refusal}" if where else str(refusal))

    @contextmanager
    def entry(self, where: str, name: str = "") -> Iterator[None]:
        """Wrap the reading of one row or record. If it is refused, the rest are still read."""
        self.show_progress()
        outer, self._where = self._where, ", ".join(filter(None, (where, name[:60])))
        try:
            yield
        except FileRefusal as refusal:
            raise placed(where or name[:60], refusal) from None
        except Refusal as refusal:
            self.left_out.add(f"{self._where}: {refusal}")
        finally:
            self._where = outer
            if not outer:
                self._done += 1

    def lose_value(self, key: str, cause: object, name: str = "") -> None:
        """Report that one value of the present entry cannot be used."""
        self.left_out.add(f"{self._where or name[:60]}, its `{key[:40]}` alone: {cause}")

    def number(self, value: object, key: str) -> int | None:
        """Read a whole number. An odd value is reported, and taken as not given."""
        try:
            return number_of(value, f"`{key}`")
        except Refusal as refusal:
            self.lose_value(key, refusal)
            return None

    def sound(self, creature: Creature) -> Creature:
        """Return the creature without the values that its sheet refuses, and report those."""
        odd = odd_values(self.ruleset, self.library, creature)
        for key, cause in odd.items():
            self.lose_value(key, cause, creature.name)
        self.coverage.lose(creature.name, odd)
        return replace(creature, sheet={k: v for k, v in creature.sheet.items() if k not in odd})

    def accepts(self, key: str, text: str) -> bool:
        """Return whether the game takes this `attack.NAME` or `power.NAME`."""
        family, _, name = key.partition(".")
        if family != "power":
            return not odd_values(self.ruleset, self.library, Creature(name="x", sheet={key: text}))
        try:
            Checker(self.ruleset, self.library, None, lambda text: None).spelled_out(name, text)
        except Refusal:
            return False
        return True

    def learn_damage_types(self, names: Iterable[str]) -> None:
        """Add to the library the damage types that it lacks, so that no `add` warns of them."""
        of_type = self.ruleset.kinds[_DAMAGE_TYPE]
        for name in set(names) - self._damage_types:
            self._damage_types.add(name)
            known = self.library.all(of_type)
            spellings = (word for one in known for word in (one.name, *getattr(one, "aliases", ())))
            if name.isalpha() and name != "all" and fold(name) not in map(fold, spellings):
                entry = of_type(name=name.title(), help="It came with an imported stat block.")
                self.new_damage_types.append(entry)
                self.library = Library([*self.library, (_DAMAGE_TYPE, entry)])

    @cached_property
    def shipped_powers(self) -> set[str]:
        """Return the folded names of the game's own powers, which no list of spells replaces."""
        content = load_content(self.ruleset)
        powers = content.library.all(PowerEntry)
        return {fold(one.name) for one in powers if key_of(one) not in content.origins}

    @property
    def others(self) -> list[tuple[str, Entry]]:
        """Return the gear and the entries of every other kind."""
        return [(kind, entry) for (kind, _), entry in self._others.items()]

    def recognised(self, keys: Iterable[str], *, is_guess: bool = False) -> None:
        """Note that the file uses these keys of the game, as a clue to which game it is for."""
        for key in keys:
            self._clues.setdefault(key, 0.5 if is_guess else 1)

    @property
    def fit(self) -> float:
        """Return how much speaks for this game.

        Keys that any game's roster might have say nothing.
        """
        return sum(weight for key, weight in self._clues.items() if key not in _UNIVERSAL)

    def learn(self) -> None:
        """Let what follows in the file use the gear that has been read so far."""
        self.library = Library([*self.library, *self.others])

    def _built(self, creature: Creature) -> tuple[Member, Creature]:
        """Return the creature with its wounds, for a group, and without, for the library."""
        if len(creature.name) > limits.NAME:
            raise FileOverLimit(f"A name is over the limit of {limits.NAME} characters.")
        check_size(len(self.roster) + 1)
        if self.is_sample and len(self.roster) > 50:
            raise FileOverLimit("That is enough to tell the game by.")
        table = scratch_table(self.ruleset, self.library)
        try:
            who = try_creature(table, creature)
        except Refusal:
            table = scratch_table(self.ruleset, self.library)
            who = try_creature(table, self.sound(creature))
        for warning in table.warnings:
            self.warnings.add(warning, who.name)
        sheet = sheet_of(who, self.ruleset.fields, fleeting=True)
        sheet.pop("side", None)
        fresh = sheet_of(who, self.ruleset.fields)
        return (
            replace(as_member(creature), name=who.name, help="", sheet=sheet),
            Creature(name=who.name, help=creature.help, side=creature.side, sheet=fresh),
        )

    def member(self, creature: Creature) -> Member:
        """Return a member of an encounter, who is not put in the library on their own."""
        return self._built(creature)[0]

    def add(self, creature: Creature, *, may_be_bare: bool = False) -> None:
        """Add to the roster. One without stats must be in the library, unless `may_be_bare`."""
        if not has_stats(self.ruleset, creature):
            if known := self.known(creature.name):
                self.roster.append(self.member(like(known, creature)))
                self.guessed.add("no stats, so the library's are used.", creature.name)
                return
            if not may_be_bare:
                near = self.nearest(creature.name)
                raise Unknown(f"It has no stats or side, and is not in the library.{near}")
            self.guessed.add("no stats, so the game's defaults are used.", creature.name)
        self.define(creature)

    def define(self, creature: Creature) -> None:
        """Add to the roster, exactly as given."""
        member, defined = self._built(creature)
        self.roster.append(member)
        self._store(defined)

    def known(self, name: str) -> Creature | None:
        return self.creatures.get(fold(name)) or self.library.get(Creature, name)

    def nearest(self, name: str) -> str:
        """Offer a like name. Searching is slow, so a file of strangers gets only a few offers."""
        self._offers += 1
        return suggest(name, self.library.names(Creature), 0.85) if self._offers <= 20 else ""

    def _store(self, creature: Creature) -> None:
        first = self.creatures.get(fold(creature.name))
        if first and (first.sheet, first.side) == (creature.sheet, creature.side):
            self.guessed.add("listed more than once, and stored once.", creature.name)
            creature = replace(first, help=first.help or creature.help)
        elif first:
            self.guessed.add(
                "listed again with other numbers; the library numbers those, as in “Name (2)”.",
                creature.name,
            )
            name = _free_name(creature.name, self.creatures, len(self.roster))
            creature = replace(creature, name=name)
        self.creatures[fold(creature.name)] = creature

    def merge_plurals(self) -> None:
        """Make one creature of a card for “Jackals” and a row “Jackal” with the same numbers."""
        for key, plural in list(self.creatures.items()):
            one = self.creatures.get(key.removesuffix("s")) if key.endswith("s") else None
            if one and one.sheet == plural.sheet:
                self.guessed.add(f"the same as {one.name}, and read as one with it.", plural.name)
                both = " ".join(dict.fromkeys(filter(None, (one.help, plural.help))))
                self.creatures[fold(one.name)] = replace(one, help=both[: limits.LINE])
                del self.creatures[key]
                self.roster = [member for member in self.roster if member.name != plural.name]

    def add_other(self, kind: str, entry: Entry) -> None:
        if self._others.setdefault((kind, fold(entry.name)), entry) != entry:
            self.left_out.add(f"a second {kind} of that name, with other numbers.", entry.name)
        self.recognised([kind])

    def add_group(self, group: Group) -> None:
        if sum(member.count for member in group.members) > limits.COMBATANTS:
            raise FileOverLimit(
                f"{group.name} is over the limit of {limits.COMBATANTS:,} combatants."
            )
        if group.is_empty:
            self.left_out.add("an encounter with nobody in it.", group.name)
            return
        taken = {fold(other.name): other for other in self.groups}
        if taken.get(fold(group.name)) == group:
            self.guessed.add("listed more than once, and stored once.", group.name)
        elif fold(group.name) in taken:
            self.groups.append(replace(group, name=_free_name(group.name, taken)))
            self.guessed.add(
                f"another encounter of that name is {self.groups[-1].name}.", group.name
            )
        else:
            self.groups.append(group)

    def everyone(self) -> Group:
        return group_of(self.title, self.roster)

    def entries(self) -> list[Entry]:
        """Return what goes into the library. The roster is a group too, if that adds anything."""
        alone = [as_member(replace(creature, help="")) for creature in self.creatures.values()]
        says_more = alone != self.roster
        is_party = any(member.side == "pc" for member in self.roster) and not self.groups
        belongs = (self.is_roster or is_party) and 1 < len(self.roster) <= limits.COMBATANTS
        groups = list(self.groups)
        total = sum(member.count for member in self.roster)
        if total > max(limits.COMBATANTS, len(self.roster)):
            raise FileOverLimit(
                f"{self.title} is over the limit of {limits.COMBATANTS:,} combatants."
            )
        if says_more and total > limits.COMBATANTS:
            self.left_out.add("The list as a group, as it is too long for one fight.")
        elif says_more or belongs:
            taken = {fold(group.name): group for group in groups}
            name = _free_name(self.title, taken) if fold(self.title) in taken else self.title
            groups.append(replace(self.everyone(), name=name))
        others = [entry for _, entry in self.others]
        return [*self.creatures.values(), *others, *self.new_damage_types, *groups]


def _free_name(name: str, taken: Iterable[str], most: int = 0) -> str:
    """Return the name with a number that is free. `most` is one that surely is."""
    numbers = (n if n < 50 else n + most for n in count(2))
    names = (f"{name[: limits.NAME - 12]} ({n})" for n in numbers)
    return next(new for new in names if fold(new) not in taken)
