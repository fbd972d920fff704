"""The contract between the core and a game system. The core never names a system."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple

from vaelora_tracker.core.fields import COMMON_FIELDS, Field
from vaelora_tracker.core.fight import TURNS, C, Fight, Id, Status
from vaelora_tracker.core.library import COMMON_KINDS, Entry
from vaelora_tracker.core.table import Table
from vaelora_tracker.dice.expr import Expr


class HouseRule(NamedTuple):
    key: str
    values: tuple[str, ...]
    """The default first."""
    help: str

    def of(self, fight: Fight[Any]) -> str:
        return fight.rules.get(self.key, self.values[0])


ROLLS = HouseRule(
    "rolls",
    ("players", "app", "table"),
    "Who rolls real dice: the players, nobody (the app rolls all), or the whole table.",
)


RowTone = Literal["well", "hurt", "grave", "down"]


@dataclass(frozen=True, kw_only=True)
class Row:
    """One combatant on the GM's screen."""

    track: str
    """Boxes or a bar, at most 14 cells."""
    figures: str
    """The track in numbers, such as `2/6`."""
    measure: str = "HP"
    """What `figures` counts."""
    supplies: tuple[tuple[str, str], ...] = ()
    """What else their player keeps count of, each with its label, such as `Mana` and `4/9`."""
    state: str = ""
    """A word when they are not well, such as `Wounded`."""
    tone: RowTone = "well"
    columns: tuple[str, ...] = ()
    """Short facts that line up from row to row, such as `AC 15`."""
    notes: tuple[str, ...] = ()
    """What else applies just now, apart from statuses."""
    resources: str = ""
    """What is left to spend this round, at most 7 cells, for the initiative panel."""


class Chore(NamedTuple):
    """Something that `next` is about to do. On screen, each is a step of its own."""

    who: Id
    text: str
    line: str


def bar(filled: int, size: int, full: str = "■", empty: str = "□", width: int = 10) -> str:
    """One box a point, scaled down if there are more than `width`; only 0 looks empty."""
    filled = min(max(filled, 0), size)
    if size > width:
        scaled = min(max(round(filled * width / size), filled > 0), width - (filled < size))
        filled, size = scaled, width
    return full * filled + empty * (size - filled)


