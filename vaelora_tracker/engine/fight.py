"""The fight as a frozen value.

Saves leave out whatever equals its default, so each field's name and default is part of the save
format: add fields freely, but never rename one or change a default without a migration.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from msgspec import Meta, Struct, field
from propcache.api import cached_property

from vaelora_tracker import limits
from vaelora_tracker.engine.records import replace

Id = int
Side = Literal["pc", "ally", "foe"]
Edge = Literal["start", "end"]
Beat = Literal["start", "end", "turn", "turnend", "giver"]
"""When a status harms or heals: at an edge of the round, or of its bearer's turn."""
Period = Literal["", "turn", "round", "fight", "rest", "day"]
Place = tuple[float, ...]
"""A spot in the order. Lower goes first."""
Map = tuple[tuple[str, ...], ...]
"""Chains of zones, in each of which neighbours touch."""

SIDES: tuple[Side, ...] = ("pc", "ally", "foe")
SETUP = "setup"
TURNS = "turns"
SCENE: Id = -1
"""The place itself, which can have powers and counters."""


_NONE: Mapping[str, str] = {}


class Status(Struct, frozen=True, kw_only=True):
    name: str
    rounds: int | None = None
    """Rounds left. One goes each time that the place where it was given comes up."""
    until: Edge | None = None
    """It ends at this edge of the next turn of `owner`."""
    owner: Id | None = None
    """Whose turn times it."""
    phase: str = SETUP
    place: Place = ()
    """Where `owner` stood, for when they have left the fight."""
    ticked: int = 0
    """The last round that was counted."""
    begun: bool = False
    """The turn that `until` waits for has begun."""
    damage: str = ""
    type: str = ""
    heal: str = ""
    at: Beat = "end"
    dice: int = 0
    effects: Mapping[str, str] = field(default_factory=dict)
    """What it does to rolls and to the sheet, by key."""
    powers: Mapping[str, str] = field(default_factory=dict)
    """Those that its bearer has while it lasts."""
    ends: tuple[str, ...] = ()
    """What else ends it: `used`, `round`, `fight`, `harmed`, `healed`, or a test as in `con:10`."""
    held_by: Id | None = None
    """Whose concentration keeps it up."""
    holds: str = ""
    """The power on which its bearer is concentrating."""
    source: Id | None = None
    had_source: bool = False
    """It was given with one, so a `source` of None means that they have left for good."""
    during_turn_of: Id | None = None
    """For what lasts only while the turn is theirs."""
    is_from_harm: bool = False
    """It came with going down, and goes with getting up."""
    count: int = 0
    """How many times over the bearer has it, where the rules stack it."""
    countdown: int = 0
    """The ends of rounds that are left before it kills."""
    last_round: int = 0
    """The round at whose end the rules take it off."""
    minutes: int = 0
    """How long it lasts, outside the count of rounds."""
    secret: bool = False
    giveaways: tuple[str, ...] = ()
    """Words of its name that keep it secret until someone so named comes into sight."""

    def __hash__(self) -> int:
        return hash(self.name)


class Counter(Struct, frozen=True, kw_only=True):
    left: int = 0
    top: int | None = None
    per: Period = ""
    """When it fills."""
    secret: bool = False


class Spent(Struct, frozen=True, kw_only=True):
    """What has been used of a power."""

    times: int = 0
    """Against its limit."""
    ready_in: int = 0
    """The round at which its cooldown is over; 0 if none is running."""
    drained: bool = False
    """It waits for its recharge."""


