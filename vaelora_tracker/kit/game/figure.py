"""A combatant of a game file. Each field's name and default is part of the save format."""

from collections.abc import Mapping
from functools import cache
from types import new_class
from typing import Any, ClassVar, Self

from msgspec import field
from msgspec.structs import asdict
from propcache.api import cached_property

from vaelora_tracker.engine import fight
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.game import formulas
from vaelora_tracker.kit.game.rules import Rules
from vaelora_tracker.kit.game.strikes import Strike

DEAD, STABLE = "dead", "stable"
"""The statuses that end the turns of someone who is dying."""


class Figure(fight.Combatant, frozen=True, kw_only=True, dict=True):
    """The fields are the same in every game, so a save outlives a change to its game."""

    rules: ClassVar[Rules]

    keys: Mapping[str, str] = field(default_factory=dict)
    """Those that were given, less any that equal the game's default."""
    tracks: Mapping[str, int] = field(default_factory=dict)
    """What each track shows, where that is not its formula's result, or 0 if it counts up."""
    maxima: Mapping[str, int] = field(default_factory=dict)
    """Those that were given in place of a track's formula."""
    init_dice: str = ""
    init_roll: int | None = None
    actions: int = 0
    """Taken this turn. Where the game does not count them, it is 1 after any."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.rules, asdict(self))

    @property
    def carried(self) -> Mapping[str, str]:
        """The game's powers, less any attack for which they have no weapon."""
        weapons = self.rules.weapons.items()
        unarmed = [name for name, keys in weapons if not any(key in self.keys for key in keys)]
        return {name: text for name, text in self.rules.powers.items() if name not in unarmed}

    @property
    def strikes(self) -> dict[str, Strike]:
        return {name: one for name, one in self.rules.strikes.items() if name in self.all_powers}

    # Keys

    def spelling(self, name: str) -> str:
        """Return the name under which a key is held, or would be."""
        if name in self.keys or name in self.rules.keys:
            return name
        known = (*self.rules.keys, *self.keys)
        return next((key for key in known if fold(key) == fold(name)), name)

    def text(self, name: str) -> str:
        """Return what a key, a track or a condition stands at; empty if they have no such."""
        game, name = self.rules.game, self.spelling(name)
        if name in self.keys:
            return self.keys[name]
        if name in game.key:
            return str(formulas.rolled(game.key[name].default, self.value))
        if name in game.track:
            return str(self.shown(name))
        if name.startswith("max_") and name[4:] in game.track:
            return str(self.maximum(name[4:]))
        status = self.status(name) if name in game.condition else None
        return str(status.count or 1) if status else ""

    def value(self, name: str) -> str:
        """Return what a name stands for in a formula. One that they lack is 0."""
        text = self.text(name) or "0"
        if not (formulas.is_number(text) or formulas.has_dice(text)):
            raise Malformed(f"The `{name}` of {self.name} is `{text[:40]}`, and not a number.")
        return text

    def work_out(self, formula: str, **named: int) -> int:
        return formulas.number(formula, lambda n: str(named[n]) if n in named else self.value(n))

    # Tracks

    def usual_maximum(self, name: str) -> int:
        track = self.rules.game.track[name]
        return max(self.work_out(track.max), int(track.down))

    def maximum(self, name: str) -> int:
        return self.maxima[name] if name in self.maxima else self.usual_maximum(name)

    def _untouched(self, name: str) -> int:
        return 0 if self.rules.game.track[name].up else self.usual_maximum(name)

    def shown(self, name: str) -> int:
        """Return what is left of a track, or for one that counts up, what is taken."""
        held = self.tracks[name] if name in self.tracks else self._untouched(name)
        return max(min(held, self.maximum(name)), 0)

    def left(self, name: str) -> int:
        is_up = self.rules.game.track[name].up
        return self.maximum(name) - self.shown(name) if is_up else self.shown(name)

    def showing(self, name: str, shown: int) -> Self:
        tracks = {**self.tracks, name: shown}
        if shown == self._untouched(name):
            del tracks[name]
        return replace(self, tracks=tracks)

    def with_left(self, name: str, left: int) -> Self:
        most = self.maximum(name)
        left = max(min(left, most), 0)
        return self.showing(name, most - left if self.rules.game.track[name].up else left)

    def with_maximum(self, name: str, most: int) -> Self:
        maxima = {**self.maxima, name: most}
        if most == self.usual_maximum(name):
            del maxima[name]
        return replace(self, maxima=maxima)

    # What follows

    @cached_property
    def is_down(self) -> bool:
        tracks = self.rules.game.track.items()
        return self.is_dead or any(not self.left(name) for name, track in tracks if track.down)

    @property
    def is_dead(self) -> bool:
        return bool(self.rules.game.dying) and self.has(DEAD)

    @property
    def state(self) -> str:
        if not self.is_down:
            return "up"
        if self.is_dead:
            return DEAD
        if not (self.rules.game.dying and self.in_party):
            return "down"
        return STABLE if self.has(STABLE) else "dying"

    @property
    def most_actions(self) -> int | None:
        """How many actions their turn has; None where the game does not count them."""
        formula = self.rules.game.actions
        return max(self.work_out(formula), 0) if formula else None

    @property
    def actions_left(self) -> int:
        """Where actions are not counted, the app still plays just one a turn."""
        most = self.most_actions
        return 0 if self.is_down else max((1 if most is None else most) - self.actions, 0)


Fight = fight.Fight[Figure]


@cache
def figure_type(rules: Rules) -> type[Figure]:
    """Return the class of one game's combatants."""
    body = {"rules": rules, "__module__": __name__}
    return new_class("Figure", (Figure,), {"kw_only": True}, lambda space: space.update(body))


def _unpickled(rules: Rules, values: dict[str, Any]) -> Figure:
    return figure_type(rules)(**values)
