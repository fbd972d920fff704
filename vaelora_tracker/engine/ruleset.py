"""The contract between the engine and a game system. The engine never names a system."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, Protocol

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.engine.fields import COMMON_FIELDS, Field
from vaelora_tracker.engine.fight import TURNS, C, Combatant, Fight, Id, Status
from vaelora_tracker.engine.house_rules import DEFEND, ROLLS, HouseRule
from vaelora_tracker.engine.library import COMMON_KINDS, Entry, Library
from vaelora_tracker.engine.moments import Listener, Listeners, When, by_moment
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.roll_keys import Reader, roll_keys
from vaelora_tracker.engine.rows import Row, RowTone, bar

if TYPE_CHECKING:
    from vaelora_tracker.engine.table import Table


class QueuedAttack(NamedTuple):
    """Something that `next` is about to do. On screen, each is a step of its own."""

    who: Id
    text: str
    line: str


class Powers(Protocol):
    """What the engine needs of the `powers` package, which lies above it and fills this in."""

    verbs: Any
    """The commands that a step may be."""
    listeners: Listeners
    """Theirs, which hear after the system's own."""

    def waited_for(self, who: Combatant) -> frozenset[When]:
        """The moments at which their powers, counters or statuses may have something to do."""

    def facts(self, who: Combatant) -> dict[str, object]: ...
    def sheet_rows(self, who: Combatant) -> list[tuple[str, str]]: ...
    def brief_rows(self, who: Combatant) -> list[tuple[str, str]]: ...
    def roster_notes(self, who: Combatant) -> list[str]: ...

    def offers(self, fight: Fight[Any]) -> list[str]:
        """The names of the powers that `using=` could take."""

    def check_using(self, fight: Fight[Any], table: "Table", command: Any) -> None:
        """Refuse a command whose `using=` names no power that it could set off."""

    def with_names(self, before: Fight[Any], after: Fight[Any], text: str) -> str:
        """A power's text, respelled to mean afterwards those whom it meant before."""

    def try_test(
        self, fight: Fight[Any], table: "Table", who: Id, test: str, difficulty: int
    ) -> None:
        """Refuse a repeated save that they could not make."""