class Combatant(Struct, frozen=True, kw_only=True, dict=True):
    """What every system knows of someone. A ruleset adds its sheet in a subclass."""

    id: Id
    name: str
    tag: str = ""
    side: Side = "foe"
    added_as: str = ""
    """The name without its number, where that differs."""
    init: int | float | None = None
    """Initiative that the GM gave outright."""
    place: Place = ()
    """Where `order` put them, if it did."""
    hidden: bool = False
    met: bool = False
    """The players saw them before they hid or left."""
    out: str = ""
    """Why they are away; empty while they are in the fight."""
    surprised: bool = False
    readied: str = ""
    note: str = ""
    statuses: tuple[Status, ...] = ()
    dealt: int = 0
    taken: int = 0
    zone: str = ""
    engaged: tuple[Id, ...] = ()
    """Those with whom they are in melee, in the order added."""
    attacked: tuple[Id, ...] = ()
    """Those among them whom they have attacked, the latest last."""
    held_by: Id | None = None
    """Whose concentration keeps them in the fight."""
    powers: Mapping[str, str] = field(default_factory=dict)
    """The text of each, by name."""
    secret_powers: tuple[str, ...] = ()
    """The names of those that a `secret` command gave."""
    brought: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each of those that gives a trait for good, that trait's own powers."""
    expended: Mapping[str, Spent] = field(default_factory=dict)
    counters: Mapping[str, Counter] = field(default_factory=dict)
    """By lower-case name."""
    changes: tuple[tuple[str, str], ...] = ()
    """The keys and values that statuses have put on the sheet."""
    unchanged: Mapping[str, str] = field(default_factory=dict)
    """What those keys were before."""

    @property
    def carried(self) -> Mapping[str, str]:
        """The powers that come with their gear and traits, in a system that has such."""
        return _NONE

    @cached_property
    def all_powers(self) -> Mapping[str, str]:
        lent = self.carried
        for name, powers in self.brought.items():
            lent = {**lent, **powers} if name in self.powers else lent
        for status in self.statuses:
            if status.powers:
                lent = {**lent, **status.powers}
        return {**lent, **self.powers} if lent else self.powers

    @cached_property
    def power_texts(self) -> tuple[tuple[str, str], ...]:
        """`all_powers` as a key, for whatever follows from the texts alone."""
        return tuple(self.all_powers.items())

    @property
    def is_always_numbered(self) -> bool:
        """Even the first of this name gets a number."""
        return False

    @property
    def lacks_sheet(self) -> bool:
        """Their player rolls unaided, so the simulator has only default scores for them."""
        return False

    @property
    def in_party(self) -> bool:
        return self.side != "foe"

    @property
    def base_name(self) -> str:
        return self.added_as or self.name

    def instead_of(self, key: str) -> str:
        """A sentence on what to type in place of a key that their kind of sheet lacks, if any."""
        return ""

    def status(self, name: str) -> Status | None:
        for status in self.statuses:
            if status.name == name:
                return status
        return None

    def has(self, name: str) -> bool:
        return self.status(name) is not None if self.statuses else False

    def without(self, *names: str) -> Self:
        if not self.statuses:
            return self
        kept = tuple([status for status in self.statuses if status.name not in names])
        return self if len(kept) == len(self.statuses) else replace(self, statuses=kept)


class Reminder(Struct, frozen=True, kw_only=True):
    text: str
    at: Edge = "start"
    round: Annotated[int | None, Meta(ge=1, le=limits.ROUNDS)] = None
    """The one round in which it shows; None for every round."""


class Offer(Struct, frozen=True, kw_only=True):
    """A triggered power that its owner may take with `use`, until the next command."""

    owner: Id
    power: str
    targets: tuple[Id, ...] = ()
    ally: Id | None = None
    values: Mapping[str, int] = field(default_factory=dict)
    """What `<taken>`, `<margin>` and the like stood at in its moment."""
    counters: Mapping[str, int] = field(default_factory=dict)
    """What was left on those of its owner's counters that have filled since. They pay for it."""
    is_renewed: bool = False
    """Its limit has come back since, so taking it does not count against the new one."""


