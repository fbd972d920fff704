"""Holds what one command has set off so far: the running powers, and what is left to tell."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

from vaelora_tracker import limits
from vaelora_tracker.engine.fight import Fight, Id, Offer, Reaction
from vaelora_tracker.engine.stakes import Blow, Stake
from vaelora_tracker.engine.stakes import Decision as Decision

TestKind = Literal["attack", "check"]
"""What a branch looks back to: an attack or challenge, or a check or save."""


class Hurt(NamedTuple):
    """Harm that the listeners have yet to hear of."""

    who: Id
    amount: int
    source: Id | None
    types: Collection[str]
    power: tuple[Id, str] | None = None
    """The owner and the name of the power that was running, if one was."""
    beyond: int = 0
    """What was dealt past their last hit point, and is not in `amount`."""


class Frame(Struct):
    """A power while it runs."""

    owner: Id
    name: str
    roles: Mapping[str, tuple[Id, ...]] = field(default_factory=dict)
    """Whom `target` and `ally` mean in the step at hand."""
    is_free: bool = True
    """The step at hand takes none of its owner's actions."""
    concentrates: bool = False
    is_repeat: bool = False
    """It is no power, but the test that may end a status."""
    is_draft: bool = False
    """Its text is only being checked, so any name will do."""
    is_typed: bool = False
    """That text has just been typed, as against read from a save or a file."""
    words: Collection[str] = ()
    """What its tests are against, for `only=`: magic, and the statuses that are at stake."""
    values: Mapping[str, int] = field(default_factory=dict)
    """What `<margin>`, `<harm>` and their like mean in the step at hand."""
    marks: Mapping[str, bool] = field(default_factory=dict)
    """Each mark that the power's steps read, and whether they read it only after a hit."""
    is_triggered: bool = False
    """A moment set it off."""
    takes_action: bool = False
    """Its price held an action."""
    is_first_test: bool = False
    """The step at hand is the first test that its owner rolls in this use."""
    hurts_before: int = 0
    """How many of the chain's `all_hurts` came before it began."""
    set_off: list[range] = field(default_factory=list)
    """The places in the log of the triggers that it has set off."""
    decisions: dict[TestKind, dict[Id, Decision]] = field(default_factory=dict)
    """Of the step at hand."""
    before_harm: Callable[[Fight[Any], Id, Decision], Fight[Any]] | None = None
    """Makes the `harm` steps that follow the attack at hand, for a target that it has hit."""
    afterwards: list[Callable[[Fight[Any]], Fight[Any]]] = field(default_factory=list)
    """What waits for the power's last step, such as an enemy's backlash."""


class Chain(Struct):
    frames: list[Frame] = field(default_factory=list)
    fired: int = 0
    """How many powers have run since none was running."""
    most_fired: int = limits.POWERS_SET_OFF
    """How many may. A trial that someone waits for allows fewer."""
    hurts: list[Hurt] = field(default_factory=list)
    all_hurts: list[Hurt] = field(default_factory=list)
    """Those that have been heard of too."""
    seen: Fight[Any] | None = None
    """The fight when the listeners last heard who was bloodied or had fallen."""
    stake: Stake | None = None
    """What the moment at hand can change."""
    landing: Blow | None = None
    """The attack whose harm is about to be dealt."""
    reactions: list[Reaction] = field(default_factory=list)
    """Those that have been offered, and not called."""
    occasions: list[Reaction] = field(default_factory=list)
    """Every point so far at which one could be called."""
    is_trial: bool = False
    """A reaction is only being tried out, and nothing reacts to that."""
    using: list[str] = field(default_factory=list)
    """The offers that `using=` takes ahead of time."""
    taken: list[str] = field(default_factory=list)
    """Those that the GM took when asked, which the recalled line takes with `using=`."""
    accepts: Callable[[Fight[Any], Id, str], bool] | None = None
    """In the simulator, it answers each offer that would stop play: its owner and its name."""
    targeted: list[Id] = field(default_factory=list)
    """Whom the command is aimed at, for a later `.` to mean."""
    lapsing: Sequence[Offer] = ()
    """The offers that waited when the command began."""
    keeps_offers: bool = False
    names_actor: bool = False
    """The line said who acts."""
    leaving: dict[Id, str] = field(default_factory=dict)
    """Whom a power has sent out, and why; with no reason they are removed. The rules may still
    hold their ids, so they go when the command is over."""

    @property
    def frame(self) -> Frame | None:
        return self.frames[-1] if self.frames else None

    @property
    def at_stake(self) -> Collection[str]:
        """The words that a check or save gains from the power or the status that calls for it."""
        return self.frames[-1].words if self.frames else ()

    def is_free(self, who: Id) -> bool:
        """Whether they are making a step of their own power, which is paid for as a whole."""
        return bool(self.frames) and self.frames[-1].owner == who and self.frames[-1].is_free

    def is_running(self, who: Id, name: str) -> bool:
        return any(frame.owner == who and frame.name == name for frame in self.frames)
