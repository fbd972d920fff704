"""Holds a power while it is being read, and builds it once it has been."""

import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from vaelora_tracker.engine.library import Condition, Library, PowerEntry
from vaelora_tracker.engine.text import counted
from vaelora_tracker.importers.prose.features import Extent
from vaelora_tracker.importers.prose.wording import CONDITION, Phrasing
from vaelora_tracker.language.action import Action, write_setting
from vaelora_tracker.powers.text import Branch, Power, Result, State, Step

LONGEST_REMINDER = 700

ORDINARY = "whoever is named as a target is of a kind and size that it works on, and in range."
FORMS = "which form it is in, and so what it may use, is for you to keep to."
MAP = "what needs a map, or only limits whom it may choose, is shown as a reminder."


SCENERY = "how it moves, breathes, senses and looks, and objects nearby, are yours to tell of."
MIXED = "each usual choice of attacks or of damage is a power; `attack` makes any other."
OFFERED = "what depends on the map or on the monster's choice is offered, for you to take or pass."
ROUTINE = (ORDINARY, MAP, SCENERY, MIXED, OFFERED)
"""The assumptions that hold of nearly every stat block, and that the manual lists."""


HIT, MISS, PASS, FAIL = Result("hit"), Result("miss"), Result("pass"), Result("fail")
DOWN = State("target", "down")


class GameRules(NamedTuple):
    """What differs between the games that play stat blocks."""

    library: Library
    round_seconds: int
    has_short_rests: bool

    @property
    def poison_harms(self) -> bool:
        poisoned = self.library.get(Condition, "poisoned")
        return bool(poisoned and poisoned.harms)

    def has_condition(self, name: str) -> bool:
        return self.library.get(Condition, name) is not None

    def spell(self, name: str) -> PowerEntry | None:
        """Return the library's spell, which may lack the wizard's name that a book gives it."""
        short = re.sub(r"^\w+'s ", "", name)
        return self.library.get(PowerEntry, name) or self.library.get(PowerEntry, short)

    def rounds(self, count: int, unit: str) -> int:
        """Return how many rounds there are in so many rounds, minutes, hours or days."""
        seconds = {"round": self.round_seconds, "minute": 60, "hour": 3_600, "day": 86_400}
        return count * seconds[unit] // self.round_seconds


class NotRead(Exception):
    """The words fit a clause, but not what has been read before them."""


class Lacking(NotRead):
    """It names an entry that the stat block does not have."""


class Block(NamedTuple):
    """What an entry may refer to in the rest of its stat block."""

    wording: Phrasing
    game: GameRules
    attacks: Mapping[str, str]
    """By name, each as the sheet has it."""
    actions: Sequence[str]
    """The names of all that can be used, the attacks among them."""
    thrown: Collection[str] = ()
    """The attacks that are "Melee or Ranged"."""
    at_all_enemies: Collection[str] = ()
    """The actions that are for "each creature of its choice"."""


@dataclass(frozen=True)
class DraftStep:
    branches: tuple[Branch, ...]
    verb: str
    who: str = ""
    what: str = ""
    keys: Mapping[str, str] = field(default_factory=dict)
    """A key without a name is a bare word, such as the rounds of a status."""

    def built(self) -> Step:
        what = self.what
        if self.verb == "status" and not re.fullmatch(CONDITION, what):
            # Only in quotes is a label sure not to be taken for a misspelt condition.
            what = '"' + what.replace('"', "'") + '"'
        keys = {key: value for key, value in self.keys.items() if key}
        return Step(
            self.branches, Action.of(self.verb, self.who, what, self.keys.get("", ""), **keys)
        )