class Ruleset(ABC, Generic[C]):
    """A game's rules. Only the abstract methods are needed; the rest have defaults."""

    name: str
    """As `--ruleset` takes it."""
    title: str
    combatant_type: Any
    """The record, or the union of them, that saves are validated against."""
    own_fields: Sequence[Field]
    own_rules: Sequence[HouseRule] = ()
    own_kinds: Mapping[str, type[Entry]] = {}
    own_entries: Sequence[tuple[str, Entry]] = ()
    """Entries of the library that come with the rules, each with its kind."""
    source: str = ""
    """The text of the game file that these rules were read from, if they were."""
    round_seconds: int = 0
    """How long a round lasts, in a game that says."""
    lair_initiative: float | None = None
    """Where in the order a lair acts, losing ties; None for the round's start."""
    phases: Mapping[str, str] = {TURNS: "Turns"}
    """Those that the GM sees, and their titles. A round has a `start` and an `end` regardless."""
    harm_name: str = "damage"
    open_rolls: Collection[str] = ()
    """Kinds of roll whose result the players see even for a foe, beside `events.OPEN_ROLLS`."""
    stacks_statuses: bool = False
    """A status given twice is two instances, instead of the later replacing the earlier."""
    ready_lasts_until: Literal["round ends", "own turn"] = "round ends"
    own_listeners: Sequence[tuple[When, Listener]] = ()
    """What its rules do at each moment: the upkeep of rounds and turns, traits and conditions."""
    resources: Mapping[str, Resource] = {}
    """What a power may cost, by its word in the singular."""
    main_action: str = ""
    """The resource that a used power takes, unless it says otherwise."""
    status_keys: Mapping[str, Reader] = roll_keys()
    """The keys with which a status modifies rolls."""
    roll_words: Collection[str] = ("check", "save")
    """What its moments and rolls may say of themselves, for `only=` and `when hits in melee`."""
    marks: Collection[str] = ()
    """The marks that a die may bear, in lower case, for `mark=` and `on MARK:`."""
    attack_qualities: Collection[str] = ()
    """Words such as `magic`, which may stand beside an attack's name without being part of it."""
    powers: Powers
    legend: str = ""
    """What the marks of `Row.resources` mean, for the help page."""
    example: str = ""
    """A line that adds a player character, for the empty screen."""
    form_keys: Sequence[str] = ()
    """The eight keys that the form opens on, if they are not the first of `own_fields`."""

    def __init__(self) -> None:
        self.fields: tuple[Field, ...] = (*self.own_fields, *COMMON_FIELDS)
        self.listeners = by_moment(self.own_listeners)

    @cached_property
    def house_rules(self) -> tuple[HouseRule, ...]:
        return (ROLLS, DEFEND, *self.own_rules)

    @cached_property
    def kinds(self) -> dict[str, type[Entry]]:
        return {**COMMON_KINDS, **self.own_kinds}

    # The sheet

    def blank(self, who: Id, name: str, keys: Collection[str], table: "Table") -> C:
        """A new combatant, of the type that these keys call for. The engine then sets them."""
        blank: C = self.combatant_type(id=who, name=name)
        return blank

    def edited(self, before: C | None, after: C, keys: Collection[str], table: "Table") -> C:
        """Check or complete a sheet once its keys are set. `before` is None when adding."""
        return after

    def usual_roll(self, fight: Fight[C], number: int) -> Expr:
        """What a bare number rolls."""
        return die(20, number)

    # The order

    @abstractmethod
    def initiative(self, fight: Fight[C], who: C) -> float | None:
        """None for someone who has no place in the order."""

    def initiative_text(self, fight: Fight[C], who: C) -> str:
        """Their initiative as the GM is shown it, such as a number or a card."""
        initiative = self.initiative(fight, who)
        return "" if initiative is None else str(initiative)

    def tiebreak(self, who: C) -> tuple[int, ...]:
        """Higher goes first. What is still tied stays as added."""
        return ()

    @abstractmethod
    def health(self, who: C) -> tuple[int, int]:
        """How much more harm puts them down, and how much would when they are well."""

    def is_bloodied(self, who: C) -> bool:
        left, full = self.health(who)
        return left * 2 <= full

    def is_down(self, who: C) -> bool:
        """Beaten: no longer fighting for their side."""
        return self.health(who)[0] <= 0

    def is_dying(self, who: C) -> bool:
        return False

    def is_dead(self, who: C) -> bool:
        """Past being harmed by a status."""
        return "dead" in self.clearable(who)

    def is_incapacitated(self, fight: Fight[C], who: C) -> bool:
        """A condition takes all their actions away, though they may still have their turn."""
        return False

    def takes_turn(self, fight: Fight[C], who: C) -> bool:
        """Whether `next` stops on them."""
        return not self.is_down(who)

    def stops_in(self, fight: Fight[C], phase: str, eventful: bool) -> bool:
        """Whether `next` stops in a phase other than turns, which has just been entered."""
        return phase in self.phases

    def settle(self, fight: Fight[C], table: "Table") -> Fight[C]:
        """Draw the consequences of whatever changed. Runs after every command."""
        return fight

    # Places

    def take_step(self, fight: Fight[C], table: "Table", who: Id) -> Fight[C]:
        """Pay for one step between zones, or for leaving a melee."""
        return fight

    def steps_left(self, fight: Fight[C], who: C) -> int:
        """How many steps they can pay for just now."""
        return limits.ZONES

    def step_price(self, fight: Fight[C], who: C) -> str:
        """What their next step costs, in words; empty if it is free."""
        return ""

    def provoke(
        self, fight: Fight[C], table: "Table", mover: Id, opponents: Sequence[Id]
    ) -> Fight[C]:
        """Answer someone who is about to leave these opponents by a move."""
        return fight

    # Harm and statuses

    @abstractmethod
    def damage(
        self, fight: Fight[C], table: "Table", who: Id, amount: int, type: str, source: Id | None
    ) -> Fight[C]:
        """Deal it, and log it with `table.say_harm`. `type` is empty or from `damage_type`."""

    @abstractmethod
    def heal(
        self, fight: Fight[C], table: "Table", who: Id, amount: int, type: str
    ) -> Fight[C]: ...

    def damage_types(self, table: "Table") -> Sequence[str]:
        """For completion."""
        return ()

    def damage_type(self, table: "Table", word: str) -> str:
        """The type that a typed word means; it may warn or refuse."""
        return word.lower()

    def shape_status(self, table: "Table", status: Status) -> Status:
        """A status as the system keeps it, from the one that was typed."""
        return status

    def clearable(self, who: C) -> Sequence[str]:
        """States that `clear` can overrule beside statuses, such as `dead`."""
        return ()

    # Powers

    def named_attacks(self, who: C, words: Sequence[str] = ()) -> Mapping[str, str]:
        """Each attack's name, and the words that pick it. The first is the one that `attack` makes
        with these other words."""
        return {}

    def states(self, fight: Fight[C], who: C) -> Collection[str]:
        """The system's own words that hold for them, for `if self WORD:`."""
        return ()

    def resource(self, who: C, word: str) -> Resource | None:
        """What a power's cost means on their sheet; `word` is folded."""
        return self.resources.get(word) or self.resources.get(word.removesuffix("s"))

    def powers_brought(self, library: Library, keys: Mapping[str, str]) -> Mapping[str, str]:
        """The powers that come with the keys of an `always`, as a trait's do with `trait=`."""
        return {}

    def status_values(self, library: Library, key: str) -> Sequence[str]:
        """What Tab offers after one of `status_keys`."""
        return ()

    def test_line(self, test: str, difficulty: int) -> str:
        """The command with which `self` shakes off a status that lasts `until=TEST:DIFFICULTY`."""
        return f"check self {test} dr{difficulty}"

    # What the faces show

    def row(self, fight: Fight[C], who: C) -> Row:
        left, full = self.health(who)
        is_down = self.is_down(who)
        tone: RowTone = "down" if is_down else "hurt" if self.is_bloodied(who) else "well"
        state = "Down" if is_down else ""
        return Row(track=bar(left, full), figures=f"{left}/{full}", state=state, tone=tone)

    def glance(self, fight: Fight[C], who: C) -> str:
        """How they look, in a word or two without numbers: all that players learn of a foe."""
        left, full = self.health(who)
        if self.is_down(who):
            return "down"
        return "unhurt" if left >= full else "badly hurt" if self.is_bloodied(who) else "hurt"

    def sheet(self, fight: Fight[C], who: C) -> Sequence[tuple[str, str]]:
        """The rows of `look` that are derived, beside those that the sheet's keys declare."""
        return ()

    def facts(self, fight: Fight[C], who: C) -> dict[str, object]:
        """The JSON keys that are derived, beside those of the fields."""
        return {}

    def derived(self, fight: Fight[C], who: C) -> Sequence[tuple[str, str]]:
        """Labels and values that `add` reads back, such as the pools."""
        return ()

    def status_label(self, status: Status) -> str:
        label = status.name if status.rounds is None else f"{status.name} {status.rounds}"
        is_stacked = "stacks" in status.effects and status.count > 1
        return f"{label} ×{status.count}" if is_stacked else label

    def clock_text(self, fight: Fight[C]) -> str:
        """Game time for the header, if the system keeps it."""
        return ""

    def queued_attacks(self, fight: Fight[C]) -> Sequence[QueuedAttack]:
        return ()

    def queued_table(self, fight: Fight[C]) -> Sequence[tuple[str, ...]]:
        """What `next` is about to resolve, as a table whose first row is the headings."""
        return ()

    def forecast(self, fight: Fight[C], whole_round: bool) -> str:
        """A warning for the preview of `next`, such as who would die."""
        return ""

    def hint(self, fight: Fight[C]) -> str:
        """The likely next command, for a new GM, while a fight runs."""
        return ""