class Reaction(Struct, frozen=True, kw_only=True):
    """A point inside a step at which someone could have reacted. Calling it replays the step."""

    owner: Id
    name: str
    when: str
    """The moment, such as `would be hit`."""
    about: Id
    """Whose moment it was."""
    other: Id | None = None
    """The other party to it."""
    nth: int = 0
    """How many points like it came earlier in the step."""
    is_hint: bool = False
    """It is a command of the system's own, which is mentioned but holds nothing up."""
    title: str = ""
    """What a player calls it, where that is not its name."""
    is_secret: bool = False
    """It came of a secret command, and is kept from its owner's phone."""
    words: str = ""
    """What was typed after its name, once it is called."""


EMPTY_SCENE = Combatant(id=SCENE, name="The scene")
C = TypeVar("C", bound=Combatant)


class Fight(Struct, Generic[C], frozen=True, kw_only=True):
    title: str = ""
    number: int = 0
    """How many fights have been started in this save."""
    round: int = 0
    phase: str = SETUP
    active: Id | None = None
    passed: tuple[Id, ...] = ()
    """Those whose place has come up this round."""
    late: tuple[Id, ...] = ()
    """Among those, the ones who joined after it. A move to a later place gives them their turn."""
    reached: Place = ()
    """How far down the order this round has come."""
    lair_round: int = 0
    """The last round in which the lair has acted."""
    delayed: tuple[Id, ...] = ()
    """Those who have used this round's delay."""
    waiting: tuple[Id, ...] = ()
    """Delayers who have yet to go."""
    called: tuple[Id, ...] = ()
    """Delayers who go as soon as the current turn ends."""
    due_after: tuple[tuple[Id, int], ...] = ()
    """Delayers who said how long they wait, each with the turns that are left of that."""
    triggered: Id | None = None
    sharing: tuple[Id, ...] = ()
    """The rest of the active one's mob, whose turn it is too."""
    targeted: tuple[Id, ...] = ()
    """Whom `.` means."""
    clock: int = 0
    """Seconds of game time, for the ruleset to move."""
    last_id: Id = 0
    numbers: Mapping[str, int] = field(default_factory=dict)
    """The highest number given under each name."""
    unmet: Mapping[str, int] = field(default_factory=dict)
    """Under each name, the lowest number of those who were removed without ever being seen."""
    rules: Mapping[str, str] = field(default_factory=dict)
    reminders: tuple[Reminder, ...] = ()
    map: Map = ()
    remembered: tuple[C, ...] = ()
    """Foes who got away from earlier fights, as they were then. `back` brings one in."""
    scene: Combatant = EMPTY_SCENE
    offers: tuple[Offer, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    """Those that may still be called, earliest first."""
    combatants: Mapping[Id, C] = field(default_factory=dict)
    """In the order added, which is the order of their ids."""

    def __getitem__(self, who: Id) -> C:
        return self.combatants[who]

    def __contains__(self, who: object) -> bool:
        return who in self.combatants

    def __iter__(self) -> Iterator[C]:
        return iter(self.combatants.values())

    @property
    def running(self) -> bool:
        return self.round > 0

    @property
    def present(self) -> list[C]:
        return [c for c in self.combatants.values() if not c.out]

    def holder(self, who: Id) -> Combatant:
        """A combatant or the scene: whatever can have powers and counters."""
        return self.scene if who == SCENE else self.combatants[who]

    def put_holder(self, changed: Any) -> "Fight[C]":
        return replace(self, scene=changed) if changed.id == SCENE else self.put(changed)

    def put(self, *changed: C) -> "Fight[C]":
        """The fight with these combatants in place of their former selves."""
        if not changed:
            return self
        combatants = {**self.combatants}
        for who in changed:
            combatants[who.id] = who
        return replace(self, combatants=combatants)

    def those(self, test: Callable[[C], object]) -> list[C]:
        """The combatants who pass a test."""
        return [who for who in self.combatants.values() if test(who)]

    def changed_since(self, earlier: "Fight[C]") -> list[Id]:
        """Those who are new, or have been replaced by a changed copy."""
        are, were = self.combatants, earlier.combatants
        return [] if are is were else [who for who, now in are.items() if now is not were.get(who)]
