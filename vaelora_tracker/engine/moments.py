"""The moments that rules announce. A system's upkeep, its traits, statuses and powers listen."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from vaelora_tracker.engine.fight import EMPTY_SCENE, C, Combatant, Fight, Id, Status

if TYPE_CHECKING:
    from vaelora_tracker.engine.ruleset import Ruleset
    from vaelora_tracker.engine.table import Table

When = Literal[
    # Of the whole fight. `others` are those who join, or for whom a new day has come.
    "join",
    "before round",  # Statuses have yet to run out.
    "round starts",
    "phase ends",  # `words` holds its name.
    "round ends",
    "after round",  # Statuses have run out.
    "fight ends",  # The foes are gone.
    "new day",
    "lair acts",
    "changed",  # A command, a step of a power, or some harm is over.
    # Of a place in the order. It is a real turn only if `fight.active` is `who`.
    "before turn",
    "turn starts",
    "turn opens",  # Its harm and its triggers are over.
    "turn ends",
    "delays",
    "readies",
    "is triggered",
    # Of someone. `others` are the other party, if there is one.
    "gains status",  # The new one is their last; `earlier` is one of that name that they had.
    "loses status",  # `words` holds its name, or a state that `clear` has overruled.
    "uses",
    "attacks",
    "is attacked",
    "rolls",
    "would hit",
    "would be hit",
    "would be harmed",
    "hits",
    "misses",
    "is hit",
    "is missed",
    "fails",
    "takes harm",  # As `harmed`, but before anything else that follows from a blow.
    "harmed",
    "healed",
    "bloodied",
    "falls",
    "downs",
    "after test",  # The last moment of an attack or a check is over.
]


class Moment(Struct):
    when: When
    who: Id = 0
    """Whose moment it is; nobody's id for one of the whole fight."""
    others: tuple[Id, ...] = ()
    words: Collection[str] = ()
    """What a trigger may ask of it, such as the type of the harm or the defence that was used."""
    amount: int = 0
    """The harm, or the margin."""
    earlier: Status | None = None
    before: Fight[Any] | None = None
    """For `turn opens` and `changed`: the fight as it stood before."""
    values: Mapping[str, int] = {}
    """What a power may read of it: `margin`, `harm`, and the `values` of the roll of `who`."""


Listener = Callable[[Fight[Any], "Table", Moment], Fight[Any]]
Listeners = Mapping[When, tuple[Listener, ...]]


def by_moment(listeners: Iterable[tuple[When, Listener]]) -> Listeners:
    found: dict[When, tuple[Listener, ...]] = {}
    for when, listener in listeners:
        found[when] = (*found.get(when, ()), listener)
    return found


class Audience:
    """The moments for which powers and statuses may be waiting.

    It only ever grows, by what each new or changed combatant waits for. So nobody can miss a
    moment, and one that nobody waits for need not be worked out.
    """

    def __init__(self, ruleset: "Ruleset[Any]") -> None:
        self._ruleset = ruleset
        self._moments = frozenset[When]()
        self._met: Mapping[Id, Combatant] = {}
        self._scene = EMPTY_SCENE

    def of(self, fight: Fight[Any]) -> frozenset[When]:
        everyone, met = fight.combatants, self._met
        if everyone is not met:
            self._met, waited_for = everyone, self._ruleset.powers.waited_for
            for who, now in everyone.items():
                if now is not met.get(who) and (more := waited_for(now)):
                    self._moments |= more
        if fight.scene is not self._scene:
            self._scene = fight.scene
            self._moments |= self._ruleset.powers.waited_for(fight.scene)
        return self._moments


def is_heard(fight: Fight[C], table: "Table", when: When) -> bool:
    """Whether anything may listen for such a moment."""
    return when in table.audience.of(fight) or when in table.ruleset.listeners


def announce(fight: Fight[C], table: "Table", moment: Moment) -> Fight[C]:
    """The system's own listeners hear of it first, and then the powers."""
    ruleset, when = table.ruleset, moment.when
    for listener in ruleset.listeners.get(when, ()):
        fight = listener(fight, table, moment)
    if when in table.audience.of(fight):
        for listener in ruleset.powers.listeners.get(when, ()):
            fight = listener(fight, table, moment)
    return fight