@dataclass
class Draft:
    name: str
    block: Block
    terms: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    """The terms that limit the whole entry, and so every power that is a use of it."""
    shares: str = ""
    moment: str = ""
    only: str = ""
    """What narrows the moment, such as `in melee`."""
    steps: list[DraftStep] = field(default_factory=list)
    always: dict[str, str] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    earlier: list["Draft"] = field(default_factory=list)
    """Powers that the same entry has already given, since it has more than one trigger."""
    is_magic: bool = False
    arms_with_magic: bool = False
    """It makes the monster's weapon attacks magical."""
    sheet: dict[str, str] = field(default_factory=dict)
    """The keys that it sets on the sheet, such as `evasion`."""
    spell: str = ""
    """The library's spell that it casts."""
    is_spell: bool = False
    targets: int = 0
    """How many it is for, as far as the prose tells."""
    duration: str = ""
    """A spell's, in rounds, which its prose calls "the duration"."""
    missiles: int = 0
    """A spell's darts or rays."""

    branches: tuple[Branch, ...] = ()
    """Those under which the next step goes."""
    is_open: bool = True
    """It is plain whom a new effect is for. After "save or be stunned." it no longer is."""
    subject: str = "target"
    within: int | None = None
    """The status that the sentence speaks of, as in "until this grapple ends"."""
    timing: str = ""
    """When the harm that is about to be named recurs."""
    fresh: int = 0
    """Where the steps of this part of the sentence begin."""

    def copy(self) -> Self:
        twin = copy(self)
        for name in ("terms", "limits", "steps", "always", "sheet", "assumed", "unread", "earlier"):
            setattr(twin, name, copy(getattr(self, name)))
        return twin

    def become(self, other: "Draft") -> None:
        vars(self).update(vars(other))

    @property
    def does_something(self) -> bool:
        has_steps = any(step.verb != "say" for step in self.steps)
        return bool(has_steps or self.always or self.sheet or self.earlier or self.arms_with_magic)

    @property
    def extent(self) -> Extent:
        return "whole" if not self.unread else "part" if self.does_something else "text"

    def when(self, moment: str, *terms: str, only: str = "") -> None:
        """Put what follows at this moment: in a further power, if something else came first."""
        if self.steps or self.always or self.moment:
            self.earlier.append(replace(self.copy(), earlier=[]))
            self.terms = ["reaction"] if "reaction" in self.terms else []
            self.steps, self.always = [], {}
            self.name = f"{self.earlier[0].name} (when {moment})"
        self.moment, self.only = moment, only
        self.terms += [term for term in terms if term not in self.terms]
        self.branches, self.is_open, self.fresh = (), True, 0

    def sibling(self, name: str) -> "Draft":
        """Return an empty draft for another way of using the entry, at the same price."""
        return Draft(name, self.block, list(self.terms), list(self.limits), moment=self.moment)

    def beside(self, label: str) -> "Draft":
        """Add a power that follows from the entry, but is no use of it, and return its draft."""
        self.earlier.append(Draft(f"{self.name} ({label})", self.block))
        return self.earlier[-1]

    def speak_of(self, status: int) -> None:
        """Aim what follows at that status's bearers, unless the sentence has named fewer."""
        self.within = status
        if all(branch in (HIT, MISS, PASS, FAIL) for branch in self.branches):
            self.branches = self.steps[status].branches

    def add(self, verb: str, who: str = "", what: str = "", **keys: str) -> int:
        if not self.is_open and self.within is None:
            raise NotRead
        self.steps.append(DraftStep(self.branches, verb, who, what, keys))
        return len(self.steps) - 1

    def change(self, index: int, keys: Mapping[str, str]) -> None:
        self.steps[index] = replace(self.steps[index], keys={**self.steps[index].keys, **keys})

    def last(self, verb: str, what: str = "") -> int:
        for index, step in reversed(list(enumerate(self.steps))):
            if step.verb == verb and step.what.startswith(what):
                return index
        raise NotRead

    def has(self, verb: str, what: str = "") -> bool:
        return any(step.verb == verb and step.what.startswith(what) for step in self.steps)

    def assume(self, remark: str) -> None:
        if remark not in self.assumed:
            self.assumed.append(remark)

    def say(self, text: str) -> None:
        text = text.replace(";", ",").replace('"', "'").replace(" = ", " is ").strip()
        last = self.steps[-1] if self.steps else None
        if last and last.verb == "say" and last.branches == self.branches:
            text = f"{self.steps.pop().what.rstrip('.')}. {text}"
        if len(text) > LONGEST_REMINDER:
            text = f"{text[:LONGEST_REMINDER]}… (`help` has the rest)"
        self.steps.append(DraftStep(self.branches, "say", what=text))

    def remind(self, plain: str) -> None:
        """Add a reminder of what is understood, but that only the GM can carry out."""
        self.say(self.block.wording.shown(plain))
        self.assume(MAP)

    def leave(self, text: str) -> None:
        """Add text that is not understood, to be shown to the GM."""
        self.say(text)
        self.unread.append(text)

    def _is_aimed_freely(self) -> bool:
        """Return whether targets are chosen for it, as they are not for most triggers."""
        is_aimed = any(step.who == "target" for step in self.steps) and not self.has("attack")
        return is_aimed and not self.moment.startswith(
            ("is ", "would", "hits", "harmed", "other turn s")
        )

    def power(self) -> Power:
        terms = [term for term in self.terms if term != "free" or not (self.moment or self.always)]
        terms += self.limits
        if self.shares:
            terms.append(f"shares {self.shares}")
        is_magic = self.has("save") or (self.is_spell and self.has("attack"))
        is_magic &= self.is_magic or self.is_spell
        terms += ["magic"] if is_magic else []
        if self.targets and self._is_aimed_freely():
            terms.append(counted(self.targets, "target"))
        if self.moment:
            terms.append(f"when {self.moment} {self.only}".strip())
        if self.always:
            keys = " ".join(write_setting(key, value) for key, value in self.always.items())
            terms.append(f"always {keys}")
        return Power(terms=tuple(terms), steps=tuple(step.built() for step in self.steps))