class Ruleset(ABC, Generic[C]):
    """Every hook takes ids and returns the next fight. Most do nothing until overridden."""

    name: str
    """As `--ruleset` takes it."""
    title: str
    combatant_type: Any
    """The dataclass, or the union of them, that saves are validated against."""
    own_fields: Sequence[Field]
    own_rules: Sequence[HouseRule] = ()
    own_kinds: Mapping[str, type[Entry]] = {}
    phases: Mapping[str, str] = {TURNS: "Turns"}
    """Those that the GM sees, and their titles. A round has a `start` and an `end` regardless."""
    harm_name: str = "damage"
    open_rolls: Collection[str] = ()
    """Kinds of roll whose result the players see even for a foe, beside `events.OPEN_ROLLS`."""
    stacks_statuses: bool = False
    """A status given twice is two instances, instead of the later replacing the earlier."""
    ready_lasts_until: Literal["round ends", "own turn"] = "round ends"
    legend: str = ""
    """What the marks of `Row.resources` mean, for the help page."""
    example: str = ""
    """A line that adds a player character, for the empty screen."""

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        return (*self.own_fields, *COMMON_FIELDS)

    @cached_property
    def house_rules(self) -> tuple[HouseRule, ...]:
        return (ROLLS, *self.own_rules)

    @cached_property
    def kinds(self) -> dict[str, type[Entry]]:
        return {**COMMON_KINDS, **self.own_kinds}

    # The sheet

    @abstractmethod
    def blank(self, who: Id, name: str, keys: Collection[str], table: Table) -> C:
        """A new combatant, of the type that these keys call for. The core then sets them."""

    def edited(self, before: C | None, after: C, keys: Collection[str]) -> C:
        """Check or complete a sheet once its keys are set. `before` is None when adding."""
        return after

    def imported_keys(self, keys: Collection[str]) -> Mapping[str, str]:
        """Among an imported sheet's folded keys, those that stand for another key here."""
        return {}

    def is_numbered(self, who: C) -> bool:
        """Whether even the first of this name gets a number."""
        return False

    @abstractmethod
    def usual_roll(self, fight: Fight[C], number: int) -> Expr:
        """What a bare number rolls."""

    # The order

    @abstractmethod
    def initiative(self, fight: Fight[C], who: C) -> int | None:
        """None for someone who has no place in the order."""

    def tiebreak(self, who: C) -> tuple[int, ...]:
        """Higher goes first. What is still tied stays as added."""
        return ()

    @abstractmethod
    def is_down(self, who: C) -> bool:
        """Beaten: no longer fighting for their side."""

    def is_dying(self, who: C) -> bool:
        return False

    def is_dead(self, who: C) -> bool:
        """Past being harmed by a status."""
        return "dead" in self.clearable(who)

    def takes_turn(self, fight: Fight[C], who: C) -> bool:
        """Whether `next` stops on them."""
        return not self.is_down(who)

    def stops_in(self, fight: Fight[C], phase: str, eventful: bool) -> bool:
        """Whether `next` stops in a phase other than turns, which has just been entered."""
        return phase in self.phases

    # The edges of fights, rounds, phases and turns

    def join(self, fight: Fight[C], table: Table, ids: Sequence[Id]) -> Fight[C]:
        """These enter a running fight: at `start`, on being added, or on coming `back`."""
        return fight

    def enter_phase(self, fight: Fight[C], table: Table, phase: str) -> Fight[C]:
        """Called for `start` and `end` in every system, after statuses have dealt their damage."""
        return fight

    def leave_phase(self, fight: Fight[C], table: Table, phase: str) -> Fight[C]:
        return fight

    def start_turn(self, fight: Fight[C], table: Table, who: Id) -> Fight[C]:
        """Not called again when a delayer goes."""
        return fight

    def end_turn(self, fight: Fight[C], table: Table, who: Id) -> Fight[C]:
        """For a delayer this is at the `delay`."""
        return fight

    def skip_turn(self, fight: Fight[C], table: Table, who: Id) -> Fight[C]:
        """The place of someone who is down or surprised goes by."""
        return fight

    def end_fight(self, fight: Fight[C], table: Table) -> Fight[C]:
        """The foes are gone. Put away what belongs to one fight; wounds stay."""
        return fight

    def settle(self, fight: Fight[C], table: Table) -> Fight[C]:
        """Draw the consequences of whatever changed. Runs after every command."""
        return fight

    def pay_for(self, fight: Fight[C], table: Table, who: Id, verb: str) -> Fight[C]:
        """Spend what `delay`, `ready` or `trigger` costs."""
        return fight

    # Harm and statuses

    @abstractmethod
    def damage(
        self, fight: Fight[C], table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight[C]:
        """Deal it, and log it with `table.say_harm`. `type` is empty or from `damage_type`."""

    @abstractmethod
    def heal(self, fight: Fight[C], table: Table, who: Id, amount: int, type: str) -> Fight[C]: ...

    def damage_types(self, table: Table) -> Sequence[str]:
        """For completion."""
        return ()

    def damage_type(self, table: Table, word: str) -> str:
        """The type that a typed word means; it may warn or refuse."""
        return word.lower()

    def status_given(
        self, fight: Fight[C], table: Table, who: Id, earlier: Status | None
    ) -> Fight[C]:
        """The new status is the bearer's last. `earlier` is one of its name that they had."""
        return fight

    def clearable(self, who: C) -> Sequence[str]:
        """States that `clear` can overrule beside statuses, such as `dead`."""
        return ()

    def status_cleared(self, fight: Fight[C], table: Table, who: Id, name: str) -> Fight[C]:
        """A status has run out or been cleared, or `clear` has named a `clearable` state."""
        return fight

    # What the faces show

    @abstractmethod
    def row(self, fight: Fight[C], who: C) -> Row: ...

    @abstractmethod
    def glance(self, fight: Fight[C], who: C) -> str:
        """How they look, in a word or two without numbers: all that players learn of a foe."""

    @abstractmethod
    def sheet(self, fight: Fight[C], who: C) -> Sequence[tuple[str, str]]:
        """Labels and values for `look`, derived ones included."""

    @abstractmethod
    def facts(self, fight: Fight[C], who: C) -> dict[str, object]:
        """The system's own JSON keys, `state` among them."""

    def status_label(self, status: Status) -> str:
        return status.name if status.rounds is None else f"{status.name} {status.rounds}"

    def clock_text(self, fight: Fight[C]) -> str:
        """Game time for the header, if the system keeps it."""
        return ""

    def chores(self, fight: Fight[C]) -> Sequence[Chore]:
        return ()

    def forecast(self, fight: Fight[C], whole_round: bool) -> str:
        """A warning for the preview of `next`, such as who would die."""
        return ""

    def hint(self, fight: Fight[C]) -> str:
        """The likely next command, for a new GM, while a fight runs."""
        return ""

    # The simulator

    def lacks_sheet(self, who: C) -> bool:
        """Their player rolls unaided, so the simulator has only default scores for them."""
        return False

    tactic_text: str
    """What `tactic` does, in a sentence."""

    @abstractmethod
    def tactic(self, fight: Fight[C]) -> str:
        """The next line that a plain fighter would play; `next` when there is nothing to do."""
